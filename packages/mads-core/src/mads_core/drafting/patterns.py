"""Patterns: keywords and ad texts written once, and filled in for each catalog item."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from mads_core.drafting.drafts import GroupDraft, ShortName
from mads_core.drafting.language import Language, language_of
from mads_core.drafting.placeholders import (
    IN_TEXTS,
    NAME,
    NOTES,
    OR,
    PLACEHOLDER,
    PRAISE,
    Values,
    fill_keywords,
    fill_matches,
    fill_paths,
    fill_texts,
    without_placeholders,
)
from mads_core.drafting.quotes import as_descriptions, as_headlines, notes_of
from mads_core.drafting.sizes import price_beside
from mads_core.google import limits
from mads_core.google.account import Keyword
from mads_core.google.keywords import as_keyword, is_one_word
from mads_core.input.model import CatalogItem
from mads_core.issues import Issue, error
from mads_core.support.sentences import sentences
from mads_core.support.text import length, normalize, quoted


def fill_pattern(
    pattern: GroupDraft,
    item: CatalogItem,
    name: ShortName | None,
    language: str,
    is_fit: Callable[[str], bool] = bool,
) -> GroupDraft | Issue:
    """The item's ad group, or why it needs one written for it alone.

    An item whose group is older than short names has none, and is filled as it was then.
    """
    if name is None:
        shown = next((each for each in (item.name, *item.aliases) if length(each) <= limits.HEADLINE), "")
        searches = (item.name, *item.aliases)
        short = long = _first_sentence(item.notes)
    else:
        shown = next((each for each in name.forms if length(each) <= limits.HEADLINE), "")
        searches = name.searches(item.aliases)
        short, long = _notes(pattern, item, language_of(language), is_fit)
    keywords = fill_keywords(pattern.keywords, searches) if shown else None
    if keywords is None or (name and not name.is_settled and is_one_word(name.typed)):
        return error(
            "E01", "", f"{quoted(item.name)} has no name for a headline and a keyword: no pattern can help"
        )
    text = name.text if name else shown
    whole = {"name": text, "price": price_beside(text, item, language)}
    values = whole if whole["name"] == shown else {"name": shown}
    headlines = _texts_with(pattern.headlines, values, short, limits.GROUP_HEADLINES, reuses=name is None)
    descriptions = _texts_with(pattern.descriptions, whole, long, limits.GROUP_DESCRIPTIONS, reuses=True)
    if not any(shown in headline for headline in headlines):
        return error("E01", "rsa.headlines", f"none has room for {quoted(shown)}: end one in `{OR} {NAME}`")
    for path, texts, limit in (
        ("rsa.headlines", headlines, limits.GROUP_HEADLINES),
        ("rsa.descriptions", descriptions, limits.GROUP_DESCRIPTIONS),
    ):
        # Code adds what an ad lacks to name its subject.
        if len(texts) not in limit.count and not name:
            return error(
                "E13", path, f"{len(texts)} fit {quoted(shown)}, of {limit.count}: add some without {NAME}"
            )
    path1, path2 = fill_paths((pattern.path1, pattern.path2), values)
    return GroupDraft(
        default_cpc=pattern.default_cpc,
        keywords=keywords,
        headlines=headlines,
        descriptions=descriptions,
        path1=path1,
        path2=path2,
        negatives=fill_matches(pattern.negatives, as_keyword(shown)) if pattern.negatives else (),
        cpc_rationale=pattern.cpc_rationale,
        from_pattern=True,
    )


def _notes(
    pattern: GroupDraft, item: CatalogItem, language: Language, is_fit: Callable[[str], bool]
) -> tuple[list[str], list[str]]:
    """What `{notes}` may be in a headline and in a description, best first and without a last stop."""
    texts = " ".join((*pattern.headlines, *pattern.descriptions))
    if NOTES not in texts and PRAISE not in texts:
        return [], []
    said = list(filter(is_fit, notes_of(item, language, with_first=NOTES in texts)))
    runs = (as_descriptions(said[:count])[:1] for count in range(len(said), 1, -1))
    return list(as_headlines(said, language)), [*(text[:-1] for run in runs for text in run), *said]


def _first_sentence(notes: str) -> list[str]:
    first = next(iter(sentences(notes)), "").rstrip(".!")
    return [] if first.endswith(("?", ":", ",", "…")) else [first[:1].upper() + first[1:]]


def _texts_with(
    patterns: Iterable[str], values: Values, notes: Sequence[str], limit: limits.Texts, *, reuses: bool
) -> tuple[str, ...]:
    """Each `{notes}` takes the first of the `notes` that fits and, unless it `reuses` them, is unused."""
    texts: dict[str, str] = {}
    left = list(notes)
    for pattern in patterns:
        alternatives = pattern.replace(PRAISE, NOTES).split(OR)
        choices = [(it, note) for it in alternatives for note in (left if NOTES in it else [""])]
        for alternative, note in choices:
            filled = fill_texts([alternative], {**values, "notes": note}, limit)
            if filled and (key := normalize(filled[0])) not in texts:
                texts[key] = filled[0]
                left = [each for each in left if reuses or each != note]
                break
    return tuple(texts.values())[: limit.count.most]


def pattern_problems(pattern: GroupDraft) -> list[Issue]:
    """What would keep the pattern from fitting any item, with paths into the tool's arguments."""
    spec = pattern.keywords
    issues = [
        error("E12", path, f"put {NAME} in one of these, or every item would get the same")
        for path, texts in (("keywords.variants", spec.variants), ("rsa.headlines", pattern.headlines))
        if not any(NAME in text for text in texts)
    ]
    lists: tuple[tuple[str, Sequence[str], limits.Texts, tuple[str, ...]], ...] = (
        ("keywords.variants", spec.variants, limits.Texts(limits.VARIANTS, limits.KEYWORD), (NAME,)),
        ("keywords.modifiers", spec.modifiers, limits.Texts(limits.MODIFIERS, limits.KEYWORD), ()),
        ("keywords.prefixes", spec.prefixes, limits.Texts(limits.PREFIXES, limits.KEYWORD), ()),
        ("keywords.extra", _texts(spec.extra), limits.Texts(limits.EXTRA_KEYWORDS, limits.KEYWORD), (NAME,)),
        ("negatives", _texts(pattern.negatives), limits.Texts(limits.NEGATIVES, limits.KEYWORD), (NAME,)),
        ("rsa.headlines", pattern.headlines, limits.GROUP_HEADLINES, IN_TEXTS),
        ("rsa.descriptions", pattern.descriptions, limits.GROUP_DESCRIPTIONS, IN_TEXTS),
    )
    for path, texts, limit, known in lists:
        if len(texts) not in limit.count:
            issues.append(error("E13", path, f"{len(texts)} given; give {limit.count}"))
        for index, text in enumerate(texts):
            issues += text_problems(f"{path}[{index}]", text, limit.length, known)
    for path, text in (("rsa.path1", pattern.path1), ("rsa.path2", pattern.path2)):
        issues += text_problems(path, text, limits.PATH, (NAME,)) if text else ()
    return issues


def _texts(keywords: Iterable[Keyword]) -> list[str]:
    return [keyword.text for keyword in keywords]


def text_problems(path: str, text: str, longest: int, known: Sequence[str]) -> Iterator[Issue]:
    alternatives = [alternative.strip() for alternative in text.split(OR)]
    if not all(alternatives):
        yield error("E02", path, f"the text, or one side of a {OR}, is empty; write it or leave it out")
    for found in PLACEHOLDER.finditer(text):
        if found[0] not in known:
            advice = f"use {' or '.join(known)}" if known else "this field takes none"
            yield error("E40", path, f"{found[0]} is not a placeholder here; {advice}")
    shortest = min(map(length, without_placeholders(text)))
    if shortest > longest:
        yield error(
            "E01", path, f"at least {shortest} characters once filled, limit is {longest}; shorten it"
        )
