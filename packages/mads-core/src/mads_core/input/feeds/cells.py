"""Making sense of the cells that every kind of feed has."""

import html
import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from enum import StrEnum

from mads_core.input import values
from mads_core.support.numbers import parse_number
from mads_core.support.tables import Row, header_key, pick_cells
from mads_core.support.text import clean


class LeftOut(StrEnum):
    UNPUBLISHED = "not published"
    WITHDRAWN = "paused or expired"
    OUT_OF_STOCK = "out of stock"
    UNKNOWN_STOCK = "whose availability is not one that mads knows, such as in_stock"
    UNKNOWN_DATE = "whose expiration_date is not written as in 2027-01-31"
    NO_NAME = "without a name"
    GARBLED = "with a garbled name"
    NO_URL = "without a valid link"
    MISALIGNED = "with more cells than the header"
    VARIANT = "with a further variant or photo of a listed product"


# Narrow on purpose: `Cable <USB-C>` and `Salt&notes` are plain text.
_MARKUP = re.compile(
    r"</[a-z][a-z0-9]*>|<!--|<(?:a|br|div|hr|img|li|meta|p|span|ul)(?:[\s/][^<>]*)?>", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w{1,30};", re.ASCII)
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)
# No tree is built, since that takes quadratic time where elements nest deeply. A tag may be cut off.
_TAG = re.compile(r"""<[/!?]?([a-z][a-z0-9]*+)(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>?""", re.IGNORECASE)
_PARAGRAPH = "\u2029"
_BLOCKS = "br p div li ul ol h1 h2 h3 h4 h5 h6 tr table section dd blockquote"
_SHOWN_AS = dict.fromkeys(_BLOCKS.split(), _PARAGRAPH) | dict.fromkeys(("td", "th", "dt"), " ")
_SENTENCE_ENDS = ".!?:;,。！？"
_YEAR_FIRST = re.compile(r"(\d{4})[./-](\d\d?)[./-](\d\d?)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[./-](\d\d?)[./-](?:20)?(\d\d)\b", re.ASCII)
_STOCK_WORDS = {
    # Google's and schema.org's values, and a few translations. Any other is left out with a note.
    None: "instock preorder backorder buildtoorder availablefororder available limitedavailability presale "
    "madetoorder onlineonly auflager vorbestellbar emestoque emstock enstock disponible disponibile "
    "disponivel opvoorraad 在庫あり",
    LeftOut.OUT_OF_STOCK: "outofstock soldout discontinued nichtauflager esgotado foradeestoque agotado "
    "nondisponible nondisponibile",
}
_STOCK = {word: reason for reason, words in _STOCK_WORDS.items() for word in words.split()}


def records(
    header: list[str], rows: Iterator[Row], columns: Mapping[str, int]
) -> Iterator[tuple[int, Mapping[str, str], bool]]:
    """Each row's number, its cells by field (empty if absent), and whether it overruns the header."""
    for number, cells in rows:
        yield number, defaultdict(str, pick_cells(cells, columns)), any(map(str.strip, cells[len(header) :]))


def plain_text(markup: str) -> str:
    """One line of what a browser would show, with paragraphs and list items as sentences."""
    if not _MARKUP.search(markup):
        markup = _unescape(markup)  # feeds often escape their HTML twice
        if not _MARKUP.search(markup):
            return clean(markup)
    untagged = _TAG.sub(lambda tag: _SHOWN_AS.get(tag[1].lower(), ""), _UNSHOWN.sub("", markup))
    text = _unescape(untagged)
    *earlier, last = [line for line in map(clean, text.split(_PARAGRAPH)) if line] or [""]
    return " ".join([*(line if line[-1] in _SENTENCE_ENDS else f"{line}." for line in earlier), last])


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def cut(text: str, most: int) -> str:
    """At most `most` characters, in whole sentences where possible: half of one can be a false fact."""
    if len(text) <= most:
        return text
    head = text[: most + 1]
    sentence_end = max(head.rfind(". "), head.rfind("! "), head.rfind("? "), head.rfind("。", 0, most))
    if sentence_end >= most // 3:
        return head[: sentence_end + 1]
    word_end = head.rfind(" ")
    return head[: word_end if word_end >= most // 3 else most].rstrip(" ,;:-–—")


def web_address(text: str) -> str:
    """A URL as a browser would send it; empty when it is none."""
    try:
        return values.url(text.replace(" ", "%20")) if text else ""
    except ValueError:
        return ""


def leaf_category(path: str) -> str:
    """`Clothing > Hoodies` gives `Hoodies`. A bare taxonomy number says nothing."""
    leaf = _unescape(path).rpartition(">")[2].strip()
    return "" if leaf.isdigit() or leaf.lower() == "uncategorized" else leaf


def stock_fault(cell: str) -> LeftOut | None:
    """From a word, a yes or no, or a quantity. An empty cell says nothing against the product."""
    if not cell:
        return None
    if (word := header_key(cell.rpartition("/")[2])) in _STOCK:
        return _STOCK[word]
    quantity = parse_number(cell.lstrip("'-"), whole=True)
    is_stocked = values.parse_flag(cell) if quantity is None else quantity > 0 and "-" not in cell
    if is_stocked is None:
        return LeftOut.UNKNOWN_STOCK
    return None if is_stocked else LeftOut.OUT_OF_STOCK


def is_yes(cell: str) -> bool:
    """For a column that a shop may leave out or empty, and that then holds nothing back."""
    return not cell or values.parse_flag(cell) is True


def sale_is_on(starts: str, ends: str, day: date) -> bool:
    """Whether the day surely lies between two dates, either of which may be empty."""
    today = day.isoformat()
    has_started = not starts or max(_readings(starts), default="9") <= today
    return has_started and (not ends or today <= min(_readings(ends), default=""))


def last_day(ends: str) -> date | None:
    """The last on which `sale_is_on`. It may be written as February 30."""
    for year, month, day in (map(int, each.split("-")) for each in sorted(_readings(ends))):
        if year and 1 <= month <= 12:
            return date(year, month, max(1, min(day, monthrange(year, month)[1])))
    return None


def expiry_fault(expires: str, today: date) -> LeftOut | None:
    if sale_is_on("", expires, today):
        return None
    return LeftOut.WITHDRAWN if _readings(expires) else LeftOut.UNKNOWN_DATE


def _readings(cell: str) -> list[str]:
    """As ISO dates. A spreadsheet may have saved one with its day or its month first."""
    if parts := _YEAR_FIRST.match(cell):
        return [f"{parts[1]}-{parts[2]:0>2}-{parts[3]:0>2}"]
    if (parts := _YEAR_LAST.match(cell)) is None:
        return []
    first, second, year = parts.groups()
    orders = ((first, second), (second, first))
    return [f"20{year}-{month:0>2}-{day:0>2}" for month, day in orders if int(month) <= 12]
