"""The name that people type for an item, as far as code can take it out of a shop's title."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from mads_core.drafting.drafts import Role, ShortName
from mads_core.drafting.goods import goods_of
from mads_core.drafting.language import Language, language_of, upper_first
from mads_core.drafting.sizes import AMOUNT, MEASURE, OF_AN_AMOUNT, around_its_size, is_a_size
from mads_core.google import limits
from mads_core.input.model import Business, CatalogItem, Input
from mads_core.support.text import distinct, length, normalize

# People rarely type more words than this.
LONGEST_SEARCH = 7
# These leave room in a headline for a short word, and for a longer one.
ROOM_FOR_A_WORD = 25
_SHORTER = (ROOM_FOR_A_WORD, 22)

_PLAIN = re.compile(r"(?:[A-Z]?[a-z]+(?: |$))+")
_CODE = re.compile(
    # `Wall Art 50x70` and `Smoked Cod 400g` have none.
    r"(?<!\w)(?:sku|r[eé]f|cód|ean|mpn|(?<!wall )(?:art|item|cod)"
    r"(?=[.:-]| ?#| [a-z]*\d{3,}\b(?! ?(?:[cm]?[lm]|k?g|x)\b)))"
    r"(?:[.-]+ ?n[ro])?\b[.:#\s-]*[\w-]*\d[\w-]*"
    r"|#(?=[\w-]{3})[\w-]*\d[\w#-]*"
    r"|(?<![\w.,-])(?:[a-z]{1,4}-?)?\d{5,}(?:-\w+)*\b"  # 41649, AB-10234
    r"|(?<![\w-])(?-i:[A-Z\d]{2,}(?:-[A-Z\d]+){2,})(?![\w-])"  # VB-LS-2041
    r"|(?<=\w )20[23]\d$|\d+ ?% ?off\b|-\d+ ?%",
    re.IGNORECASE,
)
# At the end of a shop's own title. In another maker's it is the model that people ask for.
_OWN_CODE = re.compile(r"(?<= )[A-Z]{2,}-[A-Z]*\d{2,}[A-Z\d]*$")
_SIZE = re.compile(
    r"(?<!\w)(?:size|sz|tamanho|tam|talla|taille|größe|gr|taglia)\b\.? ?"
    r"(?:[\d.,/-]+|x*[sml](?:[/-]\d?x*[sml])*\b)|(?-i:\b\d\d? (?:UK|US|EU)$)",
    re.IGNORECASE,
)
_INCHES = re.compile(r"(?<=\d)[\"”]")
_STYLE_CODE = re.compile(r"[A-Z]{2,}-?\d{3,}")
_FIGURES = re.compile(r"[\d./-]+")
_PAIR = re.compile(r"\b\w+/\w+")
_YEAR = re.compile(r"(?<=\w )20[23]\d$")
_EXCLAIMED = re.compile(r"\W*(\w[\w ]*)[!:]")
_QUOTED = re.compile(r"(?<!\S)['‘](\w\w[^'‘’]*)['’](?!\w)")
_ASIDE = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_BREAK = re.compile(r"\s[-–—/·•~]+\s|\s*[|;]\s*|[,:]\s|\*+")
_EXTRA = re.compile(r"\s[wc]/\s?\w(?:[\w ]|[.-]\w)*", re.IGNORECASE)
# The ranges are the marks that some scripts spell with.
_DECORATION = re.compile(r"[^\w\s&'’.,/+%\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e-]|[²³_]|[&'’.,/+%-]{2,}")
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]+(?:['’][^\W\d_]+)?(?!\w)")
_ACRONYM = re.compile(r"[^AEIOUYÀ-Þ]{1,4}|[IVX]+|USB|O?LED|HDMI|HEPA|UV|ED[PT]|DIY|A{2,3}|E[UX]|U[KLS]")


@dataclass(frozen=True, slots=True)
class _Title:
    """A shop's title in parts. The `details` are what the thing is the same without: a colour, a size."""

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
        self._goods = goods_of(advertiser.business.language)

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

    def given(self, text: str, search: str = "", shorter: str = "") -> ShortName:
        """The name that someone has given an item. Its only other form is without whom it is for."""
        first, _, rest = text.partition(" ")
        others = (
            (shorter,) if shorter else _shorter(text, [rest] if first in self._language.audiences else [])
        )
        return ShortName(text, others, "" if normalize(search) == normalize(text) else search)

    def _name(self, item: CatalogItem, title: _Title, depth: int) -> ShortName:
        """The whole name, however long: any word of it may be the one that says what is sold."""
        language, bare = self._language, title.bare(depth)
        whole = upper_first(title.with_audience(bare)) if not item.short_name else bare
        is_unsearched = language.unsearched.opens(whole) or language.unsearched.closes(whole)
        role = Role.UNSEARCHED if is_unsearched and not item.short_name else Role.PRODUCT
        if length(whole) <= _SHORTER[-1]:
            return ShortName(whole, role=role)
        forms = [bare, title.main, *cuts(title.main, language, item.category)]
        return ShortName(whole, _shorter(whole, forms), role=role)

    def _title(self, item: CatalogItem) -> _Title:
        language = self._language
        if item.short_name:
            return _Title(item.short_name)
        is_plain = _PLAIN.fullmatch(item.name) and not language.options.closes(item.name)
        if is_plain and not language.audiences.within(item.name):
            return _Title(language.headline(item.name))
        title, variant = self._garment(item)
        title = _CODE.sub(" ", title)
        codes = [] if item.third_party or len(title.split()) < 3 else _OWN_CODE.findall(title)
        if not (parts := self._parts(_OWN_CODE.sub(" ", title) if codes else title)):
            return _Title(" ".join(_DECORATION.sub(" ", item.name).split()))
        audience = next((word for each in parts for word in each.split() if word in language.audiences), "")
        main, *rest = parts[0], *filter(None, (_without(audience, each) for each in parts[1:]))
        details = [each for each in rest if self._is_option(each)]
        others = [each for each in rest if each not in details]
        # A title may open with a maker or a range, and name the thing only then.
        kind = language.roots(item.category)
        if (
            others
            and not kind & language.roots(main)
            and (" " not in main or kind & language.roots(others[0]))
        ):
            main += f" {others.pop(0)}"
        if audience in (words := main.split()):
            # In `Shoes for Men` and `Wonder Women Mug` it cannot move.
            is_loose = audience.endswith("s") or audience == words[-1]
            is_bound = words[words.index(audience) - 1] in language.joints
            can_move = words[1:] and language.title_case and is_loose and not is_bound
            main, audience = (_without(audience, main), audience) if can_move else (main, "")
        details += (self._part(found.partition("/")[2]) for found in _EXTRA.findall(item.name))
        details += (
            found[0]
            for found in AMOUNT.finditer(item.name)
            if found[1][0].isalpha() and is_a_size(found, language)
        )
        measures = MEASURE.findall(item.name)
        # Of `Binoculars 10x42`, the first word alone would give its price to all of them.
        if measures and " " not in main and not others and measures[0][-1].isdigit():
            main += f" {measures.pop(0)}"
        details += (*variant, *measures, *_YEAR.findall(item.name), *codes)
        name = language.headline(f"{main} ({', '.join(others)})" if others else main)
        return _Title(name, audience, tuple(details), language.head_first and not others)

    def _garment(self, item: CatalogItem) -> tuple[str, list[str]]:
        """Its title, and the colour, size and codes around it. `Barbecue Charcoal` is no garment."""
        language, words = self._language, item.name.split()
        if not language.garments.within(item.name):
            return item.name, []
        end = max((at + 1 for at, it in enumerate(words) if it in language.garments), default=len(words))
        # In another maker's title, a code is the model.
        codes = [] if item.third_party else list(filter(_STYLE_CODE.fullmatch, words))
        variant = [it for it in words[end:] if it not in codes]
        is_sized = any(it in language.sizings or it in language.counts for it in variant)
        # After `Socks`, or of three digits, a figure alone may be a count.
        is_one = not re.search("(?i)[^s]s$", words[end - 1])
        is_sized = is_sized or (is_one and bool(variant[1:]) and len(variant[-1]) <= 2)
        said = (it for it in variant if not (is_sized and _FIGURES.fullmatch(it)))
        if not all(it in language.options or it in language.sizings for it in said):
            return item.name, []
        start = int(end > 2 and words[0] in codes)
        return " ".join(words[start:end]), list(filter(None, (self.calmed(" ".join(variant)), *codes)))

    def _is_option(self, part: str) -> bool:
        """Whether it is surely a colour or a size. In `Black/Magnet`, one colour vouches for the other."""
        language = self._language
        words = [word for word in part.split() if any(map(str.isalpha, word)) and word not in language.joints]
        return language.extras.closes(part) or all(
            any(each in language.options for each in word.split("/")) for word in words
        )

    def _parts(self, title: str) -> list[str]:
        """Without those that are only a notice, a code, a size or the shop's name."""
        notices, shop = self._language.notices, self._advertiser.business.name.lower()
        if (opening := _EXCLAIMED.match(title)) and opening[1] in notices:
            title = title[opening.end() :]
        title = _QUOTED.sub(r"\1", _EXTRA.sub(" ", OF_AN_AMOUNT.sub("", title)))
        first, *remarks = _BREAK.split(_ASIDE.sub(" ", title)) + _ASIDE.findall(title)
        first, *variant = self._at_its_variant(first)
        parts = [self._part(first, is_remark=False), *map(self._remark, (*variant, *remarks))]
        return [each for each in parts if each and each not in notices and each.lower() != shop]

    def _at_its_variant(self, text: str) -> tuple[str, ...]:
        """In two, where a size or two colours end the name: `Gravel Bike 54 cm Forest Green`."""
        language = self._language
        pairs = (found for found in _PAIR.finditer(text) if language.options.within(found[0]))
        name, rest = around_its_size(text, language, *pairs)
        if not (name[1:] and self._part(rest)) or name != language.trimmed(name):
            return (text,)
        if language.head_first:
            # Two words may say too little: `Ração Golden 15kg Gatos`.
            is_ended = len(language.roots(" ".join(name))) > 2 and (
                self._goods.is_listed(name[0]) or any(map(str.islower, name))
            )
        else:
            # The noun may yet come: `Cast Iron 26 cm Skillet`.
            is_the_last = not any(map(self._goods.is_listed, rest.split()))
            is_ended = language.title_case and self._goods.is_listed(name[-1]) and is_the_last
        return (" ".join(name), rest) if is_ended or language.options.closes(text) else (text,)

    def _remark(self, text: str) -> str:
        """A size stays with the words that may need it: `25 mm Hole`, `Carton 360 pcs`, `Roll of 25 m`."""
        part, (before, rest) = self._part(text), around_its_size(text, self._language)
        is_a_phrase = before[1:] and before[-1] not in self._language.joints and not self._part(rest)
        if not rest or is_a_phrase or self._is_option(part):
            return part
        words = _DECORATION.sub(" ", _INCHES.sub(" inch", _CODE.sub(" ", text))).split()
        return self.calmed(" ".join(words), is_shouted=text.isupper())

    def _part(self, text: str, *, is_remark: bool = True) -> str:
        language, is_shouted = self._language, text.isupper()
        text = MEASURE.sub(" ", text).replace(" + ", " & ").replace(" %", "%")
        bare = AMOUNT.sub(lambda it: " " if is_a_size(it, language) else it[0], text)
        *before, last = language.trimmed(bare.split()) or [""]
        is_packed = (
            bare != text and last in language.packs and (self._is_whole(before) if before else is_remark)
        )
        text = " ".join(before) if is_packed else bare
        words = _DECORATION.sub(" ", _CODE.sub(" ", _SIZE.sub(" ", text).strip())).split()
        # `p/` and `s/` are short for words.
        words = [word if re.fullmatch(r"[a-z]/", word) else word.strip(",/-") for word in words]
        words = [word for word in words if word == "&" or any(map(str.isalnum, word))]
        # Where it joined two sizes.
        words = [
            it
            for before, it in pairwise(("", *words))
            if not (it == "&" and before[1:] and before in language.joints)
        ]
        if not is_shouted:
            words = [word for word in words if not (word.isupper() and word in language.notices)]
        return self.calmed(" ".join(language.trimmed(words)).removesuffix("."), is_shouted=is_shouted)

    def _is_whole(self, words: Sequence[str]) -> bool:
        """Whether it does without its pack. `Glass Tin`, `Tapón de botella` and `Cache pot` do not."""
        language, last = self._language, words[-1]
        is_bound = last in language.joints or last in language.shifts or not last[0].isalpha()
        return language.head_first and len(words) > 1 and not is_bound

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


def _first_within(longest: int, forms: Iterable[str]) -> str:
    return upper_first(next((each for each in forms if length(each) <= longest), ""))


def _shorter(text: str, forms: Sequence[str]) -> tuple[str, ...]:
    lengths = (most for most in (limits.HEADLINE, *_SHORTER) if length(text) > most)
    return tuple(distinct(_first_within(most, forms) for most in lengths))


def _kind_of(category: str, language: Language) -> frozenset[str]:
    shelf = category.rpartition(">")[2].split()
    return language.roots(language.head(shelf)) if shelf else frozenset()


def may_end_at(word: str, language: Language, category: str) -> bool:
    """Whether what follows only adds to it. A `Red Bicycle with Flowers Card` is no bicycle."""
    is_named = word in language.works or bool(language.roots(word) & _kind_of(category, language))
    return is_named or language.head_first


def cuts(name: str, language: Language, category: str = "") -> Iterator[str]:
    """Shorter forms that are surely true of the thing, best first. They say less, so take no price."""
    if "," in name or "(" in name or language.qualifiers.within(name):
        return
    words, shelf = name.split(), category.rpartition(">")[2].split()
    kind = _kind_of(category, language)

    def is_whole_before(index: int) -> bool:
        # `Black Pepper & Sea Salt Crackers` are no pepper.
        last, word = words[index - 1], words[index]
        if word in language.cuts:
            return may_end_at(last, language, category)
        return word in language.ands and last in language.works and words[-1] in language.works

    for index in filter(is_whole_before, range(len(words) - 2, 1, -1)):
        yield " ".join(words := words[:index])
    is_plain = all(word.replace("'", "").isalpha() and word not in language.ands for word in shelf)
    is_bound = not language.head_first and any(word in language.joints for word in words)
    is_a_kind = (
        words and kind and kind == language.roots(language.head(words)) and not language.is_vague(category)
    )
    if is_a_kind and is_plain and not is_bound:
        yield language.headline(" ".join(shelf))
