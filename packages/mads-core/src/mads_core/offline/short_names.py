"""The drafter's part in naming items: `Kenya Nyeri` is a place until it is `Kenya Nyeri Coffee`."""

import re
from dataclasses import replace
from functools import lru_cache

from mads_core.drafting.drafts import Role
from mads_core.drafting.short_names import LONGEST_SEARCH, ROOM_FOR_A_WORD, ShortNames
from mads_core.drafting.sizes import around_its_size
from mads_core.google import limits
from mads_core.google.keywords import is_one_word
from mads_core.input.model import CatalogItem
from mads_core.offline.brief import Arguments, Brief, profile_from
from mads_core.offline.conversation import Conversation, Step
from mads_core.offline.long_names import core_of, is_another_thing, parts_of, uncounted
from mads_core.offline.nouns import NAMESAKES, Nouns
from mads_core.offline.profile import Profile
from mads_core.offline.repair import FINISH
from mads_core.offline.searches import Searches
from mads_core.support.text import distinct, fold, length

_NO_GROUP: Arguments = {"role": Role.UNSEARCHED}
# So many words mostly say what a thing is.
_DESCRIBING_WORDS = 3
_LONGEST_FANCY_NAME = 4
# In characters. Nobody types a longer one, and code cannot tell which words to drop.
_LONGEST_TYPED_NAME = 55
# Families that are not named after other goods, as a `Vintage Bicycle` shirt or a `Warm Blanket` candle is.
_EQUIPMENT = ("tools", "electric", "outdoors")


def name_steps(conversation: Conversation) -> list[Step]:
    """An item whose correction is refused gets no group, since its bare name would not do."""
    if not conversation.turns:
        return [_corrections(conversation.brief), FINISH]
    first = conversation.exchanges[0]
    paths = {error["path"].partition(".")[0] for error in first.output.get("errors", ())}
    entries = enumerate(first.arguments["items"])
    refused = [{"number": it["number"], **_NO_GROUP} for index, it in entries if f"items[{index}]" in paths]
    return [("set_short_names", {"items": refused}), FINISH]


def has_clear_name(profile: Profile) -> bool:
    """Whether any of the items that a brief lists would get a group by its title."""
    nouns, items = Nouns(profile), profile.input.catalog
    names = ShortNames(profile.input).suggested(items)
    named = ((replace(it, name=names[it.id].text), "".join(names[it.id].shorter[-1:])) for it in items)
    return any(_named(nouns, *each) != _NO_GROUP for each in named)


def _corrections(brief: Brief) -> Step:
    nouns, entries = Nouns(profile_from(brief, ())), []
    for category in brief["categories"]:
        for row in (each for each in category["items"] if each.keys().isdisjoint(("search", "role"))):
            item = CatalogItem(
                id="",
                name=row.get("name", ""),
                url="",
                category=category["category"],
                aliases=tuple(row.get("aliases", ())),
                third_party="third_party" in row,
                notes=row.get("notes", ""),
            )
            if change := _named(nouns, item, row.get("shorter", "")):
                entries.append({"number": row["number"], **change})
    return "set_short_names", {"items": entries}


def _named(nouns: Nouns, item: CatalogItem, shorter: str) -> Arguments:
    """`shorter` is code's own form of it. Without one that fits, no headline could say what the ad is for."""
    core = core_of(nouns, item.name, item.category)
    search = core if item.third_party else uncounted(nouns, core)
    change = _correction(nouns, replace(item, name=search))
    if change == _NO_GROUP or (search == item.name and "name" in change):
        return change
    if search != item.name:
        # The whole name stays, since only it may stand beside the price.
        named = change.get("name", search)
        core, change = named if search == core else core, {"search": change.get("search", named)}
    if form := _shorter_form(nouns, item, core, shorter):
        return change | {"shorter": form}
    return change if length(item.name) <= limits.HEADLINE or " " in shorter else _NO_GROUP


def _shorter_form(nouns: Nouns, item: CatalogItem, core: str, own: str) -> str:
    """Best with room for a word. Empty if code's `own` form will do, as only the shelf's name would not."""
    profile, roots = nouns.profile, nouns.profile.language.roots
    will_do = core == item.name and length(own) <= ROOM_FOR_A_WORD and roots(own) - roots(item.category)
    if will_do or length(item.name) <= ROOM_FOR_A_WORD:
        return ""
    shelf = nouns.of_shelf(item.category)
    # Among tents, a name that ends in `Solution Dye` does not end in its noun.
    has_its_noun = nouns.goods_of(core) or roots(core) & roots(shelf) or not profile.goods.within(shelf)
    # `Table Tennis Balls` are no `Tennis Balls`.
    kind = roots(core) & roots(nouns.category_name(item.category))
    kind = kind if roots(profile.language.noun(core)) <= kind else frozenset()
    parts = parts_of(nouns, core, has_a_maker=item.third_party) if has_its_noun else ()
    forms = [it for it in (core, *parts) if it != item.name and kind <= roots(it)]
    fitting = profile.fitting(forms, ROOM_FOR_A_WORD) or profile.fitting(forms, limits.HEADLINE)
    return fitting[0] if fitting else ""


def _correction(nouns: Nouns, item: CatalogItem) -> Arguments:
    profile, text = nouns.profile, item.name
    if not 0 < len(text.split()) < limits.KEYWORD_WORDS or len(text) > _LONGEST_TYPED_NAME:
        return _NO_GROUP
    if item.third_party and not is_one_word(text):
        return {}
    # With its choices or its remarks, a title is nobody's search.
    main, _, remark = text.partition("(")
    is_wordy = len(_telling_words(nouns, remark)) >= _DESCRIBING_WORDS or (
        remark
        and len(text.split()) >= LONGEST_SEARCH
        and not is_another_thing(nouns, remark.removesuffix(")"))
    )
    if (
        "/" in text
        or "," in remark
        or is_wordy
        or remark[:1].isdigit()
        or around_its_size(remark, profile.language)[1]
    ):
        return _by_alias(item)
    if sum(word not in profile.language.joints for word in main.split()) > _LONGEST_FANCY_NAME:
        return {}
    noun = nouns.of_shelf(item.category, item.notes)
    if noun and not _holds_its_noun(nouns, item, noun):
        # Before a name, an unlisted noun may be a department's or an adjective: `especiaria`, `classique`.
        is_odd = profile.language.head_first and not (profile.goods.within(noun) or is_one_word(text + noun))
        return _by_alias(item) if is_odd else _with_noun(nouns, item, noun)
    if not (noun or _is_clear(nouns, item)):
        return _by_alias(item)
    wanted = Searches(profile).with_intent(text) if is_one_word(text) else ()
    return {"search": wanted[0]} if wanted else {}


def _by_alias(item: CatalogItem) -> Arguments:
    return next(({"search": each} for each in item.aliases if not is_one_word(each)), _NO_GROUP)


def _names_another_thing(nouns: Nouns, text: str) -> bool:
    """Whether it reads as goods of its own. One plain word is a model's name: a `Chisel` bike."""
    is_good = any(each.family not in NAMESAKES for each in nouns.goods_of(text))
    return (is_good and (nouns.profile.goods.compounds or not is_one_word(text))) or nouns.is_narrowed(text)


def _holds_its_noun(nouns: Nouns, item: CatalogItem, noun: str) -> bool:
    """A wok may stand among the pans, but `Honey Bourbon` among the candles is a candle."""
    language, goods, text = nouns.profile.language, nouns.profile.goods, item.name
    head = language.noun(noun)
    if language.roots(head) <= language.roots(f"{text} {text.replace('-', '')}"):
        return True
    words = fold(text).split() or [""]
    is_its_plural = len(words[0]) > 3 and fold(head).startswith(words[0])
    if (
        is_its_plural
        or words[-1].endswith(fold(head))
        or (goods.compounds and any(it.startswith(fold(head)) for it in words))
    ):
        return True
    shelf, own = goods.named_by(head), {each.family for each in nouns.goods_of(text)}
    # Such a noun may be a whole department's, as `embutidos` is, and a plural cannot open one thing's name.
    if shelf is None or (
        language.head_first and head.lower() in item.category.lower().split() and text.split()[2:]
    ):
        return _is_described(nouns, text)
    return shelf.family in own or (shelf.family in _EQUIPMENT and _names_another_thing(nouns, text))


def _with_noun(nouns: Nouns, item: CatalogItem, noun: str) -> Arguments:
    """Keywords take the noun. Ads show it only if the item is surely one, and no accessory."""
    profile, language, text = nouns.profile, nouns.profile.language, item.name
    head = language.noun(noun)
    # `Fromage du Jura` would be too much before a name of several words.
    forms = (noun if is_one_word(text) else head,) if language.head_first else distinct((noun, head))
    wholes = [f"{it} {text}" if language.head_first else f"{text} {it}" for it in forms]
    is_told = _is_told(profile, item, head)
    # An accessory must not take the noun and a design must. Its shelf in brackets is true of both.
    if _names_another_thing(nouns, text):
        shelved = profile.fitting([f"{text} ({nouns.category_name(item.category)})"], limits.HEADLINE)
        is_either = shelved and is_told and not nouns.goods_of(text)
        return {"name": shelved[0], "search": wholes[0]} if is_either else _by_alias(item)
    # Where words compound, one word is often a thing of its own: `Streichhölzer` among the candles.
    is_sure = is_told or (is_one_word(text) and not profile.goods.compounds)
    if shown := profile.fitting(map(language.headline, wholes), limits.HEADLINE) if is_sure else []:
        return {"name": shown[0], "shorter": shown[1] if shown[1:] else text}
    return {"search": wholes[0]}


def _is_clear(nouns: Nouns, item: CatalogItem) -> bool:
    """Whether it says what it is with no help from its shelf."""
    language, text = nouns.profile.language, item.name
    noun = language.noun(text)
    if nouns.goods_of(text) or nouns.is_ware(text) or nouns.is_narrowed(text):
        return True
    if is_one_word(text) or text.split()[0] in language.joints:
        return False
    if any(map(nouns.is_vague, (noun, language.head(text.split())))) and noun not in language.works:
        return language.head_first and _is_described(nouns, text) and text.split()[1] in language.joints
    return _is_described(nouns, text) or noun in language.works or _is_common(nouns, item)


def _is_described(nouns: Nouns, text: str) -> bool:
    """Where names have capitals, a word without one describes. In English, only their number tells."""
    language, said = nouns.profile.language, _telling_words(nouns, text)
    is_telling = len(said) >= _DESCRIBING_WORDS or (language.head_first and any(map(str.islower, said)))
    return is_telling and text.split()[0] not in language.joints


def _telling_words(nouns: Nouns, text: str) -> list[str]:
    words = (word for word in text.partition("(")[0].split() if word[0].isalpha() and word[-1] != ".")
    return [word for word in words if word[2:] and word not in nouns.profile.language.joints]


def _is_told(profile: Profile, item: CatalogItem, noun: str) -> bool:
    # A shop with one shelf may say in its description what is on it.
    told = (item.notes, *item.aliases, *(() if profile.categories[1:] else profile.affirmed))
    return profile.language.roots(noun) <= profile.language.roots(" ".join(told))


def _is_common(nouns: Nouns, item: CatalogItem) -> bool:
    """Whether the advertiser uses its noun as a common one: in small letters, or for a shelf."""
    profile, language = nouns.profile, nouns.profile.language
    # Notes that repeat the name show nothing.
    notes = item.notes
    if item.name.lower() in notes.lower():
        notes = re.sub(re.escape(item.name), " ", notes, flags=re.IGNORECASE)
    sources = (_in_small_letters(notes), _in_small_letters(profile.opening), *profile.categories)
    noun = language.roots(language.noun(item.name))
    return bool(noun) and not noun.difference(*map(language.roots, sources))


@lru_cache(maxsize=8)
def _in_small_letters(text: str) -> str:
    return " ".join(filter(str.islower, text.split()))
