"""A simulated advertiser whose keywords' true worth is known, and varies widely.

Spreads are the standard deviations of logarithms. Together they put a factor of about ten between the 5th
and the 95th percentile of keywords' conversion rates, and as much between groups' order values.
"""

import math
import random
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import product

from tests.support.reports import save

GROUP_SPREAD, KEYWORD_SPREAD, WORD_SPREAD = 0.35, 0.6, 0.25
GROUP_ORDER_SPREAD, ORDER_SPREAD = 0.7, 0.7
# Of a keyword's clicks: the search that equals it, and those that Google withholds.
OWN_SHARE, WITHHELD_SHARE = 0.35, 0.25
# How far a keyword's rate wanders in a month.
DRIFT = 0.15
# A change goes live so many days after its reports end.
LAG = 3
PRICE_OF_BID = 0.8
SHAPES = ("search", "word", "keyword", "group", "page")
FIRST_DAY = date(2026, 1, 1)

_WORDS = ["".join(each) for each in product("bdgkmprstvz", "aeiou", "lnrtk", "aiou", "bdgkp")]


@dataclass(eq=False)
class Waste:
    """Clicks that convert at `leak` times their campaigns' true rates, at which 90 days bring `expected`.

    Before the month `start`, its searches are not typed yet, or its keywords are still sound.
    """

    shape: str
    text: str
    expected: float
    leak: float
    start: int


@dataclass(eq=False)
class Demand:
    """`clicks` a day at the keyword's first bid. Without a `text`, it is the searches that are withheld."""

    text: str
    clicks: float
    rate: float
    waste: Waste | None = None


@dataclass(eq=False)
class Bought:
    """A keyword."""

    campaign: str
    group: str
    text: str
    page: str
    order: float
    first_bid: float
    demand: list = field(default_factory=list)

    def __post_init__(self):
        self.bid, self.status = self.first_bid, "Enabled"


class Market:
    """Clicks and their price both rise in step with a bid. A campaign that runs out of budget misses some.

    Odd seeds are shops, whose reports carry value. In every other pair of seeds Google sets the bids, which
    then follow true worth closely; a person's follow it loosely. In half the accounts attribution shares
    conversions among keywords, and in half the shops dear goods convert as much more rarely as they are dear.

    Each kind of `waste` is a shape, or a shape with its leak and its start.
    """

    def __init__(self, seed, waste=()):
        self.draw = draw = random.Random(seed)
        self.is_shop, self.is_manual = seed % 2 == 1, seed % 4 < 2
        self._shares_credit, self._sells_by_price = draw.random() < 0.5, draw.random() < 0.5
        # Apart from the draws of clicks, so that every policy meets the same year.
        self._fate, self._later, self._flowed = random.Random(f"fate {seed}"), [], None
        self._words = iter(draw.sample(_WORDS, len(_WORDS)))
        self._modifiers = {next(self._words): self._factor(WORD_SPREAD) for _ in range(120)}
        self.keywords, self.negatives, self.paused_groups = [], defaultdict(set), set()
        self.rates = {
            name: draw.uniform(0.015, 0.08)
            for name in ("North", "South", "West", "East")[: draw.randint(2, 4)]
        }
        for name, rate in self.rates.items():
            for _ in range(draw.randint(4, 14)):
                self._add_group(name, rate)
        scale = 10 ** draw.uniform(3, 4) / 30 / sum(each.clicks for _, each in self.demands())
        for _, each in self.demands():
            each.clicks *= scale
        self.rates = {name: self._true_rate(name) for name in self.rates}
        cost = sum(each.clicks * self.price(keyword) for keyword, each in self.demands())
        self.true_cpa = cost / sum(each.clicks * each.rate for _, each in self.demands())
        self.true_return = (
            sum(each.clicks * each.rate * keyword.order for keyword, each in self.demands()) / cost
        )
        self.waste = [self._plant(*([each] if isinstance(each, str) else each)) for each in waste]
        self.budgets = {name: round(self._wanted(name) * draw.uniform(0.7, 1.3), 2) for name in self.rates}

    def _factor(self, spread):
        return self.draw.lognormvariate(-(spread**2) / 2, spread)

    def _add_group(self, campaign, rate, page=None):
        noun, size = next(self._words), self._factor(0.8)
        group_rate = rate * self._factor(GROUP_SPREAD)
        order = 100 * (self._factor(GROUP_ORDER_SPREAD) if self.is_shop else 1)
        if self._sells_by_price and self.is_shop:
            group_rate = rate * 100 / order * self._factor(GROUP_SPREAD / 2)
        url = page or f"https://shop.example/{noun}"
        return [
            self._add_keyword(
                campaign, noun, url, order, size, group_rate * self._factor(KEYWORD_SPREAD), rate
            )
            for _ in range(self.draw.randint(2, 8))
        ]

    def _add_keyword(self, campaign, group, page, order, size, rate, usual_rate):
        rate, text, clicks = min(rate, 0.5), f"{group} {next(self._words)}", size * self._factor(1)
        worth = (rate / usual_rate * order / 100) ** (0.3 if self.is_manual else 1)
        bid = max(0.1, round(1.5 * (usual_rate / 0.04) ** 0.5 * worth * self._factor(0.3), 2))
        keyword = Bought(campaign, group, text, page, order, bid)
        words = self.draw.choices([*self._modifiers], [1 / rank for rank in range(1, 121)], k=12)
        weights = {word: self._factor(1) for word in words}
        rest = clicks * (1 - OWN_SHARE - WITHHELD_SHARE) / sum(weights.values())
        keyword.demand = [
            Demand(text, clicks * OWN_SHARE, rate),
            Demand("", clicks * WITHHELD_SHARE, rate),
            *(
                Demand(f"{text} {word}", rest * weight, rate * self._modifiers[word])
                for word, weight in weights.items()
            ),
        ]
        self.keywords.append(keyword)
        return keyword

    def _true_rate(self, campaign):
        own = [each for keyword, each in self.demands() if keyword.campaign == campaign]
        return sum(each.clicks * each.rate for each in own) / sum(each.clicks for each in own)

    def _plant(self, shape, leak=0, start=0):
        draw, text, expected = self.draw, next(self._words), 8 * 4 ** self.draw.random()
        sound = [each for each in self.keywords if not each.demand[0].waste]
        host, waste = draw.choice(sound), Waste(shape, text, expected, leak, start)
        rate, page = self.rates[host.campaign], f"https://shop.example/{text}"
        if shape in ("search", "word"):
            # A word is spread over 10 to 60 searches, in any campaign.
            hosts = draw.choices(sound, k=draw.randint(10, 60)) if shape == "word" else [host]
            words = draw.choices([*self._modifiers], k=len(hosts))
            planted = [
                (each, Demand(f"{each.text} {text} {word}", self._factor(0.7), 0))
                for each, word in zip(hosts, words, strict=True)
            ]
            for keyword, each in planted:
                keyword.demand.append(each)
        else:
            if shape == "keyword":
                added = [self._add_keyword(host.campaign, host.group, host.page, host.order, 1, rate, rate)]
            else:
                added = [
                    each
                    for _ in range(3 if shape == "page" else 1)
                    for each in self._add_group(host.campaign, rate, page)
                ]
            planted = [(keyword, each) for keyword in added for each in keyword.demand]
        scale = expected / 90 / sum(each.clicks * self.rates[keyword.campaign] for keyword, each in planted)
        for keyword, each in planted:
            each.clicks, each.waste = each.clicks * scale, waste
            self._later.append((each, each.clicks, leak * self.rates[keyword.campaign]))
            each.clicks *= shape not in ("search", "word")
        self._begin(0)
        return waste

    def _begin(self, month):
        for each, clicks, rate in self._later:
            if each.waste.start == month:
                each.clicks, each.rate = clicks, rate
        self._later = [each for each in self._later if each[0].waste.start > month]

    def turn_to(self, month):
        """Every keyword's rate drifts, and the waste of this month begins."""
        for keyword in self.keywords:
            factor = self._fate.lognormvariate(-(DRIFT**2) / 2, DRIFT)
            for each in keyword.demand:
                each.rate = min(0.8, each.rate * factor)
        self._begin(month)

    def demands(self):
        return ((keyword, each) for keyword in self.keywords for each in keyword.demand)

    def price(self, keyword):
        return keyword.bid * PRICE_OF_BID

    def is_excluded(self, keyword, demand):
        negatives = self.negatives[keyword.campaign]
        if not negatives or (demand.text, "Exact") in negatives:
            return bool(negatives)
        return any(match != "Exact" and f" {text} " in f" {demand.text} " for text, match in negatives)

    def clicks_on_offer(self, keyword, demand):
        is_off = keyword.status != "Enabled" or keyword.group in self.paused_groups
        return (
            0
            if is_off or self.is_excluded(keyword, demand)
            else demand.clicks * keyword.bid / keyword.first_bid
        )

    def _wanted(self, campaign):
        return sum(
            self.clicks_on_offer(keyword, each) * self.price(keyword)
            for keyword, each in self.demands()
            if keyword.campaign == campaign
        )

    def flow(self, spend=None):
        """Each demand's clicks a day and their price. With `spend`, all bids and budgets scale to meet it."""
        served = {name: min(1, budget / (self._wanted(name) or 1)) for name, budget in self.budgets.items()}
        rows = [
            (
                keyword,
                each,
                self.clicks_on_offer(keyword, each) * served[keyword.campaign],
                self.price(keyword),
            )
            for keyword, each in self.demands()
        ]
        factor = math.sqrt(spend / sum(clicks * price for *_, clicks, price in rows)) if spend else 1
        return [(keyword, each, clicks * factor, price * factor) for keyword, each, clicks, price in rows]

    def run(self, folder, start, days, spend=None):
        """Let days pass and save their reports. Gives each demand's clicks, cost, conversions and value."""
        drawn, flow = {}, self.flow(spend)
        for (keyword, each, daily, price), (*_, daily_before, price_before) in zip(
            flow, self._flowed or flow, strict=True
        ):
            early, late = self._poisson(daily_before * LAG), self._poisson(daily * (days - LAG))
            shares = self._credits(early + late, each.rate)
            value = sum(credit * keyword.order * self._factor(ORDER_SPREAD) for credit in shares)
            drawn[keyword, each] = (early + late, early * price_before + late * price, sum(shares), value)
        self._flowed = flow
        first = FIRST_DAY + timedelta(start)
        for name, rows in self._reports(drawn).items():
            dates, without = (
                f"{first} - {first + timedelta(days - 1)}",
                () if self.is_shop else ["Conv. value"],
            )
            save(folder / f"{name}-{start}.csv", rows, dates, without)
        return drawn

    def _credits(self, clicks, rate):
        """Each share of a conversion that these clicks get. Shared, half the shares are fractions."""
        draw = self.draw.random
        if not self._shares_credit:
            return [1 for _ in range(clicks) if draw() < rate]
        return [1 if draw() < 0.5 else draw() for _ in range(clicks) if draw() < rate / 0.75]

    def _poisson(self, mean):
        count, passed = 0, self.draw.expovariate(1)
        while passed < mean:
            count, passed = count + 1, passed + self.draw.expovariate(1)
        return count

    def _reports(self, drawn):
        searches, totals = [], defaultdict(list)
        for (keyword, each), results in drawn.items():
            totals[keyword].append(results)
            totals[keyword.campaign].append(results)
            if each.text and results[0]:
                listed = "Added" if each.text == keyword.text else "None"
                names = {"Search term": each.text, "Added/Excluded": listed}
                searches.append(
                    names | {"Campaign": keyword.campaign, "Ad group": keyword.group} | _cells([results])
                )
        keywords = [
            {
                "Keyword status": each.status,
                "Keyword": each.text,
                "Match type": "Phrase match",
                "Campaign": each.campaign,
                "Ad group": each.group,
                "Status reasons": "ad group paused" if each.group in self.paused_groups else "",
                "Max. CPC": f"{each.bid:.2f}" if self.is_manual else " --",
                "Final URL": each.page,
            }
            | _cells(totals[each])
            for each in self.keywords
        ]
        automatic = "Maximize conversion value" if self.is_shop else "Maximize conversions"
        campaigns = [
            {
                "Campaign status": "Enabled",
                "Campaign": name,
                "Budget": f"{budget:.2f}",
                "Budget name": " --",
                "Bid strategy type": "Manual CPC" if self.is_manual else automatic,
                "Search lost IS (budget)": f"{max(0, 1 - budget / (self._wanted(name) or budget)):.2%}",
            }
            | _cells(totals[name])
            for name, budget in self.budgets.items()
        ]
        return {"searches": searches, "keywords": keywords, "campaigns": campaigns}

    def take(self, rows):
        """Import the rows of a change file. A new keyword buys nothing that was not bought before."""
        keywords = {(each.text, "Phrase"): each for each in self.keywords}
        for row in rows:
            kind = row.get("Criterion Type", "")
            if "Budget" in row:
                self.budgets[row["Campaign"]] = float(row["Budget"])
            elif "Negative" in kind:
                self.negatives[row["Campaign"]].add((row["Keyword"], kind.split()[-1]))
            elif row.get("Ad Group Status") == "Paused":
                self.paused_groups.add(row["Ad Group"])
            elif keyword := keywords.get((row["Keyword"], kind)):
                keyword.bid = float(row.get("Max CPC", keyword.bid))
                keyword.status = row.get("Status", keyword.status)


def _cells(results):
    clicks, cost, orders, value = map(sum, zip(*results, strict=True))
    return {
        "Impr.": clicks * 15,
        "Clicks": clicks,
        "Cost": f"{cost:.2f}",
        "Conversions": f"{orders:.2f}",
        "Conv. value": f"{value:.2f}",
        "Currency code": "USD",
    }
