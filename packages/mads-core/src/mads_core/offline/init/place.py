"""The language of a site, and where its business is likely to serve."""

from collections.abc import Iterator
from contextlib import suppress

from babel.core import get_global
from babel.numbers import get_territory_currencies

from mads_core.google.languages import google_language, language_tag
from mads_core.google.places import Country, country_with_code, country_with_name
from mads_core.input.locations import country_of_domain
from mads_core.offline.conversation import Json


def stated_language(page: Json) -> str:
    """Empty when the page states none that Google targets."""
    with suppress(ValueError):
        google_language(page.get("language", ""))
        return language_tag(page["language"])
    return ""


def likely_country(page: Json, organization: Json, language: str, currency: str) -> tuple[Country, str]:
    """The country, and the clue that it comes from."""
    found = (
        (country_with_code(name) or country_with_name(name, language), clue)
        for name, clue in _clues(page, organization, language, currency)
        if name
    )
    return next((country, clue) for country, clue in found if country and country.can_be_targeted)


def _clues(page: Json, organization: Json, language: str, currency: str) -> Iterator[tuple[str, str]]:
    yield organization.get("country", ""), "the address on the site"
    yield country_of_domain(page["url"]), "the domain"
    # Many themes say en-US wherever the shop is, so a region counts only if it pays in the currency.
    base, *subtags = language.split("-")
    usual = get_global("likely_subtags").get(base, "").rpartition("_")[2]
    for region in (*subtags, usual, currency[:2]):
        if currency in get_territory_currencies(region):
            yield region, "the language and the currency"
    for region in (*subtags, usual, "US"):
        yield region if len(region) == 2 else "", "the language"
