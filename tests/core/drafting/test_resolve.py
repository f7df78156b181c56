from dataclasses import replace

from mads_core.drafting.cross_negatives import add_cross_negatives
from mads_core.drafting.drafts import Intent, KeywordSpec, PlannedCampaign
from mads_core.drafting.groups import expand_keywords, merge_texts
from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign, Keyword, Match
from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from tests.support.builders import make_business


def written(keywords):
    return [f"[{each.text}]" if each.match is Match.EXACT else each.text for each in keywords]


def test_phrases_are_sorted_then_come_exact_heads_then_new_extras():
    extra = (Keyword("Buy Red Wine", Match.PHRASE), Keyword("red wine", Match.EXACT))
    spec = KeywordSpec(("Red  Wine", "", "dry wine", "red wine"), ("Online", "online"), extra=extra)
    assert written(expand_keywords(spec, Intent.GENERIC)) == [
        *("dry wine", "dry wine online", "red wine", "red wine online"),
        *("[red wine]", "[dry wine]", "buy red wine"),
    ]


def test_one_word_is_a_phrase_only_for_a_brand_or_in_a_script_without_spaces():
    spec = KeywordSpec(("malbec", "赤ワイン"), exact_heads=False)
    assert written(expand_keywords(spec, Intent.CATALOG)) == ["赤ワイン"]
    assert written(expand_keywords(spec, Intent.BRAND)) == ["malbec", "赤ワイン"]


def test_the_ad_is_own_texts_then_the_kit_without_repeats():
    assert merge_texts(("One", "Two"), ("two", "Three", "Four"), 3) == ("One", "Two", "Three")


def crossed(*campaigns):
    campaigns = tuple(replace(each, id=each.name) for each in campaigns)
    plan = [
        PlannedCampaign(each.name, each.kind, Intent(each.name), 100, Strategy.MANUAL_CPC, "", (), each.id)
        for each in campaigns
    ]
    business = make_business(competitors=("Acme, Inc.",))
    account, notes = add_cross_negatives(Account(campaigns), plan, business)
    assert add_cross_negatives(account, plan, business) == (account, notes)
    return {each.name: written(each.negatives) for each in account.campaigns}, notes


def test_brand_and_competitor_searches_are_kept_to_their_campaigns():
    assert crossed(Campaign("brand"), Campaign("competitor"), Campaign("generic"))[0] == {
        "brand": ["acme inc."],
        "competitor": ["leaf house"],
        "generic": ["acme inc.", "leaf house"],
    }


def test_brand_searches_stay_open_without_a_brand_campaign():
    assert crossed(Campaign("generic"), Campaign("catalog", Kind.DEMAND_GEN))[0] == {
        "generic": ["acme inc."],
        "catalog": [],
    }


def test_a_cross_negative_that_would_block_a_search_is_skipped_with_a_note():
    search = Campaign(
        "catalog", ad_groups=(AdGroup("g", keywords=(Keyword("leaf house blend", Match.EXACT),)),)
    )
    themed = Campaign(
        "generic", Kind.PERFORMANCE_MAX, asset_groups=(AssetGroup("g", search_themes=("Leaf House tea",)),)
    )
    negatives, notes = crossed(Campaign("brand"), search, themed)
    assert negatives["catalog"] == negatives["generic"] == ["acme inc."]
    assert len(notes) == 2
    assert "leaf house blend" in notes[0]


def test_a_brand_campaign_that_answers_no_searches_takes_none_away():
    assert crossed(Campaign("brand", Kind.DEMAND_GEN), Campaign("generic"))[0]["generic"] == ["acme inc."]
