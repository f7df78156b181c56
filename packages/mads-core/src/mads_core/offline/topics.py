"""The groups of a generic campaign: the advertiser's offers, the pages that sell one, and the categories."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from mads_core.drafting.language import Language
from mads_core.drafting.placeholders import NAME
from mads_core.drafting.short_names import LONGEST_SEARCH
from mads_core.google.keywords import is_one_word
from mads_core.init.path_index import path_of
from mads_core.input.model import CatalogItem, Input, Page
from mads_core.offline.init.vocabulary import PageKind, kind_of, slug_of
from mads_core.offline.nouns import Nouns
from mads_core.offline.profile import Profile
from mads_core.offline.searches import Searches
from mads_core.support.text import slugify

MOST_ITEMS = 6
# A word this long is a term of its trade: `microneedling`, `Badsanierung`.
_RARE_WORD = 10
_RARE_COMPOUND = 14
# In words. A longer name says what is done as well.
_LONGEST_MATTER = 2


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
    nouns, pages = Nouns(profile), [each for each in business.pages if each.url not in landings]
    selling = [Topic(it.name, it.url) for it in pages if _is_searched(nouns, it.name, kind_of(it.url))]
    # What the catalog lists has its group there.
    said = {roots(item.name) for item in advertiser.catalog}
    for topic in (*offers, *selling, *_categories(nouns)):
        if roots(topic.name) not in said and _can_be_bought(profile, subject_of(profile, topic.name)):
            said.add(roots(topic.name))
            topics.setdefault(slugify(topic.name), topic)
    return list(topics.values())


def subject_of(profile: Profile, name: str) -> str:
    """As people search for it: a lawyer's `Car Accidents` are `Car Accident Lawyer`."""
    language, callings = profile.language, profile.phrasebook.callings
    is_whole = (
        len(name.split()) > _LONGEST_MATTER
        or any(cues.within(name) for cues in (*callings, language.works, language.vague))
        or profile.goods.within(name)
    )
    if profile.sort == "service" and not (is_whole or profile.input.focus):
        for cues, pattern in callings.items():
            if cues.within(profile.trade):
                return language.headline(
                    pattern.replace(NAME, profile.singular(name) if language.title_case else name)
                )
    return language.headline(name)


def _categories(nouns: Nouns) -> Iterator[Topic]:
    for name in map(nouns.category_name, nouns.profile.categories):
        if _is_searched(nouns, name, PageKind.CATEGORY):
            yield Topic(name, _page_about(nouns.profile, name))


def _is_searched(nouns: Nouns, name: str, kind: PageKind | None) -> bool:
    """A menu's names lean on their site: anywhere else, an engineer's `Loft Conversions` are a builder's."""
    profile, language, business = nouns.profile, nouns.profile.language, nouns.profile.input.business
    said = language.roots(name) - language.roots(" ".join(profile.towns))
    is_idle = language.navigation.within(name) or language.is_vague(name) or not said or "?" in name
    if is_idle or not nouns.is_one_thing(name.split()):
        return False
    is_filed = kind in (PageKind.PRODUCT, PageKind.SERVICE)
    # Once the offers say what is sold, a guess is not worth its risk: `Sticks` beside `hockey sticks`.
    may_guess = not business.offers
    if subject_of(profile, name) != language.headline(name):
        return is_filed or (may_guess and said <= nouns.told)
    if is_one_word(name):
        return len(name) >= _RARE_WORD and (is_filed or (may_guess and _is_a_term(nouns, name)))
    if language.noun(name) in language.works and kind is not PageKind.CATEGORY:
        return _is_its_work(nouns, name, said, is_filed=is_filed)
    matter = _matter_of(nouns, name) & said
    if is_filed and matter and said & nouns.told:
        return True
    noun, shared = language.roots(language.noun(name)), matter & language.roots(business.name)
    if profile.sort == "shop":
        # `Shop Oysters` is a button.
        if language.title_case and profile.phrasebook.traits["shop"]["cues"].opens(name):
            return False
        # A western shop's `Men's Boots` are not most men's, and a farm's `Harvest Calendar` is not sold.
        is_stocked = noun <= nouns.told | language.roots(" ".join(profile.categories))
        return nouns.is_ware(name) and bool(shared or (may_guess and is_stocked and matter - noun))
    is_of_the_trade = shared and (profile.is_local or said <= nouns.told)
    return may_guess and bool(is_of_the_trade or (matter and said <= nouns.sold))


def _matter_of(nouns: Nouns, name: str) -> frozenset[str]:
    """The words that may say which trade it is of. `New Online Courses` and `Repairs` have none."""
    language = nouns.profile.language
    common = (language.works, language.audiences, language.notices, nouns.profile.phrasebook.online_cues)
    words = (it for it in name.split() if not (nouns.is_vague(it) or any(it in cues for cues in common)))
    return language.roots(" ".join(words))


def _is_its_work(nouns: Nouns, name: str, said: frozenset[str], *, is_filed: bool) -> bool:
    profile, language = nouns.profile, nouns.profile.language
    may_guess = not profile.input.business.offers
    if matter := _matter_of(nouns, name) & said:
        return is_filed or bool(matter & language.roots(profile.trade)) or (may_guess and said <= nouns.sold)
    # `Emergency Dentist` needs no more.
    is_all_work = said <= language.roots(" ".join(it for it in name.split() if it in language.works))
    return may_guess and is_all_work and not nouns.is_vague(language.noun(name))


def _is_a_term(nouns: Nouns, word: str) -> bool:
    """A word alone mostly buys another trade's searches, unless it is a trademark or a long compound."""
    profile = nouns.profile
    is_sold = profile.language.roots(word) <= nouns.sold
    if profile.goods.compounds:
        return len(word) >= _RARE_COMPOUND and (is_sold or (profile.sort == "shop" and nouns.is_ware(word)))
    # After `in` come its towns.
    listed = (profile.language.before_a_cut(each.split()[1:]) for each in profile.affirmed)
    return is_sold and word.istitle() and any(it.strip(",.") == word for it in chain(*listed))


def _page_about(profile: Profile, name: str) -> str:
    """The page with this name, or else with most of it: best a part that no other offer has."""
    language, business = profile.language, profile.input.business
    own, others = language.roots(name), [language.roots(each) for each in business.offers if each != name]
    named = [(language.roots(page.name), page.url) for page in business.pages]
    selling = {
        page.url: _address_of(language, page)
        for page in business.pages
        if kind_of(page.url) is not PageKind.USELESS
        # `Fresh Gluten Free` has a menu's word, but is about `gluten free bread`.
        and (len(language.roots(page.name) & own) > 1 or not language.navigation.within(page.name))
    }
    filed = ((said, url) for url, said in selling.items())
    alike = [(said, url) for said, url in (*named, *filed) if said and said not in others and url in selling]
    # `Welders` shares a word with every offer of a welding shop, and is not about its helmets.
    noun = own if language.works.within(name) else language.roots(language.noun(name))
    alike.sort(key=lambda each: -len(each[0] & own))
    found = chain(
        (url for said, url in named if said == own),
        (url for said, url in alike if own < said or (said <= own and not any(said <= it for it in others))),
        (url for said, url in alike if said <= own and said & noun),
    )
    return next(found, "")


def _address_of(language: Language, page: Page) -> frozenset[str]:
    """With what narrows it: neither `Furnace Repair` at `/repair` nor `/hvac/commercial` is about roofs."""
    slug, name = slug_of(page.url).replace("-", " "), language.roots(page.name)
    folders = language.roots(re.sub(r"\W", " ", path_of(page.url)))
    is_one_job = slug in language.works and not language.ands.within(page.name)
    return language.roots(slug) | (name if is_one_job else name & folders)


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
