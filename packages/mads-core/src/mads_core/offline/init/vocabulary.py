"""Telling pages and sentences apart by the words in `vocabulary.toml`."""

import tomllib
from enum import Enum, auto
from functools import cache
from importlib.resources import files
from typing import Any

from mads_core.init.path_index import path_of
from mads_core.support.text import base_language, slugify


class PageKind(Enum):
    HOME = auto()
    PRODUCT = auto()
    SERVICE = auto()
    CATEGORY = auto()
    LISTING = auto()  # of all the products or all the services
    HELPFUL = auto()
    USELESS = auto()
    UNKNOWN = auto()


@cache
def _vocabulary() -> dict[str, Any]:
    source = files("mads_core.offline.init") / "vocabulary.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


@cache
def cues(name: str) -> frozenset[str]:
    return frozenset(_vocabulary()["cues"][name].split())


def words_in(text: str) -> set[str]:
    return set(slugify(text).split("-")) - {""}


def has_cue(text: str, name: str) -> bool:
    return not cues(name).isdisjoint(words_in(text))


def restricted_categories(text: str) -> list[str]:
    words = words_in(text)
    return [
        name for name, listed in _vocabulary()["restricted"].items() if words.intersection(listed.split())
    ]


def has_phrases(language: str) -> bool:
    return base_language(language) in _vocabulary()["phrases"]


def phrases(language: str) -> dict[str, str]:
    """English for a language that has none."""
    known: dict[str, dict[str, str]] = _vocabulary()["phrases"]
    return known.get(base_language(language), known["en"])


def _segments(url: str) -> list[str]:
    parts = (slugify(part.removesuffix(".html").removesuffix(".php")) for part in path_of(url).split("/"))
    return [part for part in parts if part not in ("", "index")]


def slug_of(url: str) -> str:
    """The last part of its path; empty for a home page."""
    return "".join(_segments(url)[-1:])


def kind_of(url: str, label: str = "") -> PageKind:
    *folders, last = _segments(url) or [""]
    if not last:
        return PageKind.UNKNOWN if "?" in url else PageKind.HOME
    if last in cues("never") or has_cue(" ".join([*folders, url.partition("?")[2]]), "useless"):
        return PageKind.USELESS
    if last in cues("products") | cues("services") | cues("shops") | cues("categories"):
        return PageKind.LISTING
    # What is sold may well be called cookies or a basket, so its folder counts before its own name.
    for cue, kind in (
        ("products", PageKind.PRODUCT),
        ("services", PageKind.SERVICE),
        ("categories", PageKind.CATEGORY),
    ):
        if cues(cue).intersection(folders):
            return kind
    if has_cue(f"{last} {label}", "useless"):
        return PageKind.USELESS
    return PageKind.HELPFUL if has_cue(f"{last} {label}", "helpful") else PageKind.UNKNOWN
