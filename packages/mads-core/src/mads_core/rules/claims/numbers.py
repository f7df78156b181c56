"""Numbers, amounts of money and percentages in a text, in digits of any script or in words."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from mads_core.rules.claims.mention import Meaning, Mention
from mads_core.rules.claims.number_words import EVERYDAY_WORDS, MULTIPLIERS, number_words

_SIGNS = "$¢£¥฿₡₦₩₪₫€₱₲₴₸₹₺₽"
_CODES = "usd|eur|gbp|brl|cad|aud|nzd|chf|mxn|ars|clp|jpy|cny|inr|dkk|sek|nok|pln|czk|zar|kr|rs|rp"
_NAMES = (
    "dollars?|bucks|euros?|reais|real(?! [a-z])|dolar(?:es)?|dollari|pesos?|francs?|franken|franchi|quid|yen"
    "|rupees?|kroner|kronor|zł|kc|руб"
)
_MONEY_AFTER = "円元원"
_PERCENT = r" ?(?:[%٪]|(?:per ?cent|por ?ci?ento|pour ?cent|prozent|per ?cento)\b)"
_DIGITS = r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d\d?)?(?![\da-z])|\d+(?:[.,]\d+)*"
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([., '])\d{2,3})*?(?:[., ']\d{3}))(?:[.,](\d\d?))?")
_RANGE = re.compile(r" ?(?:[-–]|to|a|bis) ?")
_SPACED_OR_NOT = re.compile("[ -]")
_LONGEST_NUMBER = 24
_LONGEST_SIGN = len("usd. ")
_DIGIT = re.compile(r"\d")
_LETTERS = re.compile("[a-zß]+")
_PART_OF_A_NAME = re.compile(r"(?<=[a-z])(?<!\dx)(?<!\bx)|[23]d\b|(?<=\b1[- ]on[- ])1\b|1[- ]on[- ]1\b")

_Kind = Literal["number", "money", "percent"]


class NumberReader:
    """Reads texts in the form that `plain` gives."""

    def __init__(self, language: str, currency: str) -> None:
        self._multipliers = MULTIPLIERS.get(language, {})
        self._words = number_words(language) | self._multipliers
        self._first_words = {word.split()[0] for word in self._words}
        codes = f"{_CODES}|{re.escape(currency.lower())}"
        names = f"{_NAMES}|pounds?" if currency == "GBP" else _NAMES
        currency_after = rf"[{_SIGNS}](?!\d)|[{_MONEY_AFTER}]|(?:de )?(?:{codes}|{names})\b(?!\.? ?\d)"
        template = (
            rf"(?P<sign>(?:[{_SIGNS}]|\b(?:[a-z]{{1,2}}[{_SIGNS}]|(?:{codes})\.?)) ?)?"
            rf"(?:(?P<digits>{_DIGITS})(?P<thousands>k\b)?|\b(?P<word>WORDS)\b)"
            rf"(?P<times>(?: ?(?:{_any_of(self._multipliers)})\b){{0,3}})"
            rf"(?:(?P<percent>{_PERCENT})|(?P<money>(?:,-)? ?(?:{currency_after})))?"
        )
        self._in_any_form = re.compile(template.replace("WORDS", _any_of(self._words)))
        self._in_digits = re.compile(template.replace("WORDS", _any_of(())))

    def claimed(self, text: str) -> Iterator[Mention]:
        for found, kind in self._read(text):
            if kind == "number" and self._is_no_quantity(found):
                continue
            for value in self._values(found):
                yield Mention((Meaning(kind, value),), *found.span())

    def stated(self, text: str) -> Iterator[Meaning]:
        for found, kind in self._read(text):
            for value in self._values(found):
                yield Meaning("number", value)
                yield Meaning(kind, value)
            # `6 330` may be two numbers, and the `k` of `4k` may be no multiplier.
            if found["digits"] and (found["thousands"] or " " in found["digits"]):
                amounts = (amount for digits in found["digits"].split() for amount in _amounts(digits))
                yield from (Meaning("number", _spelled(amount)) for amount in amounts)

    def hint(self, meaning: Meaning) -> re.Pattern[str] | None:
        """A quick test that every text which states this number passes."""
        if meaning.kind in ("phrase", "free"):
            return None
        digits = meaning.value.replace(".", "").strip("0") or "0"
        words = [word for word, value in self._words.items() if str(value).strip("0") == digits]
        return re.compile("|".join(("[., ']?".join(digits), r"[^\D0-9]", _any_of(words))))

    def _read(self, text: str) -> list[tuple[re.Match[str], _Kind]]:
        # Most texts have no number, and few have one in words, which is by far the slower to look for.
        if not self._first_words.isdisjoint(_LETTERS.findall(text)):
            numbers = list(self._in_any_form.finditer(text))
        elif digit := _DIGIT.search(text):
            numbers = list(self._in_digits.finditer(text, max(digit.start() - _LONGEST_SIGN, 0)))
        else:
            return []
        kinds = [_kind(found) for found in numbers]
        # One unit serves both ends of a range: `10-20%`, `$10-20`.
        for index, (low, high) in enumerate(pairwise(numbers)):
            if not _RANGE.fullmatch(text, low.end(), high.start()):
                continue
            if kinds[index] == "number" and low["digits"] and not high["sign"]:
                kinds[index] = kinds[index + 1]
            elif kinds[index + 1] == "number" and low["sign"] and text[low.end()] != " ":
                kinds[index + 1] = "money"
        return list(zip(numbers, kinds, strict=True))

    def _is_no_quantity(self, found: re.Match[str]) -> bool:
        """An article such as `un`, or digits that are part of a name such as `V60`, `B2B` or `3D`."""
        if word := found["word"]:
            return not found["times"] and (word in EVERYDAY_WORDS or self._words.get(word) == 1)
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
