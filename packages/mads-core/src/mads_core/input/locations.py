"""Where ads run. What could mean two places is refused, with a spelling for each."""

import re
from collections.abc import Iterable, Sequence

from mads_core.google import places
from mads_core.google.account import Location, Place
from mads_core.google.geography import postal_code_sizes, rival_state, states_called
from mads_core.input.radii import RADIUS_FORMS, is_radius, parse_radius
from mads_core.input.values import string
from mads_core.support.text import clean, quoted
from mads_core.support.urls import site_of

_PLACE_FORM = '"Austin,Texas,United States"'
_PLACE_ID = re.compile("[1-9][0-9]{3,9}")
_STATED_ID = re.compile(r"(?:location )?id:? ?(\d+)", re.IGNORECASE)
_POSTAL_CODE = re.compile(
    r"(?:postal code|postcode|zip(?: code)?)[: ]+((?=[^,]*\d)\w[\w -]{1,9}?) ?(,.+)?", re.IGNORECASE
)
_LETTERED_CODE = re.compile(
    r"([A-Z]{1,2}\d[A-Z\d]??|\d{4})(?:[ -]?(?:\d[A-Z][A-Z\d]|[A-Z]{2})| [A-Z\d]{4})?", re.IGNORECASE
)
# The IDs of states, of television regions and of all smaller places. A country's is looked up.
_OTHER_IDS = (range(20_000, 22_000), range(200_000, 201_000), range(1_000_000, 10_000_000))
_LONGEST_PLACE = 200
# After a city, other two-letter codes are more often states: `Los Angeles, CA` is not in Canada.
_UNMISTAKABLE_CODES = ("US", "UK", "GB")
# Sold to the whole world, and so no sign of a country.
_GENERIC_DOMAINS = "ad ai as bz cc cd co dj fm gg io la ly me ms nu sc sh so sr su to tv tk ws"


def country_of_domain(url: str) -> str:
    """Its code, or empty."""
    ending = site_of(url).rpartition(".")[2]
    return "" if ending in _GENERIC_DOMAINS.split() else "".join(_codes([ending]))


def stated_homes(language: str, currency: str, url: str) -> list[str]:
    """The countries of the language's region, the currency and the domain."""
    return _codes([*language.split("-")[1:], currency[:2], country_of_domain(url)])


def home_countries(language: str, currency: str, url: str) -> list[str]:
    """Where a business may be, the surest first."""
    base, *subtags = language.split("-")
    speaking = [] if _codes([*subtags, currency[:2]]) else _speaking(base, currency)
    return list(dict.fromkeys([*stated_homes(language, currency, url), *speaking]))


def parse_location(value: object, language: str, homes: Sequence[str] = ()) -> Location:
    """A country, an ID, a postal code, a radius, or a canonical name that ends in its country."""
    text = str(value) if type(value) is int else clean(string(value)).replace("−", "-")
    if len(text) > _LONGEST_PLACE:
        raise ValueError(f"is too long for a place; write one such as {_PLACE_FORM}")
    if stated := _STATED_ID.fullmatch(text):
        return _numbered_place(stated[1])
    if postal := _POSTAL_CODE.fullmatch(text):
        return _postal_code(postal[1].upper(), postal[2], language, homes)
    if re.fullmatch("[0-9]+(?:[ -][0-9]+)?", text):
        _refuse_a_postal_code(text, homes)
        return _numbered_place(text)
    if is_radius(text):
        return parse_radius(text, language, homes)
    if lettered := _LETTERED_CODE.fullmatch(text):
        where = next((_name_of(home) for home in homes if not postal_code_sizes(home)), "COUNTRY")
        raise ValueError(
            f"{quoted(text)} looks like a postal code, and Google targets only the first part of such a one; "
            f'write it with its country, as in "postal code {lettered[1].upper()}, {where}"'
        )
    if country := places.country_with_name(text, language) or places.country_with_code(text):
        _refuse_a_state(text, country, homes)
        return _whole(country)
    return _named_place(text, language, homes)


def _codes(candidates: Iterable[str]) -> list[str]:
    found = (places.country_with_code(each) for each in candidates if len(each) == 2)
    return [country.code for country in found if country]


def _speaking(language: str, currency: str) -> list[str]:
    """For a currency of several countries, those in which the language is official."""
    from babel.core import get_global
    from babel.languages import get_official_languages

    return _codes(
        country
        for country in get_global("all_currencies").get(currency, ())
        if language in get_official_languages(country, de_facto=True)
    )


def _name_of(code: str) -> str:
    country = places.country_with_code(code)
    return country.name if country else code


def _whole(country: places.Country) -> Place:
    if not country.can_be_targeted:
        raise ValueError(f"Google Ads cannot target {country.name}; remove it")
    return Place(country.name, country.id)


def _numbered_place(digits: str) -> Place:
    if not _PLACE_ID.fullmatch(digits):
        raise ValueError(f"{digits} is not a Google location ID; use one, or a name such as {_PLACE_FORM}")
    country = places.country_with_id(int(digits))
    return _whole(country) if country else Place(id=int(digits))


def _refuse_a_postal_code(number: str, homes: Sequence[str]) -> None:
    """A bare number is an ID only if it looks like one, and unlike the postal codes at home."""
    size, place_id = sum(map(str.isdigit, number)), int(number) if _PLACE_ID.fullmatch(number) else 0
    alike = [home for home in homes if size in postal_code_sizes(home)]
    country = places.country_with_id(place_id)
    # Most postal codes are as long as the shorter IDs, so those pass only where the home is beyond doubt.
    is_id = country or any(place_id in ids for ids in (_OTHER_IDS if len(homes) == 1 else _OTHER_IDS[-1:]))
    if is_id and not alike:
        return
    where = _name_of(next(iter([*alike, *homes]), "US"))
    postal = f'write "postal code {number}, {where}"'
    if not place_id:
        raise ValueError(f"{number} is not a Google location ID; for a postal code, {postal}")
    meant = f" ({country.name})" if country else ""
    raise ValueError(
        f'{number} could be a postal code or a Google location ID; {postal} or "ID {number}"{meant}'
    )


def _postal_code(code: str, rest: str | None, language: str, homes: Sequence[str]) -> Place:
    if rest:
        return _named_place(code + rest, language, homes)
    where = _name_of(next(iter(homes), "US"))
    raise ValueError(f'a postal code needs its country; write it as in "postal code {code}, {where}"')


def _refuse_a_state(text: str, country: places.Country, homes: Sequence[str], inner: str = "") -> None:
    """`inner` is the part of a canonical name that comes before it, as in `Atlanta,Georgia`."""
    if not (state := rival_state(text, country.code, homes)):
        return
    spellings = (country.name, *places.long_codes(country))
    plain = next(
        (each for each in spellings if not rival_state(each, country.code, homes)), f"ID {country.id}"
    )
    raise ValueError(
        f'{quoted(text)} could be a country or a state or province; write "{inner}{plain}" for the country '
        f'{country.name}, or "{inner}{state}"'
    )


def _named_place(text: str, language: str, homes: Sequence[str]) -> Place:
    *inner, last = (part.strip() for part in text.split(","))
    country = places.country_with_name(last, language)
    if country is None and (len(last) > 2 or last.upper() in _UNMISTAKABLE_CODES):
        country = places.country_with_code(last)
    if country and inner and all(_is_another_country(part, country, language) for part in inner):
        several = ", ".join(map(quoted, (*inner, last)))
        raise ValueError(f"{quoted(text)} names several countries; list each by itself: [{several}]")
    if country and inner and all(inner):
        _refuse_a_state(last, country, homes, "".join(f"{part}," for part in inner))
        return Place(",".join([*inner, _whole(country).name]))
    if country is None and (meant := places.nearest_country(last, language)):
        raise ValueError(
            f'{quoted(text)} is no known place; did you mean "{",".join([*inner, meant.name])}"?'
        )
    raise ValueError(
        f"{quoted(text)} is no known place; write a country, a Google location ID, a radius such as "
        f"{RADIUS_FORMS}, or a name that ends in its country's, such as {_PLACE_FORM}"
    )


def _is_another_country(part: str, outer: places.Country, language: str) -> bool:
    """`Luxembourg,Luxembourg` and `Georgia,United States` are each one place."""
    is_code = part.upper() in (*_UNMISTAKABLE_CODES, "USA")
    country = places.country_with_code(part) if is_code else places.country_with_name(part, language)
    return country not in (None, outer) and not any(states_called(part, [outer.code]))
