"""Rules on what a writer may add to a group: bids and broad match for keywords, pins and a second ad."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mads_core.drafting.drafts import SECOND_AD, GroupDraft, KeywordSpec
from mads_core.google import limits
from mads_core.google.account import AdGroup, Match, Pin
from mads_core.google.entity import GENERATED
from mads_core.google.limits import Span, Texts
from mads_core.google.pins import position_of
from mads_core.google.walk import enabled
from mads_core.input.model import Budget
from mads_core.issues import Issue, error
from mads_core.rules.findings import count_issues, repeats
from mads_core.rules.search import bid_issues
from mads_core.support.text import quoted


def extra_issues(spec: KeywordSpec, budget: Budget, *, may_be_broad: bool) -> Iterator[Issue]:
    for index, keyword in enumerate(spec.extra):
        if keyword.max_cpc is not None:
            yield from bid_issues(f"keywords.extra[{index}].cpc", keyword.max_cpc, budget)
        if keyword.match is Match.BROAD and not may_be_broad:
            message = (
                "broad match needs campaigns.broad_match = true in business.toml, and a catalog or generic "
                "campaign that bids on conversions: use phrase or exact"
            )
            yield error("E63", f"keywords.extra[{index}].match", message, keyword.text)


def pin_issues(pins: Sequence[Pin], group: AdGroup, lines: Sequence[Pin]) -> Iterator[Issue]:
    for index, pin in enumerate(pins):
        if position_of(pin) in map(position_of, lines):
            message = f"{position_of(pin)} holds one of the advertiser's pinned_lines: choose another"
            yield error("E60", f"rsa.pins[{index}].position", message)
        elif not any(pin.text in getattr(ad, pin.among) for ad in group.ads):
            message = f"{quoted(pin.text)} is not one of the ad's {pin.among}: copy one to the letter"
            yield error("E12", f"rsa.pins[{index}].text", message)
    for index, _ in repeats(pin.text for pin in pins):
        yield error("E03", f"rsa.pins[{index}].text", "a text takes one position: remove this pin")


def second_ad_issues(
    draft: GroupDraft, own: tuple[Texts, Texts], standing: AdGroup | None, *, is_adopted: bool
) -> Iterator[Issue]:
    lists = (draft.second_headlines, draft.second_descriptions)
    if not any(lists):
        return
    for noun, texts, rule in zip(("headline", "description"), lists, own, strict=True):
        yield from count_issues(f"second_rsa.{noun}s", len(texts), rule.count, noun)
    firsts = (draft.headlines, draft.descriptions)
    if all(set(second) <= set(first) for second, first in zip(lists, firsts, strict=True)):
        yield error("E03", "second_rsa", "it repeats the first ad, so there is nothing to compare: change it")
    ads = enabled(standing.ads) if standing else []
    others = sum(ad.id != SECOND_AD and (is_adopted or ad.origin not in GENERATED) for ad in ads)
    count = others + (1 if is_adopted else 2)
    yield from count_issues("second_rsa", count, Span(0, limits.ENABLED_ADS_PER_GROUP), "enabled ad")


def at_second_ad(issue: Issue, draft: GroupDraft) -> Issue:
    """The walker calls every ad `rsa`."""
    among = issue.path.removeprefix("rsa.").partition("[")[0]
    texts = getattr(draft, f"second_{among}", ())
    if issue.text in texts and issue.text not in getattr(draft, among):
        return replace(issue, path=f"second_{issue.path}")
    return issue
