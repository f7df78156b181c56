"""Cross negatives keep each kind of search in the campaign that was planned and priced for it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mads_core.drafting.drafts import Intent, PlannedCampaign
from mads_core.drafting.placeholders import keyword_fits
from mads_core.google.account import Account, AdGroup, Campaign, Keyword, Match
from mads_core.google.entity import Entity, Hold
from mads_core.google.keywords import Negatives, as_keyword, words_of
from mads_core.google.walk import rebuilt
from mads_core.input.model import Business, Input


def add_cross_negatives(
    account: Account, plan: Sequence[PlannedCampaign], business: Business
) -> tuple[Account, list[str]]:
    """The account with them, and a note for each that was skipped. Adding them again changes nothing."""
    intents = {
        each.id: each.intent for each in plan if each.kind.traits.answers_searches and not each.is_adopted
    }
    terms = {Intent.COMPETITOR: _phrases(business.competitors)}
    # Only a campaign that answers searches can take over the brand's.
    if any(intents.get(each.id) is Intent.BRAND for each in account.campaigns):
        terms[Intent.BRAND] = _phrases(business.brand_terms)
    campaigns, notes = [], []
    for campaign in account.campaigns:
        own = intents.get(campaign.id)
        wanted = [each for intent, found in terms.items() if own and intent is not own for each in found]
        blocking = blocked_searches(wanted, searches_of(campaign))
        notes += [
            f'"{negative.text}" was not added as a negative to {campaign.name}: it would block "{search}".'
            for negative, search in blocking.items()
        ]
        added = (negative for negative in wanted if negative not in blocking)
        campaigns.append(replace(campaign, negatives=tuple(dict.fromkeys((*campaign.negatives, *added)))))
    return replace(account, campaigns=tuple(campaigns)), notes


def _phrases(names: Iterable[str]) -> list[Keyword]:
    return [Keyword(text, Match.PHRASE) for text in map(as_keyword, names) if keyword_fits(text)]


def searches_of(campaign: Campaign) -> Iterator[str]:
    yield from (keyword.text for group in campaign.ad_groups for keyword in group.keywords)
    yield from (theme for group in campaign.asset_groups for theme in group.search_themes)


def blocked_searches(negatives: Sequence[Keyword], searches: Iterable[str]) -> dict[Keyword, str]:
    """Each negative that would block one of the searches, with the first such search."""
    found: dict[Keyword, str] = {}
    if index := Negatives(negatives):
        for search in dict.fromkeys(searches):
            for negative in index.blocking(search):
                found.setdefault(negative, search)
    return found


def without_unwanted_keywords(account: Account, advertiser: Input) -> Account:
    """Without the generated keywords that the advertiser's negatives have come to block since."""
    unwanted = advertiser.unwanted

    def wanted(entity: Entity, _: str) -> Entity:
        if not (isinstance(entity, AdGroup) and unwanted.may_block(words_of(entity.keywords))):
            return entity
        kept = tuple(
            each for each in entity.keywords if not (each.is_generated and any(unwanted.blocking(each.text)))
        )
        return replace(entity, keywords=kept) if kept else entity.with_hold(Hold.BLOCKED)

    return rebuilt(account, wanted) if unwanted else account
