"""Advice that holds for many ads alike, and is given once."""

from collections.abc import Iterable, Iterator, Sequence

from mads_core.google import limits
from mads_core.google.account import Account
from mads_core.google.keywords import Phrases, folded_words
from mads_core.google.walk import enabled, texts_of, walk
from mads_core.input.model import Input
from mads_core.issues import Issue, warning
from mads_core.support.text import counted, few

_OF_WEAK_ADS = {
    "W04": f"have under {limits.AD_HEADLINES.count.most} headlines or {limits.AD_DESCRIPTIONS.count.most} "
    "descriptions: more facts in business.highlights give Google more to try",
    "W20": "have no headline that holds one of their keywords: give each item a short_name for both uses",
}


def trademark_issues(account: Account, advertiser: Input) -> Iterator[Issue]:
    """A dealer names the makers that it sells, so one notice stands for all its ads."""
    theirs = {item.id: item for item in advertiser.catalog if item.third_party}
    if not theirs:
        return
    names: Phrases[str] = Phrases()
    for item in theirs.values():
        for name in (item.name, *item.aliases):
            names.add(folded_words(name), item.name)
    named: dict[str, None] = {}
    for campaign in account.campaigns:
        for group in enabled(campaign.groups):
            if len(group.items) == 1 and group.items[0] in theirs:
                named[theirs[group.items[0]].name] = None
            elif len(group.items) != 1:
                texts = (text for node in walk(group) for text in texts_of(node.entity))
                named |= {name: None for text in texts for name in names.within(folded_words(text))}
    if named:
        message = (
            f"ads name {counted(len(named), 'item')} with someone else's trademark ({few(list(named), 3)}): "
            "Google allows that to a reseller whose page sells the item, and may limit an ad if the owner "
            "complains"
        )
        yield warning("W01", "ads", message)


def with_weak_ads_counted(issues: Sequence[Issue]) -> list[Issue]:
    """One warning in the place of many that say the same of different ads."""
    found = list(issues)
    for code, advice in _OF_WEAK_ADS.items():
        if len(alike := [issue for issue in found if issue.code == code]) > 1:
            places = few([issue.group for issue in alike], 3)
            found = [issue for issue in found if issue.code != code]
            found.append(warning(code, "ads", f"{len(alike):,} ads ({places}) {advice}"))
    return found


def said_once(issues: Iterable[Issue]) -> Iterator[Issue]:
    """Advice on a text is given once in a campaign, however many of its ads hold that text."""
    said = set()
    for issue in issues:
        if (issue.campaign, issue.message) not in said:
            yield issue
        if issue.code in ("W01", "W02", "W24"):
            said.add((issue.campaign, issue.message))
