"""Setting a live account against a run, for `pull --customer` and `push` alike.

The base of the merge is what the ledger last knew Google Ads to hold. What differs from it is a person's
change, unless mads sent it or exported it. The ledger keeps that change for the runs that have not seen it.
"""

import asyncio
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from mads_core.errors import InputError
from mads_core.events import Emit, Step
from mads_core.google.account import Account, Campaign
from mads_core.google.api.client import Customer
from mads_core.google.api.comparison import Comparison, Sides
from mads_core.google.api.gallery import Gallery, logo_file
from mads_core.google.api.neighbours import neighbours_of
from mads_core.google.api.port import LONGEST_CALL
from mads_core.google.api.reader import Snapshot, read_snapshot
from mads_core.google.api.recognition import Alike, Recognition
from mads_core.google.api.wanted import wanted_of
from mads_core.google.changes import Change, Update, diff, differing, is_visible
from mads_core.google.entity import Entity, Hold, Origin, Status, new_id
from mads_core.google.landing import landed, with_landed, with_missing
from mads_core.google.walk import Address, present, walk
from mads_core.images.allotment import PICTURES_FOLDER
from mads_core.run.successor import Successor
from mads_core.support.files import new_run_path
from mads_core.support.text import quoted
from mads_core.support.urls import site_of
from mads_core.workspace.copies import folder_copy
from mads_core.workspace.ledger import Ledger, Observation, Sent, State

_MOST_RUNS_KEPT = 500


@dataclass(frozen=True)
class Reading:
    """`state` is what the ledger should now hold, and its account is the live one, with the run's ids.

    `wanted` is what Google Ads should hold. `kept` is what people's changes there did to the run's account.
    `others` and `recognized` are those of `Sides`.
    """

    state: State
    wanted: Account
    snapshot: Snapshot
    gallery: Gallery
    others: tuple[Campaign, ...]
    recognized: tuple[Campaign, ...]
    kept: tuple[Change, ...]


async def read_into(
    successor: Successor,
    customer: Customer,
    ledger: Ledger,
    emit: Emit,
    *,
    whole: bool,
    keep_live: Collection[str] = (),
    alike: Alike | None = None,
) -> Reading:
    """Merge what people have changed. Unless the `whole` account is wanted, others' campaigns stay out."""
    advertiser, state, ours = successor.workspace.input, ledger.read(), successor.account
    business, site = advertiser.business.name, site_of(advertiser.business.url)
    customer.require_currency(advertiser.budget.currency)
    # A business may change its name or its site.
    if state.business not in ("", business) and state.site != site:
        raise InputError(
            f"{ledger.path} is that of {quoted(state.business)}; give each business its own folder of runs"
        )
    pushed, history = _apart(state.account, ours), successor.history()
    is_all_known = all(each.status is Status.REMOVED or pushed.campaign(each.id) for each in ours.campaigns)
    needs_all = whole or state.pending or not is_all_known
    files = folder_copy(successor.old.run_dir, PICTURES_FOLDER)
    files |= {logo_file(advertiser.logo): advertiser.logo} if advertiser.logo else {}
    exported = {
        run.run_id: [each for each in diff(run.before, run.after) if _lies_in(each, pushed)]
        for run in history
        if run.run_id not in state.runs
    }
    sent, started = state.pending, _starts(state)
    pending = diff(sent.before, sent.after) if sent and not sent.is_start else []
    gone = _gone(ours, _unseen(successor, state, customer))

    async def read() -> tuple[Snapshot, Gallery, Sides]:
        emit(Step("read", str(customer)))
        snapshot = await read_snapshot(
            customer, None if needs_all else {each.resource for each in pushed.campaigns}
        )
        gallery = Gallery(files, snapshot.images, state.images)
        recognition = Recognition(
            customer=customer.number,
            snapshot=snapshot,
            ours=ours,
            history=history,
            sent=sent.after if sent else Account(),
            gone=gone,
            alike=alike,
        )
        comparison = Comparison(
            recognition=recognition,
            gallery=gallery,
            pushed=pushed,
            pending=pending,
            removed=await _removed_since(sent, pushed, snapshot, customer),
            exported=exported,
        )
        return snapshot, gallery, comparison.sides(whole=whole)

    # A reading is many queries, and a request may land between two. Only a reading after that is true.
    if _time_left(sent):
        *_, early = await read()
        if not any(map(is_visible, landed(pushed, pending, early.live))) and (wait := _time_left(sent)):
            emit(Step("wait", f"{wait:.0f} s, since Google may still be at work on the last push"))
            await asyncio.sleep(wait)
    snapshot, gallery, (base, live, others, recognized) = await read()
    for run in (each for each in history if each.run_id in keep_live):
        base = with_landed(base, diff(run.before, run.after), None)
    state = replace(
        _observed(state, base, live),
        business=business,
        site=site,
        pending=None,
        runs=tuple(dict.fromkeys((*state.runs, *filter(None, exported))))[-_MOST_RUNS_KEPT:],
        images=state.images | gallery.assets,
        logo=state.logo or logo_file(advertiser.logo),
    )
    before = with_missing(ours, base, _as_dropped)
    successor.inheritance = replace(successor.inheritance, edited=before)
    take_observations(successor, state, customer)
    kept = diff(present(before), present(successor.account)) if successor.account is not before else []
    wanted = wanted_of(successor.account, base, live)
    # The ledger keeps the reasons for each pause, so that whoever enables a thing in Google Ads lifts them.
    updates = (each for each in diff(live, wanted) if isinstance(each, Update))
    state = replace(state, account=with_landed(live, updates, live))
    kept = [_without_a_start(each, started) for each in kept]
    return Reading(state, wanted, snapshot, gallery, others, recognized, tuple(filter(is_visible, kept)))


async def _removed_since(
    sent: Sent | None, pushed: Account, snapshot: Snapshot, customer: Customer
) -> dict[Address, set[str]]:
    """Where a request without an answer creates something, the resources that have since come and gone."""
    if sent is None or sent.neighbours is None:
        return {}
    older = {*sent.neighbours, *(node.entity.resource for node in walk(pushed))}
    found = await neighbours_of(diff(sent.before, sent.after), pushed, snapshot, customer)
    return {
        address: {name for name, is_removed in names.items() if is_removed and name not in older}
        for address, names in found.items()
    }


def _time_left(sent: Sent | None) -> float:
    """For a request without an answer to land. Until then, to send it again could double what it creates."""
    if not (sent and sent.creates):
        return 0
    return max(0, LONGEST_CALL - abs(time.time() - sent.time))


def _starts(state: State) -> set[str]:
    """The campaigns that a push was told to start."""
    accounts = [each.after for each in state.observations if each.is_start]
    accounts += [state.pending.after] if state.pending and state.pending.is_start else []
    return {each.id for account in accounts for each in account.campaigns}


def _without_a_start(change: Change, started: Collection[str]) -> Change:
    """What `--enable` did is no news from Google Ads."""
    was = change.entity
    if not (isinstance(change, Update) and change.part == "campaigns" and was.key in started):
        return change
    is_start = Hold.NOT_STARTED in was.reasons and change.after.status is Status.ENABLED
    return replace(change, entity=replace(was, status=Status.ENABLED)) if is_start else change


def _gone(ours: Account, unseen: Iterable[Observation]) -> set[str]:
    """The campaigns that Google Ads was found to have lost, whether or not the run knows it yet."""
    lost = {one.id for each in unseen for one in each.before.campaigns if not each.after.campaign(one.id)}
    return lost | {each.id for each in ours.campaigns if Hold.DELETED in each.holds}


def _observed(state: State, base: Account, live: Account) -> State:
    """With what differs between the two as a person's change."""
    before, after = differing(base, live)
    if not any(map(is_visible, diff(before, after))):
        return state
    return replace(
        state, observations=(*state.observations, Observation(new_run_path(Path()).name, before, after))
    )


def _unseen(successor: Successor, state: State, customer: Customer) -> tuple[Observation, ...]:
    ids, last = [each.id for each in state.observations], successor.workspace.observed.get(customer.number)
    return state.observations[ids.index(last) + 1 if last in ids else 0 :]


def take_observations(successor: Successor, state: State, customer: Customer) -> None:
    """Those that the run has not seen, so that even an earlier run undoes nothing that a person did."""
    for each in _unseen(successor, state, customer):
        successor.take(each.before, each.after, Origin.LIVE)
        successor.workspace.observed[customer.number] = each.id


def _as_dropped(entity: Entity) -> Entity:
    """What another run pushed, and this one lacks. What came from Google Ads is not mads's to drop."""
    if entity.origin is Origin.LIVE:
        return entity
    return replace(entity, status=Status.REMOVED, holds=tuple(sorted(entity.reasons | {Hold.DROPPED})))


def _apart(pushed: Account, ours: Account) -> Account:
    """An account that is generated anew may give an old id to a campaign of another kind."""
    kinds = {each.id: each.kind for each in ours.campaigns}
    taken = {*kinds, *(each.id for each in pushed.campaigns)}
    campaigns = (
        each if kinds.get(each.id, each.kind) is each.kind else replace(each, id=new_id(each.id, taken))
        for each in pushed.campaigns
    )
    return replace(pushed, campaigns=tuple(campaigns))


def _lies_in(change: Change, account: Account) -> bool:
    return all(account.campaign(owner.key) for owner in change.node.owners[:1])
