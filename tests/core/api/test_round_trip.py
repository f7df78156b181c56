"""All that mads builds goes to Google Ads, and comes back the same."""

import shutil
from base64 import b64encode
from dataclasses import replace

import pytest

from mads_core.google.account import Hours, Keyword, Match, Pin, Reach
from mads_core.google.assets import Callout, Sitelink
from mads_core.google.bidding import ManualCpc, MaximizeClicks, MaximizeConversions
from mads_core.google.changes import diff
from mads_core.google.entity import PROVENANCE
from mads_core.google.kinds import Kind
from mads_core.google.walk import rebuilt, walk
from mads_core.input import load_input
from mads_core.run import RunConfig, edit, pull, read_account, update
from mads_core.workspace.folder import find_run
from mads_core.workspace.stored import read_run
from tests.support.builders import EXAMPLES, ROOT
from tests.support.editor import ACCOUNT_FILE, rows_in
from tests.support.google_ads import FakeGoogleAds
from tests.support.google_ads.views import contents, import_editor
from tests.support.live import Live, customer_of, drawing, generated, write_every_kind
from tests.support.pictures import encoded, tin


@pytest.fixture
async def every_kind(live, tmp_path):
    await generated(write_every_kind(tmp_path), live.out)
    await live.push()
    return live


def campaign_of(live, channel):
    return next(each for each in contents(live.account).values() if each["advertisingChannelType"] == channel)


async def edited(live, change):
    account = read_account(live.out)
    outcome = await edit(live.out, diff(account, rebuilt(account, lambda each, _: change(each) or each)))
    assert outcome.status == "success", outcome.issues
    return outcome


@pytest.mark.parametrize(
    "business", sorted(EXAMPLES.glob("*/business.toml")), ids=lambda path: path.parent.name
)
async def test_each_example_is_validated_pushed_and_pulled_unchanged(business, tmp_path):
    with FakeGoogleAds(currency=load_input(business).budget.currency) as google:
        live = Live(google, tmp_path)
        await generated(business, tmp_path)
        validated = await live.push(dry_run=True)
        assert (contents(live.account), [*tmp_path.glob("pushes")]) == ({}, [])
        await live.push()
        assert len(live.sent) == live.last_plan.operations == validated.operations > 50
        await live.assert_in_step()


async def test_a_push_builds_what_importing_the_editor_file_does(shop, live):
    shop.settings["more"] = "[campaigns]\nprice_assets = false"
    await shop.update()
    await live.push()
    with FakeGoogleAds() as other:
        import_editor(other.account, rows_in(shop.last.run_dir / ACCOUNT_FILE))
        assert contents(live.account) == contents(other.account)


async def test_every_kind_arrives_paused_and_plain_with_its_pictures(every_kind):
    campaigns = contents(every_kind.account).values()
    assert len({each["advertisingChannelType"] for each in campaigns}) == 4
    assert {(each["status"], each["campaignBudget"]["explicitlyShared"]) for each in campaigns} == {
        ("PAUSED", False)
    }
    assert ("OPTED_IN" in str(campaigns), "INTEREST" in str(campaigns)) == (False, False)
    most, demand, app = (
        campaign_of(every_kind, each) for each in ("PERFORMANCE_MAX", "DEMAND_GEN", "MULTI_CHANNEL")
    )
    assert len(most["assetAutomationSettings"]) == 5
    assert {"LOGO", "BUSINESS_NAME"} <= {each["fieldType"] for each in most["campaignAsset"]}
    assert {each["type"] for each in demand["adGroup"][0]["adGroupCriterion"]} == {"LOCATION", "LANGUAGE"}
    assert len(demand["adGroup"][0]["adGroupAd"][0]["adGroupAdAssetAutomationSettings"]) == 3
    assert app["adGroup"][0]["adGroupAd"][0]["ad"]["appAd"]["images"]
    assert "CALL" in {each["fieldType"] for each in campaign_of(every_kind, "SEARCH")["campaignAsset"]}
    await every_kind.assert_in_step()


async def test_a_search_campaign_gets_no_language_in_the_file_or_in_a_push(every_kind):
    kinds = {each.name: each.kind for each in read_account(every_kind.out).campaigns}
    rows = rows_in(find_run(every_kind.out) / ACCOUNT_FILE)
    assert {kinds[row["Campaign"]] for row in rows if row.get("Languages")} == {*kinds.values()} - {
        Kind.SEARCH
    }
    assert Kind.SEARCH in kinds.values()
    pushed = contents(every_kind.account).values()
    assert {each["advertisingChannelType"] for each in pushed if "languageConstant" in str(each)} == {
        "PERFORMANCE_MAX",
        "DEMAND_GEN",
        "MULTI_CHANNEL",
    }
    assert str(every_kind.sent).count("'languageConstant'") == 3


async def test_an_account_that_is_adopted_with_no_run_to_go_by_is_the_one_that_was_pushed(
    every_kind, tmp_path
):
    async with customer_of(every_kind.google) as customer:
        adopted = await pull(
            customer, load_input(tmp_path / "business.toml"), config=RunConfig(out=tmp_path / "other")
        )

    def facts(account):
        unseen = {*PROVENANCE, "id", "pictures", "resource", "row"}
        return sorted(
            (
                node.place,
                node.part,
                node.entity.label if node.part != "asset_groups" else "",
                name,
                str(value),
            )
            for node in walk(account)
            for name in node.entity.__dataclass_fields__.keys() - unseen - {*node.entity.PARTS}
            for value in [getattr(node.entity, name)]
            for value in [sorted(value, key=str) if isinstance(value, tuple) else value]
            if not (name == "languages" and node.entity.kind is Kind.SEARCH)
            if not (name == "business_name" and node.parents[0].kind is Kind.APP_INSTALLS)
        )

    assert facts(adopted.account) == facts(read_account(every_kind.out))
    await Live(every_kind.google, tmp_path / "other").assert_in_step()


@pytest.mark.parametrize("has_radius", [False, True])
async def test_every_kind_follows_new_places_and_a_new_logo(live, tmp_path, has_radius):
    around = ["10 mi around 30.267153,-97.7430608"] * has_radius
    await generated(write_every_kind(tmp_path, locations=["United States", *around]), live.out)
    await live.push()
    old_logo = campaign_of(live, "DEMAND_GEN")["adGroup"][0]["adGroupAd"][0]["ad"]["demandGenMultiAssetAd"][
        "logoImages"
    ]
    (tmp_path / "logo.png").write_bytes(encoded(tin((300, 300))))
    write_every_kind(tmp_path, locations=["Canada", *around], excluded_locations=["ID 1500002"])
    assert (await update(live.out, drawing())).status == "success"
    await live.push()
    held = str(contents(live.account))
    assert ("/2840" in held, "/2124" in held, str(old_logo[0]["asset"]) in held) == (False, True, False)
    assert len(live.last_plan.rebrands) == 2
    await live.assert_in_step()


async def test_the_texts_and_pictures_of_image_groups_change_in_place(every_kind):
    holders = {kind: set(every_kind.account.rows[kind]) for kind in ("adGroupAd", "assetGroup", "adGroup")}

    def change(entity):
        if entity.noun == "asset group":
            headlines, themes = ("Tea for Every Day", *entity.headlines[1:]), entity.search_themes[1:]
            return replace(
                entity,
                name="Renamed " + entity.name,
                headlines=headlines,
                search_themes=themes,
                business_name="Leaf House Tea",
            )
        return None

    await edited(every_kind, change)
    await every_kind.push()
    assert {kind: set(every_kind.account.rows[kind]) for kind in holders} == holders
    for channel in ("PERFORMANCE_MAX", "DEMAND_GEN", "MULTI_CHANNEL"):
        held = str(campaign_of(every_kind, channel))
        assert ("Tea for Every Day" in held, "Leaf House Tea'" in held) == (True, channel != "MULTI_CHANNEL")
    await every_kind.assert_in_step()


async def test_a_persons_picture_and_automation_outlast_a_change_to_their_lists(every_kind):
    account = every_kind.account
    ad = next(each for each in account.all("adGroupAd") if "demandGenMultiAssetAd" in each["ad"])
    square = ad["ad"]["demandGenMultiAssetAd"]["squareMarketingImages"]
    most = next(each for each in account.all("campaign") if each.get("brandGuidelinesEnabled"))
    *others, last = most["assetAutomationSettings"]
    account.update(
        most, assetAutomationSettings=[*others, chosen := last | {"assetAutomationStatus": "OPTED_IN"}]
    )
    own = account.create("asset", name="theirs", imageAsset={"data": b64encode(encoded(tin((400, 400))))})
    theirs = {"asset": own["resourceName"]}
    account.update(ad["ad"], demandGenMultiAssetAd__squareMarketingImages=[*square, theirs])
    groups = (group for each in read_account(every_kind.out).campaigns for group in each.asset_groups)
    other = next(each for group in groups for each in group.pictures if each.id == "square-4")

    def change(entity):
        if entity.noun == "asset group" and not entity.long_headlines:
            return replace(entity, pictures=(other,))
        if getattr(entity, "kind", None) is Kind.PERFORMANCE_MAX:
            return replace(entity, reach=Reach(url_expansion=True))
        return None

    await edited(every_kind, change)
    await every_kind.push()
    kept, new = account.get(ad["resourceName"])["ad"]["demandGenMultiAssetAd"]["squareMarketingImages"]
    assert (kept, new in square) == (theirs, False)
    settings = account.get(most["resourceName"])["assetAutomationSettings"]
    assert (chosen in settings, str(settings).count("OPTED_IN")) == (True, 2)


async def test_each_setting_is_set_and_cleared_again(every_kind):
    def setting(bidding, is_on):
        def change(entity):
            match entity.noun, getattr(entity, "kind", None):
                case "campaign", Kind.SEARCH:
                    hours = (Hours(0, 0, 615), Hours(6, 540, 1440)) if is_on else (Hours(0, 60, 120),)
                    reach = replace(Reach(*[is_on] * 7), broad_match=False)
                    return replace(
                        entity, bidding=bidding, schedule=hours, reach=reach, url_suffix="a=b" * is_on
                    )
                case "campaign", Kind.APP_INSTALLS:
                    return replace(entity, bidding=MaximizeConversions(300 if is_on else None))
                case "ad", _:
                    return replace(entity, pins=(Pin("headlines", entity.headlines[1], 2),) * is_on)
            return None

        return change

    first = contents(every_kind.account)
    for bidding, is_on, sign in (
        (MaximizeClicks(120), True, "'targetSpend': {'cpcBidCeilingMicros': '1200000'}"),
        (MaximizeClicks(), False, "'targetSpend': {}"),
        (MaximizeConversions(), True, "'maximizeConversions': {}"),
        (ManualCpc(), False, "'manualCpc'"),
    ):
        await edited(every_kind, setting(bidding, is_on))
        await every_kind.push()
        search = str(campaign_of(every_kind, "SEARCH"))
        assert (sign in search, "HEADLINE_2" in search) == (True, is_on)
        assert ("targetCpa" in campaign_of(every_kind, "MULTI_CHANNEL")) == is_on
        await every_kind.assert_in_step()
    assert contents(every_kind.account).keys() == first.keys()


async def test_shared_pins_and_a_performance_max_campaigns_own_parts_come_back_the_same(every_kind):
    search = next(each for each in read_account(every_kind.out).campaigns if each.kind is Kind.SEARCH)
    sitelinks = [each for each in search.assets if isinstance(each, Sitelink)]
    assets = (*sitelinks, Callout("Loose Leaf Tea", id="loose-leaf"))

    def change(entity):
        if entity.noun == "ad":
            # In another order than the texts', which is the only one that Google gives back.
            return replace(entity, pins=tuple(Pin("headlines", each, 1) for each in entity.headlines[2::-1]))
        if getattr(entity, "kind", None) is Kind.PERFORMANCE_MAX:
            negatives = (*entity.negatives, Keyword("kettle repair", Match.PHRASE))
            return replace(entity, assets=assets, negatives=negatives)
        return None

    await edited(every_kind, change)
    await every_kind.push()
    most = campaign_of(every_kind, "PERFORMANCE_MAX")
    assert {"SITELINK", "CALLOUT"} <= {each["fieldType"] for each in most["campaignAsset"]}
    assert "kettle repair" in str(most["campaignCriterion"])
    assert str(campaign_of(every_kind, "SEARCH")["adGroup"][0]).count("HEADLINE_1") == 3
    await every_kind.assert_in_step()


async def test_image_campaigns_as_editor_leaves_them_are_recognized_and_completed(every_kind):
    """Their pictures have a person's names, and an ad to which nobody attached any was never posted."""
    account, whole = every_kind.account, contents(every_kind.account)
    shutil.rmtree(every_kind.out / "pushes")
    names = {name: row["name"] for name, row in account.rows["asset"].items() if "imageAsset" in row}
    for number, name in enumerate(names):
        account.get(name)["name"] = f"picture-{number}.jpg"
    account.remove(next(each for each in account.all("adGroupAd") if "demandGenMultiAssetAd" in each["ad"]))
    await every_kind.push()
    assert (every_kind.last_plan.kept, len(account.rows["asset"].keys() & names.keys())) == ((), len(names))
    await every_kind.assert_in_step()
    for name, own in names.items():
        account.get(name)["name"] = own
    assert contents(account) == whole


@pytest.mark.parametrize("fixture", ["run-v1", "run-v1-revised"])
async def test_a_run_of_the_first_release_is_pushed(fixture, tmp_path):
    shutil.copytree(ROOT / "tests" / "fixtures" / fixture, tmp_path / "out" / fixture)
    currency = read_run(find_run(tmp_path / "out")).workspace.input.budget.currency
    with FakeGoogleAds(currency=currency) as google:
        live = Live(google, tmp_path / "out")
        await live.push()
        assert live.sent
        await live.push()
        assert (live.sent, live.last_plan.kept) == ([], ())
