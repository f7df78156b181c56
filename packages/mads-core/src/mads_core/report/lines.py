"""The lines of an account's search ads: which of them many ads share, and which an ad shows first."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from mads_core.drafting.drafts import BrandKit
from mads_core.google import limits
from mads_core.google.account import Account, SearchAd
from mads_core.google.assets import Derived
from mads_core.google.entity import Entity
from mads_core.google.keywords import as_keyword
from mads_core.google.walk import enabled, texts_of
from mads_core.report.figures import Figures
from mads_core.report.wording import Link

SHARED = "shared"


class SharedLines:
    def __init__(self, account: Account, kit: BrandKit | None, figures: Figures) -> None:
        self._account, self._kit, self._figures = account, kit, figures

    @cached_property
    def ads(self) -> list[SearchAd]:
        return [
            ad for campaign in self._account.campaigns for group in campaign.ad_groups for ad in group.ads
        ]

    @cached_property
    def lines(self) -> dict[str, dict[str, int]]:
        """By field, the number of ads with each line that is in most of them, or was written for all."""
        found, groups = {}, (group for campaign in self._account.campaigns for group in campaign.ad_groups)
        # The brand's ad repeats each offer's name, which in a small account is then in most ads.
        subjects = {each.text for group in groups for each in group.keywords[:1] if self._kit}
        for among in limits.PIN_POSITIONS:
            counts = Counter(chain.from_iterable(getattr(ad, among) for ad in self.ads))
            kit, half = set(getattr(self._kit, among, ())), max(1, len(self.ads) // 2)
            found[among] = {
                text: count
                for text, count in counts.items()
                if text in kit or (count > half and as_keyword(text) not in subjects)
            }
        return found if any(found.values()) else {}

    def count(self, text: str) -> int:
        return max((each.get(text, 0) for each in self.lines.values()), default=0)

    def link(self, text: str) -> Link:
        count = self.count(text)
        return Link(self.in_ads(count), SHARED, text) if count else Link("a shared line, in no ad yet")

    def in_ads(self, count: int) -> str:
        """`in all 28 ads`, `in 26 of 28 ads`"""
        ads = self._figures.counted(len(self.ads), "ad")
        if count != len(self.ads):
            return f"in {self._figures.number(count)} of {ads}"
        return f"in all {ads}" if count > 1 else "in the one ad"


def pins_of(entity: Entity, among: str) -> dict[str, int]:
    return {pin.text: pin.position for pin in getattr(entity, "pins", ()) if pin.among == among}


def as_extensions(assets: Iterable[Entity]) -> tuple[list[str], list[str]]:
    """The lines and the buttons under an ad. What has a page, or no text to show, is a button."""
    lines: list[str] = []
    buttons = []
    for asset in enabled(assets):
        texts = texts_of(asset)
        if isinstance(asset, Derived):
            lines += asset.shown
        elif asset.URLS or not texts:
            buttons.append(asset.label)
        else:
            lines.append(", ".join(texts) if asset.label in texts else f"{asset.label}: {', '.join(texts)}")
    return lines, buttons
