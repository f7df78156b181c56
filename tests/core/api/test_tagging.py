"""`[google_ads]`: the tracking template and the labels, from the input to Google Ads and back."""

import csv

import pytest

from mads_core.check import check
from mads_core.run import export_run
from tests.support.editor import ACCOUNT_FILE, CHANGES_FILE, edit_file, row_of, rows_in
from tests.support.google_ads.views import contents
from tests.support.inputs import load, problems_of
from tests.support.mugs import Shop

TRACKER = "https://clicks.example/?to={lpurl}&c={mads_campaign}"


def tagged(shop, labels, template=TRACKER):
    shop.settings["more"] = f'[google_ads]\ntracking_template = "{template}"\nlabels = {labels}'
    return shop


def live_labels(live):
    return {
        name.split()[-1]: sorted(link["label"]["name"] for link in campaign["campaignLabel"])
        for name, campaign in contents(live.account).items()
    }


@pytest.mark.parametrize(
    ("key", "value", "problem"),
    [
        ("customer_id", "123-456-789", "not a Google Ads customer ID"),
        ("tracking_template", "clicks.example/?to={lpurl}", "must start with"),
        ("tracking_template", "https://clicks.example/?c={mads_campaign}", "lacks {lpurl}"),
        ("tracking_template", "{lpurl}?c={mads_campain}", "no tag that mads fills"),
        ("tracking_template", "{lpurl}?c={mads_campaign", "too many"),
        ("tracking_template", "{lpurl}?c=a b", "holds a space"),
        ("labels", ["a;b"], "semicolon"),
        ("labels", ["x" * 81], "81 characters"),
        ("labels", list(map(str, range(51))), "51 entries"),
    ],
)
def test_what_google_would_refuse_is_named_by_its_key(tmp_path, key, value, problem):
    (found,) = problems_of(load, tmp_path, google_ads={key: value})
    assert found.startswith(f"google_ads.{key}")
    assert problem in found


@pytest.mark.parametrize("written", ["123-456-7890", "1234567890", 1234567890])
def test_the_unused_keys_load_with_a_note(tmp_path, written):
    advertiser = load(tmp_path, google_ads={"customer_id": written, "devices": ["mobile"], "app_id": "a.b"})
    assert advertiser.google_ads.customer_id == "1234567890"
    assert [each.partition(":")[0] for each in advertiser.notes] == [
        "google_ads.devices is not used",
        "google_ads.app_id is not used",
    ]


def test_no_page_gets_a_tag_twice_by_default(tmp_path):
    table = {"tracking_template": "{lpurl}?utm_source=ads&utm_medium=cpc&utm_campaign={mads_campaign}"}
    advertiser = load(tmp_path, google_ads=table, business={"url": "https://tea.example/?utm_source=x"})
    assert advertiser.export.url_suffix == "utm_content={adgroupid}&utm_term={keyword}"
    assert (advertiser.business.url, advertiser.notes) == ("https://tea.example/", ())
    (note,) = load(tmp_path, google_ads=table, export={"url_suffix": "utm_source=g"}).notes
    assert "set utm_source, so" in note
    theirs = load(tmp_path, google_ads={"tracking_template": "https://t.example/?u={lpurl}&utm_source=t"})
    assert theirs.export.url_suffix.startswith("utm_source=google")


async def test_the_files_and_the_report_follow_the_input(tmp_path):
    shop = Shop(tmp_path)
    plain = await shop.generate()
    assert not {"Labels", "Tracking template"} & {*row_of(rows_in(plain.run_dir / ACCOUNT_FILE))}
    outcome = await tagged(shop, ["spring", "Agency"]).update()
    assert row_of(rows_in(outcome.run_dir / CHANGES_FILE)) == {
        "Campaign": "Kiln Yard - Brand",
        "Tracking template": "https://clicks.example/?to={lpurl}&c=kiln-yard-brand",
        "Labels": "Agency;spring",
    }
    with next(outcome.run_dir.rglob("1-campaign.csv")).open(encoding="utf-8") as file:
        assert {(row["Label"], row["Tracking template"][:14]) for row in csv.DictReader(file)} == {
            ("Agency;spring", "https://clicks")
        }
    assert "c=kiln-yard-brand" in (outcome.run_dir / "report.html").read_text(encoding="utf-8")
    assert not (await shop.pull()).changes
    shop.settings["more"] = ""
    erased = row_of(rows_in((await shop.update()).run_dir / CHANGES_FILE))
    assert (erased["Tracking template"], erased["Labels"]) == ("[]", "[]")


async def test_edits_by_hand_last_and_bad_ones_are_refused(tmp_path):
    shop = tagged(Shop(tmp_path), ["agency", "spring"])
    run_dir = (await shop.generate()).run_dir
    edit_file(run_dir, lambda rows: row_of(rows).update({"Tracking template": "https://t.example/"}))
    assert [each.code for each in (await check(run_dir / ACCOUNT_FILE)).errors] == ["E53"]
    assert [each.code for each in (await export_run(shop.out)).issues] == ["E53"]
    own = {"Tracking template": "{lpurl}?own=1", "Labels": "mine; agency"}
    edit_file(run_dir, lambda rows: row_of(rows).update(own))
    await tagged(shop, ["agency", "spring", "summer"], "{lpurl}?new=1").update()
    assert [
        (shop.campaign(it).tracking_template, shop.campaign(it).labels) for it in ("brand", "catalog")
    ] == [
        ("{lpurl}?own=1", ("agency", "mine", "summer")),
        ("{lpurl}?new=1", ("agency", "spring", "summer")),
    ]


async def test_a_push_makes_each_label_once_and_leaves_those_of_people(shop, live):
    live.account.create("label", name="AGENCY")
    await tagged(shop, ["agency", "spring"]).update()
    await live.push(dry_run=True)
    await live.push()
    assert len(live.sent) == live.last_plan.operations
    assert sorted(each["name"] for each in live.account.all("label")) == ["AGENCY", "spring"]
    brand = live.account.named("campaign", "Kiln Yard - Brand")
    assert brand["trackingUrlTemplate"] == "https://clicks.example/?to={lpurl}&c=kiln-yard-brand"
    await live.assert_in_step()
    theirs = live.account.create("label", name="watch")
    live.account.create("campaignLabel", campaign=brand["resourceName"], label=theirs["resourceName"])
    await tagged(shop, ["agency", "summer"], "").update()
    await live.push()
    assert live_labels(live) == {
        "Brand": ["AGENCY", "summer", "watch"],
        "Catalog": ["AGENCY", "summer"],
        "Generic": ["AGENCY", "summer"],
    }
    assert not any("trackingUrlTemplate" in each for each in live.account.all("campaign"))
    await live.assert_in_step()
