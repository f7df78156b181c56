"""The one walk of the rules over an account, for the tools, the final check and `mads check`.

What mads generated is held to the strict reading. What anyone else wrote may do what Google tolerates.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from mads_core.drafting.drafts import Drafts
from mads_core.drafting.markets import shares
from mads_core.google import limits
from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign, Group, Keyword, Match, SearchAd
from mads_core.google.assets import Asset, Sitelink
from mads_core.google.bidding import ManualCpc, Strategy
from mads_core.google.editor.reader import EditorExport
from mads_core.google.entity import GENERATED, Entity, Hold, Origin, Status
from mads_core.google.keywords import Negatives, words_of
from mads_core.google.kinds import Kind
from mads_core.google.languages import google_language
from mads_core.google.limits import Span
from mads_core.google.walk import enabled, of_type, walk
from mads_core.input.model import Input
from mads_core.issues import Issue, error, warning
from mads_core.rules.assets import assets_issues, few_assets_issues
from mads_core.rules.claims.facts import EVERYTHING, Facts, Scope
from mads_core.rules.feed import feed_issues, unlisted_issues
from mads_core.rules.findings import at, count_issues, placed, size_issues, url_issues
from mads_core.rules.images import asset_group_issues
from mads_core.rules.keywords import blocked_issues, focus_issues, shared_keyword_issues, spelling_issues
from mads_core.rules.once import trademark_issues
from mads_core.rules.pins import line_issues, unfilled_issues
from mads_core.rules.proofreader import DESCRIPTION, HEADLINE, Proofreader
from mads_core.rules.rivals import rival_issues
from mads_core.rules.search import bid_issues, path_issues, strength_issues
from mads_core.rules.settings import campaign_issues
from mads_core.support.text import quoted
from mads_core.support.urls import site_of

# Each list of negatives that covers a group, and whose it is.
Covering = Sequence[tuple[str, Negatives]]


def scope_of(entity: Entity, group: Group | None) -> Scope:
    """The facts that a text may draw on. Only an agent is kept from the catalog in a group with no item."""
    return group.items if group and (group.items or entity.is_generated) else EVERYTHING


class RuleWalker:
    """Applies Google's rules. Given the advertiser's `facts`, it applies their own rules too."""

    def __init__(self, advertiser: Input | None, facts: Facts | None) -> None:
        self.strict = Proofreader(advertiser, facts, drafted=True)
        self._advertiser, self._facts = advertiser, facts
        self._owner = advertiser if facts else None
        self._languages = (google_language(advertiser.business.language),) if advertiser else ()
        self._lines = advertiser.pinned if advertiser else ()
        self._unwanted = self._owner.unwanted if self._owner else Negatives(())
        self._checked: dict[tuple[str, str], tuple[tuple[object, ...], list[Issue]]] = {}

    @cached_property
    def _lenient(self) -> Proofreader:
        return Proofreader(self._advertiser, self._facts, drafted=False)

    def _reader_for(self, entity: Entity) -> Proofreader:
        return self.strict if entity.is_generated else self._lenient

    def account(self, export: EditorExport, kit: frozenset[str] = frozenset()) -> list[Issue]:
        """The texts of the brand `kit` stand in every ad, and are left for the caller to read once."""
        if not (self._advertiser and self._advertiser.markets):
            return self._account(export, kit)
        rest, *markets = shares(self._advertiser, Drafts(), export.account)
        issues = self._account(replace(export, account=rest.account), kit)
        for market, _, account in (each for each in markets if each.account.campaigns):
            walker = RuleWalker(market, self._facts and Facts(market))
            own = replace(account, assets=export.account.assets)
            issues += walker._account(replace(export, account=own, unused_negatives=()), kit)
        return list(dict.fromkeys(issues))

    def _account(self, export: EditorExport, kit: frozenset[str]) -> list[Issue]:
        issues = self.assets(export.account.assets, ())
        lists: dict[str, Negatives] = {}
        for campaign in export.account.campaigns:
            issues += at(campaign, placed(self._campaign(campaign, export, kit, lists), campaign))
        issues += unlisted_issues(export.account.campaigns)
        issues += _spellings(export.unused_negatives)
        issues += trademark_issues(export.account, self._owner) if self._owner else ()
        if export.shows_locations:
            issues += rival_issues([each for each in export.account.campaigns if export.defines(each)])
        return issues

    def _campaign(
        self, campaign: Campaign, export: EditorExport, kit: frozenset[str], lists: dict[str, Negatives]
    ) -> Iterator[Issue]:
        shows_locations = export.shows_locations and export.defines(campaign)
        yield from campaign_issues(campaign, self._owner, shows_locations=shows_locations)
        yield from line_issues(campaign, self._lines)
        yield from feed_issues(campaign, self._owner, is_whole=shows_locations)
        ads = (ad for group in enabled(campaign.ad_groups) for ad in enabled(group.ads))
        yield from self.assets(campaign.assets, ads, campaign.languages or self._languages)
        if export.is_whole and export.defines(campaign):
            yield from self._wholeness(campaign, export.account)
        covering = [("the campaign's", Negatives(enabled(campaign.negatives)))]
        yield from _spellings(campaign.negatives)
        for shared in campaign.negative_lists:
            if shared.name not in lists:
                lists[shared.name] = Negatives(enabled(shared.negatives))
                yield from _spellings(shared.negatives)
            covering.append((f"the {quoted(shared.name)} list's", lists[shared.name]))
        owner_of: dict[str, str] = {}
        for group in campaign.groups:
            # Its texts are brought up to date when it returns. A person's edits are checked at once.
            is_waiting = not group.reasons.isdisjoint((Hold.NOT_ON_SALE, Hold.BLOCKED))
            if is_waiting and group.is_generated and all(each.entity.is_generated for each in walk(group)):
                continue
            issues = size_issues("name", group.name, campaign.kind.traits.longest_group_name)
            if isinstance(group, AssetGroup):
                issues += self.asset_group(campaign.kind, group, covering)
            else:
                issues += self.ad_group(campaign.id, campaign.kind, group, kit)
                issues += self._in_campaign(campaign, group, export, covering, owner_of)
            yield from at(group, placed(issues, campaign, group))

    def _wholeness(self, campaign: Campaign, account: Account) -> Iterator[Issue]:
        for link in of_type(Sitelink, campaign.assets):
            yield from at(link, [] if link.url else url_issues("sitelinks", ""))
        for group in campaign.ad_groups:
            for ad in (ad for ad in group.ads if not ad.final_url):
                yield from at(group, placed(at(ad, url_issues("rsa.final_url", "")), campaign, group))
        if campaign.kind.traits.buys_keywords:
            of_groups = (asset for group in campaign.ad_groups for asset in group.assets)
            yield from few_assets_issues((*account.assets, *campaign.assets, *of_groups), self._advertiser)
            if not campaign.groups:
                yield error("E12", "ad_groups", "the campaign has no group, so it cannot serve: add one")

    def assets(
        self, assets: Sequence[Asset], ads: Iterable[SearchAd], languages: Sequence[str] = ()
    ) -> list[Issue]:
        return assets_issues(assets, ads, languages, self._reader_for) if assets else []

    def ad_group(self, campaign_id: str, kind: Kind, group: AdGroup, kit: frozenset[str]) -> list[Issue]:
        """All that depends on the group alone. A tool, `finish` and the final check each ask for it."""
        key, asked = (campaign_id, group.id), (group, kind, kit)
        known = self._checked.get(key)
        if known is None or known[0] != asked or group.row:
            known = self._checked[key] = asked, list(self._ad_group(kind, group, kit))
        return known[1]

    def _ad_group(self, kind: Kind, group: AdGroup, kit: frozenset[str]) -> Iterator[Issue]:
        ads, keywords = enabled(group.ads), enabled(group.keywords)
        yield from self.assets(group.assets, ads)
        for ad in group.ads:
            yield from at(ad, self._ad(ad, scope_of(ad, group), keywords, kit))
        yield from _spellings(group.negatives)
        if not kind.traits.buys_keywords:
            return
        yield from self._keywords(group)
        if len(ads) > 1:
            yield from count_issues("ads", len(ads), Span(0, limits.ENABLED_ADS_PER_GROUP), "enabled ad")
            # The last two labels are enough to tell two businesses apart, and spare any subdomain.
            if len({".".join(site.split(".")[-2:]) for ad in ads if (site := site_of(ad.final_url))}) > 1:
                yield error(
                    "E51", "ads", "the ads lead to different sites: give each site a group of its own"
                )

    def _ad(
        self, ad: SearchAd, scope: Scope, keywords: Sequence[Keyword], kit: frozenset[str]
    ) -> list[Issue]:
        reader, read = self._reader_for(ad), kit if ad.origin in GENERATED else frozenset()
        # The advertiser's own lines were read with their file, and may hold a word that they avoid.
        read = read.union(line.text for line in self._lines) if self._lines else read
        return [
            *reader.texts("rsa.headlines", ad.headlines, HEADLINE, limits.AD_HEADLINES, scope, read),
            *reader.texts(
                "rsa.descriptions", ad.descriptions, DESCRIPTION, limits.AD_DESCRIPTIONS, scope, read
            ),
            *path_issues(reader, ad, scope),
            *(url_issues("rsa.final_url", ad.final_url) if ad.final_url and not ad.is_generated else ()),
            *reader.insertion_issues(ad, keywords),
            *unfilled_issues(ad),
            *strength_issues(ad, keywords),
        ]

    def _keywords(self, group: AdGroup) -> Iterator[Issue]:
        own = [("the group's", Negatives(enabled(group.negatives)))] if group.negatives else []
        is_suspect = (
            own or (self._owner and self._owner.focus) or self._unwanted.may_block(words_of(group.keywords))
        )
        seen = set()
        for keyword in group.keywords:
            text, is_generated = keyword.text, keyword.is_generated
            issues = spelling_issues("keywords", text, drafted=is_generated)
            if is_suspect:
                issues += self.unwanted("keywords", text) if is_generated else []
                issues += _blocked("keywords", text, own)
            if not is_generated:
                issues += url_issues("final_url", keyword.final_url) if keyword.final_url else []
                if keyword.status is Status.ENABLED and keyword.key in seen:
                    message = f"the {keyword.match} keyword {quoted(text)} is in this group twice: remove one"
                    issues.append(error("E03", "keywords", message, text))
                elif keyword.status is Status.ENABLED:
                    seen.add(keyword.key)
            yield from at(keyword, issues)

    def unwanted(self, path: str, search: str) -> list[Issue]:
        """Whether the advertiser has ruled out this keyword or search theme."""
        return [
            *focus_issues(path, search, self._owner.focus if self._owner else None),
            *blocked_issues(path, search, self._unwanted, "the advertiser's", "drop it"),
        ]

    def _in_campaign(
        self,
        campaign: Campaign,
        group: AdGroup,
        export: EditorExport,
        covering: Covering,
        owner_of: dict[str, str],
    ) -> Iterator[Issue]:
        """`owner_of` gathers the keywords of the groups before this one."""
        if not campaign.kind.traits.buys_clicks:
            return
        keywords, words = enabled(group.keywords), words_of(group.keywords)
        if any(negatives.may_block(words) for _, negatives in covering):
            for keyword in group.keywords:
                yield from at(keyword, _blocked("keywords", keyword.text, covering))
        if self._owner and isinstance(campaign.bidding, ManualCpc):
            bidders: list[AdGroup | Keyword] = [group, *keywords]
            for bidder in (each for each in bidders if each.max_cpc):
                yield from at(bidder, bid_issues("max_cpc", bidder.max_cpc or 0, self._owner.budget))
        if not campaign.bidding.strategy.needs_tracking and campaign.bidding.strategy is not Strategy.OTHER:
            for keyword in (it for it in keywords if it.match is Match.BROAD and it.origin is Origin.PERSON):
                message = (
                    f"{quoted(keyword.text)} is broad, and no bid follows conversions: use phrase or exact"
                )
                yield from at(keyword, [error("E63", "keywords", message, keyword.text)])
        if campaign.kind.traits.buys_keywords and export.defines(campaign, group):
            yield from _lacking(campaign, group, export)
        for keyword in keywords if group.status is Status.ENABLED else ():
            if owner_of.setdefault(keyword.key, group.name) != group.name:
                yield from at(keyword, shared_keyword_issues((keyword,), owner_of, group.name))

    def asset_group(self, kind: Kind, group: AssetGroup, covering: Covering = ()) -> list[Issue]:
        issues = []
        # A group without texts has ads of a type that mads does not model, or draws on a feed.
        if group.headlines or group.descriptions or group.is_generated:
            issues += asset_group_issues(self._reader_for(group), kind, group, scope_of(group, group))
            if not (group.is_generated or kind.traits.promotes_app):
                issues += url_issues("final_url", group.final_url)
        for index, theme in enumerate(group.search_themes):
            path = f"search_themes[{index}]"
            if group.is_generated:
                issues += spelling_issues(path, theme) + (
                    self.unwanted(path, theme) or _blocked(path, theme, covering)
                )
            else:
                issues += size_issues(path, theme, limits.KEYWORD) + _blocked(path, theme, covering)
        return issues


def _blocked(path: str, search: str, covering: Covering) -> list[Issue]:
    for whose, negatives in covering:
        if issues := blocked_issues(path, search, negatives, whose, "remove one of the two"):
            return issues
    return []


def _lacking(campaign: Campaign, group: AdGroup, export: EditorExport) -> Iterator[Issue]:
    if export.shows_keywords and not (enabled(group.keywords) or group.is_dynamic or campaign.reach.ai_max):
        yield _lacks("keyword", group.keywords)
    if export.shows_ads and not (enabled(group.ads) or group.other_ads):
        yield _lacks("ad", group.ads)


def _lacks(noun: str, entities: Iterable[Entity]) -> Issue:
    if any(entity.status is Status.PAUSED for entity in entities):
        return warning("E12", f"{noun}s", f"every {noun} is paused, so the group cannot serve: enable one")
    return error(
        "E12", f"{noun}s", f"the group has no {noun}, so it cannot serve: add one, or pause the group"
    )


def _spellings(negatives: Iterable[Keyword]) -> Iterator[Issue]:
    for index, negative in enumerate(negatives):
        yield from at(
            negative, spelling_issues(f"negatives[{index}]", negative.text, drafted=negative.is_generated)
        )
