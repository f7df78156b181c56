import pytest

from mads_core.drafting.drafts import CampaignDraft, Drafts, Intent, PlannedCampaign, PlannedGroup
from mads_core.drafting.resolve import resolve_account
from mads_core.google.account import AssetGroup, Keyword, Match
from mads_core.google.assets import Callout
from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from mads_core.input import load_input
from tests.support.inputs import as_csv, write_business


@pytest.fixture
def advertiser(tmp_path):
    catalog = as_csv(("name", "url"), ("Travel Kettle", "https://tea.example/kettle"))
    (tmp_path / "catalog.csv").write_text(catalog, encoding="utf-8")
    business = {"phone": "+1 512 555 0142", "negatives": ["wholesale"]}
    write_business(tmp_path, business=business, catalog={"file": "catalog.csv"})
    return load_input(tmp_path / "business.toml")


def resolved(advertiser, *searches):
    groups = (PlannedGroup("Tea", "tea", "https://tea.example/", id="tea"),)
    themed = CampaignDraft(asset_groups={"tea": AssetGroup("Tea", search_themes=("green tea gifts",))})
    parts = [
        *((Kind.SEARCH, intent, draft) for intent, draft in searches),
        *((kind, Intent.GENERIC, themed) for kind in (Kind.PERFORMANCE_MAX, Kind.DEMAND_GEN)),
    ]
    plan = tuple(
        PlannedCampaign(f"C{n}", kind, intent, 1000, Strategy.MAXIMIZE_CONVERSIONS, "", groups, id=f"c{n}")
        for n, (kind, intent, _) in enumerate(parts)
    )
    drafts = {each.id: draft for each, (*_, draft) in zip(plan, parts, strict=True)}
    return resolve_account(advertiser, Drafts(None, plan, drafts)).campaigns[-2:]


def test_performance_max_gets_searchs_assets_and_the_negatives_that_block_nothing_wanted(advertiser):
    negatives = tuple(Keyword(text, Match.PHRASE) for text in ("jobs", "gifts", "kettle"))
    most, demand_gen = resolved(
        advertiser,
        (Intent.BRAND, CampaignDraft(assets=(Callout("Official Site"),))),
        (Intent.GENERIC, CampaignDraft(assets=(Callout("Loose Leaf"),), negatives=negatives)),
    )
    assert [each.noun for each in most.assets] == ["callout", "call asset"]
    assert most.assets[0].text == "Loose Leaf"
    assert [each.text for each in most.negatives] == ["jobs", "wholesale"]
    assert (demand_gen.assets, demand_gen.negatives) == ((), ())


def test_without_search_it_has_the_advertisers_own_phone_and_negatives(advertiser):
    most, _ = resolved(advertiser)
    assert [each.noun for each in most.assets] == ["call asset"]
    assert [each.text for each in most.negatives] == ["wholesale"]
