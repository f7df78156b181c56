import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.check import check
from mads_core.drafting.drafts import Drafts, KeywordSpec
from mads_core.drafting.resolve import resolve_account
from mads_core.errors import InputError
from mads_core.events import EventSink
from mads_core.google.bidding import Strategy
from mads_core.google.editor import read_editor, write_editor
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.input.model import ExportSettings
from mads_core.issues import errors_in
from mads_core.rules import Rulebook
from mads_core.rules.claims.facts import Facts
from mads_core.rules.walker import RuleWalker
from mads_core.web import PageStatus
from mads_core.workspace.state import Settings, Workspace
from mads_core.workspace.store import RunStore
from tests.support.builders import SITE, make_business, make_input
from tests.support.drafting import asset_group, group_draft, make_drafts, phrase, planned_campaign

LIVE = make_input(export=ExportSettings(status=Status.ENABLED))


class Sheet:
    """An Editor file as a spreadsheet shows it, for planting faults."""

    def __init__(self, content):
        self.rows = list(csv.DictReader(io.StringIO(content.decode("utf-16"), newline=""), delimiter="\t"))

    def first(self, column):
        return next(row for row in self.rows if row.get(column))

    def edit(self, column, cells):
        """Change the first row that fills `column`, and give its number."""
        row = self.first(column)
        row.update(cells)
        return self.rows.index(row) + 2

    def add(self, cells, like=None):
        self.rows.append((self.first(like) if like else {"Campaign": "Teas"}) | cells)
        return len(self.rows) + 1

    def drop(self, column):
        self.rows = [row for row in self.rows if not row.get(column)]

    def save(self, path):
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            writer.writerows(self.rows)
        return path


def sheet_of(advertiser=LIVE, drafts=None):
    return Sheet(write_editor(resolve_account(advertiser, drafts or make_drafts())))


@pytest.fixture
def sheet():
    return sheet_of()


@pytest.fixture
def findings(sheet, tmp_path):
    async def run(*arguments):
        result = await check(sheet.save(tmp_path / "account.csv"), *arguments)
        return [(issue.severity, issue.code, issue.row) for issue in (*result.errors, *result.warnings)]

    return run


class Pages:
    def __init__(self, **statuses):
        self.statuses, self.asked = statuses, []

    async def check(self, url):
        self.asked.append(url)
        return PageStatus(self.statuses.get(url.rpartition("/")[2], 200), url)


async def test_a_spreadsheets_error_value_is_no_headline(sheet, findings):
    row = sheet.edit("Headline 1", {"Headline 2": "#NAME?"})
    assert ("error", "E40", row) in await findings()


async def test_a_bid_over_the_advertisers_cap_is_an_error(sheet, findings):
    row = sheet.edit("Max CPC", {"Max CPC": "2.51"})
    assert await findings() == []
    assert await findings(replace(LIVE, budget=replace(LIVE.budget, max_cpc=250))) == [("error", "E11", row)]


async def test_a_snippet_header_is_checked_where_the_language_is_known(sheet, findings):
    row = sheet.edit("Snippet Values", {"Header": "Stuff"})
    assert (await findings(), await findings(LIVE)) == ([], [("warning", "E12", row)])


async def test_the_modified_broad_keywords_of_an_old_account_pass(sheet, findings):
    sheet.edit("Keyword", {"Keyword": "+sencha +tea"})
    assert await findings() == []


async def test_our_own_file_has_no_finding(findings):
    assert await findings() == await findings(LIVE, Pages()) == []


@pytest.mark.parametrize(
    ("severity", "code", "column", "cells"),
    [
        ("error", "E01", "Headline 1", {"Headline 2": "a" * 31}),
        ("error", "E01", "Headline 1", {"Path 1": "a" * 16}),
        ("error", "E01", "Link Text", {"Link Text": "a" * 26}),
        ("error", "E01", "Snippet Values", {"Snippet Values": f"a\nb\n{'c' * 26}"}),
        ("error", "E03", "Headline 1", {"Headline 2": "Sencha Tea"}),
        ("warning", "E03", "Headline 1", {"Headline 2": "Sencha tea"}),
        ("warning", "E04", "Headline 1", {"Headline 2": "Buy Now!"}),
        ("error", "E06", "Budget", {"Budget": "0"}),
        ("error", "E12", "Budget", {"Languages": "en;he"}),
        ("warning", "E40", "Snippet Values", {"Snippet Values": "a\nb\nc, d"}),
        ("error", "E08", "Keyword", {"Keyword": "tea (green)"}),
        ("error", "E13", "Snippet Values", {"Snippet Values": "a\nb"}),
        ("error", "E14", "Headline 1", {"Path 2": "tins"}),
        ("error", "E14", "Link Text", {"Description Line 2": ""}),
        ("error", "E40", "Headline 1", {"Description 1": "Call 202-555-0100"}),
        ("error", "E40", "Headline 1", {"Headline 2": "{KeyWord:Tea"}),
        ("error", "E40", "Callout text", {"Callout text": "Fresh!"}),
        ("warning", "E40", "Headline 1", {"Description 1": "Tea, cups and more..."}),
        ("error", "E51", "Headline 1", {"Final URL": "tea.example"}),
        ("error", "E51", "Link Text", {"Final URL": ""}),
        ("warning", "W02", "Callout text", {"Callout text": "FRESH"}),
        ("warning", "W04", "Headline 1", {"Headline 15": ""}),
        ("warning", "W21", "Callout text", {"Callout text": "Sencha Tea"}),
        ("warning", "W23", "Budget", {"Budget": "3.00"}),
        ("warning", "W30", "Budget", {"Networks": "Google search;Search Partners"}),
        ("warning", "W31", "Budget", {"Networks": "Google search;Display Network"}),
        ("warning", "W32", "Budget", {"Targeting method": "Location of presence or Area of interest"}),
        ("warning", "W33", "Budget", {"Broad match keywords": "On"}),
        ("warning", "W34", "Budget", {"AI Max": "Enabled"}),
        ("warning", "W34", "Budget", {"Text customization": "Enabled"}),
        ("warning", "W34", "Budget", {"Final URL expansion": "Enabled"}),
        ("warning", "W35", "Budget", {"Bid Strategy Type": "Maximize clicks"}),
    ],
)
async def test_a_planted_fault_is_found_at_its_row(sheet, findings, severity, code, column, cells):
    row = sheet.edit(column, cells)
    assert await findings() == [(severity, code, row)]


@pytest.mark.parametrize(
    "cells",
    [
        {"Headline 2": "Tea in {LOCATION(City):Your Town}"},
        {"Headline 2": "Ends {COUNTDOWN(2027-12-31 23:59:59,5)}"},
        {"Headline 2": "Tea for {CUSTOMIZER.price}"},
        {"Headline 2": "Free Shipping, 50% Off"},
        {"Final URL": "https://elsewhere.example/?k={keyword}"},
    ],
)
async def test_what_a_live_ad_may_hold_passes(sheet, findings, cells):
    sheet.edit("Headline 1", cells)
    assert await findings() == []


@pytest.mark.parametrize(
    "negative",
    [
        {"Ad Group": "Sencha", "Criterion Type": "Negative Phrase", "Keyword": "tea buy"},
        {"Criterion Type": "Campaign Negative Exact", "Keyword": "Sencha Tea Buy"},
        {"Criterion Type": "Campaign Negative Broad", "Keyword": "buy sencha"},
        {"Campaign": "<Account-level>", "Criterion Type": "Negative Phrase", "Keyword": "buy"},
        {"Campaign": "", "Shared set name": "Junk", "Criterion Type": "Negative Phrase", "Keyword": "buy"},
    ],
)
async def test_a_negative_at_any_level_blocks_until_it_is_removed(sheet, tmp_path, negative):
    sheet.add({"Shared set name": "Junk"})
    row = sheet.add(negative)
    (issue,) = (await check(sheet.save(tmp_path / "a.csv"))).errors
    assert (issue.code, issue.campaign, issue.group, issue.text) == (
        "E09",
        "Teas",
        "Sencha",
        "sencha tea buy",
    )
    assert f"in row {row}" in issue.message
    sheet.rows[-1]["Status"] = "Removed"
    assert (await check(sheet.save(tmp_path / "a.csv"))).errors == ()


async def test_a_negative_of_another_group_is_no_conflict_but_its_keyword_is_a_repeat(sheet, findings):
    for like in ("Max CPC", "Headline 1"):
        sheet.add({"Ad Group": "Other"}, like)
    sheet.add({"Ad Group": "Other", "Criterion Type": "Negative Phrase", "Keyword": "buy"})
    shared = sheet.add({"Ad Group": "Other"}, like="Keyword")
    twice = sheet.add({}, like="Keyword")
    assert await findings() == [("error", "E03", twice), ("warning", "W03", shared)]


@pytest.mark.parametrize(
    ("dropped", "code", "reported_at"),
    [("Keyword", "E12", "Max CPC"), ("Headline 1", "E12", "Max CPC"), ("Location", "E50", "Budget")],
)
async def test_a_missing_part_is_an_error(sheet, findings, dropped, code, reported_at):
    sheet.drop(dropped)
    assert await findings() == [("error", code, sheet.edit(reported_at, {}))]


async def test_a_group_has_at_most_three_ads_on_one_site(sheet, findings):
    sheet.add({"Final URL": "https://shop.tea.example/"}, like="Headline 1")
    sheet.add({"Final URL": "https://www.tea.example/"}, like="Headline 1")
    assert await findings() == []
    sheet.add({"Final URL": "https://coffee.example/"}, like="Headline 1")
    assert [code for _, code, _ in await findings()] == ["E13", "E51"]


async def test_limits_that_are_only_ours_do_not_apply(sheet, findings):
    sheet.edit("Budget", {"Bid Strategy Type": "Maximize conversions"})
    for number in range(120):
        sheet.add({"Keyword": f"tea {number}", "Criterion Type": "Broad"}, like="Keyword")
        sheet.add({"Keyword": f"job {number}", "Criterion Type": "Campaign Negative Phrase"})
    sheet.rows += [row | {"Campaign": f"Copy {number}"} for number in range(6) for row in sheet.rows]
    assert {code for _, code, _ in await findings()} == {"W03"}


async def test_broad_match_warns_without_bidding_on_conversions(sheet, findings):
    sheet.edit("Keyword", {"Criterion Type": "Broad"})
    assert await findings() == [("warning", "W33", 2)]


@pytest.mark.parametrize(
    ("column", "status"),
    [("Headline 1", "Status"), ("Max CPC", "Ad Group Status"), ("Budget", "Campaign Status")],
)
async def test_what_is_paused_only_warns_and_what_is_removed_is_ignored(sheet, findings, column, status):
    row = sheet.add(
        {"Headline 2": "a" * 31, "Final URL": f"{SITE}/gone", "Approval Status": "Disapproved"}, "Headline 1"
    )
    entity = sheet.rows[-1] if status == "Status" else sheet.first(column)
    pages = Pages(gone=404)
    entity[status] = "Paused"
    assert await findings(None, pages) == [("warning", "E01", row)]
    entity[status] = "Removed"
    assert await findings(None, pages) == []
    assert f"{SITE}/gone" not in pages.asked


async def test_our_file_is_paused_for_import_and_its_faults_are_still_errors(tmp_path):
    sheet = sheet_of(make_input())
    sheet.edit("Headline 1", {"Headline 2": "a" * 31})
    result = await check(sheet.save(tmp_path / "account.csv"))
    assert (result.exit_code, [issue.code for issue in result.errors]) == (3, ["E01"])
    assert result.account.campaigns[0].status is Status.PAUSED


async def test_a_business_adds_its_avoid_trademark_and_claim_rules(sheet, findings):
    row = sheet.edit(
        "Headline 1", {"Headline 2": "Cheap Tea", "Headline 3": "Save 35%", "Headline 4": "Acme"}
    )
    advertiser = make_input(business=make_business(avoid=("cheap",), competitors=("Acme",)))
    assert await findings() == []
    assert await findings(advertiser) == [
        ("error", "E05", row),
        ("error", "E41", row),
        ("warning", "W01", row),
    ]


async def test_dead_and_unverified_pages_are_named_by_row(sheet, findings):
    ad, sitelink = sheet.edit("Headline 1", {}), sheet.edit("Link Text", {})
    assert await findings(None, Pages(sencha=404, story=403)) == [
        ("error", "E15", ad),
        ("warning", "W22", sitelink),
    ]


async def test_an_image_campaign_is_checked_too(tmp_path):
    campaign = planned_campaign(kind=Kind.PERFORMANCE_MAX, bidding=Strategy.MAXIMIZE_CONVERSIONS)
    groups = {"sencha": asset_group(search_themes=("green tea",))}
    sheet = sheet_of(drafts=make_drafts(campaign, [], assets=None, asset_groups=groups))
    assert (await check(sheet.save(tmp_path / "a.csv"))).errors == ()
    sheet.edit("Headline 1", {"Long headline 1": "a" * 91})
    sheet.add({"Keyword": "green", "Criterion Type": "Campaign Negative Phrase"})
    assert [issue.code for issue in (await check(sheet.save(tmp_path / "a.csv"))).errors] == ["E01", "E09"]


async def test_rows_that_are_not_modelled_are_counted(sheet, tmp_path):
    sheet.add({"Audience segment": "Tea lovers", "Status": "Enabled"})
    result = await check(sheet.save(tmp_path / "account.csv"))
    assert (result.exit_code, result.unmodelled_rows) == (0, 1)
    assert "1 row" in result.notes[0]


async def test_the_events_end_with_the_findings_and_the_channel_closes(sheet, tmp_path):
    sink, events = EventSink.channel()
    await check(sheet.save(tmp_path / "account.csv"), events=sink)
    assert [envelope.event.type async for envelope in events] == ["step", "step", "validation"]


def run_directory(out, advertiser, drafts, *, exported):
    files = (
        {"google-ads/editor/account.csv": write_editor(resolve_account(advertiser, drafts))}
        if exported
        else {}
    )
    workspace = Workspace(input=advertiser, drafts=drafts, settings=Settings(provider="offline"))
    with RunStore.create(out, workspace, files) as store:
        return store.run_dir


async def test_in_a_run_directory_the_import_file_is_checked_as_the_user_left_it(tmp_path):
    advertiser = make_input(business=make_business(name="Wow!! Tea"))
    drafts = make_drafts(groups=[group_draft(descriptions=("Sencha by Wow!! Tea.",))])
    run_dir = run_directory(tmp_path, advertiser, drafts, exported=True)
    result = await check(run_dir)
    assert result.errors == ()
    sheet = Sheet(result.source.read_bytes())
    sheet.edit("Headline 1", {"Headline 2": "Free Tea 🍵"})
    sheet.save(result.source)
    assert [issue.code for issue in (await check(run_dir)).errors] == ["E40"]


async def test_a_run_without_an_import_file_is_checked_as_far_as_it_is_built(tmp_path):
    result = await check(run_directory(tmp_path, make_input(), make_drafts(groups=[]), exported=False))
    assert [(issue.code, issue.campaign) for issue in result.errors] == [("E12", "Teas")]
    with pytest.raises(InputError, match="no campaign yet"):
        await check(run_directory(tmp_path, make_input(), Drafts(), exported=False))


async def test_a_path_that_holds_no_account_is_bad_input(tmp_path):
    (tmp_path / "catalog.csv").write_text("name,url\nTea,https://tea.example/\n", "utf-8")
    for path in (tmp_path, tmp_path / "catalog.csv", tmp_path / "missing.csv"):
        with pytest.raises(InputError):
            await check(path)


TEXTS = st.text(st.sampled_from("ab1 .,!?-+=@#'\"&{}:é茶"), min_size=1, max_size=6).map(
    lambda text: " ".join(text.split())
)


@given(headline=TEXTS, path=TEXTS, variant=TEXTS, negative=TEXTS)
def test_whatever_passes_the_final_check_passes_when_read_back(tmp_path, headline, path, variant, negative):
    advertiser = replace(LIVE, business=make_business(description="1 11 111 1111 1.1"))
    for changes in (
        {"headlines": ("Sencha", "Tea", headline)},
        {"path1": path},
        {"keywords": KeywordSpec((variant, "sencha"))},
        {"negatives": (phrase(negative), phrase(negative))},
    ):
        drafts = make_drafts(groups=[group_draft(**changes)])
        account = resolve_account(advertiser, drafts)
        if not errors_in(Rulebook(advertiser).account(drafts, account)):
            (tmp_path / "account.csv").write_bytes(write_editor(account))
            walker = RuleWalker(advertiser, Facts(advertiser))
            assert errors_in(walker.account(read_editor(tmp_path / "account.csv"))) == []


@pytest.mark.parametrize(("samples", "least"), [("written", 15), ("real", 50)], indirect=["samples"])
async def test_no_text_that_google_approved_raises_an_error_even_with_everything_enabled(
    samples, least, tmp_path
):
    approved_rows = 0
    for export in (samples / "editor").iterdir():
        sheet = Sheet(export.read_bytes())
        for row in sheet.rows:
            row.update({column: "Enabled" for column in row if row[column] in ("Paused", "Removed")})
        approved = {
            number for number, row in enumerate(sheet.rows, 2) if row["Approval Status"] == "Approved"
        }
        approved_rows += len(approved)
        errors = (await check(sheet.save(tmp_path / export.name))).errors
        assert [issue for issue in errors if issue.row in approved] == []
    assert approved_rows > least


async def test_a_fault_planted_in_an_export_is_found(samples, tmp_path):
    sheet = Sheet((samples / "editor" / "search-maxclicks-danish-2025-11.csv").read_bytes())
    assert (await check(sheet.save(tmp_path / "a.csv"))).errors == ()
    sheet.edit("Headline 1", {"Headline 1": "a" * 31, "Description 1": "Ring nu!!"})
    sheet.add({"Ad Group": "", "Criterion Type": "Campaign Negative Broad"}, like="Keyword")
    sheet.drop("Location")
    codes = {issue.code for issue in (await check(sheet.save(tmp_path / "a.csv"))).errors}
    assert codes == {"E01", "E09", "E40", "E50"}


async def test_a_view_of_ads_alone_lacks_no_keyword_or_location(samples):
    result = await check(samples / "editor" / "rsa-pins-view-2026-01.csv")
    assert not {issue.code for issue in (*result.errors, *result.warnings)} & {"E12", "E50", "W05"}
    assert "locations, keywords" in result.notes[0]
