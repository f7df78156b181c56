"""Changes to a run. The guards saw the account as reported, and the run may hold another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mads_core.drafting.adoption import following
from mads_core.google.account import Account
from mads_core.google.changes import apply
from mads_core.google.entity import Origin
from mads_core.google.merge import merge
from mads_core.google.walk import present
from mads_core.issues import errors_in
from mads_core.optimize.sources import Situation
from mads_core.rules import Rulebook
from mads_core.run.successor import Successor
from mads_core.workspace.optimization import Action, ProposedChange


def before_and_after(successor: Successor, changes: Iterable[ProposedChange]) -> tuple[Account, Account]:
    base = present(successor.account)
    return base, apply(base, (each.change for each in changes))


def within_the_rules(situation: Situation, changes: Sequence[ProposedChange]) -> list[ProposedChange]:
    """A change becomes advice if the run's next version would break a rule through it."""
    written = [each for each in changes if not each.held_because]
    if not (written and (successor := situation.successor)):
        return list(changes)
    workspace = successor.workspace
    rules = Rulebook(workspace.input, successor.account)

    def faults(made: Iterable[ProposedChange]) -> dict[str, str]:
        base, theirs = before_and_after(successor, made)
        merged = merge(base, successor.account, theirs, Origin.OPTIMIZE)
        issues = rules.account(following(workspace.all_drafts, merged, workspace.input), merged)
        return {each.fault: each.code for each in errors_in(issues)}

    # Half of a budget's move would raise the total.
    budgets = [each for each in written if each.action is Action.CHANGE_BUDGET]
    known, kept, held = faults(()), list[ProposedChange](), dict[int, str]()
    singles = [[each] for each in written if each.action is not Action.CHANGE_BUDGET]
    # All are tried at once, and what fails is halved until the change at fault stands alone.
    untried = [[*singles, budgets] if budgets else singles]
    while untried:
        units = untried.pop()
        tried = [change for unit in units for change in unit]
        new = [code for fault, code in faults((*kept, *tried)).items() if fault not in known]
        if not new:
            kept += tried
        elif units[1:]:
            untried += units[len(units) // 2 :], units[: len(units) // 2]
        else:
            why = f"The run would break rule {new[0]} with it. If Google Ads differs, run mads pull --into."
            held |= dict.fromkeys(map(id, tried), why)
    return [replace(each, held_because=held[id(each)]) if id(each) in held else each for each in changes]
