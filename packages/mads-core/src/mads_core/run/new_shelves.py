"""Asset groups for the categories or brands that have joined a feed."""

from dataclasses import replace

from mads_core.drafting.drafts import Drafts, PlannedCampaign
from mads_core.drafting.feed import feed_groups, shelf_group
from mads_core.drafting.ids import with_ids
from mads_core.google.account import Account
from mads_core.google.kinds import IMAGE_KINDS
from mads_core.google.listings import advertises
from mads_core.images.port import ImageModel, why_unavailable
from mads_core.input import Input
from mads_core.rules.plan import groups_that_count
from mads_core.run.config import RunConfig
from mads_core.support.text import few


def with_new_shelves(
    drafts: Drafts, old: Input, new: Input, standing: Account, config: RunConfig, model: ImageModel | None
) -> tuple[Drafts, tuple[str, ...]]:
    """With a note on those that must wait. Until then, "everything else" advertises their products."""
    running = {each.id for each in standing.campaigns if each.may_spend}
    hosts = (each for each in drafts.plan if each.is_on_feed and each.kind in IMAGE_KINDS)
    if (host := next((each for each in hosts if each.id in running), None)) is None:
        return drafts, ()
    # What the planner saw and gave no group stays without one.
    settled = {each.branch for each in old.shelves.worth_a_group()} - set(host.awaited)
    settled.update(branch for group in feed_groups(drafts.plan, host.kind) for branch in group.shelves)
    waiting, why = [], ""
    trees = [group.listings for each in standing.campaigns if each.kind is host.kind for group in each.groups]
    for shelf in (each for each in new.shelves.worth_a_group() if each.branch not in settled):
        if not any(advertises(tree, shelf.branch) for tree in trees):  # a person has shut it out
            continue
        if why := why_unavailable(host.kind, new, model) or _why_full(drafts, host, config):
            waiting.append(shelf)
        elif group := shelf_group(shelf, host, new):
            host = replace(host, groups=(*host.groups, group))
    host = replace(host, awaited=tuple(each.branch for each in waiting))
    plan = with_ids([host if each.id == host.id else each for each in drafts.plan], drafts.plan, standing)
    names = few([each.name for each in waiting])
    note = f"No asset group yet for {names}: {why}. Until then the products run with all the others."
    return drafts.with_plan(plan), (note,) if waiting else ()


def _why_full(drafts: Drafts, host: PlannedCampaign, config: RunConfig) -> str:
    plan = [host if each.id == host.id else each for each in drafts.plan]
    if len(host.groups) >= host.kind.traits.most_groups:
        return "the campaign has all that Google takes"
    if groups_that_count(plan) >= config.max_ad_groups:
        return f"there is no room within --max-ad-groups {config.max_ad_groups}"
    written = (group for each in drafts.campaigns.values() for group in each.asset_groups.values())
    unwritten = 1 + sum(
        not drafts.campaigns[host.id].has(each) for each in host.groups if not each.is_adopted
    )
    needed = unwritten * len(IMAGE_KINDS[host.kind].needs) + sum(len(each.pictures) for each in written)
    return f"there is no room within --max-images {config.max_images}" if needed > config.max_images else ""
