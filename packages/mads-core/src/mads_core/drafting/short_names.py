"""The name that people type for an item, as far as code can take it out of a shop's title."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from mads_core.drafting.drafts import Role, ShortName
from mads_core.drafting.language import Language, language_of, upper_first
from mads_core.google import limits
from mads_core.input.model import Business, CatalogItem, Input
from mads_core.support.text import distinct, length, normalize

# People rarely type more words than this.
LONGEST_SEARCH = 7
# These leave room in a headline for a short word, and for a longer one.
ROOM_FOR_A_WORD = 25
_SHORTER = (ROOM_FOR_A_WORD, 22)
# A shorter first word is more often half of a compound, as in `air conditioning`, than a description.
_DESCRIBING_WORD = 7

_PLAIN = re.compile(r"(?:[A-Z]?[a-z]+(?: |$))+")
_CODE = re.compile(
    r"(?<!\w)(?:sku|ref|art|item|c[oó]d|ean|mpn)(?:[.-] ?n[ro])?\b[.:#\s-]*[\w-]*\d[\w-]*"
    r"|#(?=[\w-]{3})[\w-]*\d[\w-]*"
    r"|(?<![\w.,-])(?:[a-z]{1,4}-?)?\d{5,}(?:-\w+)*\b"  # 41649, AB-10234
    r"|(?<![\w-])(?-i:[A-Z\d]{2,}(?:-[A-Z\d]+){2,})(?![\w-])"  # VB-LS-2041
    r"|(?<=\w )20[23]\d$|\d+ ?% ?off\b|-\d+ ?%",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"(?<![\w.,/-])(?:\d+ ?[x×] ?)?\d+(?:[.,/-]\d+)?[ -]?(?:fl\.? ?)?([^\W\d]+\b|[\"”])\.?", re.IGNORECASE
)
_SIZE = re.compile(
    r"(?<!\w)(?:size|sz|tamanho|tam|talla|taille|größe|gr|taglia)\b\.? ?(?:[\d.,/]+|x*[sml]\b)", re.IGNORECASE
)
_YEAR = re.compile(r"(?<=\w )20[23]\d$")
_EXCLAIMED = re.compile(r"\W*(\w[\w ]*)[!:]")
_ASIDE = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_BREAK = re.compile(r"\s[-–—/·•~]+\s|\s*[|;]\s*|[,:]\s|\*+|\s(?=w/)")
# The ranges are the marks that some scripts spell with.
_DECORATION = re.compile(r"[^\w\s&'’.,/+%\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e-]|[²³_]|[&'’.,/+%-]{2,}")
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]+(?:['’][^\W\d_]+)?(?!\w)")
_ACRONYM = re.compile(r"[^AEIOUYÀ-Þ]{1,4}|[IVX]+|USB|O?LED|HDMI|HEPA|UV|ED[PT]|DIY|A{2,3}|E[UX]|U[KLS]")


@dataclass(frozen=True, slots=True)
class _Title:
    """A shop's title in parts. The `details` follow the name: a colour, a size, a condition."""

    main: str
    audience: str = ""
    details: tuple[str, ...] = ()
    is_audience_last: bool = False

    def bare(self, depth: int) -> str:
        return " ".join((self.main, *self.details[:depth]))

    def with_audience(self, name: str) -> str:
        return (f"{name} {self.audience}" if self.is_audience_last else f"{self.audience} {name}").strip()


class ShortNames:
    """What code makes of the names of one advertiser's items."""

    def __init__(self, advertiser: Input) -> None:
        self._advertiser = advertiser
        self._language = language_of(advertiser.business.language)

    def suggested(self, items: Sequence[CatalogItem], taken: Iterable[str] = ()) -> dict[str, ShortName]:
        """By id. Items that would share a search keep as much of their titles as tells them apart."""
        titles = {item.id: self._title(item) for item in items}
        depths, known = dict.fromkeys(titles, 0), set(map(normalize, taken))
        unsettled = list(titles)
        while unsettled:
            holders = defaultdict(list)
            for key in unsettled:
                holders[normalize(titles[key].with_audience(titles[key].bare(depths[key])))].append(key)
            shared = (key for name, keys in holders.items() if keys[1:] or name in known for key in keys)
            unsettled = [key for key in shared if depths[key] < len(titles[key].details)]
            depths |= {key: depths[key] + 1 for key in unsettled}
            known.update(holders)
        return {item.id: self._name(item, titles[item.id], depths[item.id]) for item in items}

    def given(self, item: CatalogItem, text: str, search: str = "", shorter: str = "") -> ShortName:
        """The name that someone has given the item, with the shorter forms that code can add."""
        first, _, rest = text.partition(" ")
        bare = rest if first in self._language.audiences else ""
        kept = self._qualified(text)
        forms = [*map(kept, (*filter(None, [shorter, bare]), *self._cuts(item, bare or text)))]
        if length(text) > limits.HEADLINE:
            text, search = _first_within(limits.HEADLINE, forms), search or text
        others = _shorter(text, forms) or ((shorter,) if " " in shorter else ())
        return ShortName(text, others, "" if normalize(search) == normalize(text) else search)

    def _name(self, item: CatalogItem, title: _Title, depth: int) -> ShortName:
        kept = self._qualified("" if item.short_name else item.name)
        bare = kept(title.bare(depth))
        whole = title.with_audience(bare)
        is_unsearched = not item.short_name and self._language.unsearched.opens(whole)
        role = Role.UNSEARCHED if is_unsearched else Role.PRODUCT
        if length(whole) <= _SHORTER[-1]:
            return ShortName(whole, role=role)
        cut = distinct(map(kept, [bare, title.main, *self._cuts(item, title.main)]))
        # Whom it is for is worth one cut, and no more. A model's last word or number is worth more.
        worded = [title.with_audience(it) for it in cut[:2] if it == bare or not _is_code(bare.split()[-1])]
        forms = [*worded, *cut, *map(kept, (*item.aliases, *_first_words(bare.split(), self._language, 1)))]
        text = _first_within(limits.HEADLINE, forms)
        # What tells it from its neighbours is never cut from the search.
        longest = limits.KEYWORD_WORDS - 1 if depth else LONGEST_SEARCH
        is_two_things = (
            not depth and bare.startswith(f"{text} ") and self._language.ands.opens(bare[len(text) + 1 :])
        )
        typed = [text] if is_two_things else cut
        search = next((it for it in map(title.with_audience, typed) if it.count(" ") < longest), text)
        return ShortName(text, _shorter(text, cut), "" if search == text else search, role)

    def _qualified(self, name: str) -> Callable[[str], str]:
        """Gives a form of this name the word that says what it really is, such as `Refurbished`."""
        language = self._language
        word = language.title(language.qualifiers.first_in(name).lower())

        def kept(form: str) -> str:
            if not word or language.qualifiers.within(form):
                return form
            return f"{word} {form}" if language.title_case else f"{form} {word}"

        return kept

    def _cuts(self, item: CatalogItem, name: str) -> Iterator[str]:
        is_model = item.third_party or any(map(_is_code, name.split()[1:]))
        return cuts(name, self._language, item.category, is_model=is_model)

    def _title(self, item: CatalogItem) -> _Title:
        language = self._language
        if item.short_name:
            return _Title(item.short_name)
        if _PLAIN.fullmatch(item.name) and not language.audiences.within(item.name):
            return _Title(language.headline(item.name))
        if not (parts := self._parts(item.name)):
            return _Title(" ".join(_DECORATION.sub(" ", item.name).split()))
        audience = next((word for each in parts for word in each.split() if word in language.audiences), "")
        main, *details = parts[0], *filter(None, (_without(audience, each) for each in parts[1:]))
        # A title may open with a maker or a range, and name the thing only then.
        kind = language.roots(item.category)
        is_named_next = details and not kind & language.roots(main) and kind & language.roots(details[0])
        if is_named_next or (details and " " not in main and not kind & language.roots(main)):
            main += f" {details.pop(0)}"
        if audience in (words := main.split()):
            # In `Shoes for Men` and `Wonder Women Mug` it cannot move.
            is_loose = audience.endswith("s") or audience == words[-1]
            is_bound = words[words.index(audience) - 1] in language.joints
            can_move = words[1:] and language.title_case and is_loose and not is_bound
            main, audience = (_without(audience, main), audience) if can_move else (main, "")
        details += (found[0] for found in _AMOUNT.finditer(item.name) if found[1] in language.units)
        details += _YEAR.findall(item.name)
        return _Title(language.headline(main), audience, tuple(details), language.head_first)

    def _parts(self, title: str) -> list[str]:
        """Without those that are only a notice, a code, a size or the shop's name."""
        notices, shop = self._language.notices, self._advertiser.business.name.lower()
        if (opening := _EXCLAIMED.match(title)) and opening[1] in notices:
            title = title[opening.end() :]
        parts = map(self._part, [*_BREAK.split(_ASIDE.sub(" ", title)), *_ASIDE.findall(title)])
        return [each for each in parts if each and each not in notices and each.lower() != shop]

    def _part(self, text: str) -> str:
        language, is_shouted = self._language, text.isupper()
        text = _AMOUNT.sub(lambda it: " " if it[1] in language.units or it[1] in '"”' else it[0], text)
        words = _DECORATION.sub(" ", _CODE.sub(" ", _SIZE.sub(" ", text).strip())).split()
        words = [word.strip(",/-") for word in words if word == "&" or any(map(str.isalnum, word))]
        if not is_shouted:
            words = [word for word in words if not (word.isupper() and word in language.notices)]
        return self.calmed(" ".join(language.trimmed(words)), is_shouted=is_shouted)

    def calmed(self, text: str, *, is_shouted: bool = False) -> str:
        """Without words in capitals. Among normal words, up to three letters are taken for an acronym."""

        def spelled(found: re.Match[str]) -> str:
            word = found[0]
            if not word.isupper() or (len(word) <= 3 and not is_shouted):
                return word
            if word in self._language.joints and found.start() and len(word) > 1:
                return word.lower()
            return self._spellings.get(word) or (word if _ACRONYM.fullmatch(word) else word.capitalize())

        return _WORD.sub(spelled, text)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """How the advertiser writes a word where not everything is in capitals."""
        names = " ".join(item.name for item in self._advertiser.catalog if not item.name.isupper())
        words = (word for word in dict.fromkeys(_WORD.findall(names)) if len(word) <= 3 or not word.isupper())
        acronyms = {word: word for word in acronyms_of(self._advertiser.business)}
        return {word.upper(): upper_first(word) for word in words} | acronyms


def acronyms_of(business: Business) -> frozenset[str]:
    """The words in capitals that stand alone in its own texts, but for those that sellers like to shout."""
    language = language_of(business.language)
    said = " . ".join((business.name, business.description, *business.offers, *business.highlights))
    runs = re.findall(r"\b[A-Z]{2,}\b(?: [A-Z]{2,}\b)*", said)
    return frozenset(
        it for it in runs if " " not in it and it not in language.perks and it not in language.notices
    )


def _without(unwanted: str, text: str) -> str:
    return " ".join(word for word in text.split() if word != unwanted)


def _is_code(word: str) -> bool:
    return word[1:].isupper() or any(map(str.isdigit, word))


def _first_within(longest: int, forms: Iterable[str]) -> str:
    return upper_first(next((each for each in forms if length(each) <= longest), ""))


def _shorter(text: str, forms: Sequence[str]) -> tuple[str, ...]:
    return tuple(distinct(_first_within(most, forms) for most in _SHORTER if length(text) > most))


def cuts(name: str, language: Language, category: str = "", *, is_model: bool = False) -> Iterator[str]:
    """Shorter forms that keep the subject, best first: a model's maker and range, or another thing's noun."""
    words, kind = name.split(), language.roots(category)

    def is_whole_before(index: int) -> bool:
        # `Black Pepper & Sea Salt Crackers` are no pepper.
        last = words[index - 1]
        is_named = language.head_first or last in language.works or language.roots(last) & kind
        return words[index] in language.cuts or bool(words[index] in language.ands and is_named)

    for index in filter(is_whole_before, range(len(words) - 2, 1, -1)):
        yield " ".join(words := words[:index])
    # After a joining word, as in `Home & Camp Burner`, it is part of a longer name.
    nouns = [
        index
        for index, word in enumerate(words)
        if language.roots(word) & kind and not (is_model and index and words[index - 1] in language.joints)
    ]
    if language.head_first:
        yield from _first_words(words, language, 2)
        if len(words) > 3 and words[0] in language.works and words[1] in language.joints:
            yield " ".join(words[2:])
    elif is_model:
        yield from _models(words[: nouns[0]] if nouns and nouns[0] > 1 else words, words, language)
    elif not language.cuts.within(" ".join(words)):
        yield from _last_words(words[: nouns[-1] + 1] if nouns and nouns[-1] else words, words, language)


def _models(model: list[str], words: list[str], language: Language) -> Iterator[str]:
    """A model's name ends with its number, if it has one. `words` may go on to its noun."""
    numbered = [model[: at + 1] for at, word in enumerate(model) if at and any(map(str.isdigit, word))]
    if numbered and words[len(model) :] and numbered[-1] != model:
        yield " ".join((*numbered[-1], *words[len(model) :]))
    yield from (" ".join(each) for each in (model, *numbered[-1:]) if each != words)
    starts = [each for each in _first_words(model, language, 2) if not each.endswith("ing")]
    yield from starts[:-1]
    # Its first two words may be only its maker.
    yield from (" ".join(each[-2:]) for each in numbered[-1:] if len(each[-2]) >= _DESCRIBING_WORD)
    yield from starts[-1:]


def _last_words(thing: list[str], words: list[str], language: Language) -> Iterator[str]:
    if thing != words:
        yield " ".join(thing)
    for start in range(1, len(thing) - 1):
        is_whole = start > 1 or len(thing[0]) >= _DESCRIBING_WORD
        if is_whole and not any(word in language.joints for word in thing[start:]):
            yield " ".join(thing[start:])
    if thing[2:] and thing[-1] in language.works and thing[-2] not in language.joints:
        yield " ".join(thing[:-1])


def _first_words(words: Sequence[str], language: Language, fewest: int) -> Iterator[str]:
    for end in range(len(words) - 1, fewest - 1, -1):
        # `Instalação de ar` is not the installation of air conditioning.
        is_torn = fewest > 1 and words[end - 2] in language.joints and words[end] not in language.joints
        if not (is_torn or words[end - 1] in language.joints or words[end - 1].endswith(".")):
            yield " ".join(words[:end])
