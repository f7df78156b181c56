"""What opens an optimization's report: whether there is anything to import, and what that would do."""

from collections import Counter, defaultdict
from dataclasses import replace

from mads_core.report.figures import Figures
from mads_core.report.wording import Conclusion, Link, Point
from mads_core.workspace.import_files import CHANGES_PATH
from mads_core.workspace.ledger import push_command
from mads_core.workspace.optimization import (
    FEW_CONVERSIONS,
    Action,
    Optimization,
)


def conclusion(result: Optimization, figures: Figures) -> Conclusion:
    """It is green only when nothing needs a hand."""
    found = _conclusion(result, figures)
    to_do = tuple(Link(f"To look into: {each.title}", "observations") for each in result.observations)
    return replace(found, to_do=to_do, tone="caution" if to_do and found.tone == "good" else found.tone)


def command_to_push(result: Optimization) -> str:
    """Changes that are in no version of the account can only be imported."""
    return push_command(result.run_dir) if result.is_version else ""


def _conclusion(result: Optimization, figures: Figures) -> Conclusion:
    if result.failure:
        step = "Remove the cause and run the same command again. The evidence below stands."
        return Conclusion(
            "bad", "The run did not finish", f"No change file was written: {result.failure}", step
        )
    if result.imports:
        what = figures.counted(len(result.changes), "change") if result.changes else "Only your own edits"
        command = command_to_push(result)
        how = "run this command" if command else "import the file in Google Ads Editor"
        by_hand = Point("Take these steps by hand", "No file can.", items=() if command else result.steps)
        cautions = tuple(each for each in (_barren(result, figures), by_hand) if each.items)
        return Conclusion(
            "caution" if cautions else "good",
            f"{what} to {'push' if command else 'import'}",
            _effect(result, figures),
            f"Read each change below, then {how}.",
            command,
            files=() if command else result.imports,
            cautions=cautions,
        )
    if result.advice:
        [(why, _)] = Counter(each.held_because for each in result.advice).most_common(1)
        return Conclusion("caution", "Advice, but nothing to import", why, "Read the advice below.")
    if obstacle := result.obstacle:
        return Conclusion(
            "caution", obstacle.title, "There is no verdict on results, and no change file.", obstacle.advice
        )
    if waiting := [each.run_id for each in result.follow_ups if each.since is None]:
        text = f"Run {waiting[0]} has already made the changes that these days call for."
        step = (
            f"Import that run's {CHANGES_PATH} if you have not, and wait for reports on later days. To try "
            "other options on these days, delete that run."
        )
        # A later run may have taken some of them back, and then that file would undo its decision.
        if result.parent > waiting[0]:
            step = (
                f"The account has since gone on to run {result.parent}. Import what that run's report names "
                "if you have not, and wait for reports on later days."
            )
        if result.parent and (command := push_command(result.run_dir)):
            step = "Run this command if you have not, and wait for reports on later days."
            return Conclusion("good", "Nothing new to push", text, step, command)
        return Conclusion("good", "Nothing new to import", text, step)
    if result.left_alone or any(each.evidence.verdict for each in result.campaigns):
        text = "Some results are too far off for chance. The report says why they were left alone."
        return Conclusion(
            "caution",
            "Nothing to import",
            text,
            "Read what was found below.",
            cautions=tuple(each for each in [_barren(result, figures)] if each.items),
        )
    if not result.tests or result.metrics.conversions < FEW_CONVERSIONS:
        text = "There are too few results to tell good from bad, so there is no change file."
        return Conclusion("caution", "Too little data", text, "Take more days, or more of the reports.")
    text = "No result differs by more than chance explains, so there is no change file."
    return Conclusion(
        "good",
        "Nothing worth changing",
        text,
        "Look through what brought little, and run it again on later days.",
    )


def _barren(result: Optimization, figures: Figures) -> Point:
    """Broken tracking looks the same, so mads only cuts their budgets."""
    found = (each.evidence for each in result.campaigns if each.evidence.verdict)
    return Point(
        "Campaigns with no conversion at all",
        "Check that their conversions are tracked. If they are, pause these campaigns.",
        items=tuple(
            f"{each.name}: {figures.money(each.metrics.cost)}"
            for each in found
            if not each.metrics.conversions
        ),
    )


def _effect(result: Optimization, figures: Figures) -> str:
    by_action = defaultdict(list)
    for change in result.changes:
        by_action[change.action].append(change)
    paused = sum(
        each.metrics.cost for each in (*by_action[Action.PAUSE_GROUP], *by_action[Action.PAUSE_KEYWORD])
    )
    saved = sum((each.before or 0) - (each.after or 0) for each in by_action[Action.CHANGE_BUDGET])
    blocked = result.searches.to_exclude
    has_converted = any(each.metrics.conversions for each in by_action[Action.ADD_NEGATIVE])
    brought = "hardly converted" if has_converted else "had no conversion"
    sentences = (
        paused and f"What it pauses cost {figures.money(paused)}.",
        blocked and f"Its negatives block searches that cost {figures.money(blocked)} and {brought}.",
        f"The total daily budget {_total(result.daily_budget, saved, figures)}.",
    )
    return " ".join(each for each in sentences if each)


def _total(before: int | None, saved: int, figures: Figures) -> str:
    if not saved:
        return f"stays the same, at {figures.money(before)}" if before else "stays the same"
    span = f", from {figures.money(before)} to {figures.money(before - saved)}" if before else ""
    return f"falls by {figures.money(saved)}{span}"
