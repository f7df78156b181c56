"""What Google can add to an input: the IDs of its places, and search volumes and bids."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace

from mads_core.errors import GoogleAdsError, InputError
from mads_core.events import Emit, Step
from mads_core.google import limits
from mads_core.google.account import Location, Place, unverified
from mads_core.google.api.client import Customer
from mads_core.google.api.ideas import SEEDS_A_CALL, keyword_ideas
from mads_core.google.api.places import Candidate, meant, suggestions
from mads_core.google.api.port import GoogleAds
from mads_core.google.keywords import as_keyword
from mads_core.google.languages import google_language
from mads_core.google.places import country_with_code
from mads_core.input import Input
from mads_core.input.model import KeywordStat
from mads_core.support.text import counted, few, normalize, quoted

# Given a name and the places that it may mean, the one that it does; or None.
Choose = Callable[[str, Sequence[Candidate]], Candidate | None]

_MOST_SEEDS = 10 * SEEDS_A_CALL


@dataclass(frozen=True)
class Lookup:
    """Places need only the `api`, and keyword figures a `customer` too. `choose` settles a place in doubt."""

    api: GoogleAds
    customer: Customer | None = None
    choose: Choose | None = None

    async def completed(self, advertiser: Input, earlier: Input | None, emit: Emit) -> Input:
        """Google is asked only what the `earlier` input lacks. What it cannot say is only a note."""
        advertiser = advertiser.knowing(earlier) if earlier else advertiser
        business = advertiser.business
        if self.customer:
            self.customer.require_currency(advertiser.budget.currency)
        try:
            found, notes = await self.places(
                unverified(*business.locations, *business.excluded_locations), emit
            )
            advertiser = advertiser.with_places(found)
        except (GoogleAdsError, InputError) as error:
            notes = [f"The places could not be verified: {error}."]
        try:
            advertiser = await self._with_figures(advertiser, earlier, emit)
        except GoogleAdsError as error:
            notes.append(
                f"There are no search volumes or bids from Google, which gives them only with Basic access "
                f"or more, so the bids are estimates. {error}."
            )
        return replace(advertiser, notes=(*advertiser.notes, *notes))

    async def places(
        self, named: Iterable[Place], emit: Emit, in_use: Container[int | None] = ()
    ) -> tuple[dict[str, Place], list[str]]:
        """The verified places by their given names, and the trouble with the rest. One `in_use` is meant."""
        verified, problems = {}, []
        for place, offered in (await suggestions(self.api, named)).items():
            fitting = meant(place, offered)
            choices = fitting or offered
            sure = [each for each in choices if each.place.id in in_use] or fitting
            chosen = sure[0] if len(sure) == 1 else None
            if not chosen and choices and self.choose:
                chosen = self.choose(place.name, choices)
            if chosen:
                verified[place.name] = chosen.place
                emit(Step("places", f"{place.name} is {chosen}"))
            elif choices:
                problems.append(
                    f"{quoted(place.name)} may be {few(list(map(str, choices)), 10)}. "
                    f'Write the one that you mean as in "ID {choices[0].place.id}".'
                )
            else:
                problems.append(
                    f"Google knows no place {quoted(place.name)}. Check its spelling, or give its ID."
                )
        return verified, problems

    async def _with_figures(self, advertiser: Input, earlier: Input | None, emit: Emit) -> Input:
        """A Keyword Planner file of the advertiser's own comes first."""
        if not self.customer or (advertiser.keyword_stats and not advertiser.has_google_stats):
            return advertiser
        asked = set(_seeds(earlier)) if earlier and advertiser.has_google_stats else ()
        if not (seeds := [each for each in _seeds(advertiser) if each not in asked][:_MOST_SEEDS]):
            return advertiser
        places = dict.fromkeys(filter(None, map(_target_of, advertiser.business.locations)))
        language = google_language(advertiser.business.language)
        ideas = await keyword_ideas(self.customer, seeds, language, list(places))
        emit(
            Step("keywords", f"{counted(len(ideas), 'idea')} from Google, for {counted(len(seeds), 'seed')}")
        )
        stats = (
            *advertiser.keyword_stats,
            *(KeywordStat(normalize(text), *figures) for text, *figures in ideas),
        )
        return advertiser.with_google_stats(tuple({each.keyword: each for each in stats}.values()))


def _target_of(location: Location) -> int | None:
    """The Keyword Planner takes no radius, so its country stands for one."""
    if isinstance(location, Place) and location.id:
        return location.id
    country = country_with_code(location.country or "")
    return country.id if country else None


def _seeds(advertiser: Input) -> list[str]:
    """The widest first, since a large catalog has more names than are asked about."""
    business, focus = advertiser.business, advertiser.focus
    names = (
        *([focus.name] if focus else ()),
        *business.brand_terms,
        *advertiser.categories,
        *(item.name for item in advertiser.catalog),
        *(page.name for page in business.pages if not advertiser.catalog),
    )
    seeds = dict.fromkeys(filter(None, map(as_keyword, names)))
    return [
        each for each in seeds if len(each) <= limits.KEYWORD and len(each.split()) <= limits.KEYWORD_WORDS
    ]
