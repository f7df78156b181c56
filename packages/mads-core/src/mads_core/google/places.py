"""Countries as Google Ads knows them. An ID is 2000 plus the ISO 3166 number; names start from CLDR's."""

import re
from dataclasses import dataclass
from functools import cache

from mads_core.support.text import base_language, slugify

_FIRST_ID = 2000
_FIRST_PRIVATE_NUMBER = 900
# CLDR lists these under withdrawn numbers too; Google keeps Sudan's old one and gives Kosovo its own.
_NUMBERS = {"DE": 276, "ET": 231, "FR": 250, "SD": 736, "XK": 900, "YE": 887}
_EMBARGOED_OR_UNLISTED = frozenset({"AX", "CU", "IR", "KP"})
_GOOGLE_NAMES = {
    "BS": "The Bahamas",
    "CD": "Democratic Republic of the Congo",
    "CG": "Republic of the Congo",
    "CV": "Cabo Verde",
    "GM": "The Gambia",
    "GS": "South Georgia and the South Sandwich Islands",
    "HK": "Hong Kong",
    "MO": "Macao",
    "PS": "Palestine",
    "UM": "United States Minor Outlying Islands",
    "VC": "Saint Vincent and the Grenadines",
}
_EVERYDAY_NAMES = {
    "Czech Republic": "CZ",
    "Great Britain": "GB",
    "Ivory Coast": "CI",
    "Macau": "MO",
    "Myanmar": "MM",
    "The Netherlands": "NL",
    "Turkey": "TR",
    "UAE": "AE",
    "United States of America": "US",
}
# ISO 3166 lists each of these both as a country and as a part of another.
_TERRITORIES = {
    "CN": "HK MO TW",
    "FR": "RE GP MQ GF YT BL MF PM NC PF WF TF",
    "NL": "AW BQ CW SX",
    "US": "AS GU MP PR UM VI",
}


@dataclass(frozen=True, slots=True)
class Country:
    """`code` is ISO 3166's two letters; `name` is Google's, in English."""

    code: str
    id: int
    name: str

    @property
    def can_be_targeted(self) -> bool:
        return self.code not in _EMBARGOED_OR_UNLISTED


def country_with_id(place_id: int) -> Country | None:
    return next((country for country in _countries().values() if country.id == place_id), None)


def country_name(place_id: int) -> str | None:
    """Google's English name, or None when the ID is not a country's."""
    country = country_with_id(place_id)
    return country.name if country else None


def country_with_code(code: str) -> Country | None:
    """The country with these two or three ISO 3166 letters, in any case."""
    code = code.upper().replace(".", "")
    return _countries().get(code) or (_countries().get(_aliases().get(code, "")) if code.isalpha() else None)


def territories_of(code: str) -> list[str]:
    return _TERRITORIES.get(code, "").split()


def long_codes(country: Country) -> list[str]:
    """Its three ISO 3166 letters."""
    return [
        alias
        for alias, code in _aliases().items()
        if code == country.code and re.fullmatch("[A-Z]{3}", alias)
    ]


def country_with_name(name: str, language: str = "en") -> Country | None:
    """The country of this name in English or in `language`, whatever its case, accents and punctuation."""
    slug = slugify(name)
    return _by_slug("en").get(slug) or _by_slug(base_language(language)).get(slug)


def nearest_country(name: str, language: str = "en") -> Country | None:
    """The country that a misspelt name most likely means."""
    from difflib import get_close_matches

    known = _by_slug(base_language(language)) | _by_slug("en")
    return next((known[slug] for slug in get_close_matches(slugify(name), known, n=1, cutoff=0.8)), None)


@cache
def _aliases() -> dict[str, str]:
    """Two-letter codes by ISO number and by three-letter code."""
    from babel.core import get_global

    return {alias: codes[0] for alias, codes in get_global("territory_aliases").items() if len(codes) == 1}


@cache
def _countries() -> dict[str, Country]:
    from anyascii import anyascii

    numbers = {
        code: int(alias)
        for alias, code in _aliases().items()
        if alias.isdigit() and code.isalpha() and int(alias) < _FIRST_PRIVATE_NUMBER
    }
    names = {
        code: anyascii(name).replace("&", "and").replace("St. ", "Saint ")
        for code, name in _cldr_names("en").items()
    } | _GOOGLE_NAMES
    return {
        code: Country(code, _FIRST_ID + number, names[code]) for code, number in (numbers | _NUMBERS).items()
    }


@cache
def _by_slug(language: str) -> dict[str, Country]:
    countries = _countries()
    names = [(name, code) for code, name in _cldr_names(language).items() if code in countries]
    if language == "en":
        names += [*_EVERYDAY_NAMES.items(), *((country.name, code) for code, country in countries.items())]
    return {slugify(name): countries[code] for name, code in names}


def _cldr_names(language: str) -> dict[str, str]:
    from babel import Locale, UnknownLocaleError

    try:
        return dict(Locale.parse(language).territories)
    except (UnknownLocaleError, ValueError):
        return {}
