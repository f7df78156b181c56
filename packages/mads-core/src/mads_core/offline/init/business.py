"""The business's profile, in the site's own words, with a question for everything that is a guess."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from urllib.parse import urlsplit

from mads_core.drafting.language import language_of
from mads_core.google.limits import SITELINKS
from mads_core.google.places import country_with_name
from mads_core.init.scope import urls_in
from mads_core.init.tools.profile import business_issues
from mads_core.input import limits
from mads_core.offline.conversation import Json
from mads_core.offline.init.catalog import Catalog, draft_catalog
from mads_core.offline.init.place import likely_country, stated_language
from mads_core.offline.init.prose import selling_points, statements, without_echoes
from mads_core.offline.init.survey import Survey, page_name, title_parts
from mads_core.offline.init.vocabulary import (
    PageKind,
    has_phrases,
    kind_of,
    phrases,
    restricted_categories,
    words_in,
)
from mads_core.support.text import normalize, shorten, slugify
from mads_core.support.urls import site_of

_LONGEST_DESCRIPTION = 1_200
_MOST_NAMED = 4
_RADIUS = {"US": "20 mi", "GB": "20 mi"}
_USUAL_RADIUS = "30 km"


@dataclass(frozen=True)
class SiteProfile:
    survey: Survey

    @cached_property
    def organization(self) -> Json:
        """What any page says of the business. The start page has the last word."""
        pages = reversed(self.survey.pages.values())
        return {key: value for page in pages for key, value in page.get("organization", {}).items()}

    @cached_property
    def home(self) -> Json:
        return next(iter(self.survey.pages_of(PageKind.HOME)), self.survey.start)

    @cached_property
    def name(self) -> str:
        """As stated, or else the part of the title that is most like the domain."""
        host = site_of(self.home["url"])
        label = slugify(host.partition(".")[0])
        parts = title_parts(self.home["title"])
        parts.sort(
            key=lambda part: (-round(SequenceMatcher(None, slugify(part), label).ratio(), 1), len(part))
        )
        names = [*title_parts(self.organization.get("name", ""))[:1], *parts]
        return shorten(next((name for name in names if not any(urls_in(name))), host), limits.NAME.most)

    @cached_property
    def language(self) -> str:
        return stated_language(self.survey.start) or "en"

    @cached_property
    def catalog(self) -> Catalog:
        return draft_catalog(self.survey, self.name)

    @cached_property
    def offered(self) -> list[str]:
        """The few names that sum up what is sold."""
        names = self.catalog.categories or [item["name"] for item in self.catalog.items]
        return [name for name in names if len(name.split()) <= 4 and "," not in name][:_MOST_NAMED]

    @cached_property
    def offers(self) -> list[str]:
        """The category pages, and those whose names the site uses to say what it does."""
        language, home = language_of(self.language), self.home
        summary = f"{home['title']} {home['description']} {self.organization.get('description', '')}"
        told = language.roots(summary) - language.roots(self.name)
        items = {item["url"] for item in self.catalog.items}
        names = [
            page_name(page)
            for page in self.survey.pages_of(PageKind.CATEGORY, PageKind.UNKNOWN)
            if page["url"] not in items
            if kind_of(page["url"]) is PageKind.CATEGORY or language.roots(page_name(page)) <= told
        ]
        sold = (
            name
            for name in names
            if language.roots(name) and not (language.is_vague(name) or language.navigation.within(name))
            # A shelf such as `Under £20` is a filter.
            if not any(unicodedata.category(sign) == "Sc" or sign == "%" for sign in name)
            if not any(urls_in(name)) and self._accepts("offers", [name])
        )
        return list(dict.fromkeys(sold))[: limits.OFFERS.most]

    @cached_property
    def description(self) -> str:
        survey, wording = self.survey, phrases(self.language)
        summaries = (
            survey.start["description"],
            self.organization.get("description", ""),
            self.home["description"],
        )
        said = [sentence for summary in summaries for sentence in statements(summary)]
        if self.offered and has_phrases(self.language):
            listed = self._listed(self.offered)
            said.insert(
                min(len(said), 1), wording["we_sell" if self.catalog.is_shop else "we_offer"].format(listed)
            )
        for page in (survey.start, self.home, *survey.pages_of(PageKind.HELPFUL)):
            said += selling_points(page["text"])
        text = "\n".join(without_echoes(said, _LONGEST_DESCRIPTION))
        return text if len(text) in limits.DESCRIPTION else wording["website_of"].format(self.name)

    @cached_property
    def _place(self) -> tuple[list[str], str]:
        """The locations, and the question that goes with them."""
        stated = self.organization
        country, clue = likely_country(self.home, stated, self.language, self._currency)
        is_local = "local_business" in stated and not self.catalog.is_shop
        areas = stated.get("area_served", "").split(", ")
        served = [it.name for area in areas if area and (it := country_with_name(area, self.language))]
        # Beside a town, a country only says where that is.
        if len(served) == len(areas) and self._accepts("locations", served):
            return served, "The area that the site says it serves. Ads will run in all of it."
        radius = f"{_RADIUS.get(country.code, _USUAL_RADIUS)} around {stated.get('coordinates')}"
        if is_local and self._accepts("locations", [radius]):
            return [radius], "A circle around the address on the site. Is this how far you serve?"
        city = f"{stated.get('city')},{country.name}"
        if is_local and "city" in stated and not any(urls_in(city)) and self._accepts("locations", [city]):
            return (
                [city],
                'The city in your address. Add its region as Google spells it: "City,Region,Country".',
            )
        whole = country.name if self._accepts("locations", [country.name]) else f"ID {country.id}"
        return [whole], f"Guessed from {clue}. Ads will run in all of it: narrow it if you serve less."

    @cached_property
    def arguments(self) -> Json:
        """For `write_business`."""
        survey, wording = self.survey, phrases(self.language)
        phone = "" if self.catalog.is_shop else self.organization.get("phone") or self.home.get("phone", "")
        goal = (
            "shop_goal" if self.catalog.is_shop else "service_goal" if phone or self.offered else "app_goal"
        )
        table = {
            "name": self.name,
            "url": self.home["url"],
            "language": self.language,
            "locations": self._place[0],
            "goal": wording[goal],
            "description": self.description,
            "offers": [] if survey.brief["focus"] else self.offers,
            "brand_terms": [normalize(self.name)],
            "restricted": restricted_categories(f"{self.home['title']} {self.home['description']}"),
            "pages": list(self._pages())[: limits.PAGES.most],
        }
        if phone and not business_issues(table | {"phone": phone}, self._currency):
            table["phone"] = phone
        return table | ({"focus": self._focus()} if survey.brief["focus"] else {})

    def questions(self) -> Iterator[str]:
        yield f"locations: {self._place[1]}"
        yield "goal: Guessed from the kind of site. What should a click lead to?"
        yield "description: Copied from the site. Remove what is out of date; add prices and guarantees."
        if not self.survey.brief["focus"]:
            yield "offers: Taken from the site's pages. Add whatever you sell that has no page."
        yield "competitors: Who do your customers compare you with?"
        if not stated_language(self.survey.start):
            yield "language: The site states no language that Google Ads targets. Is English right?"
        if "name" not in self.organization:
            yield "name: Taken from the page's title. Is this what customers call you?"
        if self.arguments["restricted"]:
            yield "restricted: Guessed from words on the home page. Remove it if it does not apply."
        if "focus" in self.arguments:
            yield "focus: The terms are the words of the offer's name. Add others that people use for it."
        if unread := self.catalog.unread:
            yield f"catalog: The last {unread} items are named after their URLs, unread. Are they right?"
        elif self.catalog.items:
            yield "catalog: Remove what you do not want to advertise. Set third_party on others' trademarks."
        elif "focus" not in self.arguments:
            yield "No product or service pages were found. If you have some, list them in a catalog."

    def _pages(self) -> Iterator[Json]:
        """Labelled links that loaded: what is sold first, then what helps to decide."""
        survey, taken = self.survey, {self.home["url"], self.survey.start["url"]}
        taken |= {item["url"] for item in self.catalog.items}
        for kinds, most in (
            ((PageKind.CATEGORY, PageKind.LISTING), limits.PAGES.most - SITELINKS.count.most),
            ((PageKind.HELPFUL, PageKind.UNKNOWN), SITELINKS.count.most),
        ):
            for url in [url for url in survey.urls_of(*kinds) if url in survey.pages][:most]:
                page = survey.pages[url]
                is_distinct = survey.kinds[url] is not PageKind.UNKNOWN and page_name(page) != page_name(
                    self.home
                )
                name = survey.menu.get(url) or (page_name(page) if is_distinct else "")
                # An offer lands on the page of its name, whatever the menu calls that.
                name = page_name(page) if page_name(page) in self.offers else name
                if name and page["url"] not in taken and not any(urls_in(name)):
                    taken.add(page["url"])
                    yield {"name": name, "url": page["url"]}

    def _focus(self) -> Json:
        start = self.survey.start
        names = [
            *(item["name"] for item in self.catalog.items),
            page_name(start),
            urlsplit(start["url"]).path,
        ]
        name = shorten(
            next(name for name in [*names, self.name] if words_in(name) and not any(urls_in(name))),
            limits.NAME.most,
        )
        words = ["".join(filter(str.isalnum, word)) for word in normalize(name).replace("-", " ").split()]
        terms = [word for word in words if len(word) > 3] or list(filter(None, words))
        return {"name": name, "urls": [start["url"]], "terms": [terms[: limits.FOCUS_TERMS.most]]}

    def _listed(self, names: Sequence[str]) -> str:
        """Common nouns lose the capitals of a menu, except in German."""
        is_common = bool(self.catalog.categories) or not self.catalog.is_shop
        if is_common and not self.language.startswith("de"):
            names = [" ".join(it.lower() if it.istitle() else it for it in name.split()) for name in names]
        *others, last = names
        return f"{', '.join(others)} {phrases(self.language)['and']} {last}" if others else last

    @property
    def _currency(self) -> str:
        return str(self.survey.brief["budget"]["currency"])

    def _accepts(self, key: str, value: object) -> bool:
        issues = business_issues({"language": self.language, key: value}, self._currency)
        return not any(issue.path.startswith(key) for issue in issues)
