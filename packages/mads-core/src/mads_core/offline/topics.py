"""The groups of a generic campaign: the advertiser's offers, the pages that sell one, and the categories."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from mads_core.drafting.placeholders import NAME
from mads_core.drafting.short_names import LONGEST_SEARCH
from mads_core.google.keywords import is_one_word
from mads_core.init.path_index import path_of
from mads_core.input.model import CatalogItem, Input, Page
from mads_core.offline.init.vocabulary import PageKind, kind_of
from mads_core.offline.profile import Profile
from mads_core.offline.searches import Searches
from mads_core.support.text import slugify

MOST_ITEMS = 6
# A word this long is a term of its trade: `microneedling`, `Badsanierung`.
_RARE_WORD = 10
_SLUG = re.compile(r"[a-z\d]{2,}(?:[-_][a-z\d]+)+")


@dataclass(frozen=True, slots=True)
class Topic:
    """Without a `url`, it lands on the home page."""

    name: str
    url: str = ""
    items: tuple[CatalogItem, ...] = ()


def find_topics(profile: Profile) -> list[Topic]:
    """What the advertiser has listed comes first."""
    advertiser, roots = profile.input, profile.language.roots
    if focus := advertiser.focus:
        items = tuple(item for item in advertiser.catalog if focus.covers(item.url))
        return [Topic(focus.name, focus.urls[0], items[:MOST_ITEMS])]
    business, topics = advertiser.business, dict[str, Topic]()
    offers = [Topic(name, _page_about(profile, name)) for name in business.offers]
    landings = {each.url for each in offers}
    selling = [
        Topic(it.name, it.url) for it in business.pages if it.url not in landings and _sells(profile, it)
    ]
    categories = [replace(each, url=_page_about(profile, each.name)) for each in _categories(profile)]
    guessed = [each for each in (*selling, *categories) if _is_clear(profile, each.name)]
    # What the catalog lists has its group there.
    said = {roots(item.name) for item in advertiser.catalog}
    for topic in (*offers, *guessed):
        if roots(topic.name) not in said and _can_be_bought(profile, subject_of(profile, topic.name)):
            said.add(roots(topic.name))
            topics.setdefault(slugify(topic.name), topic)
    return list(topics.values())


def subject_of(profile: Profile, name: str) -> str:
    """As people search for it: a lawyer's `Car Accidents` are `Car Accident Lawyer`."""
    language, callings = profile.language, profile.phrasebook.callings
    is_whole = any(cues.within(name) for cues in callings) or language.works.within(name)
    if profile.sort == "service" and not (is_whole or profile.input.focus):
        for cues, pattern in callings.items():
            if cues.within(profile.trade):
                return language.headline(
                    pattern.replace(NAME, profile.singular(name) if language.title_case else name)
                )
    return language.headline(name)


def category_name(profile: Profile, category: str) -> str:
    """Empty if it names no kind of thing. A slug has lost its accents, so only an English one is read."""
    language, name = profile.language, category.rpartition(">")[2].strip()
    if _SLUG.fullmatch(name):
        name = re.sub("[-_]", " ", name) if language.title_case else ""
    return "" if language.is_vague(name) or language.unsearched.within(name) else name


def _categories(profile: Profile) -> Iterator[Topic]:
    """Those that surely name what is sold, as `Living Room` does not."""
    language, advertiser = profile.language, profile.input
    told = language.roots(" ".join((*profile.affirmed, *(page.name for page in advertiser.business.pages))))
    for category in profile.categories:
        if not (name := category_name(profile, category)):
            continue
        noun = language.roots(language.head(name.split()))
        items = advertiser.categories.get(category, ())
        signs = noun <= told, any(noun <= language.roots(item.name) for item in items)
        if all(signs) if is_one_word(name) else any(signs):
            yield Topic(name)


def _sells(profile: Profile, page: Page) -> bool:
    """A menu holds much that is not for sale, so something else must show that this is."""
    language, business, name = profile.language, profile.input.business, page.name
    said = language.roots(name) - language.roots(" ".join(profile.towns))
    if language.navigation.within(name) or language.is_vague(name) or not said or name in business.name:
        return False
    is_filed = kind_of(page.url) in (PageKind.PRODUCT, PageKind.SERVICE, PageKind.CATEGORY)
    is_work = profile.sort == "service" and language.works.within(name)
    # Another folder may hold anything, such as the industries that it serves.
    if business.offers or (is_one_word(name) and "/" in path_of(page.url).strip("/")):
        return is_filed or is_work
    told = language.roots(" ".join((*profile.affirmed, *profile.categories)))
    is_listed = is_filed or said <= told
    if is_one_word(name):
        return is_listed or is_work
    noun = language.head(name.split())
    # `Coffee Gifts` are a kind of thing, and `Coffee Care` is not.
    is_a_kind = bool(said & told) and (noun in language.vague or language.roots(noun) <= told)
    is_of_the_trade = profile.is_local and bool(said & language.roots(business.name))
    names_its_town = said != language.roots(name)
    return is_listed or is_work or is_a_kind or is_of_the_trade or names_its_town


def _is_clear(profile: Profile, name: str) -> bool:
    """A short word alone mostly buys another trade's searches, as a dog shop's `Coats` would."""
    roots, business = profile.language.roots, profile.input.business
    if name.partition(" ")[0].lower() in profile.language.cuts:
        return False
    own = profile.trade if profile.sort == "service" else business.name
    return not is_one_word(subject_of(profile, name)) or len(name) >= _RARE_WORD or roots(name) <= roots(own)


def _page_about(profile: Profile, name: str) -> str:
    """The page with this name, or with a part of it that no other offer has."""
    roots, business = profile.language.roots, profile.input.business
    own, others = roots(name), [roots(each) for each in business.offers if each != name]
    pages = [(roots(page.name), page.url) for page in business.pages]
    same = (url for said, url in pages if said == own)
    alike = (
        url
        for said, url in pages
        if said
        and (own < said or (said < own and not any(said <= each for each in others)))
        and said not in others
    )
    return next(same, "") or next(alike, "")


def _can_be_bought(profile: Profile, name: str) -> bool:
    return bool(
        slugify(name)
        and len(name.split()) <= LONGEST_SEARCH
        and Searches(profile).usable([name])
        and profile.rules.text_is_fit(name)
    )


def across_categories(advertiser: Input) -> list[CatalogItem]:
    """The first item of every category, then the second of each, and so on."""
    return [item for turn in zip_longest(*advertiser.categories.values()) for item in turn if item]
