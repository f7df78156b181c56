"""Campaigns on a feed. Among those of one kind, each product belongs to just one group."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mads_core.drafting.drafts import PlannedCampaign, PlannedGroup
from mads_core.google import limits
from mads_core.google.account import Account, AssetGroup, Group
from mads_core.google.entity import GENERATED, Entity
from mads_core.google.kinds import Kind
from mads_core.google.listings import Branch, Tree, grown
from mads_core.google.walk import rebuilt
from mads_core.input.model import Input
from mads_core.input.shelves import Shelf
from mads_core.support.text import normalize, slugify

_ITEMS_SHOWN = 6


def feed_groups(plan: Sequence[PlannedCampaign], kind: Kind) -> list[PlannedGroup]:
    """Those that mads planned."""
    campaigns = (each for each in plan if each.is_on_feed and each.kind is kind)
    return [group for each in campaigns for group in each.groups if not group.is_adopted]


def with_listings(
    groups: Iterable[Group], campaign: PlannedCampaign, plan: Sequence[PlannedCampaign], advertiser: Input
) -> Iterator[Group]:
    """A group that is not on sale gives its products back to everything else."""
    claimed = {
        branch for each in feed_groups(plan, campaign.kind) if each.is_on_sale for branch in each.shelves
    }
    for group in groups:
        planned = campaign.by_id[group.id]
        yield group if planned.is_adopted else replace(group, listings=_tree(planned, claimed, advertiser))


def _tree(group: PlannedGroup, claimed: set[Branch], advertiser: Input) -> Tree:
    if group.shelves:
        inner = (each for each in claimed if _lies_in(each, group.shelves))
        return grown({(): True} | dict.fromkeys(inner, True) | dict.fromkeys(group.shelves, False))
    # The others are listed too, so that each has its own results and can have its own bid.
    free = (each for each in advertiser.shelves if not _lies_in(each, claimed))
    outer = (each for each in claimed if not _lies_in(each[:-1], claimed))
    return grown(
        dict.fromkeys(((), *islice(free, limits.LISTED_SHELVES)), False) | dict.fromkeys(outer, True)
    )


def _lies_in(branch: Branch, others: Iterable[Branch]) -> bool:
    return any(branch[: len(each)] == each for each in others)


def off_dead_pages(account: Account, advertiser: Input, dead: Container[str]) -> Account:
    """Products have pages of their own, so their group outlasts the page that it was given."""

    def moved(entity: Entity, _: str) -> Entity:
        if isinstance(entity, AssetGroup) and entity.listings and entity.final_url in dead:
            return replace(entity, final_url=advertiser.home_url) if entity.origin in GENERATED else entity
        return entity

    return rebuilt(account, moved)


def shown_items(shelves: Sequence[Shelf]) -> tuple[str, ...]:
    """A few, for a writer's facts and pictures."""
    items = sorted((item for each in shelves for item in each.items), key=lambda item: not item.image)
    return tuple(item.id for item in items[:_ITEMS_SHOWN])


def page_of(shelves: Sequence[Shelf], advertiser: Input) -> str:
    """The page that is named after one of them, or else the home page."""
    names = {normalize(each.name) for each in shelves}
    pages = (page.url for page in advertiser.business.pages if normalize(page.name) in names)
    return next(pages, advertiser.home_url)


def shelf_group(shelf: Shelf, campaign: PlannedCampaign, advertiser: Input) -> PlannedGroup | None:
    """None if it has no name that is free and fits."""
    taken = {"", *(slugify(group.name) for group in campaign.groups)}
    longest = campaign.kind.traits.longest_group_name // 2
    names = (each for each in (shelf.name, shelf.path) if slugify(each) not in taken and len(each) <= longest)
    if name := next((each for each in names if each[0].isalnum()), None):
        page, items = page_of([shelf], advertiser), shown_items([shelf])
        return PlannedGroup(name, shelf.name, page, items, shelves=(shelf.branch,))
    return None


def with_everything_else(plan: Sequence[PlannedCampaign], advertiser: Input) -> list[PlannedCampaign]:
    """Where no group of a kind takes it, the first campaign of that kind gets one."""
    plan = list(plan)
    for index, campaign in enumerate(plan):
        if campaign.is_on_feed and all(group.shelves for group in feed_groups(plan, campaign.kind)):
            name = "Everything else" if feed_groups(plan, campaign.kind) else "All products"
            group = PlannedGroup(name, advertiser.business.name, advertiser.home_url)
            plan[index] = replace(campaign, groups=(*campaign.groups, group))
    return plan
