"""What each campaign is for, and so what its results are held to."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, chain, combinations
from typing import Literal, TypeVar

from mads_core.google.keywords import folded_words
from mads_core.google.reports.vocabulary import VALUE_BIDDING
from mads_core.google.statistics import Level, Metrics, is_valued
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.results import CampaignResults, GroupResults
from mads_core.support.money import Cents
from mads_core.support.text import fold, normalize
from mads_core.workspace.optimization import Target

# The lengths at which a name may have a letter wrong, and a second. Past that, the forms grow too many.
_ONE_SLIP, _TWO_SLIPS = 4, range(12, 31)
# Until its rows say otherwise, the values of a campaign's orders vary by as much as their mean.
_USUAL_SPREAD, _ROWS_OF_DOUBT, _WIDEST_SPREAD = 1.0, 10, 4.0
_FEW_ORDERS = 3
_BRAND = re.compile(r"(?<![a-z])(?:brand(?:ed|ing)?|marca|marke|marque)(?![a-z])")
_NO_BRAND = re.compile(r"(?<![a-z])(?:non?|not|sin|sem|nao|ohne|hors)[\W_]*(?:brand|mar[ckq])")
_FOR_VIEWS = re.compile(r"cp[mv]\b")
# What does so many times better than is typical, on so many conversions, is most likely the brand.
_TOO_GOOD, _MANY_CONVERSIONS = 5, 10

_Part = TypeVar("_Part")


@dataclass(frozen=True, slots=True)
class Purpose:
    """Only campaigns of one purpose are compared, or trade budget.

    A campaign that merely seems to be for the brand is `alone` in its purpose: a guess may keep it out of a
    comparison, and never put it into one.
    """

    is_for_value: bool
    is_brand: bool
    alone: CampaignResults | None = None


class Goals:
    """`cpa` and `roas` are the advertiser's targets. `brand_ids` are the campaigns planned for the brand."""

    def __init__(
        self, account: LiveAccount, cpa: Cents | None, roas: float | None, brand_ids: Collection[str] = ()
    ) -> None:
        self._account, self._cpa, self.roas = account, cpa, roas
        self._cpi = account.advertiser and account.advertiser.budget.target_cpi
        terms = account.advertiser.business.brand_terms if account.advertiser else ()
        names = "|".join(re.escape(normalize(term)) for term in terms)
        self._brand_terms = re.compile(rf"(?<!\w)(?:{names})(?!\w)") if terms else None
        # Each is asked for every keyword of a campaign.
        self.stated, self.of_parts = cache(self._stated), cache(self._of_parts)
        self.shows_results, self.brand_groups = cache(self._shows_results), cache(self._brand_groups)
        self.usual_order, self.order_spread = cache(self._usual_order), cache(self._order_spread)
        self.purposes = self._purposes(brand_ids)
        self._alike = defaultdict[Purpose, list[CampaignResults]](list)
        for campaign in account.spenders:
            if campaign.is_eligible and self.can_judge(campaign):
                self._alike[self.purposes[campaign]].append(campaign)
        self._totals = {key: Metrics.total(each.metrics for each in own) for key, own in self._alike.items()}

    def _purposes(self, brand_ids: Collection[str]) -> dict[CampaignResults, Purpose]:
        campaigns, shows = self._account.campaigns.values(), self._account.statistics.shows
        converting = [each for each in campaigns if each.metrics.conversions]
        # A campaign that has brought nothing yet is taken to be after what all the others are.
        is_a_shop = bool(converting) and all(map(_has_value, converting))
        purposes = {
            each: Purpose(
                _has_value(each)
                or bool(VALUE_BIDDING.search(_bidding(each)))
                or (is_a_shop and not each.metrics.conversions)
                # Whoever states a return must not be judged by cost for want of a column.
                or bool(self.roas and each.totals and not shows(each.level, "value")),
                each.entity.id in brand_ids or self._buys_mostly_brand(each),
            )
            for each in campaigns
        }
        seeming = {each for each in campaigns if _is_named_brand(each.name)}
        for is_for_value in () if self.knows_brand else (False, True):
            own = (each for each in campaigns if purposes[each] == Purpose(is_for_value, False))
            seeming |= _too_good({each: each.metrics for each in own})
        return {
            each: Purpose(its.is_for_value, True, each) if each in seeming and not its.is_brand else its
            for each, its in purposes.items()
        }

    @property
    def knows_brand(self) -> bool:
        return self._brand_terms is not None

    def is_branded(self, text: str) -> bool:
        return bool(self._brand_terms and self._brand_terms.search(text))

    def brand_name_in(self, text: str, campaign: CampaignResults) -> str | None:
        """A brand term or a keyword of the brand's, however spaced. In its own campaigns, also misspelt."""
        words = folded_words(text)
        runs = ["".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)]
        found = map(self._brand_names.get, runs)
        if self.purposes[campaign].is_brand:
            found = map(self._misspelt.get, chain.from_iterable(map(_with_letters_less, runs)))
        return next(filter(None, found), None)

    @cached_property
    def _misspelt(self) -> dict[str, str]:
        names = self._brand_names
        return {form: name for run, name in names.items() for form in _with_letters_less(run)} | names

    @cached_property
    def _brand_names(self) -> dict[str, str]:
        names = list(self._account.advertiser.business.brand_terms if self._account.advertiser else ())
        for campaign, purpose in () if names else self.purposes.items():
            names += sorted(campaign.keyword_texts) if purpose.is_brand else ()
            names += (text for group in self.brand_groups(campaign) for text, _ in group.keywords)
        return {"".join(folded_words(name)): name for name in names}

    def _buys_mostly_brand(self, campaign: CampaignResults) -> bool:
        if not self.knows_brand:
            return False
        rows = [(each.key[2], each.metrics) for each in campaign.keywords() if each.metrics] or [
            (each.text, each.metrics) for each in campaign.searches.values()
        ]
        return sum(each.cost if self.is_branded(text) else -each.cost for text, each in rows if each.cost) > 0

    def _brand_groups(self, campaign: CampaignResults) -> set[GroupResults]:
        """Those of another campaign that seem to be for the brand, where no brand terms tell."""
        if self.knows_brand or self.purposes[campaign].is_brand:
            return set()
        groups = campaign.groups.values()
        named = {each for each in groups if _is_named_brand(each.name)}
        return named | _too_good({each: each.total for each in groups})

    def is_for_views(self, campaign: CampaignResults) -> bool:
        return bool(_FOR_VIEWS.search(_bidding(campaign)))

    def can_judge(self, campaign: CampaignResults) -> bool:
        # Google withholds rare searches, and not every click has a product, so neither adds up to a campaign.
        is_whole = campaign.totals and campaign.level in (Level.KEYWORDS, Level.GROUPS, Level.CAMPAIGNS)
        is_shown = campaign.name and is_whole and self.shows_results(campaign, campaign.level)
        return bool(is_shown) and not self.is_for_views(campaign)

    def _of_its_like(self, campaign: CampaignResults) -> Metrics:
        """The results of the campaigns that it can be compared with, its own among them if it runs."""
        return self._totals.get(self.purposes[campaign], campaign.metrics)

    def _shows_results(self, campaign: CampaignResults, level: Level) -> bool:
        column = "value" if self.purposes[campaign].is_for_value else "conversions"
        return all(self._account.statistics.shows(level, each) for each in (column, "conversions"))

    def _stated(self, campaign: CampaignResults) -> Target | None:
        own = campaign.reported.target_cpa or getattr(campaign.entity.bidding, "target_cpa", None)
        cpa = self._cpa or own
        source: Literal["advertiser", "campaign"] = "advertiser" if self._cpa else "campaign"
        if self._cpi and campaign.entity.kind.traits.promotes_app:
            return Target("advertiser", self._cpi)
        if not self.purposes[campaign].is_for_value:
            return Target(source, cpa) if cpa else None
        own_roas = campaign.reported.target_roas or getattr(campaign.entity.bidding, "target_roas", None)
        if roas := self.roas or own_roas:
            return Target("advertiser" if self.roas else "campaign", roas=roas)
        # A target for the usual order is one for the return, which a few large orders meet as well.
        order = (self._of_its_like(campaign) if self._cpa else campaign.metrics).order
        return Target(source, cpa, order / cpa) if cpa and order else None

    def of_campaign(self, campaign: CampaignResults) -> Target | None:
        if not self.can_judge(campaign):
            return None
        has_others = any(each is not campaign for each in self._alike[self.purposes[campaign]])
        average = self._of_its_like(campaign) if has_others else Metrics()
        return self.stated(campaign) or self._average(campaign, "account average", average)

    def beside_the_brand(self, campaign: CampaignResults) -> Target | None:
        """For a campaign of the brand, the average of those that are not."""
        purpose = self.purposes[campaign]
        others = self._totals.get(Purpose(purpose.is_for_value, False)) if purpose.is_brand else None
        return self._average(campaign, "account average", others) if others else None

    def _of_parts(self, campaign: CampaignResults, level: Level, whole: Metrics) -> Target | None:
        """For its keywords, groups or products, which add up to `whole`."""
        if not self.shows_results(campaign, level):
            return None
        return self.stated(campaign) or self._average(campaign, "campaign average", whole)

    def _average(
        self,
        campaign: CampaignResults,
        source: Literal["campaign average", "account average"],
        whole: Metrics,
    ) -> Target | None:
        if self.purposes[campaign].is_for_value:
            return Target(source, roas=whole.roas) if whole.roas else None
        return Target(source, whole.cpa) if whole.cpa else None

    def _usual_order(self, campaign: CampaignResults) -> float:
        return campaign.order or self._of_its_like(campaign).order

    def _order_spread(self, campaign: CampaignResults) -> float:
        """The variance of an order's value over its squared mean, from the rows that hold only a few."""
        usual = campaign.order
        rows = [each.metrics for each in campaign.searches.values() if each.metrics.value] or [
            each.metrics for each in campaign.keywords() if each.metrics and each.metrics.value
        ]
        few = [each for each in rows if usual and 1 <= each.conversions <= _FEW_ORDERS]
        squares = sum(each.conversions * (each.order / usual - 1) ** 2 for each in few)
        return min((squares + _USUAL_SPREAD * _ROWS_OF_DOUBT) / (len(few) + _ROWS_OF_DOUBT), _WIDEST_SPREAD)


def _has_value(campaign: CampaignResults) -> bool:
    return any(map(is_valued, campaign.totals.values()))


def _bidding(campaign: CampaignResults) -> str:
    return fold((campaign.reported.bidding or campaign.entity.bidding).title)


def _is_named_brand(name: str) -> bool:
    return bool(_BRAND.search(fold(name))) and not _NO_BRAND.search(fold(name))


def _too_good(parts: Mapping[_Part, Metrics]) -> set[_Part]:
    """Against the part that lies in the middle of what was spent on those that convert."""
    ranked = sorted((each for each in parts.values() if each.conversions), key=lambda each: each.cpa or 0)
    half = sum(each.cost for each in ranked) / 2
    spent = zip(ranked, accumulate(each.cost for each in ranked), strict=True)
    typical = next((each for each, so_far in spent if so_far >= half), Metrics())
    return {
        part
        for part, each in parts.items()
        if each.conversions >= _MANY_CONVERSIONS
        and _TOO_GOOD * (each.cpa or 0) < (typical.cpa or 0)
        and each.roas >= _TOO_GOOD * typical.roas
    }


def _with_letters_less(run: str) -> list[str]:
    """Itself too. Two spellings share a form if one has letters more, less, wrong or out of place."""
    slips = (len(run) >= _ONE_SLIP) + (len(run) in _TWO_SLIPS)
    return ["".join(kept) for less in range(slips + 1) for kept in combinations(run, len(run) - less)]
