"""Numbers, amounts of money and percentages in a text, in digits of any script or in words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from mads_core.rules.claims import units
from mads_core.rules.claims.mention import Meaning, Mention
from mads_core.rules.claims.number_words import EVERYDAY_WORDS, MULTIPLIERS, number_words

_SIGNS = "$¢£¥฿₡₦₩₪₫€₱₲₴₸₹₺₽"
_CODES = "usd|eur|gbp|brl|cad|aud|nzd|chf|mxn|ars|clp|jpy|cny|inr|dkk|sek|nok|pln|czk|zar|kr|rs|rp"
_NAMES = (
    "dollars?|bucks|euros?|reais|real(?! [a-z])|dolar(?:es)?|dollari|pesos?|francs?|franken|franchi|quid|yen"
    "|rupees?|kroner|kronor|zł|kc|руб"
)
_MONEY_AFTER = "[円元원]|रु"
_PERCENT = r" ?(?:[%٪]|(?:per ?cent|por ?ci?ento|pour ?cent|prozent|per ?cento)\b)"
_DIGITS = r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d\d?)?(?![\da-z])|\d+(?:[.,]\d+)*"
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([., '])\d{2,3})*?(?:[., ']\d{3}))(?:[.,](\d\d?))?")
_RANGE = re.compile(r" ?(?:[-–]|to|a|bis) ?")
_SPACED_OR_NOT = re.compile("[ -]")
_LONGEST_NUMBER = 24
_LONGEST_SIGN = len("usd. ")
_DIGIT = re.compile(r"\d")
_LETTERS = re.compile("[a-zß]+")
_PART_OF_A_NAME = re.compile(
    r"(?<=[a-z])(?<!\dx)(?<!\bx)|[23]d\b|(?<=\b1[- ]on[- ])1\b|1[- ]on[- ]1\b|4x4\b|(?<=\b4x)4\b|(?<=\d:)00\b"
)
# "Four-wheel drive", "three easy steps" and "para os dois" promise nothing.
_FIGURE_OF_SPEECH = re.compile(
    r"(?:[2-5]|two|three|four|five)[ -](?:wheel|(?:easy |simple |quick )?(?:steps|ways|reasons))\b"
    r"|(?:(?<=\b[oa]s )|(?<=\bl[oae]s ))(?:dois|duas|dos|deux)(?! ?\w)"
)

_Kind = Literal["number", "money", "percent"]


@dataclass(slots=True)
class _Number:
    """`start` and `end` take in the whole of a range, whose words and `currency` serve both its ends."""

    found: re.Match[str]
    kind: _Kind
    currency: str
    start: int
    end: int

    @property
    def is_discount(self) -> bool:
        return self.kind != "number" and units.is_discount(self.found.string, self.start, self.end)

    def as_amount(self, value: str, *, is_discount: bool) -> list[Meaning]:
        signs = units.currencies(self.currency) if self.kind == "money" else ("",)
        return [Meaning(self.kind, value, sign, is_discount) for sign in signs]


class NumberReader:
    """Reads texts in the form that `plain` gives."""

    def __init__(self, language: str, currency: str) -> None:
        self._multipliers = MULTIPLIERS.get(language, {})
        self._words = number_words(language) | self._multipliers
        self._first_words = {word.split()[0] for word in self._words}
        codes = f"{_CODES}|{re.escape(currency.lower())}"
        names = f"{_NAMES}|pounds?" if currency == "GBP" else _NAMES
        currency_after = rf"[{_SIGNS}](?!\d)|{_MONEY_AFTER}|(?:de )?(?:{codes}|{names})\b(?!\.? ?\d)"
        template = (
            rf"(?P<sign>(?:[{_SIGNS}]|\b(?:[a-z]{{1,2}}[{_SIGNS}]|(?:{codes})\.?)) ?)?"
            rf"(?:(?P<digits>{_DIGITS})(?P<thousands>k\b)?|\b(?P<word>WORDS)\b)"
            rf"(?P<times>(?: ?(?:{_any_of(self._multipliers)})\b){{0,3}})"
            rf"(?:(?P<percent>{_PERCENT})|(?P<money>(?:,-)? ?(?:{currency_after})))?"
        )
        self._in_any_form = re.compile(template.replace("WORDS", _any_of(self._words)))
        self._in_digits = re.compile(template.replace("WORDS", _any_of(())))

    def claimed(self, text: str) -> Iterator[Mention]:
        for number in self._read(text):
            for value in self._values(number.found):
                if meanings := self._claim(number, value):
                    yield Mention(tuple(meanings), *number.found.span())

    def stated(self, text: str) -> Iterator[Meaning]:
        numbers = self._read(text)
        discounts = _stated_discounts(numbers, text)
        for number in numbers:
            found = number.found
            for value in self._values(found):
                if number.kind != "percent":
                    yield Meaning("number", value)
                if number.kind != "number":
                    yield from number.as_amount(value, is_discount=False)
                elif period := units.stated_period(text, number.start, number.end):
                    yield Meaning("time", value, period)
                if number in discounts:
                    yield from number.as_amount(value, is_discount=True)
            if hour := units.hour_of_day(text, found.start()):
                yield Meaning("clock", hour)
            # `6 330` may be two numbers, and the `k` of `4k` may be no multiplier.
            if found["digits"] and (found["thousands"] or " " in found["digits"]):
                amounts = (amount for digits in found["digits"].split() for amount in _amounts(digits))
                yield from (Meaning("number", _spelled(amount)) for amount in amounts)

    def hint(self, meaning: Meaning) -> re.Pattern[str] | None:
        """A quick test that every text which states this number passes."""
        if meaning.kind in ("phrase", "free"):
            return None
        if meaning.kind == "clock":
            return units.CLOCK_HINT
        digits = meaning.value.replace(".", "").strip("0") or "0"
        words = [word for word, value in self._words.items() if str(value).strip("0") == digits]
        return re.compile("|".join(("[., ']?".join(digits), r"[^\D0-9]", _any_of(words))))

    def _read(self, text: str) -> list[_Number]:
        # Most texts have no number, and few have one in words, which is by far the slower to look for.
        if not self._first_words.isdisjoint(_LETTERS.findall(text)):
            matches = self._in_any_form.finditer(text)
        elif digit := _DIGIT.search(text):
            matches = self._in_digits.finditer(text, max(digit.start() - _LONGEST_SIGN, 0))
        else:
            return []
        numbers = [
            _Number(found, _kind(found), found["sign"] or found["money"] or "", *found.span())
            for found in matches
        ]
        for low, high in pairwise(numbers):
            if _RANGE.fullmatch(text, low.found.end(), high.found.start()):
                _share_unit(low, high)
        return numbers

    def _claim(self, number: _Number, value: str) -> list[Meaning]:
        """What would bear the number out. Nothing, if it is no quantity."""
        if number.kind != "number":
            return number.as_amount(value, is_discount=number.is_discount)
        found, text = number.found, number.found.string
        period = units.claimed_period(text, number.end)
        if self._is_no_quantity(found, has_unit=bool(period)):
            return []
        if hour := units.hour_of_day(text, found.start()):
            return [Meaning("clock", hour), Meaning("number", value)]
        return [Meaning("time", value, period) if period else Meaning("number", value)]

    def _is_no_quantity(self, found: re.Match[str], *, has_unit: bool) -> bool:
        """An article such as `un`, or digits that are part of a name such as `V60`, `B2B` or `3D`."""
        if _FIGURE_OF_SPEECH.match(found.string, found.start()):
            return True
        if word := found["word"]:
            is_everyday = word in EVERYDAY_WORDS and not has_unit
            return not found["times"] and (is_everyday or self._words.get(word) == 1)
        return bool(_PART_OF_A_NAME.match(found.string, found.start()))

    def _values(self, found: re.Match[str]) -> list[str]:
        if found["word"]:
            amounts = [Decimal(self._words[_SPACED_OR_NOT.sub(" ", found["word"])])]
        else:
            amounts = _amounts(found["digits"])
        factor = 1000 if found["thousands"] else 1
        for word in found["times"].split():
            factor *= self._multipliers.get(word, 1)
        return [_spelled(amount * factor) for amount in amounts]


def _share_unit(low: _Number, high: _Number) -> None:
    """One unit serves both ends of a range: `10-20%`, `$10-20`, `2-3 days`."""
    if low.kind == "number" and low.found["digits"] and not high.found["sign"]:
        low.kind, low.currency = high.kind, high.currency
    elif high.kind == "number" and low.found["sign"] and low.found.string[low.end] != " ":
        high.kind, high.currency = low.kind, low.currency
    if low.kind == high.kind:
        low.end, high.start = high.end, low.start


def _stated_discounts(numbers: list[_Number], sentence: str) -> list[_Number]:
    """The amounts named as discounts or, in a sentence on discounts that names none, its only percentage."""
    amounts = [number for number in numbers if number.kind != "number"]
    if named := [number for number in amounts if number.is_discount]:
        return named
    percentages = [number for number in amounts if number.kind == "percent"]
    return percentages if len(percentages) == 1 and units.ANY_DISCOUNT.search(sentence) else []


def _any_of(words: Iterable[str]) -> str:
    return "|".join(word.replace(" ", "[ -]") for word in sorted(words, key=len, reverse=True)) or "(?!)"


def _kind(found: re.Match[str]) -> _Kind:
    if found["percent"]:
        return "percent"
    return "money" if found["sign"] or found["money"] else "number"


def _amounts(digits: str) -> list[Decimal]:
    """`1,000` and `1.000` are a thousand, `4,50` is four and a half, and `1.2.3` is three numbers."""
    digits = digits[:_LONGEST_NUMBER]
    if digits.isdecimal():
        return [Decimal(digits)]
    if not digits.isascii():
        digits = "".join(str(int(char)) if char.isdecimal() else char for char in digits)
    if grouped := _GROUPED.fullmatch(digits):
        return [Decimal(f"{re.sub('[^0-9]', '', grouped[1])}.{grouped[3] or 0}")]
    parts = re.findall("[0-9]+", digits)
    return [Decimal(".".join(parts))] if len(parts) == 2 else list(map(Decimal, parts))


def _spelled(amount: Decimal) -> str:
    return f"{amount.normalize():f}"
