"""Rules on a Search ad group: its bid, its ad, and the keyword spec that an agent drafts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from mads_core.drafting.drafts import KeywordSpec
from mads_core.google import limits
from mads_core.google.account import Keyword, Match, SearchAd
from mads_core.google.keywords import folded_words, is_one_word
from mads_core.google.limits import Span
from mads_core.input.model import Budget
from mads_core.issues import Issue, error, warning
from mads_core.rules.claims.facts import Scope
from mads_core.rules.findings import count_issues
from mads_core.rules.proofreader import PATH, Proofreader
from mads_core.support.money import Cents, format_cents, smallest_unit
from mads_core.support.text import counted, normalize, quoted


def bid_issues(path: str, bid: Cents, budget: Budget) -> Iterator[Issue]:
    if bid <= 0:
        yield error("E11", path, f"{format_cents(bid)} is no bid: it must be above 0")
    elif bid % smallest_unit(budget.currency):
        yield error("E11", path, f"{format_cents(bid)} cannot be billed: use whole {budget.currency}")
    elif budget.max_cpc is not None and bid > budget.max_cpc:
        limit = format_cents(budget.max_cpc)
        yield error("E11", path, f"{format_cents(bid)} is over the advertiser's max_cpc: bid at most {limit}")


def thin_budget_issues(daily_budget: Cents | None, bids: Sequence[Cents]) -> list[Issue]:
    if not daily_budget or not bids or daily_budget * len(bids) >= limits.ADVISED_CLICKS_A_DAY * sum(bids):
        return []
    message = (
        f"{format_cents(daily_budget)} a day buys fewer than {limits.ADVISED_CLICKS_A_DAY} clicks at the "
        f"average bid of {format_cents(sum(bids) // len(bids))}: spread the budget over fewer campaigns "
        "rather than lower the bids"
    )
    return [warning("W23", "daily_budget", message)]


def path_issues(reader: Proofreader, ad: SearchAd, scope: Scope) -> list[Issue]:
    issues = []
    for path, text in (("rsa.path1", ad.path1), ("rsa.path2", ad.path2)):
        if text.strip():
            issues += reader.text(path, text, PATH, scope)
    if ad.path2.strip() and not ad.path1.strip():
        issues.append(error("E14", "rsa.path2", f"{quoted(ad.path2)} needs a path1: move it there", ad.path2))
    return issues


def strength_issues(ad: SearchAd, keywords: Sequence[Keyword]) -> Iterator[Issue]:
    """What makes a whole ad, as Google will see it, weaker than it could be."""
    headlines, descriptions = limits.AD_HEADLINES.count.most, limits.AD_DESCRIPTIONS.count.most
    if ad.headlines and (len(ad.headlines) < headlines or len(ad.descriptions) < descriptions):
        message = (
            f"the ad has {counted(len(ad.headlines), 'headline')} and "
            f"{counted(len(ad.descriptions), 'description')}: "
            f"{headlines} and {descriptions} give Google more to try"
        )
        yield warning("W04", "rsa", message)
    if keywords and not _echoes_a_keyword(ad.headlines, keywords):
        example = quoted(min((keyword.text for keyword in keywords), key=len))
        yield warning("W20", "rsa.headlines", f"no headline holds a keyword: put {example} in one")


def _echoes_a_keyword(headlines: Sequence[str], keywords: Sequence[Keyword]) -> bool:
    # The first headline nearly always holds the shortest keyword, so little else is ever read.
    unread = sorted((keyword.text for keyword in keywords), key=len, reverse=True)
    read: list[tuple[str, ...]] = []
    for headline in headlines:
        words = set(folded_words(headline))
        if "{keyword:" in headline.lower() or any(map(words.issuperset, read)):
            return True
        while unread:
            read.append(folded_words(unread.pop()))
            if words.issuperset(read[-1]):
                return True
    return False


def spec_issues(
    spec: KeywordSpec, keywords: Sequence[Keyword], *, is_brand: bool, is_addition: bool
) -> Iterator[Issue]:
    """The counts of a spec, and of the `keywords` that it expands to."""
    variants = Span(0, limits.VARIANTS.most) if is_addition else limits.VARIANTS
    yield from count_issues("keywords.variants", len(spec.variants), variants, "variant")
    yield from count_issues("keywords.modifiers", len(spec.modifiers), limits.MODIFIERS, "modifier")
    yield from count_issues("keywords.prefixes", len(spec.prefixes), limits.PREFIXES, "prefix")
    yield from count_issues("keywords.extra", len(spec.extra), limits.EXTRA_KEYWORDS, "extra keyword")
    if not keywords:
        message = "this yields no keyword: give a variant, and for one of a single word set exact_heads"
        yield error("E12", "keywords", message)
    elif len(keywords) not in limits.GROUP_KEYWORDS:
        message = (
            f"this yields {len(keywords)} keywords, limit is {limits.GROUP_KEYWORDS.most}: each variant is "
            "crossed with each modifier, so keep only those that people really type"
        )
        yield error("E13", "keywords", message)
    for index, keyword in enumerate(() if is_brand else spec.extra):
        text = normalize(keyword.text)
        if keyword.match is Match.PHRASE and text and is_one_word(text):
            message = f"the phrase {quoted(text)} matches any search with that word: make it exact, or longer"
            yield warning("W09", f"keywords.extra[{index}]", message, text)


def traced_to_spec(
    spec: KeywordSpec, keywords: Iterable[Keyword], rule: Callable[[str], list[Issue]]
) -> list[Issue]:
    """Apply a rule to expanded keywords, and report it once at each part of the spec that is to blame."""
    failed = {keyword.text: found for keyword in keywords if (found := rule(keyword.text))}
    if not failed:
        return []
    variants = {normalize(text): f"keywords.variants[{index}]" for index, text in enumerate(spec.variants)}
    modifiers = {normalize(text): f"keywords.modifiers[{index}]" for index, text in enumerate(spec.modifiers)}
    extras = {normalize(extra.text): f"keywords.extra[{index}]" for index, extra in enumerate(spec.extra)}
    prefixes = {normalize(text): f"keywords.prefixes[{index}]" for index, text in enumerate(spec.prefixes)}
    pairs = {
        f"{variant} {word}": (variant, word, path) for variant in variants for word, path in modifiers.items()
    }
    pairs |= {
        f"{word} {variant}": (variant, word, path) for variant in variants for word, path in prefixes.items()
    }

    def culprits(text: str, code: str) -> list[str]:
        paths = [
            source[text] for source in (variants, extras) if text in source and (text or source is extras)
        ]
        if text in pairs:
            variant, word, path = pairs[text]
            in_variant, in_modifier = (
                any(each.code == code for each in rule(part)) for part in (variant, word)
            )
            if in_variant or not in_modifier:
                paths.append(variants[variant])
            # No modifier is expected to hold the focus terms by itself.
            if in_modifier and not (in_variant and code == "E23"):
                paths.append(path)
        return paths

    issues: dict[tuple[str, str], Issue] = {}
    for text in sorted(failed, key=len):
        for issue in failed[text]:
            for path in culprits(text, issue.code) or ["keywords"]:
                issues.setdefault((path, issue.code), replace(issue, path=path))
    return list(issues.values())
