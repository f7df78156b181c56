"""The `[business]` and `[focus]` tables."""

from mads_core.google.account import Location, Radius
from mads_core.google.assets import Call
from mads_core.google.keywords import refused_characters
from mads_core.google.languages import google_language, language_tag
from mads_core.google.limits import (
    DESCRIPTION,
    KEYWORD,
    KEYWORD_WORDS,
    NEGATIVES_PER_CAMPAIGN,
    RADII_PER_CAMPAIGN,
    Span,
)
from mads_core.google.phones import call_to
from mads_core.google.places import territories_of
from mads_core.input import limits, values
from mads_core.input.locations import home_countries, parse_location, stated_homes
from mads_core.input.model import Business, Focus, Page
from mads_core.input.radii import is_radius
from mads_core.input.section import Section
from mads_core.support.text import clean, normalize, quoted


def read_business(
    section: Section, currency: str = "", of_markets: tuple[Location, ...] | None = None
) -> Business:
    """`currency` is one more hint at its country, for phone numbers and places.

    The locations `of_markets` stand in place of its own.
    """
    term = values.line(limits.TERM)
    name = section.required("name", values.line(limits.NAME)) or ""
    url = section.required("url", values.url) or ""
    language = section.required("language", _language) or "en"
    homes = home_countries(language, currency, url)
    if (locations := of_markets) is None:
        locations = _read_locations(section, language, homes)
    else:
        section.optional("locations", lambda unused: unused)
    targeted = list(dict.fromkeys(filter(None, (each.country for each in locations))))

    def phone(value: object) -> Call | None:
        if not (text := clean(values.string(value))):
            return None
        # Many a number is valid in several countries. It is surely of one that is both home and targeted.
        stated = stated_homes(language, currency, url)
        overseas = territories_of("FR") if "FR" in targeted else []  # they share its numbering
        return call_to(text, [each for each in stated if each in targeted], [*targeted, *stated], overseas)

    return Business(
        name=name,
        url=url,
        language=language,
        locations=locations,
        excluded_locations=_read_exclusions(section, language, [*homes, *targeted], set(locations)),
        goal=section.required("goal", values.line(limits.GOAL)) or "",
        description=section.required("description", values.paragraphs(limits.DESCRIPTION)) or "",
        phone=section.optional("phone", phone),
        negatives=section.each("negatives", _negative, Span(0, NEGATIVES_PER_CAMPAIGN)),
        conversion_tracking=section.optional("conversion_tracking", values.flag) or False,
        brand_terms=section.terms("brand_terms", term) or (name.lower(),),
        competitors=section.terms("competitors", term),
        avoid=section.terms("avoid", term),
        restricted=section.each("restricted", values.one_of(limits.RESTRICTED)),
        pages=tuple(map(_read_page, section.sections("pages", limits.PAGES))),
        offers=section.terms("offers", term, limits.OFFERS),
        highlights=section.each("highlights", values.line(Span(1, DESCRIPTION)), limits.HIGHLIGHTS),
    )


def read_focus(section: Section) -> Focus:
    return Focus(
        name=section.required("name", values.line(limits.NAME)) or "",
        urls=section.each("urls", values.url, limits.FOCUS_URLS),
        terms=tuple(
            _read_term_group(section, key, group)
            for key, group in section.entries("terms", limits.FOCUS_TERM_GROUPS)
        ),
    )


def _read_term_group(section: Section, key: str, group: object) -> tuple[str, ...]:
    if not isinstance(group, list | tuple):
        # A flat list could mean "any of these" or "all of these".
        section.refuse(key, 'must be a list of alternatives, as in terms = [["wine", "wines"], ["club"]]')
        return ()
    return section.check_each(key, group, _search_words, limits.FOCUS_TERMS)


def _read_locations(section: Section, language: str, homes: list[str]) -> tuple[Location, ...]:
    locations = section.each(
        "locations", lambda value: parse_location(value, language, homes), limits.LOCATIONS
    )
    if (radii := sum(isinstance(each, Radius) for each in locations)) > RADII_PER_CAMPAIGN:
        section.refuse("locations", f"has {radii:,} radii; Google takes at most {RADII_PER_CAMPAIGN}")
    return locations


def _read_exclusions(
    section: Section, language: str, homes: list[str], targeted: set[Location]
) -> tuple[Location, ...]:
    """What is excluded lies in what is targeted, so those countries are among the `homes`."""

    def excluded(value: object) -> Location:
        if is_radius(clean(str(value))):
            raise ValueError("Google cannot exclude a radius; name the towns or postal codes in it")
        if (location := parse_location(value, language, homes)) in targeted:
            raise ValueError(f"{quoted(value)} is also in locations; keep it in one of the two lists")
        return location

    return section.each("excluded_locations", excluded, limits.EXCLUDED_LOCATIONS)


def _read_page(section: Section) -> Page:
    return Page(
        section.required("name", values.line(limits.NAME)) or "", section.required("url", values.url) or ""
    )


def _language(value: object) -> str:
    tag = language_tag(values.string(value))
    google_language(tag)
    return tag


def _negative(value: object) -> str:
    """Lists of negatives are often written with a minus before each."""
    return normalize(_search_words(values.string(value).strip().removeprefix("-")))


def _search_words(value: object) -> str:
    """Text that Google takes in a keyword."""
    text = values.line(Span(1, KEYWORD))(value).replace("’", "'")
    if refused := refused_characters(text):
        raise ValueError(f"{quoted(text)}: Google refuses {' '.join(refused)} in a keyword; remove it")
    if len(text.split()) > KEYWORD_WORDS:
        raise ValueError(f"has {len(text.split())} words; Google takes at most {KEYWORD_WORDS}")
    return text
