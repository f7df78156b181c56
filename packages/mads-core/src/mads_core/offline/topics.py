"""The groups of a generic campaign: what people search for without knowing the business."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from mads_core.google import limits
from mads_core.google.keywords import is_one_word
from mads_core.input.model import CatalogItem, Input, Page
from mads_core.offline.language import stem, words_of
from mads_core.offline.names import LONGEST_SEARCH, leaf
from mads_core.offline.profile import Profile
from mads_core.offline.searches import Searches
from mads_core.patterns import NAME
from mads_core.text import fold, length, slugify
from mads_core.urls import normalize_url

MOST_ITEMS = 6


@dataclass(frozen=True, slots=True)
class Topic:
    """Without a `url`, it lands on its one item's page or on the home page."""

    name: str
    url: str = ""
    items: tuple[CatalogItem, ...] = ()


def find_topics(profile: Profile) -> list[Topic]:
    """Those with a page of their own come first."""
    advertiser, stems = profile.input, profile.language.stems
    if focus := advertiser.focus:
        pages = {normalize_url(url) for url in focus.urls}
        items = tuple(item for item in advertiser.catalog if normalize_url(item.url) in pages)
        return [Topic(focus.name, focus.urls[0], items[:MOST_ITEMS])]
    searches, topics = Searches(profile), list[Topic]()
    listed = [*_of_pages(profile), *_of_categories(profile)]
    for index, candidate in enumerate([*listed, *_of_offers(profile, is_only_source=not listed)]):
        topic = replace(candidate, name=profile.qualified(candidate.name))
        if not _is_searched(profile, topic.name) or not searches.usable([topic.name]):
            continue
        said = stems(topic.name)
        twin = next((i for i, each in enumerate(topics) if _is_twin(stems(each.name), said)), None)
        bare = next(
            (i for i, each in enumerate(topics) if stems(each.name) == [profile.language.noun_in(said)]), None
        )
        if twin is not None:
            topics[twin] = replace(topics[twin], items=topics[twin].items or topic.items)
        elif bare is not None and bare < len(listed) <= index and topics[bare].url:
            # The page is called `Implants`, and the goal says `dental implants`.
            topics[bare] = replace(topics[bare], name=topic.name)
        else:
            topics.append(topic)
    return list({slugify(topic.name): topic for topic in topics}.values())


def _of_offers(profile: Profile, *, is_only_source: bool) -> Iterator[Topic]:
    language, traits = profile.language, profile.traits
    goods = [offer for offer in profile.offers if not offer.is_trade]
    trade = next((offer for offer in profile.offers if offer.is_trade), None)
    # Whoever searches for a shop's trade, such as `coffee roaster`, may want the machine.
    for offer in goods if "shop" in traits and (goods or not is_only_source) else profile.offers:
        is_vague = offer.name.lower() in language.words.vague
        if offer is trade and "service" in traits and "local" not in traits and profile.town:
            # A hotel advertises far and wide, to people who search for its town.
            yield Topic(f"{offer.name} {language.locative} {profile.town}")
        elif is_one_word(offer.name) and offer.audience and (is_vague or "local" not in traits):
            yield Topic(f"{offer.name} {offer.audience}")
        elif length(offer.name) <= limits.HEADLINE:
            # One word from a description, such as a dentist's `cleaning`, would buy other people's searches.
            is_clear = offer is trade or offer.is_goal or "shop" in traits or language.capital_nouns
            name = offer.name if offer is trade else _with_subject(profile, offer.name)
            if is_clear or not is_one_word(name):
                yield Topic(name)


def _with_subject(profile: Profile, name: str) -> str:
    """Where the talk is of `dog daycare` and of dogs, `boarding` is dog boarding."""
    language = profile.language
    if not is_one_word(name) or not language.title_case or "service" not in profile.traits:
        return name
    said = language.stems(profile.input.business.description)
    subjects = (offer.name.split()[0] for offer in profile.offers if offer.name.count(" ") == 1)
    subject = next((word for word in subjects if said.count(stem(word)) > 1), name)
    return name if stem(subject) == stem(name) else f"{subject} {name}"


def across_categories(advertiser: Input) -> list[CatalogItem]:
    """The first item of every category, then the second of each, and so on."""
    return [item for turn in zip_longest(*advertiser.categories.values()) for item in turn if item]


def _is_twin(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two names want the same searches, as `coffee beans` and `roasted coffee beans` do."""
    fewer, more = sorted((set(one), set(other)), key=len)
    return fewer == more or (len(fewer) > 1 and fewer < more)


def _is_searched(profile: Profile, name: str) -> bool:
    words = profile.language.words
    said = {word for word in words_of(name) if word[0].isalpha()} - words.function
    return (
        bool(said - words.vague - words.shelves - words.umbrellas - words.talk - words.praise)
        and bool(slugify(name))
        and len(name.split()) <= LONGEST_SEARCH
        and not profile.names_a_rival(name)
    )


def _of_categories(profile: Profile) -> Iterator[Topic]:
    """A category of one word counts only if it names the things in it: a shelf called `Hair` sells none."""
    language = profile.language
    for items in profile.input.categories.values():
        name = profile.in_sentence(leaf(items[0].category))
        told = fold(" ".join((profile.prose, *(item.name for item in items[:MOST_ITEMS])))).replace("-", "")
        is_thing = (
            not is_one_word(name)
            or stem(name) in told
            or stem(profile.head or "?") in fold(profile.qualified(name))
        )
        if is_thing and not language.words.shelves.issuperset(words_of(name)):
            yield Topic(name, items=tuple(items[:MOST_ITEMS]))


def _of_pages(profile: Profile) -> Iterator[Topic]:
    language, traits = profile.language, profile.traits
    trades = " ".join([profile.brand, *(offer.name for offer in profile.offers if offer.is_trade)])
    calling = next((language.callings[word] for word in words_of(trades) if word in language.callings), None)
    for page in profile.input.business.pages:
        name = offer_on(profile, page)
        if name and calling and language.callings.keys().isdisjoint(words_of(name)):
            name = calling.replace(NAME, language.singular(name) if language.title_case else name)
        name = name and profile.qualified(_with_subject(profile, name))
        # Far from home, a page called `Rooms` or `Weddings` says too little.
        if name and (
            not is_one_word(name) or "local" in traits or "shop" in traits or language.capital_nouns
        ):
            yield Topic(name, page.url)


def offer_on(profile: Profile, page: Page) -> str:
    """What the page sells; empty for one such as `Our Story`."""
    language, words = profile.language, profile.language.words
    lines, said = language.page_lines(page.name), words_of(page.name)
    if (
        lines
        or (words.perks | words.small_print).intersection(said)
        or language.stems(page.name) == language.stems(profile.brand)
    ):
        return ""
    parts = leaf(page.name).split()
    while parts and parts[0].lower() in words.articles | words.talk | words.sells:
        del parts[0]
    name = profile.in_sentence(" ".join(parts))
    if not parts or parts[0].lower() in words.function or language.is_site_talk(name):
        return ""
    categories = " ".join(profile.input.categories)
    is_told = not set(language.stems(name)).isdisjoint(language.stems(f"{profile.prose} {categories}"))
    is_service = lines is None and (
        "service" in profile.traits or ("app" in profile.traits and len(parts) > 1)
    )
    is_line = lines is None and "shop" in profile.traits and name.lower() in words.vague
    return name if is_told or is_service or is_line else ""
