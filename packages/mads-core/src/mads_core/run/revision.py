"""`revise`: changing an account by an instruction."""

from difflib import get_close_matches
from pathlib import Path

from mads_core.drafting.drafts import PlannedCampaign
from mads_core.errors import InputError
from mads_core.events import EventLog, EventSink
from mads_core.google.account import Account, Campaign
from mads_core.issues import errors_in
from mads_core.missions.contexts import is_open_to_agents
from mads_core.missions.drivers import Drivers
from mads_core.missions.revision import find_campaign, whole_campaign
from mads_core.remedies import ChooseProvider
from mads_core.rules import Rulebook
from mads_core.run.auditing import pass_over_what_stands
from mads_core.run.config import RunConfig
from mads_core.run.successor import Successor
from mads_core.support.text import printable
from mads_core.web import Web
from mads_core.workspace.folder import find_run
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.state import Work
from mads_core.workspace.stored import read_run

LONGEST_INSTRUCTION = 4_000


async def revise(
    run_dir: str | Path,
    instruction: str,
    drivers: Drivers,
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
    *,
    campaign: str | None = None,
    group: str | None = None,
) -> Outcome:
    """Make a new run beside the old one, rewriting only what the instruction concerns.

    With `campaign` or `group`, only that is handed to a writer, and the plan and the brand kit stay.
    """
    config = config or RunConfig()
    with EventLog(events) as log:
        instruction = printable(instruction).strip()
        if not 0 < len(instruction) <= LONGEST_INSTRUCTION:
            raise InputError(
                f"the instruction must say what to change, in at most {LONGEST_INSTRUCTION} characters"
            )
        successor = Successor(read_run(find_run(run_dir)), "instruction", instruction)
        require_a_model(drivers)
        workspace = successor.workspace
        rules = Rulebook(workspace.input, successor.account)
        if drivers.auditor:
            pass_over_what_stands(successor.old, workspace)
        is_scoped = campaign is not None or group is not None
        work = _scope(workspace.all_drafts.plan, successor.account, campaign, group) if is_scoped else None
        for part in workspace.parts.values():
            part.original, part.written = part.drafts.copy(), False
            # No agent plans beside the markets.
            part.work = {} if part.markets and work is None else work
        # A scoped revision has no planner, so it could not repair the plan or the brand kit.
        is_unchecked = is_scoped and successor.old.version is None
        if is_unchecked and (errors := errors_in(rules.planning(workspace.all_drafts))):
            raise InputError(
                f"{errors[0].message}. Only a revision without --campaign and --group can repair that"
            )
        return await successor.execute(drivers, web, config.remembering(workspace.settings), log, rules)


def require_a_model(drivers: Drivers) -> None:
    if drivers.is_rule_based:
        raise InputError(
            f"--provider: the {drivers.provider} provider cannot follow instructions; choose one with a "
            "model",
            remedy=ChooseProvider(),
        )


def _scope(
    plan: tuple[PlannedCampaign, ...], account: Account, campaign: str | None, group: str | None
) -> dict[str, Work]:
    standing = {each.id: each for each in account.campaigns}
    if campaign is not None:
        if (chosen := find_campaign(plan, campaign)) is None:
            names = ", ".join(repr(each.name) for each in plan)
            raise InputError(f"--campaign: no running campaign {campaign!r} in this run; it has {names}")
        if group is None:
            return {chosen.id: whole_campaign(chosen, standing.get(chosen.id, Campaign("")))}
        plan = (chosen,)
    holders = [(each, found) for each in plan if (found := each.group(group or ""))]
    if not holders:
        near = get_close_matches(group or "", [g.name for each in plan for g in each.groups], n=3, cutoff=0.3)
        hint = f"the nearest are {', '.join(map(repr, near))}" if near else "the report lists the groups"
        raise InputError(f"--group: no group {group!r} there; {hint}")
    if len(holders) > 1:
        names = " and ".join(repr(each.name) for each, _ in holders)
        raise InputError(f"--group: {group!r} is in {names}; add --campaign")
    holder, planned = holders[0]
    live = next(
        (each for each in standing.get(holder.id, Campaign("")).groups if each.id == planned.id), None
    )
    if not is_open_to_agents(live):
        raise InputError(
            f"--group: you wrote or removed {group!r} yourself, so no model changes it; edit its rows"
        )
    return {holder.id: Work(groups=(planned.id,))}
