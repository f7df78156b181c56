"""The words and links of a page, with what it is about ahead of what every page repeats."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from selectolax.lexbor import LexborNode

from mads_core.init.facts import readable

_UNSEEN = {"script", "style", "template", "svg", "iframe", "select", "head", "title", "-comment"}
_INLINE = {"a", "abbr", "b", "bdi", "code", "em", "font", "i", "mark", "small", "span", "strong", "sup", "u"}
_BOXES = {"div", "section", "header", "footer", "nav", "main", "aside", "body"}
_BANNER = re.compile(r"cookie|consent|gdpr|lgpd|onetrust", re.IGNORECASE)
_MENU = re.compile(r"(?:^|[\s_-])(?:menu|nav|navbar|navigation)(?:$|[\s_-])", re.IGNORECASE)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)


class Region(IntEnum):
    """In the order in which they are worth reading."""

    MAIN = 0
    OTHER = 1
    FOOTER = 2
    MENU = 3
    BANNER = 4


@dataclass(frozen=True, slots=True)
class Anchor:
    region: Region
    href: str
    node: LexborNode


def read_content(body: LexborNode) -> tuple[str, list[Anchor]]:
    """The visible text, a line to a block, and the links in the order of the page."""
    pieces: dict[Region, list[str]] = {region: [] for region in Region}
    anchors = []
    # A text on the stack is the line break that closes a block.
    stack: list[tuple[LexborNode | str, Region, bool]] = [(body, Region.OTHER, True)]
    while stack:
        node, region, shown = stack.pop()
        if isinstance(node, str) or node.is_text_node:
            if shown:
                pieces[region].append(node if isinstance(node, str) else node.text().replace("\n", " "))
        elif node.is_element_node and node.tag not in _UNSEEN:
            attributes = {name: value or "" for name, value in node.attributes.items()}
            region = _region(node.tag or "", attributes, region)
            # The links of a folded menu still lead to real pages.
            shown = shown and not _is_hidden(node.tag, attributes)
            if node.tag == "a" and attributes.get("href"):
                anchors.append(Anchor(region, attributes["href"], node))
            edge = ["\n"] if node.tag not in _INLINE or _is_in_a_row(node) else []
            inside: list[LexborNode | str] = [*edge, *node.iter(include_text=True), *edge]
            stack += ((each, region, shown) for each in reversed(inside))
    lines = [list(filter(None, map(readable, "".join(each).split("\n")))) for each in pieces.values()]
    repeated = dict.fromkeys(line for each in lines[Region.FOOTER :] for line in each)
    return "\n".join([*lines[Region.MAIN], *lines[Region.OTHER], *repeated]), anchors


def _is_in_a_row(node: LexborNode) -> bool:
    """Badges and buttons stand side by side in a box, where the parts of a sentence have words between."""
    if node.tag not in ("a", "span") or node.parent is None or node.parent.tag not in _BOXES:
        return False
    return not any(each and each.is_text_node and each.text().strip() for each in (node.prev, node.next))


def _is_hidden(tag: str | None, attributes: Mapping[str, str]) -> bool:
    return tag != "body" and bool(
        "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style", ""))
    )


def _region(tag: str, attributes: Mapping[str, str], around: Region) -> Region:
    role, names = attributes.get("role"), f"{attributes.get('id', '')} {attributes.get('class', '')}"
    if tag == "main" or role == "main" or (tag == "article" and around == Region.OTHER):
        return Region.MAIN
    if tag == "body" or around >= Region.FOOTER:
        return around
    if tag in ("dialog", "noscript") or role in ("dialog", "alertdialog"):
        return Region.BANNER
    if tag == "nav" or role == "navigation":
        return Region.MENU
    # Inside the main content these are a bakery's cookies, a restaurant's menu, an article's header.
    if around == Region.MAIN:
        return around
    if _BANNER.search(names):
        return Region.BANNER
    if tag in ("footer", "aside") or role == "contentinfo":
        return Region.FOOTER
    return Region.MENU if tag == "header" or role == "banner" or _MENU.search(names) else around
