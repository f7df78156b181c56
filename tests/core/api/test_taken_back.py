"""What a person removes after a lost reply is not made again. What never arrived is."""

import pytest

from tests.core.api.test_recovery import interrupted, with_a_second_ad
from tests.support.editor import edit_file, row_of
from tests.support.google_ads.views import contents

CATALOG, HARBOR = "Kiln Yard - Catalog", "Harbor Mug"


def with_a_callout(rows):
    rows.append({"Campaign": CATALOG, "Callout text": "Fired Twice"})


def with_an_ad_and_keywords(rows):
    with_a_second_ad(rows)
    rows += [row_of(rows, "Keyword", HARBOR) | {"Keyword": f"{each} harbor mug"} for each in ("red", "blue")]


async def lose_the_reply(live, operation):
    live.google.fault = lambda method, body: "lose reply" if f"{operation}Operation" in str(body) else None
    await live.push(expect="incomplete")
    live.google.fault = lambda method, body: None


async def assert_stays_removed(live, kind):
    live.account.remove(live.account.all(kind)[-1])
    theirs = contents(live.account)
    await live.push()
    assert (contents(live.account), bool(live.last_plan.kept)) == (theirs, True)
    await live.assert_in_step()


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (with_a_second_ad, "adGroupAd"),
        (with_an_ad_and_keywords, "adGroupAd"),
        (with_a_callout, "campaignAsset"),
    ],
)
async def test_an_ad_or_an_asset_stays_removed(running, live, change, kind):
    edit_file(running.runs[-1], change)
    await lose_the_reply(live, kind)
    await assert_stays_removed(live, kind)


async def test_a_group_stays_removed(running, live):
    running.add("Lantern Mug")
    await running.update()
    await lose_the_reply(live, "adGroupAd")
    await assert_stays_removed(live, "adGroup")


async def test_a_campaign_stays_removed(shop, live):
    assert await interrupted(live, 0, "lose reply")
    live.account.remove(*live.account.all("campaign"))
    await live.push()
    assert len(live.account.all("campaign")) == 2
    await live.assert_in_step()


@pytest.mark.parametrize("is_removed_before", [True, False])
async def test_an_older_ad_that_is_removed_is_no_sign_of_a_landing(running, live, is_removed_before):
    first = live.inside("adGroupAd", HARBOR)[0]
    texts = {name: first["ad"][name] for name in ("finalUrls", "responsiveSearchAd")}
    older = live.account.create("adGroupAd", adGroup=first["adGroup"], ad=texts)
    if is_removed_before:
        live.account.remove(older)
    edit_file(running.runs[-1], with_a_second_ad)
    assert await interrupted(live, 0, "lose request")
    if not is_removed_before:
        live.account.remove(older)
    await live.push()
    assert "A Second Ad Here" in str(live.inside("adGroupAd", HARBOR))


async def test_an_asset_that_mads_dropped_is_no_sign_of_a_landing(running, live):
    old = {"Campaign": CATALOG, "Callout text": "Holds Heat"}
    for change in (
        lambda rows: rows.append(old),
        lambda rows: rows.remove(row_of(rows, "Callout text", **old)),
    ):
        edit_file(running.runs[-1], change)
        await live.push()
    assert [*live.sent[0]["campaignAssetOperation"]] == ["remove"]
    edit_file(running.runs[-1], with_a_callout)
    assert await interrupted(live, 0, "lose request")
    await live.push()
    assert "Fired Twice" in str(contents(live.account))


async def test_a_removed_campaign_of_another_folder_is_no_sign_of_a_landing(shop, live):
    await live.push()
    for each in live.account.all("campaign"):
        live.account.remove(each)
    (live.out / "pushes").rename(shop.folder / "forgotten")
    assert await interrupted(live, 0, "lose request")
    await live.push()
    assert len(live.account.all("campaign")) == 3
