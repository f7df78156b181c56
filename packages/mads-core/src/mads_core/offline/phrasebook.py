"""The drafter's stock phrases, which are in `phrases/<language>.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from mads_core.drafting.language import Cues
from mads_core.errors import InputError
from mads_core.support.text import base_language

LANGUAGES = ("en", "pt", "es", "fr", "de", "it")


@dataclass(frozen=True)
class Phrasebook:
    """`traits` holds patterns by their use, for each trait that a business may have, and its `cues`.

    `callings` complete the subjects of a business that are no searches by themselves, such as a lawyer's.
    `pages` are the sitelink lines of pages that sell nothing, and `small_print` names those with no link.
    `online` is the word for it, if the advertiser has used one of `online_cues`.
    `reasons` names and explains campaigns and bids.
    """

    traits: Mapping[str, Mapping[str, Any]]
    callings: Mapping[Cues, str]
    pages: Mapping[Cues, Sequence[str]]
    reasons: Mapping[str, str]
    small_print: Cues
    online_cues: Cues
    online: str


def require_language(tag: str) -> None:
    """Raise `InputError` unless the drafter writes in this BCP 47 language."""
    if base_language(tag) not in LANGUAGES:
        raise InputError(
            f"business.language: the offline drafter writes {', '.join(LANGUAGES)}, not {tag}; use a model "
            "instead: --provider anthropic, openai, gemini, ollama or another that `mads providers` lists"
        )


@cache
def phrasebook_of(tag: str) -> Phrasebook:
    require_language(tag)
    source = files("mads_core.offline") / "phrases" / f"{base_language(tag)}.toml"
    table = tomllib.loads(source.read_text(encoding="utf-8"))
    for key in ("callings", "pages"):
        table[key] = {Cues(cues): each for cues, each in table[key].items()}
    for key in ("small_print", "online_cues"):
        table[key] = Cues(table[key])
    for trait in table["traits"].values():
        trait["cues"] = Cues(trait.get("cues", ""))
    return Phrasebook(**table)
