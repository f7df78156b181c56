"""The accounts that the simulated model sets out to write."""

from dataclasses import dataclass, replace
from pathlib import Path

from mads_core.input import load_input
from tests.benchmarks.shop import PAGES, RIVALS, page_url, write_shop


@dataclass(frozen=True)
class Campaign:
    """It has a group for each of `topics`, with its page if it has one, and each item of `categories`."""

    name: str
    intent: str
    daily_budget: int
    topics: tuple[tuple[str, str], ...] = ()
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scenario:
    """The model's judgment. It wants an ad of their own for the items named in `valued`.

    It first writes a headline too long in the groups and the categories' patterns named in `slips`.
    In those named in `inventions` it makes a claim up, which only an auditor catches.
    """

    title: str
    business: Path
    groups: int
    campaigns: tuple[Campaign, ...]
    slips: frozenset[str]
    valued: frozenset[str] = frozenset()
    inventions: frozenset[str] = frozenset()

    def inventing(self):
        """In as many places as it slips in, and the same ones."""
        return replace(self, inventions=self.slips)


def _every_tenth(names):
    """Evenly spread, so that as many missions as possible need a second turn."""
    return frozenset(list(names)[4::10])


def _names_and_categories(business):
    catalog = load_input(business).catalog
    return [item.name for item in catalog], tuple(dict.fromkeys(item.category for item in catalog))


def small_account(folder, seed):
    """50 groups in campaigns of 40, 7, 2 and 1."""
    business = write_shop(folder, 40, categories=4, seed=seed)
    names, categories = _names_and_categories(business)
    campaigns = (
        Campaign("Teas by Name", "catalog", 280, categories=categories),
        Campaign("Tea Needs", "generic", 140, tuple((name, page_url(name)) for name in PAGES)),
        Campaign("Rivals", "competitor", 40, tuple((name, "") for name in RIVALS)),
        Campaign("Brand", "brand", 40, (("Leaf House", ""),)),
    )
    topics = [name for campaign in campaigns for name, _ in campaign.topics]
    return Scenario("50 groups, lopsided", business, 50, campaigns, _every_tenth(names + topics))


def even_account(folder, seed):
    """47 groups in campaigns of 10, 10, 10, 10 and 7, which the baseline writes side by side."""
    business = write_shop(folder, 40, categories=4, seed=seed)
    names, categories = _names_and_categories(business)
    campaigns = (
        *(Campaign(each.title(), "catalog", 100, categories=(each,)) for each in categories),
        Campaign("Tea Needs", "generic", 100, tuple((name, page_url(name)) for name in PAGES)),
    )
    return Scenario("47 groups, even", business, 47, campaigns, _every_tenth([*names, *PAGES]))


def large_account(folder, seed, groups=1000):
    """Five campaigns of one size, which suits the baseline best, with two categories each.

    One group in 20 is written on its own, and one in 20 of the rest has a name too long for a headline.
    """
    valued = [index for index in range(groups) if index % (groups // 10) < groups // 200]
    rest = [index for index in range(groups) if index not in valued]
    misfits = rest[9::20]
    fitting = [index for index in rest if index not in misfits]
    business = write_shop(folder, groups, long_names=misfits, seed=seed)
    names, categories = _names_and_categories(business)
    campaigns = tuple(
        Campaign(" and ".join(pair).title(), "catalog", 100, categories=pair)
        for pair in zip(categories[::2], categories[1::2], strict=True)
    )
    slips = _every_tenth(names[index] for index in valued + misfits + fitting) | _every_tenth(categories)
    return Scenario(
        f"{groups:,} groups", business, groups, campaigns, slips, frozenset(names[index] for index in valued)
    )
