"""The offline drafter's part: it takes the full step that each verdict invites, and no other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mads_core.offline.conversation import Conversation, Json, Step
from mads_core.offline.repair import FINISH, repairs
from mads_core.support.money import to_cents, to_units

# Each tool's list, and the names that its entries copy from a verdict.
_TOOLS = {
    "add_negatives": ("negatives", ("campaign", "text", "match")),
    "add_keywords": ("keywords", ("campaign", "text", "match")),
    "pause_keywords": ("keywords", ("campaign", "ad_group", "text", "match")),
    "pause_groups": ("groups", ("campaign", "ad_group")),
    "change_bids": ("bids", ("campaign", "ad_group", "text", "match")),
    "change_group_bids": ("groups", ("campaign", "ad_group")),
}
_REASONS = {
    "wasted": "It spends and brings next to nothing.",
    "winning": "It converts far more often than similar searches.",
    "costly": "It costs far more than it should, so each click is worth less.",
    "cheap": "It more than pays its way, so more clicks are worth buying.",
}


def optimize_steps(conversation: Conversation) -> list[Step]:
    if conversation.turns:
        # What a guard refuses is left out. The report still shows its verdict.
        return repairs(conversation, may_give_up=True)
    verdicts, entries = conversation.brief.get("verdicts", []), defaultdict(list)
    for verdict in (each for each in verdicts if each["tool"] in _TOOLS):
        entries[verdict["tool"]].append(_entry(verdict))
    steps: list[Step] = [
        (tool, {field: entries[tool]}) for tool, (field, _) in _TOOLS.items() if entries[tool]
    ]
    moves = list(_moves([each for each in verdicts if each["tool"] == "move_budget"]))
    return [*steps, *([("move_budget", {"moves": moves})] if moves else []), FINISH]


def _entry(verdict: Json) -> Json:
    kind = verdict["verdict"].partition("_")[0]
    entry = {key: verdict[key] for key in _TOOLS[verdict["tool"]][1] if key in verdict}
    if "bid_range" in verdict:
        entry["bid"] = verdict["bid_range"][kind == "cheap"]
    if "furthest_percent" in verdict:
        entry["percent"] = verdict["furthest_percent"]
    return entry | {"reason": _REASONS[kind]}


def _moves(verdicts: Sequence[Json]) -> Iterator[Json]:
    """From the worst to the best. What is left is saved only where the verdict allows."""
    best_first = sorted(verdicts, key=lambda each: (-each.get("roas", 0), each.get("cpa", float("inf"))))
    room = {each["campaign"]: to_cents(each["budget_step"]) for each in best_first}
    for source in (each for each in reversed(best_first) if each["verdict"] == "costly_campaign"):
        name = source["campaign"]
        receivers = [each for each in room if each in source.get("may_go_to", ())]
        for receiver in [*receivers, *([""] if source.get("may_be_cut") else [])]:
            if amount := min(room[name], room.get(receiver, room[name])):
                room[name] -= amount
                reason = "It falls far short of its target."
                if receiver:
                    room[receiver] -= amount
                    reason = f"Money does more in {receiver}, which runs out of budget, than in {name}."
                yield {
                    "from_campaign": name,
                    "to_campaign": receiver,
                    "amount": to_units(amount),
                    "reason": reason,
                }
