"""What claims and facts have in common."""

import unicodedata
from typing import Literal, NamedTuple

from mads_core.text import fold


class Meaning(NamedTuple):
    """A claim is borne out by a fact of the same meaning, however either is worded."""

    kind: Literal["number", "money", "percent", "phrase", "free"]
    value: str


class Mention(NamedTuple):
    """A meaning, and where a text expresses it."""

    meaning: Meaning
    start: int
    end: int
    words: str = ""

    def quoting(self, text: str) -> "Mention":
        return self._replace(words=text[self.start : self.end].strip())


def plain(text: str) -> str:
    """The form in which claims are read: folded, with `％` as `%` and one kind of apostrophe and hyphen."""
    if text.isascii():
        return fold(text)
    return fold(unicodedata.normalize("NFKC", text.replace("™", " "))).replace("’", "'").replace("‐", "-")
