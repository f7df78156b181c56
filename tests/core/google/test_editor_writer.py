from dataclasses import replace

import pytest
from hypothesis import given

from mads_core.google.account import Account, App, Hours, Place, Radius
from mads_core.google.assets import Call, Callout
from mads_core.google.bidding import MaximizeClicks
from mads_core.google.editor import read_editor, write_editor
from mads_core.google.identity import identify
from mads_core.google.kinds import Kind
from tests.support.accounts import (
    ASSETS,
    accounts,
    as_read,
    editor_rows,
    editor_table,
    make_asset_group,
    make_campaign,
    make_image_campaign,
)

LOCAL = make_campaign(
    bidding=MaximizeClicks(250),
    locations=(Radius(25, "mi", 30.267, -97.743),),
    excluded_locations=(Place("Mexico", 2484),),
    schedule=(Hours(0, 420, 1140), Hours(6, 495, 1440)),
    assets=(*ASSETS, Call("+1 512-555-0100", "US", id="call")),
)
PERFORMANCE_MAX = make_image_campaign(
    Kind.PERFORMANCE_MAX, make_asset_group(long_headlines=("Tea for slow mornings",), search_themes=("tea",))
)


def rows_of(*campaigns, currency=""):
    return editor_rows(write_editor(Account(campaigns), currency))


@given(accounts)
def test_reading_back_gives_the_same_account(tmp_path, account):
    (file := tmp_path / "account.csv").write_bytes(write_editor(account))
    export = read_editor(file)
    assert (export.account, export.unmodelled_rows) == (as_read(account), 0)
    assert identify(export.account, account) == account


@given(accounts)
def test_no_cell_starts_as_a_formula(account):
    cells = [cell for row in editor_table(write_editor(account)) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_every_search_and_performance_max_column_is_in_an_export(samples):
    theirs = {name for file in (samples / "editor").iterdir() for name in editor_table(file.read_bytes())[0]}
    assert set(editor_table(write_editor(Account((LOCAL, PERFORMANCE_MAX))))[0]) <= theirs


def test_the_words_of_the_settings_are_those_of_exports(samples):
    theirs = [row for file in (samples / "editor").iterdir() for row in editor_rows(file.read_bytes())]
    ours = rows_of(LOCAL, make_campaign("Manual"), PERFORMANCE_MAX)
    for column in ("Campaign Type", "Networks", "Bid Strategy Type", "Targeting method", "EU political ads"):
        assert {row.get(column) for row in ours} <= {row.get(column) for row in theirs}


def test_the_file_is_utf16_with_tabs_and_line_feeds():
    assets = (*ASSETS, Callout('-20%, on 6" tins', id="offer"))
    content = write_editor(Account((make_campaign(assets=assets),)))
    text = content.decode("utf-16")
    assert content.startswith(b"\xff\xfeC\x00")
    assert "\r" not in text
    assert '\t" -20%, on 6"" tins"\t' in text
    assert '\t"Green\nBlack\nOolong"\t' in text


def test_a_search_campaign_turns_off_what_google_would_turn_on():
    assert rows_of(LOCAL)[0] == {
        "Campaign": "Teas",
        "Campaign Type": "Search",
        "Campaign Status": "Paused",
        "Budget": "30.00",
        "Budget type": "Daily",
        "Bid Strategy Type": "Maximize clicks",
        "Maximum CPC bid limit": "2.50",
        "Targeting method": "Location of presence",
        "Ad Schedule": "(Monday[07:00-19:00]);(Sunday[08:15-24:00])",
        "EU political ads": "Doesn't have EU political ads",
        "Final URL suffix": "utm_source=google",
        "Networks": "Google search",
        "Broad match keywords": "Off",
        "AI Max": "Disabled",
        "Text customization": "Disabled",
        "Final URL expansion": "Disabled",
    }


def test_a_local_business_gets_its_radius_exclusion_and_phone():
    rows, teas = rows_of(LOCAL), {"Campaign": "Teas", "Status": "Enabled"}
    assert teas | {"Location": "(25mi:30.267000:-97.743000)", "Radius": "25.0", "Unit": "mi"} in rows
    assert teas | {"Location": "Mexico", "ID": "2484", "Criterion Type": "Campaign Negative"} in rows
    assert teas | {"Phone Number": " +1 512-555-0100", "Country of Phone": "US"} in rows
    assert teas | {"Keyword": "jobs", "Criterion Type": "Campaign Negative Phrase"} in rows


@pytest.mark.parametrize(("currency", "least"), [("USD", "0.01"), ("JPY", "1.00")])
def test_bids_that_do_not_apply_are_the_least_that_the_currency_bills(currency, least):
    assert {row["Max CPM"] for row in rows_of(LOCAL, currency=currency) if "Max CPM" in row} == {least}


def test_demand_gen_targets_on_each_ad_group():
    rows = rows_of(make_image_campaign(Kind.DEMAND_GEN, make_asset_group("A"), make_asset_group("B")))
    assert [row.get("Ad Group") for row in rows if row.get("ID") == "2840"] == ["A", "B"]
    assert [row.get("Ad Group") for row in rows if row.get("Languages") == "en"] == ["A", "B"]
    assert [row["Ad Name"] for row in rows if row.get("Ad type") == "Demand Gen image ad"] == ["A", "B"]


def test_an_app_campaign_names_its_store_and_no_url():
    campaign, location, _, ad = rows_of(make_image_campaign(Kind.APP_INSTALLS, app=App("app_store", "123")))
    assert (campaign["App campaign store"], campaign["App campaign package name"]) == ("iTunes", "123")
    assert location["ID"] == "2840"
    assert (ad["Ad type"], ad.get("Final URL")) == ("App ad for installs", None)


def test_editing_one_ad_leaves_every_other_line_as_it_was():
    before = make_campaign()
    first, second = before.ad_groups
    longer = replace(first.ads[0], headlines=(*first.ads[0].headlines, "One More Headline"))
    after = replace(before, ad_groups=(replace(first, ads=(longer,)), second))
    old, new = (write_editor(Account((each,))).decode("utf-16").splitlines() for each in (before, after))
    assert sum(a != b for a, b in zip(old, new, strict=True)) == 1
