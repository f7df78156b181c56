"""A push's requests in the order of sending, and what a refusal of one concerns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mads_core.google.account import Campaign
from mads_core.google.api.refusal import Fault
from mads_core.google.api.requests import Entry, cut, entries_of
from mads_core.google.api.steps import Names, Step, Translator, enabling, freeing_a_name
from mads_core.google.changes import Update, apply, diff
from mads_core.google.entity import Status
from mads_core.issues import Issue
from mads_core.run.live import Reading
from mads_core.support.money import Cents
from mads_core.support.text import quoted


class Request(NamedTuple):
    """One transaction, of the campaign with this id. A brake only lowers spending."""

    campaign: str
    steps: list[Step]
    is_brake: bool = False
    is_start: bool = False


def requests_for(
    reading: Reading, names: Names, logo: str, starts: Sequence[Campaign], rises: Mapping[str, Cents]
) -> tuple[dict[str, list[Step]], list[Request]]:
    """Brakes go first, so that a push that is cut short never spends more than before or after.

    A campaign is enabled by its last request, so only when it is whole.
    """
    live, wanted = reading.state.account, reading.wanted
    paused = {each.id: each for each in live.campaigns if each.status is not Status.ENABLED}
    returning = [each for each in wanted.campaigns if each.status is Status.ENABLED and each.id in paused]
    still_paused = (replace(each, status=Status.PAUSED, holds=paused[each.id].holds) for each in returning)
    built = apply(
        wanted, (Update((), "campaigns", *pair) for pair in zip(returning, still_paused, strict=True))
    )
    translator = Translator(live, built, reading.snapshot, reading.gallery, names, reading.state.logo, logo)
    changes = diff(live, built)
    steps, starting = translator.steps(changes), {each.id for each in starts}
    enabled_last = {each.id: built.campaign(each.id) or each for each in (*returning, *starts)}
    freeing = freeing_a_name(each for each in changes if each.part == "campaigns")
    order = sorted(
        steps | enabled_last, key=lambda key: (key not in freeing, not live.campaign(key), rises.get(key, 0))
    )
    first, then = [], []
    for key in order:
        brakes, rest = translator.brakes_apart(key, steps.get(key, ()))
        first += [Request(key, each, is_brake=True) for kind in brakes for each in cut(kind)]
        then += [Request(key, each) for each in cut(rest)]
        if key in enabled_last:
            then.append(Request(key, [enabling(enabled_last[key])], is_start=key in starting))
    return steps, first + then


def entries_in(requests: Iterable[Request], names: Names) -> Iterator[Entry]:
    existing = set(names)
    for request in requests:
        entries = entries_of(request.steps, existing)
        existing.update(each.operation.resource.key for each in entries)
        yield from entries


def refusal_at(entries: Sequence[Entry], fault: Fault) -> Issue:
    """A fault that names no operation is the campaign's."""
    (_, resource), step = entries[fault.operation or 0]
    node = step.change.node._replace(entity=getattr(step.change, "after", step.change.entity))
    campaign, group, *_ = (*(owner.label for owner in node.owners), "", "")
    if fault.operation is None:
        return Issue(fault.code, "error", "campaigns", f"Google refuses a request: {fault.message}", campaign)
    # Which of an asset group's many texts it is.
    text = resource.key.role[-1] if resource.key.role and resource.type.startswith("asset_group_") else ""
    at = f", at {quoted(text)}" if text and isinstance(text, str) else ""
    message = f"Google refuses the {node.noun} {quoted(node.entity.label)}{at}: {fault.message}"
    return Issue(fault.code, "error", node.part, message, campaign, group, address=node.address)
