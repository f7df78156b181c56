"""Phone numbers: those that a call asset takes, and those that a text holds."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from mads_core.google.assets import Call
from mads_core.support.text import quoted

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber


def call_to(text: str, *likely_countries: Iterable[str]) -> Call:
    """In the national format, for the country in its `+` prefix or else the one in which it is valid.

    Each group of countries is tried only if the one before has none. A ValueError says why Google would
    refuse the number, or that it could be several.
    """
    import phonenumbers

    numbers = next(filter(None, (_readings(text, group) for group in (*likely_countries, [None]))), {})
    if len(numbers) > 1:
        spellings = " or ".join(map(quoted, numbers))
        raise ValueError(f"{quoted(text)} is a number in more than one country; write {spellings}")
    number = next(iter(numbers.values()), None)
    if number is None or number.extension:
        raise ValueError(
            f"{quoted(text)} is not a number that an ad can dial; "
            'write it whole, with its country code and no extension, as in "+1 512 555 0142"'
        )
    if phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.PREMIUM_RATE:
        raise ValueError(f"{quoted(text)} is a premium-rate number, which Google refuses; use another")
    country = phonenumbers.region_code_for_number(number) or ""
    if not country.isalpha():
        raise ValueError(
            f"{quoted(text)} belongs to no country, and a call asset needs one; use a national number"
        )
    return Call(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL), country)


def _readings(text: str, countries: Iterable[str | None]) -> dict[str, "PhoneNumber"]:
    """The valid ones, by their international spelling."""
    from phonenumbers import NumberParseException, PhoneNumberFormat, format_number, is_valid_number, parse

    found = {}
    for country in countries:
        with suppress(NumberParseException):
            if is_valid_number(number := parse(text, country)):
                found[format_number(number, PhoneNumberFormat.INTERNATIONAL)] = number
    return found


def numbers_in(text: str, countries: Iterable[str]) -> Iterator[str]:
    """What could be dialled in one of these countries, as written. A round number is a sum or a size."""
    import phonenumbers

    for country in countries:
        matches = phonenumbers.PhoneNumberMatcher(text, country, phonenumbers.Leniency.EXACT_GROUPING)
        yield from (each.raw_string for each in matches if not each.raw_string.endswith("000"))
