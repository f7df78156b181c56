from dataclasses import replace

from hypothesis import given

from mads_core.google.account import Account, AdGroup, Campaign, Keyword, Match, Pin, Place
from mads_core.google.assets import Callout
from mads_core.google.editor import ChangeFile, change_file, read_editor, write_editor
from mads_core.google.entity import Status
from mads_core.google.identity import identify
from mads_core.google.impact import impact
from mads_core.google.kinds import Kind
from mads_core.google.merge import merge
from tests.support.accounts import (
    AD,
    ASSETS,
    accounts,
    editor_rows,
    make_ad_group,
    make_asset_group,
    make_campaign,
    make_image_campaign,
    make_picture,
)

BEFORE = Account((make_campaign(),))
SENCHA = {"Campaign": "Teas", "Ad Group": "Sencha"}


def with_sencha(**changes):
    return Account((make_campaign(ad_groups=(make_ad_group(**changes), make_ad_group("Assam"))),))


def rows_for(after, before=BEFORE):
    return editor_rows(change_file(before, after).content)


@given(accounts)
def test_an_unchanged_account_needs_nothing(account):
    assert change_file(account, account) == ChangeFile()


def test_only_changed_cells_are_written_and_no_status():
    after = Account((make_campaign(daily_budget=4000, url_suffix=""),))
    assert rows_for(after) == [{"Campaign": "Teas", "Budget": "40.00", "Final URL suffix": "[]"}]


def test_a_new_campaign_is_written_whole_and_a_dropped_one_only_paused():
    after = Account((make_campaign("Pots"),))
    for version in (after, merge(BEFORE, BEFORE, after)):
        assert rows_for(version) == [
            {"Campaign": "Teas", "Campaign Status": "Paused"},
            *editor_rows(write_editor(after)),
        ]
        assert (
            tuple(each.in_words for each in impact(BEFORE, version).pauses),
            change_file(BEFORE, version).steps,
        ) == (
            ('the campaign "Teas"',),
            (),
        )


def test_a_new_group_is_written_whole_and_a_dropped_one_only_paused():
    after = with_sencha(name="Matcha")
    whole = [row for row in editor_rows(write_editor(after)) if row.get("Ad Group") == "Matcha"]
    assert rows_for(after) == [SENCHA | {"Ad Group Status": "Paused"}, *whole]


def test_a_renamed_campaign_and_group_give_their_old_names():
    group = replace(make_ad_group(), name="Japan")
    after = Account((replace(make_campaign(ad_groups=(group, make_ad_group("Assam"))), name="Leaves"),))
    assert rows_for(after) == [
        {"Campaign": "Leaves", "Campaign#Original": "Teas"},
        {"Campaign": "Leaves", "Ad Group": "Japan", "Ad Group#Original": "Sencha"},
    ]


def test_a_dropped_keyword_is_paused_and_a_kept_one_is_not_mentioned():
    after = with_sencha(keywords=(Keyword("Sencha Tea", Match.PHRASE), Keyword("buy sencha", Match.EXACT)))
    assert rows_for(after) == [
        SENCHA | {"Keyword": "sencha", "Criterion Type": "Exact", "Status": "Paused"},
        SENCHA | {"Keyword": "buy sencha", "Criterion Type": "Exact", "Status": "Enabled"},
    ]


def test_an_ad_is_edited_in_place():
    before = with_sencha(ads=(replace(AD, pins=(Pin("headlines", AD.headlines[1], 1),)),))
    (row,) = rows_for(with_sencha(ads=(replace(AD, headlines=("Fresh Sencha", *AD.headlines[1:9])),)), before)
    assert (row["Headline 1#Original"], row["Headline 1"]) == ("Leaf House Tea", "Fresh Sencha")
    assert (row["Headline 10"], row["Headline 2 position"], row.get("Status")) == ("[]", " -", None)


def test_an_asset_is_edited_in_place():
    after = Account((make_campaign(assets=(ASSETS[0], replace(ASSETS[1], text="Whole Leaves"), ASSETS[2])),))
    assert rows_for(after) == [
        {"Campaign": "Teas", "Callout text": "Whole Leaves", "Callout text#Original": "Packed to Order"}
    ]


def test_what_cannot_be_paused_is_listed_for_removal_by_hand():
    assets = (ASSETS[0], Callout("Whole Leaves", id="other"), ASSETS[2])
    after = Account((make_campaign(negatives=(), locations=(Place("Canada", 2124),), assets=assets),))
    assert [row.get("ID") or row["Callout text"] for row in rows_for(after)] == ["2124", "Whole Leaves"]
    assert change_file(BEFORE, after).steps == (
        'Remove the location "United States" from "Teas".',
        'Remove the negative "jobs (phrase)" from "Teas".',
        'Remove the callout "Packed to Order" from "Teas".',
    )


def test_partial_accounts_give_only_bids_pauses_and_additions():
    dear, idle = Keyword("dear", Match.EXACT, max_cpc=200), Keyword("idle", Match.BROAD)
    before = Account((Campaign("Teas", ad_groups=(AdGroup("Sencha", keywords=(dear, idle)),)),))
    keywords = (replace(dear, max_cpc=160), replace(idle, status=Status.PAUSED))
    group = AdGroup("Sencha", keywords=keywords, negatives=(Keyword("jobs", Match.EXACT),))
    assert rows_for(Account((Campaign("Teas", ad_groups=(group,)),)), before) == [
        SENCHA | {"Keyword": "dear", "Criterion Type": "Exact", "Max CPC": "1.60"},
        SENCHA | {"Keyword": "idle", "Criterion Type": "Broad", "Status": "Paused"},
        SENCHA | {"Keyword": "jobs", "Criterion Type": "Negative Exact", "Status": "Enabled"},
    ]


def test_an_asset_group_is_edited_in_place_and_its_old_picture_detached():
    old = make_asset_group(pictures=(make_picture("cup"), make_picture("pot")))
    new = replace(old, headlines=old.headlines[:4], pictures=(make_picture("cup"), make_picture("tin")))
    before, after = (Account((make_image_campaign(Kind.PERFORMANCE_MAX, each),)) for each in (old, new))
    assert rows_for(after, before) == [{"Campaign": "Pictures", "Asset Group": "Green", "Headline 5": "[]"}]
    assert change_file(before, after).steps == (
        'Detach the old picture "pot" from "Pictures > Green".',
        'Attach the new picture "tin" to "Pictures > Green".',
    )


def test_a_new_place_reaches_each_demand_gen_group():
    before = Account((make_image_campaign(Kind.DEMAND_GEN, make_asset_group(), make_asset_group("Black")),))
    after = Account((replace(before.campaigns[0], locations=(Place("Canada", 2124),)),))
    assert [(row["Ad Group"], row["ID"]) for row in rows_for(after, before)] == [
        ("Green", "2124"),
        ("Black", "2124"),
    ]
    assert len(change_file(before, after).steps) == 2


def test_a_campaign_that_changes_its_kind_must_first_make_way():
    after = Account((replace(make_image_campaign(name="Teas"), id="teas-2"),))
    for version in (after, merge(BEFORE, BEFORE, after)):
        (step,) = change_file(BEFORE, version).steps
        assert step.startswith('Before importing, rename or remove the campaign "Teas"')
        assert rows_for(version) == editor_rows(write_editor(after))


def test_a_change_to_an_exported_account_writes_no_cell_that_mads_does_not_model(samples):
    live = identify(read_editor(samples / "editor" / "search-pmax-assets-2026-04.csv").account, Account())
    after = replace(live, campaigns=tuple(replace(each, daily_budget=1234) for each in live.campaigns))
    assert rows_for(after, live) == [{"Campaign": each.name, "Budget": "12.34"} for each in live.campaigns]
