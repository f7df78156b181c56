"""The drafter's part in naming items: `Kenya Nyeri` is a place until it is `Kenya Nyeri Coffee`."""

import re
from functools import lru_cache

from mads_core.drafting.drafts import Role
from mads_core.google import limits
from mads_core.google.keywords import folded_words, is_one_word
from mads_core.input.model import CatalogItem
from mads_core.offline.brief import Arguments, Brief, profile_from
from mads_core.offline.conversation import Conversation, Step
from mads_core.offline.profile import Profile
from mads_core.offline.repair import FINISH
from mads_core.offline.searches import Searches
from mads_core.offline.topics import category_name

_LONGEST_UNCLEAR_NAME = 3
# In characters. Nobody types a longer one, and code cannot tell which words to drop.
_LONGEST_TYPED_NAME = 55


def name_steps(conversation: Conversation) -> list[Step]:
    """A name that is refused stays as code made it."""
    return [FINISH] if conversation.turns else [_corrections(conversation.brief), FINISH]


def _corrections(brief: Brief) -> Step:
    profile, entries = profile_from(brief, ()), []
    for category in brief["categories"]:
        noun = _noun(profile, category["category"])
        for row in (each for each in category["items"] if each.keys().isdisjoint(("search", "role"))):
            item = CatalogItem(
                id="",
                name=row["name"],
                url="",
                category=category["category"],
                aliases=tuple(row.get("aliases", ())),
                third_party="third_party" in row,
                notes=row.get("notes", ""),
            )
            if item.name and (change := _correction(profile, item, noun)):
                entries.append({"number": row["number"], **change})
    return "set_short_names", {"items": entries}


def _correction(profile: Profile, item: CatalogItem, noun: str) -> Arguments:
    """Ads show the noun only if the item is surely one. Keywords take it unless it is surely not."""
    language, text, words = profile.language, item.name, item.name.split()
    if len(words) >= limits.KEYWORD_WORDS or len(text) > _LONGEST_TYPED_NAME:
        return {"role": Role.UNSEARCHED}
    is_bare = is_one_word(text)
    if not is_bare and (
        item.third_party or len(words) > _LONGEST_UNCLEAR_NAME or language.cuts.within(text) or "," in text
    ):
        return {}
    head = noun.rpartition(" ")[2]
    # A shop with one shelf may say in its description what is on it.
    told = (item.notes, *item.aliases, *(() if profile.categories[1:] else profile.affirmed))
    is_told = bool(noun) and language.roots(head) <= language.roots(" ".join(told))
    is_clear = bool(language.roots(item.category) & language.roots(f"{text} {text.replace('-', '')}")) or (
        not is_told and _is_common(profile, item, language.head(words))
    )
    # Three words mostly say what a thing is, and no shelf need be added to them.
    if noun and not is_clear and (is_told or not words[2:]):
        wholes = [f"{it} {text}" if language.head_first else f"{text} {it}" for it in (noun, head)]
        # A shelf of `Mugs` holds mugs, but one of `Music` may hold anything.
        is_sure = is_told or (is_bare and item.category.endswith("s"))
        shown = profile.fitting(map(language.headline, wholes), limits.HEADLINE) if is_sure else []
        return (
            {"name": shown[0], "shorter": shown[1] if head != noun and shown[1:] else text}
            if shown
            else {"search": wholes[0]}
        )
    # With no noun to add, `The Mistral` and `Logo Collection` would buy other things.
    is_a_title = words[0] in language.joints or language.head(words) in language.vague
    if len(words) == 2 and is_a_title and not is_clear:
        return {"role": Role.UNSEARCHED}
    wanted = Searches(profile).with_intent(text) if is_bare else ()
    return {"search": wanted[0]} if wanted else {}


def _noun(profile: Profile, category: str) -> str:
    """One thing of the category; empty for a shelf such as `Skincare` or `Pots & Pans`."""
    language, words = profile.language, category_name(profile, category).split()
    if not words or any(
        word in language.cuts or word in language.ands or word.endswith(",") for word in words
    ):
        return ""
    word = language.head(words)
    noun = profile.singular(word) if language.title_case or language.head_first else word
    if word in language.vague or (
        noun == word and not word.endswith("sses") and word.lower() not in profile.prose.lower()
    ):
        return ""
    if len(words) == 2 and noun != word and not language.head_first and words[0] not in language.audiences:
        noun = f"{words[0]} {noun}"
    return noun if profile.rules.text_is_fit(noun) and not profile.input.rules_out(noun) else ""


def _is_common(profile: Profile, item: CatalogItem, word: str) -> bool:
    """Whether the advertiser uses it as a common noun: in small letters, or for a shelf."""
    language = profile.language
    # Notes that repeat the name show nothing.
    notes = item.notes
    if item.name.lower() in notes.lower():
        notes = re.sub(re.escape(item.name), " ", notes, flags=re.IGNORECASE)
    sources = (_in_small_letters(notes), _in_small_letters(profile.prose), *profile.categories)
    return bool(folded_words(word)) and not language.roots(word).difference(*map(language.roots, sources))


@lru_cache(maxsize=8)
def _in_small_letters(text: str) -> str:
    return " ".join(filter(str.islower, text.split()))
