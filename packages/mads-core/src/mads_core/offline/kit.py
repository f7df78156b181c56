"""The brand kit: the texts that are true beside anything that the business sells."""

from collections.abc import Sequence

from mads_core.drafting.drafts import BrandKit
from mads_core.google import limits
from mads_core.offline.profile import Profile
from mads_core.support.text import distinct


def brand_kit(profile: Profile) -> BrandKit:
    quoted = profile.quotes.shared
    headlines = [profile.brand, *quoted.headlines, *profile.texts("kit", limits.HEADLINE)]
    descriptions = [*quoted.descriptions, *profile.texts("kit_descriptions", limits.DESCRIPTION)]
    return BrandKit(
        within(profile, headlines, limits.KIT_HEADLINES),
        within(profile, descriptions, limits.KIT_DESCRIPTIONS),
    )


def within(
    profile: Profile, texts: Sequence[str], limit: limits.Texts, taken: Sequence[str] = ()
) -> tuple[str, ...]:
    """Those that the kit has not `taken`. Its headlines, or spare phrases, only make up the least count."""
    chosen = distinct(texts, taken)
    if len(chosen) < limit.count.least:
        if limit.length > limits.HEADLINE:
            spare = distinct(profile.texts("spare_descriptions", limit.length), taken)
        else:
            spare = [*reversed(taken), *profile.texts("spare", limit.length)]
        chosen = distinct([*chosen, *spare])[: limit.count.least]
    return tuple(chosen[: limit.count.most])
