"""Rules on pins: the advertiser's lines, and that every position of an ad can be filled."""

from collections.abc import Iterator, Sequence

from mads_core.google import limits
from mads_core.google.account import Campaign, Pin, SearchAd
from mads_core.google.pins import holds, position_of, shown_first
from mads_core.issues import Issue, error, warning
from mads_core.rules.findings import at, placed
from mads_core.support.text import quoted


def line_issues(campaign: Campaign, lines: Sequence[Pin]) -> Iterator[Issue]:
    if not lines:
        return
    if not campaign.kind.traits.buys_keywords:
        message = "only Search ads can pin, so this campaign's ads may show without the pinned lines"
        yield warning("W60", "pinned", message)
    for group in campaign.ad_groups:
        for ad in group.ads:
            issues = [_lacking(line) for line in lines if not holds(ad, line)]
            yield from at(group, placed(at(ad, issues), campaign, group))


def _lacking(line: Pin) -> Issue:
    message = f"the ad must have {quoted(line.text)}, and nothing else, pinned to {position_of(line)}"
    return error("E60", f"rsa.{line.among}", message, line.text)


def unfilled_issues(ad: SearchAd) -> Iterator[Issue]:
    if not ad.pins:
        return
    for among, positions in limits.PIN_POSITIONS.items():
        if len(shown_first(ad, among)) < min(positions, len(getattr(ad, among))):
            message = f"too few {among} are left for the positions that have no pin: unpin one, or add one"
            # Google may take such an ad, and then shows less of it.
            yield (error if ad.is_generated else warning)("E61", "rsa.pins", message)
