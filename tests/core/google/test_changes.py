from dataclasses import replace

from hypothesis import given, settings

from mads_core.google.account import (
    Account,
    AdGroup,
    Bidding,
    Callout,
    Campaign,
    Keyword,
    Kind,
    Match,
    Place,
    Status,
)
from mads_core.google.changes import Change, diff_accounts, manual_removals, write_changes
from mads_core.google.editor import write_editor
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
    return editor_rows(write_changes(before, after))


@given(accounts)
def test_an_unchanged_account_needs_nothing(account):
    assert (write_changes(account, account), diff_accounts(account, account)) == (None, [])
    assert manual_removals(account, account) == []


@settings(max_examples=25)
@given(accounts, accounts)
def test_whatever_must_be_imported_or_removed_is_also_listed_as_a_change(before, after):
    after = Account((replace(after.campaigns[0], name=before.campaigns[0].name),))
    has_work = bool(write_changes(before, after) or manual_removals(before, after))
    assert has_work == bool(diff_accounts(before, after))


def test_only_changed_cells_are_written_and_no_status():
    after = Account((make_campaign(daily_budget=4000, url_suffix=""),))
    assert rows_for(after) == [{"Campaign": "Teas", "Budget": "40.00", "Final URL suffix": "[]"}]


def test_a_new_campaign_is_written_whole_and_a_dropped_one_only_paused():
    after = Account((make_campaign("Pots"),))
    assert rows_for(after) == [
        {"Campaign": "Teas", "Campaign Status": "Paused"},
        *editor_rows(write_editor(after)),
    ]
    assert manual_removals(BEFORE, after) == []
    assert diff_accounts(BEFORE, after) == [
        Change("budget", "Teas", "", "", 3000, None),
        Change("budget", "Pots", "", "", None, 3000),
        Change("campaign", "Teas", "", "", "Teas", None),
        Change("campaign", "Pots", "", "", None, "Pots"),
    ]


def test_a_new_group_is_written_whole_and_a_dropped_one_only_paused():
    after = with_sencha(name="Matcha")
    whole = [row for row in editor_rows(write_editor(after)) if row.get("Ad Group") == "Matcha"]
    assert rows_for(after) == [SENCHA | {"Ad Group Status": "Paused"}, *whole]
    assert [change.kind for change in diff_accounts(BEFORE, after)] == ["ad group", "ad group"]


def test_a_dropped_keyword_is_paused_and_a_kept_one_is_not_mentioned():
    after = with_sencha(keywords=(Keyword("Sencha Tea", Match.PHRASE), Keyword("buy sencha", Match.EXACT)))
    assert rows_for(after) == [
        SENCHA | {"Keyword": "sencha", "Criterion Type": "Exact", "Status": "Paused"},
        SENCHA | {"Keyword": "buy sencha", "Criterion Type": "Exact", "Status": "Enabled"},
    ]


def test_a_replaced_ad_is_paused_before_the_new_one_is_added():
    after = with_sencha(ads=(replace(AD, headlines=("Fresh Sencha", *AD.headlines[1:])),))
    assert [(row["Headline 1"], row["Headline 10"], row["Status"]) for row in rows_for(after)] == [
        ("Leaf House Tea", AD.headlines[9], "Paused"),
        ("Fresh Sencha", AD.headlines[9], "Enabled"),
    ]
    assert diff_accounts(BEFORE, after) == [
        Change("ad", "Teas", "Sencha", "", "Leaf House Tea", "Fresh Sencha")
    ]


def test_what_cannot_be_paused_is_listed_for_removal_by_hand():
    assets = replace(ASSETS, callouts=(Callout("Whole Leaves"),))
    after = Account((make_campaign(negatives=(), locations=(Place("Canada", 2124),), assets=assets),))
    assert [row.get("ID") or row["Callout text"] for row in rows_for(after)] == ["2124", "Whole Leaves"]
    assert manual_removals(BEFORE, after) == [
        'Remove the location "United States" from "Teas".',
        'Remove the negative jobs (phrase) from "Teas".',
        'Remove the callout "Packed to Order" from "Teas".',
    ]


def test_budgets_are_listed_first():
    cheaper = with_sencha(max_cpc=90).campaigns[0]
    before = Account((make_campaign(), make_campaign("Pots")))
    after = Account((cheaper, make_campaign("Pots", daily_budget=500, bidding=Bidding.MAXIMIZE_CLICKS)))
    assert diff_accounts(before, after) == [
        Change("budget", "Pots", "", "", 3000, 500),
        Change("bid", "Teas", "Sencha", "Max CPC", 150, 90),
        Change("setting", "Pots", "", "Bid Strategy Type", "Manual CPC", "Maximize clicks"),
    ]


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
    assert manual_removals(before, after) == ['Detach the old picture "pot" from "Pictures > Green".']


def test_a_campaign_that_changes_its_type_must_first_be_removed():
    after = Account((make_image_campaign(name="Teas"),))
    [step] = manual_removals(BEFORE, after)
    assert step.startswith('Before importing, remove the campaign "Teas"')
    assert rows_for(after) == editor_rows(write_editor(after))
