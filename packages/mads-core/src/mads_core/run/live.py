"""Setting a live account against a run, for `pull --customer` and `push` alike.

The base of the merge is what the ledger last knew Google Ads to hold. What differs from it is a person's
change, unless mads sent it or exported it. The ledger keeps that change for the runs that have not seen it.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from mads_core.errors import InputError
from mads_core.events import Emit, Step
from mads_core.google.account import Account, Campaign
from mads_core.google.api.client import Customer
from mads_core.google.api.comparison import Comparison
from mads_core.google.api.gallery import Gallery, logo_file
from mads_core.google.api.reader import Snapshot, read_snapshot
from mads_core.google.api.wanted import wanted_of
from mads_core.google.changes import (
    Change,
    Update,
    apply,
    diff,
    differing,
    is_visible,
)
from mads_core.google.entity import Entity, Hold, Origin, Status, new_id
from mads_core.google.landing import landed, with_missing
from mads_core.google.walk import present
from mads_core.images.allotment import PICTURES_FOLDER
from mads_core.run.successor import Successor
from mads_core.support.files import new_run_path
from mads_core.support.text import quoted
from mads_core.support.urls import site_of
from mads_core.workspace.copies import folder_copy
from mads_core.workspace.ledger import Ledger, Observation, State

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
    emit(Step("read", str(customer)))
    snapshot = await read_snapshot(
        customer, None if needs_all else {each.resource for each in pushed.campaigns}
    )
    files = folder_copy(successor.old.run_dir, PICTURES_FOLDER)
    files |= {logo_file(advertiser.logo): advertiser.logo} if advertiser.logo else {}
    gallery = Gallery(files, snapshot.images, state.images)
    exported = {
        run.run_id: [each for each in diff(run.before, run.after) if _lies_in(each, pushed)]
        for run in history
        if run.run_id not in state.runs
    }
    base, live, others, recognized = Comparison(
        customer=customer.number,
        snapshot=snapshot,
        gallery=gallery,
        ours=ours,
        history=history,
        pushed=pushed,
        pending=diff(state.pending.before, state.pending.after) if state.pending else (),
        created=ledger.created(),
        exported=exported,
    ).sides(whole=whole)
    for run in (each for each in history if each.run_id in keep_live):
        base = apply(base, landed(base, diff(run.before, run.after), None))
    state = replace(
        observed(state, base, live),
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
    wanted = wanted_of(successor.account, live)
    # The ledger keeps the reasons for each pause, so that whoever enables a thing in Google Ads lifts them.
    updates = (each for each in diff(live, wanted) if isinstance(each, Update))
    state = replace(state, account=apply(live, landed(live, updates, live)))
    return Reading(state, wanted, snapshot, gallery, others, recognized, tuple(filter(is_visible, kept)))


def observed(state: State, base: Account, live: Account) -> State:
    """With what differs between the two as a person's change."""
    before, after = differing(base, live)
    if not any(map(is_visible, diff(before, after))):
        return state
    return replace(
        state, observations=(*state.observations, Observation(new_run_path(Path()).name, before, after))
    )


def take_observations(successor: Successor, state: State, customer: Customer) -> None:
    """Those that the run has not seen, so that even an earlier run undoes nothing that a person did."""
    ids, seen = [each.id for each in state.observations], successor.workspace.observed
    last = seen.get(customer.number)
    for each in state.observations[ids.index(last) + 1 if last in ids else 0 :]:
        successor.take(each.before, each.after, Origin.LIVE)
        seen[customer.number] = each.id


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
