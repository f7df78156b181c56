"""The accounts that the simulated model sets out to write."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from mads_core.input import load_input
from tests.benchmarks.shop import DAILY_BUDGET, PAGES, RIVALS, page_url, write_shop
from tests.benchmarks.simulation.titles import mess_up

# The groups in each campaign. The more even they are, the more the baseline writes side by side.
SHAPES = ((10, 10, 10, 10, 7), (20, 20, 7, 2, 1), (40, 7, 2, 1))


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
    `names` has what it would call each item whose title will not do.
    """

    title: str
    business: Path
    groups: int
    campaigns: tuple[Campaign, ...]
    slips: frozenset[str]
    valued: frozenset[str] = frozenset()
    inventions: frozenset[str] = frozenset()
    names: dict[str, str] = field(default_factory=dict)

    def name_of(self, title):
        return self.names.get(title, title)

    def inventing(self):
        """In as many places as it slips in, and the same ones."""
        return replace(self, inventions=self.slips)


def _every_tenth(names):
    """Evenly spread, so that as many missions as possible need a second turn."""
    return frozenset(list(names)[4::10])


def _titles_and_categories(business):
    catalog = load_input(business).catalog
    return [item.name for item in catalog], tuple(dict.fromkeys(item.category for item in catalog))


def _by_name(categories, each, budget):
    """Catalog campaigns with so many categories `each`, which share the budget."""
    shares = [categories[start : start + each] for start in range(0, len(categories), each)]
    return [
        Campaign(" and ".join(it).title(), "catalog", budget // len(shares), categories=it) for it in shares
    ]


def small_account(folder, seed, sizes):
    """One of `SHAPES`: 40 teas in one, two or four campaigns, 7 needs, and perhaps 2 rivals and the brand."""
    business = write_shop(folder, 40, categories=4, seed=seed)
    titles, categories = _titles_and_categories(business)
    others = [
        Campaign("Tea Needs", "generic", 100, tuple((name, page_url(name)) for name in PAGES)),
        Campaign("Rivals", "competitor", 40, tuple((name, "") for name in RIVALS)),
        Campaign("Brand", "brand", 40, (("Leaf House", ""),)),
    ]
    others = [each for each in others if len(each.topics) in sizes]
    teas = _by_name(categories, sizes[0] // 10, DAILY_BUDGET - sum(each.daily_budget for each in others))
    slips = _every_tenth([*titles, *(name for each in others for name, _ in each.topics)])
    return Scenario(
        f"Campaigns of {', '.join(map(str, sizes))}", business, sum(sizes), (*teas, *others), slips
    )


def large_account(folder, seed, groups=1000):
    """Messy titles in five campaigns of one size, which suits the baseline best. One in 20 is `valued`."""
    business = write_shop(folder, groups, seed=seed)
    names = mess_up(folder / "catalog.csv", seed)
    titles, categories = _titles_and_categories(business)
    valued = [each for index, each in enumerate(titles) if index % (groups // 10) < groups // 200]
    rest = [each for each in titles if each not in valued]
    slips = _every_tenth(names[each] for each in valued + rest) | _every_tenth(categories)
    campaigns = tuple(_by_name(categories, 2, DAILY_BUDGET))
    return Scenario(
        f"{groups:,} messy items", business, groups, campaigns, slips, frozenset(valued), names=names
    )
