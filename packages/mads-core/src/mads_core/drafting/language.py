"""What code knows of the words of a language. The lists are in `words.toml`; other languages have none."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import takewhile

from mads_core.google.keywords import folded_words
from mads_core.support.text import base_language, normalize

_ENDING = re.compile(r"(?<=\w{3})(?:ies?|ings?|ers?|[aeo]s|(?<!s)s|e?ns?|[aeioxy])$")
_TITLED = re.compile(r"(?<![^\s(-])[^\W\d_][\w'’.]*")


@dataclass(frozen=True)
class Cues:
    """Words and phrases, listed with `_` for a space and `*` for any letters."""

    listed: str = ""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        cues = sorted(self.listed.split(), key=len, reverse=True)
        spelled = (re.escape(cue).replace("_", "[ -]").replace(r"\*", r"\w*") for cue in cues)
        return re.compile(rf"(?<!\w)(?:{'|'.join(spelled) or '(?!)'})(?:(?!\w)|(?<='))")

    def __contains__(self, word: str) -> bool:
        return bool(self._pattern.fullmatch(_plain(word)))

    def within(self, text: str) -> bool:
        return bool(self._pattern.search(_plain(text)))

    def removed_from(self, text: str) -> str:
        return self._pattern.sub(" ", _plain(text))

    def closes(self, text: str) -> bool:
        plain = _plain(text)
        return any(found.end() == len(plain) for found in self._pattern.finditer(plain))

    def opens(self, text: str) -> bool:
        return bool(self._pattern.match(_plain(text)))


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    return normalize(text).replace("’", "'")


@dataclass(frozen=True, eq=False)
class Language:
    """With `head_first`, a thing's noun comes before the words that describe it."""

    head_first: bool = False
    title_case: bool = False
    # Words that begin alike for this long are one. None where they compound, as `Fahrradhelm` does.
    root_length: int | None = None
    # Patterns that are true of any subject, for an ad that does not name its own often enough.
    naming_headlines: Sequence[str] = ("{name}", "{name} - {brand}", "{brand}: {name}")
    naming_description: str = "{name} - {brand}. || {name}."
    # A promotion's texts. Those of a language without its own have figures and the advertiser's words alone.
    promotion_headline: str = "{target}: -{off} ({code}) || {target}: -{off}"
    promotion_description: str = ""
    promotion_end: str = ""
    quantifiers: Cues = Cues()  # add nothing to a promotion's target: `all`
    everything: Cues = Cues()  # a promotion's target with one is all that is on sale
    joints: Cues = Cues()  # articles, prepositions and conjunctions
    ands: Cues = Cues()
    cuts: Cues = Cues()  # a name is whole before one: `with`
    withs: Cues = Cues()  # those of the cuts that do not narrow what a thing is, as `for` does
    audiences: Cues = Cues()  # whom a product is for
    notices: Cues = Cues()  # what shops put beside a name: `clearance`
    qualifiers: Cues = Cues()  # without one, a name would promise another thing: `refurbished`
    shifts: Cues = Cues()  # may make it another thing, so no cut drops one: `half`, `toy`
    tails: Cues = Cues()  # mean nothing without the word before them: the `free` of `gluten free`
    fits: Cues = Cues()  # before `with`, say what it is for and not what comes with it: `compatible`
    options: Cues = Cues()  # colours and sizes, which a name can do without
    garments: Cues = Cues()  # are nothing but clothes, so a colour after one is a colour
    sizings: Cues = Cues()  # stand beside a garment's size: `age`
    extras: Cues = Cues()  # close a remark on what comes with a thing: `included`
    packs: Cues = Cues()  # beside an amount, these only say what a thing comes in: `tin`
    units: Cues = Cues()
    counts: Cues = Cues()  # after a figure, these say how many come together: `pcs`
    merits: Cues = Cues()  # an item's note with one is praise, and no warning or instruction
    speakers: Cues = Cues()  # a sentence that opens with one is no condition of the one before it
    serving: Cues = Cues()  # after one, a business may say whom it serves: `that`, `helps`
    programs: Cues = Cues()  # a business that says one has a single product: `software`
    selling: Cues = Cues()  # a sentence with one lists what is on sale: `we offer`
    perks: Cues = Cues()  # a sentence with one gives a reason to buy
    dealings: Cues = Cues()  # one with these is about the business or any order, and no one product
    discounts: Cues = Cues()  # an amount beside one is no price
    deals: Cues = Cues()  # one with these may hold only on some terms: `free`
    doubts: Cues = Cues()  # one with these may be a refusal, a cost, news, a vacancy or an aside
    leaning: Cues = Cues()  # one that opens with these needs the sentence before it
    conditions: Cues = Cues()  # one with these may narrow the sentence before it
    navigation: Cues = Cues()  # name a page that sells nothing itself
    works: Cues = Cues()  # name what is done to a thing: `repair`
    unsearched: Cues = Cues()  # name what a shop lists and nobody looks for
    away: Cues = Cues()  # shortly before a town, these say that a business is not in it: `minutes`
    vague: Cues = Cues()  # name a shelf, and not the things on it

    def roots(self, text: str) -> frozenset[str]:
        """The words that carry meaning, in a form that a singular and its plural share."""
        return _roots(self, text)

    def head(self, words: Sequence[str]) -> str:
        """The noun among the words of a name."""
        return words[0 if self.head_first else -1]

    def before_a_cut(self, words: Iterable[str]) -> Iterator[str]:
        return takewhile(lambda word: word not in self.cuts, words)

    def noun(self, name: str) -> str:
        """The noun of a whole name, which `with`, a comma or a model number may follow."""
        words = self.before_a_cut(re.split("[,(]| [-–|] ", name)[0].split())
        plain = [
            word for word in words if not (word[0].isdigit() or word[-1].isdigit() or word in self.options)
        ]
        return self.head(plain) if plain else ""

    def is_vague(self, name: str) -> bool:
        """`Women's Clothing` is a search, though neither of its words is."""
        words = [word for word in re.findall(r"[\w'’]+", name) if word not in self.joints]
        if words[1:] and self.audiences.within(name) and self.vague.within(name):
            return False
        idle = (self.vague, self.audiences, self.notices, self.navigation)
        return all(word.isdigit() or any(word in cues for cues in idle) for word in words)

    def trimmed(self, words: Iterable[str]) -> list[str]:
        """Without the joining words that a cut has left at the end."""
        kept = list(words)
        # A lone capital is a letter, as in `Vitamin A`.
        while kept and kept[-1] in self.joints and not (len(kept[-1]) == 1 and kept[-1].isupper()):
            kept.pop()
        return kept

    def title(self, text: str) -> str:
        """As it stands inside a headline. A word with capitals of its own, such as `iPhone`, keeps them."""
        return _TITLED.sub(self._titled, text) if self.title_case else text

    def headline(self, text: str) -> str:
        return upper_first(self.title(text))

    def _titled(self, found: re.Match[str]) -> str:
        word, before, after = found[0], found.string[: found.start()], found.string[found.end() :]
        opens = not before or before.endswith(": ") or (after[:1] == "-" and before[-1] != "-")
        is_small = len(word) <= 4 and word in self.joints and bool(after) and not opens
        is_short = len(word) <= 3 and (word in self.units or word in self.counts or word in ("am", "pm"))
        is_unit = is_short and before.rstrip()[-1:].isdigit()
        return word if is_small or is_unit else upper_first(word)


@lru_cache(maxsize=4096)
def _roots(language: Language, text: str) -> frozenset[str]:
    return frozenset(filter(None, (_root(language, word) for word in folded_words(text))))


@lru_cache(maxsize=16384)
def _root(language: Language, word: str) -> str:
    is_idle = word in language.joints or (len(word) == 1 and word.isascii() and word.isalpha())
    return "" if is_idle else word if word.isdigit() else _ENDING.sub("", word)[: language.root_length]


@cache
def language_of(tag: str) -> Language:
    tables = tomllib.loads((files("mads_core.drafting") / "words.toml").read_text(encoding="utf-8"))
    table = tables.get(base_language(tag), {})
    words = {key: f"{listed} {table.get(key, '')}" for key, listed in tables["any"].items()}
    cues = {each.name for each in fields(Language) if each.type is Cues}
    return Language(**table | {key: Cues(it) for key, it in (table | words).items() if key in cues})


def upper_first(text: str) -> str:
    """With a capital first letter, unless the first word has capitals of its own."""
    start = 1 if text.startswith(("¿", "¡")) else 0
    capital = text[start : start + 1].upper()
    if len(capital) != 1 or not text.partition(" ")[0].islower():
        return text
    return text[:start] + capital + text[start + 1 :]
