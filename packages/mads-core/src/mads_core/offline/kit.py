"""The brand kit: the texts that are true beside anything that the business sells."""

from mads_core.drafts import BrandKit
from mads_core.google import limits
from mads_core.offline.facts import Facts, distinct, packed
from mads_core.offline.profile import Profile
from mads_core.text import length

MOST_FACTS = 5


def actions(profile: Profile) -> list[str]:
    return profile.texts(profile.phrases("actions"), {}, limits.DESCRIPTION)


def brand_kit(profile: Profile) -> BrandKit:
    facts = Facts(profile)
    lines = facts.lines(limits.HEADLINE)
    # A callout may not repeat a headline, so a few facts that are short enough for one are left over.
    short = [line for line in facts.strongest(lines) if length(line) <= limits.CALLOUT]
    spared = short[len(short) - min(limits.CALLOUTS.count.least, len(short) // 2) :]
    shown = facts.strongest(distinct(lines, spared))[:MOST_FACTS]
    name = profile.texts(["{brand}"], {}, limits.HEADLINE)
    stock = profile.headlines("kit", {}, limits.HEADLINE)
    told = facts.strongest(packed(facts.sentences(), actions(profile)))
    # A long `avoid` list may leave too few phrases, so others stand by.
    spare = profile.headlines("brand_headlines", {}, limits.HEADLINE)
    headlines = distinct([*name, *shown, *stock, *spare])
    descriptions = distinct(
        [
            *told,
            *profile.texts(profile.phrases("kit_descriptions"), {}, limits.DESCRIPTION),
            *packed([f"{line}." for line in stock if line[-1].isalnum()], longest=limits.DESCRIPTION // 2),
        ]
    )
    return BrandKit(
        tuple(headlines[: limits.KIT_HEADLINES.count.most]),
        tuple(descriptions[: limits.KIT_DESCRIPTIONS.count.most]),
    )
