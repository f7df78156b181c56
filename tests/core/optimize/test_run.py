import asyncio
import json
import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from mads_core.agent import ChatResponse, LoopDriver, ScriptedDriver, ToolCall
from mads_core.errors import ChatError, InputError
from mads_core.google.account import Account, AdGroup, Campaign, Keyword, Match
from mads_core.google.editor import write_editor
from mads_core.google.entity import Status
from mads_core.google.reports import read_report
from mads_core.google.statistics import Statistics
from mads_core.missions.drivers import Drivers
from mads_core.offline.turns import answer
from mads_core.optimize import OptimizeConfig, optimize
from mads_core.report.optimization import review
from mads_core.run import RunConfig, generate
from mads_core.workspace.optimization import read_optimization
from tests.support.builders import make_input
from tests.support.reports import (
    FEBRUARY,
    JANUARY,
    campaign,
    done,
    keyword,
    offline,
    optimized,
    page_of,
    random_account,
    save,
    save_all,
    search,
    tea_shop,
)


@pytest.fixture
def run(tmp_path):
    def run(files, drivers=None, target=None, **given):
        return optimized(
            save_all(tmp_path / "reports", files), tmp_path / "out", drivers, target_cpa=target, **given
        )

    return run


def lines_of(result):
    return result.change_file.read_text(encoding="utf-16").replace("\t", "|").splitlines()


def texts(changes):
    return {change.text for change in changes}


def turn(tool, **arguments):
    return ChatResponse(tool_calls=[ToolCall("id", tool, arguments)])


def scripted(*replies):
    return Drivers(ScriptedDriver({"optimize": replies}))


async def test_the_change_file_holds_only_the_changed_cells(run):
    result = await run(tea_shop())
    assert lines_of(result) == [
        "Campaign|Ad Group|Budget|Keyword|Criterion Type|Status|Max CPC|Final URL",
        "Tea||60.00|||||",
        "Tea|||jobs|Campaign Negative Phrase|Enabled||",
        "Tea|||boston tea party|Campaign Negative Exact|Enabled||",
        "Tea|Green||loose leaf|Phrase|Paused||",
        "Tea|Green||teapot|Phrase||1.60|",
        "Tea|Green||organic matcha tin|Exact|Enabled|2.00|",
        "Mugs||90.00|||||",
    ]
    report = (result.run_dir / "report.md").read_text(encoding="utf-8")
    assert (
        "From 1 Jan to 31 Jan 2026, this keyword cost $400.00 for 400 clicks and brought 8 conversions at "
        "$50.00 each. At the campaign's average, $8.72 a conversion, you would expect about 46 conversions."
    ) in report
    assert "It blocks: tea picker jobs; tea shop jobs; jobs in tea." in report
    assert "searches that cost $330.00 and had no conversion" in report
    assert json.loads((result.run_dir / "run.json").read_bytes())["status"] == "success"


async def test_a_costly_campaign_is_cut_further_only_against_a_stated_target(run):
    files = tea_shop()
    files["campaigns.csv"][1]["Bid strategy type"] = "Maximize conversions"
    result = await run(files, target=20)
    assert {each.campaign: each.after for each in result.changes if not each.text} == {
        "Tea": 6000,
        "Mugs": 8000,
    }


async def test_whole_unit_currencies_get_whole_amounts(run):
    rows = [
        keyword("tea", 1000, 100, cpc=90, currency="JPY"),
        keyword("pot", 400, 8, bid="99", cpc=90, currency="JPY"),
    ]
    result = await run({"k.csv": rows, "c.csv": [campaign("Tea", 1400, 108, cpc=90, currency="JPY")]})
    assert "Tea|Green|pot|Phrase|80.00" in lines_of(result)


@pytest.mark.parametrize("seed", range(5))
async def test_planted_waste_and_winners_are_found(run, seed):
    result = await run(random_account(seed, planted=True))
    assert texts(result.changes) >= {"vacancy", "zzz homework", "xxx same day"}


async def test_pure_noise_gets_a_change_in_at_most_one_account_of_twenty(tmp_path):
    results = [
        await optimized(save_all(tmp_path / "in", random_account(seed, 150)), tmp_path / str(seed))
        for seed in range(60)
    ]
    assert all(result.tests > 20 for result in results)
    assert sum(bool(result.changes or result.advice) for result in results) <= 3


async def test_nothing_worth_changing_is_a_success_with_no_file(run):
    result = await run({"s.csv": [search("tea", 300, 30), search("chai", 5, 0)]})
    assert (result.exit_code, result.change_file) == (0, None)
    assert not (result.run_dir / "google-ads").exists()
    assert "Nothing worth changing" in (result.run_dir / "report.html").read_text(encoding="utf-8")


async def test_without_the_live_keywords_a_negative_is_advice(run):
    result = await run({"s.csv": tea_shop()["searches.csv"]})
    assert texts(result.advice) == {"jobs", "boston tea party", "organic matcha tin"}
    assert result.change_file is None


async def test_a_keywords_report_that_misses_a_group_does_not_tell_the_live_keywords(run):
    files = tea_shop()
    files["searches.csv"].append(search("chai", 5, 0, group="Spiced"))
    assert texts((await run(files)).advice) == {"jobs", "boston tea party"}


async def test_a_change_with_no_campaign_is_advice(run, tmp_path):
    files = tea_shop()
    save(tmp_path / "reports" / "s.csv", files.pop("searches.csv"), without=["Campaign", "Ad group"])
    result = await run(files)
    assert texts(result.advice) == {"jobs", "boston tea party", "organic matcha tin"}
    assert "jobs" not in "".join(lines_of(result))
    assert result.metrics.clicks == 3500


async def test_a_search_of_performance_max_is_advice(run):
    rows = [row | {"Match type": "Performance Max"} for row in tea_shop()["searches.csv"]]
    result = await run({"s.csv": rows})
    assert result.changes == ()
    assert all("Search campaign" in change.held_because for change in result.advice)


@pytest.fixture
def export(tmp_path):
    keywords = (Keyword("boston tea party", Match.EXACT), Keyword("teapot", Match.PHRASE))
    tea = Campaign(
        "Tea", daily_budget=900, ad_groups=(AdGroup("Green", 500, keywords),), status=Status.ENABLED
    )

    def export(**changes):
        (tmp_path / "account.csv").write_bytes(write_editor(Account((replace(tea, **changes),))))
        return tmp_path / "account.csv"

    return export


async def test_an_export_tells_the_live_keywords_and_negatives(run, export):
    files = {"s.csv": tea_shop()["searches.csv"]}
    first = await run(files, account=export())
    assert texts(first.changes) == {"jobs", "organic matcha tin"}
    shutil.rmtree(first.run_dir)
    excluding = export(negatives=(Keyword("jobs", Match.BROAD),))
    assert texts((await run(files, account=excluding)).changes) == {"organic matcha tin"}


async def test_where_they_differ_the_reports_are_the_truth(run, export):
    files = tea_shop()
    files["keywords.csv"].append(
        keyword("boston tea party", 0, 0, status="Removed") | {"Match type": "Exact"}
    )
    result = await run(files, account=export(status=Status.PAUSED))
    before = {each.text or each.campaign: each.before for each in result.changes}
    assert (before["teapot"], before["Tea"], before["boston tea party"]) == (200, 5000, None)


async def test_a_campaign_is_paused_until_a_report_shows_it_running(run, export):
    files, paused = tea_shop(), export(status=Status.PAUSED)
    result = await run({"s.csv": files["searches.csv"]}, account=paused)
    assert result.changes == ()
    assert any("not judged" in note for note in result.notes)
    assert "jobs" in texts((await run({"k.csv": files["keywords.csv"]}, account=paused)).changes)


async def test_reports_that_name_no_currency_give_bare_amounts(run, tmp_path):
    save(tmp_path / "reports" / "k.csv", tea_shop()["keywords.csv"], without=["Currency code"])
    result = await run({})
    assert "cost 400.00 for 400 clicks and brought no conversion" in (result.run_dir / "report.md").read_text(
        encoding="utf-8"
    )


async def test_a_run_directory_stands_for_its_account_and_its_business(run, tmp_path):
    made = await generate(make_input(), offline(), None, RunConfig(out=tmp_path / "made"))
    first = made.account.campaigns[0]
    where = (first.name, first.ad_groups[0].name)
    rows = [search(first.ad_groups[0].keywords[0].text, 900, 90, *where), search("zoo hours", 200, 0, *where)]
    result = await run({"s.csv": rows}, account=made.run_dir)
    assert texts(result.changes) == {"zoo hours"}
    assert result.business == make_input().business.name


async def test_reports_in_another_currency_than_the_business_are_refused(run, tmp_path):
    with pytest.raises(InputError, match="the reports are in EUR"):
        await run({"s.csv": [search("tea", 1, 0, currency="EUR")]}, advertiser=make_input())
    assert not (tmp_path / "out").exists()


async def test_formulas_and_markup_stay_text_in_every_file(run):
    files = tea_shop()
    files["searches.csv"] += [search("=1+cmd|a0", 200, 0), search("<img src=x onerror=alert(1)>", 200, 0)]
    for row in (row for rows in files.values() for row in rows if row["Campaign"] == "Tea"):
        row["Campaign"] = "=<b>Tea</b>"
    result = await run(files)
    assert "jobs" in texts(result.changes)
    cells = [cell for line in lines_of(result) for cell in line.split("|")]
    assert " =<b>Tea</b>" in cells
    assert not any(cell.startswith("=") or "cmd" in cell or "img" in cell for cell in cells)
    for name in ("report.md", "report.html"):
        report = (result.run_dir / name).read_text(encoding="utf-8")
        assert "&lt;img src=x" in report
        assert "<img src=x" not in report
        assert "<b>Tea" not in report


async def test_a_failed_attempt_leaves_nothing_to_the_next(run):
    negative = {"campaign": "Tea", "text": "jobs", "match": "phrase", "reason": "Job seekers."}
    ending = turn("finish", summary="All is well.")
    result = await run(
        tea_shop(), scripted(turn("add_negatives", negatives=[negative]), ChatError("down"), ending)
    )
    assert (result.exit_code, result.changes, result.summary) == (0, (), "All is well.")


async def test_an_unfinished_mission_writes_the_evidence_but_no_change_file(run):
    negative = {"campaign": "Tea", "text": "jobs", "match": "phrase", "reason": "Job seekers."}
    result = await run(tea_shop(), scripted(turn("add_negatives", negatives=[negative])))
    assert (result.exit_code, result.change_file) == (1, None)
    assert "boston tea party" in (result.run_dir / "report.md").read_text(encoding="utf-8")


async def test_an_interrupted_run_says_so(run, tmp_path):
    class Interrupting:
        async def complete(self, request):
            task.cancel()
            await asyncio.sleep(0)
            return answer(request)

    task = asyncio.ensure_future(run(tea_shop(), Drivers(LoopDriver(Interrupting()))))
    with pytest.raises(asyncio.CancelledError):
        await task
    [record] = (tmp_path / "out").glob("*/run.json")
    assert json.loads(record.read_bytes())["exit_code"] == 130


async def test_every_report_can_be_optimized(samples, tmp_path):
    for path in (samples / "reports").iterdir():
        result = await optimize(path, offline(), OptimizeConfig(out=tmp_path))
        assert result.exit_code == 0
        assert path.name in (result.run_dir / "report.md").read_text(encoding="utf-8")


async def test_control_characters_reach_no_file(run, tmp_path):
    files = tea_shop()
    files["searches.csv"].append(search("bell\x07 \x1b[2jring\u202e", 300, 0))
    for row in (row for rows in files.values() for row in rows if row["Campaign"] == "Tea"):
        row["Campaign"] = "T\x1b\x08e\x9ba"
    files["odd\x1b.csv"] = files.pop("campaigns.csv")
    result = await run(files)
    assert {each.campaign for each in result.changes} == {"Tea", "Mugs"}
    for path in (path for path in result.run_dir.rglob("*") if path.is_file()):
        text = path.read_text(encoding="utf-16" if path.suffix == ".csv" else "utf-8")
        assert not any(each in text for each in ("\x07", "\x08", "\x1b", "\x9b", "\u202e", "\\u001b")), path


async def test_reports_that_ended_long_ago_give_advice_unless_that_is_known(tmp_path):
    for age, is_written in ((61, False), (60, True)):
        end = OptimizeConfig().today - timedelta(age)
        reports = save_all(tmp_path / "reports", tea_shop(), f"{end - timedelta(29)} - {end}")
        result = await optimized(reports, tmp_path / "out", allow_old_reports=False)
        assert (bool(result.changes), bool(result.advice), bool(result.change_file)) == (
            is_written,
            not is_written,
            is_written,
        )
        assert any("--allow-old-reports" in note for note in result.notes) is not is_written


async def test_an_account_that_has_none_of_the_reported_campaigns_is_refused(run, export, tmp_path):
    with pytest.raises(InputError, match='They name "Tea"; "Mugs", and it has "Coffee"'):
        await run(tea_shop(), account=export(name="Coffee"))
    assert not (tmp_path / "out").exists()


async def test_a_file_that_cannot_be_read_holds_back_all_that_it_could_prevent(run, tmp_path):
    save(tmp_path / "reports" / "late.csv", [search("tea shop jobs", 9, 3) | {"Cost": "#REF!"}], FEBRUARY)
    result = await run(tea_shop())
    assert result.changes == ()
    assert all("late.csv could not be read" in each.held_because for each in result.advice)
    assert {("Add negative", "jobs"), ("Change budget", "Mugs")} <= done(result.advice)


@pytest.mark.parametrize("why", ["broken", "old"])
async def test_advice_takes_no_waste_off_a_budget_too(run, tmp_path, why):
    sound = [keyword(f"{kind} tea", 300, 30) for kind in ("black", "white", "mint", "iced")]
    files = {"k.csv": [*sound, keyword("loose leaf", 900, 0)], "c.csv": [campaign("Tea", 2100, 120)]}
    if why == "broken":
        files["s.csv"] = [search("tea", 9, 3) | {"Cost": "#REF!"}]
    result = await run(files, target=10, allow_old_reports=why != "old")
    assert (result.changes, done(result.advice)) == ((), {("Pause keyword", "loose leaf")})


@pytest.mark.parametrize(("name", "holds_back"), [("may.pdf", True), ("may.csv.gz", True), ("a.png", False)])
async def test_a_report_in_another_format_holds_changes_back(run, tmp_path, name, holds_back):
    (save_all(tmp_path / "reports", tea_shop()) / name).write_bytes(b"\x89")
    result = await run({})
    assert (bool(result.advice), bool(result.changes)) == (holds_back, not holds_back)


async def test_what_was_never_tested_is_not_called_sound(run):
    result = await run({"k.csv": [keyword("green tea", 1, 1), keyword("teapot", 1, 0)]})
    assert (result.tests, review(result).verdict.title) == (0, "Too little data")


async def test_a_folder_of_reports_inside_is_named_as_unread(run, tmp_path):
    save(tmp_path / "reports" / "may" / "searches.csv", [search("tea shop jobs", 9, 3)])
    (tmp_path / "reports" / "empty").mkdir()
    skipped = {each.name: each.remark for each in (await run(tea_shop())).files if not each.rows}
    assert skipped == {"may": "a folder; move its reports up for them to count"}


async def test_a_negative_lists_more_searches_than_fit_beside_its_evidence(run):
    files = tea_shop()
    files["searches.csv"] += [search(f"jobs town{number}", 30 - number, 0) for number in range(25)]
    result = await run(files)
    beside, below = page_of(result).split("## What the negatives block")
    assert "; and 18 more. See" in beside
    assert all(f"jobs town{number}" in below for number in range(25))
    assert "jobs town24" in (result.run_dir / "report.html").read_text("utf-8").split('id="blocked"')[1]


async def test_money_that_brought_nothing_is_listed_with_or_without_a_verdict(run):
    result = await run(tea_shop())
    listed = {each.evidence.name: each for each in result.under_review}
    assert (listed["jobs in tea"].note, listed["loose leaf"].note) == ("Stopped",) * 2
    assert "| tea dress | Tea > Green | $3.00 | 0.1% | 3 | 0 | For review |" in page_of(result)
    assert done([listed["tea dress"].exclusion]) == {("Add negative", "tea dress")}


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([campaign("Mugs", 1000, 20, budget="9.00")], "No campaign like it could use its budget"),
        ([campaign("Mugs", 1000, 20, shared="Home")], "Its budget is shared"),
        ([campaign("Mugs", 40, 2, budget="9.00")], "chance could explain that so far"),
    ],
)
async def test_a_costly_campaign_that_is_left_alone_says_why(run, rows, why):
    result = await run({"c.csv": [campaign("Tea", 2000, 200), *rows]})
    assert result.changes == ()
    assert why in next(each.note for each in result.campaigns if each.campaign == "Mugs")


async def test_budget_goes_to_no_campaign_that_returns_less_whatever_their_targets(run):
    rows = [
        campaign("High", 5000, 400, "200.00", "Target ROAS", value=40_000) | {"Target ROAS": "2000%"},
        campaign("Low", 5000, 400, "190.00", "Target ROAS", "limited by budget", value=9000)
        | {"Target ROAS": "150%"},
    ]
    assert done((await run({"c.csv": rows})).changes) == {("Change budget", "High")}


async def test_budgets_that_trade_money_can_only_be_declined_together(run):
    result = await run(tea_shop())
    moved = {str(number) for number, each in enumerate(result.changes) if each.action == "Change budget"}
    rows = next(each for each in review(result).decisions if each.anchor == "changes").table.rows
    assert [set(row[0].keys) for row in rows if "budget" in row[0]] == [moved, moved]


async def test_a_campaign_with_no_conversion_is_cut_without_a_target_and_named_first(run):
    result = await run({"c.csv": [campaign("Tea", 2000, 200), campaign("Rivals", 900, 0, "40.00")]})
    assert [(each.campaign, each.after) for each in result.changes] == [("Rivals", 3200)]
    assert "Campaigns with no conversion at all" in page_of(result).partition("## Changes")[0]


async def test_a_campaign_that_may_only_lack_tracking_has_no_bid_cut(run):
    files = {
        "c.csv": [campaign("Tea", 2000, 200), campaign("Rivals", 900, 0, "40.00")],
        "k.csv": [keyword("tea", 2000, 200), *(keyword(f"rival {n}", 300, 0, "Rivals") for n in range(3))],
    }
    assert done((await run(files, target=10)).changes) == {("Change budget", "Rivals")}


@pytest.mark.parametrize(("conversions", "action"), [(0, "Pause keyword"), (1, "Change bid")])
async def test_a_page_that_some_keywords_of_several_groups_share_is_judged(run, conversions, action):
    page = "https://tea.example/outlet"
    poor = [
        keyword(f"outlet {n}", 30, conversions, group=f"Kind {n}") | {"Final URL": page} for n in range(9)
    ]
    sound = [keyword(f"tea {n}", 200, 20, group=f"Kind {n}") | {"Final URL": " --"} for n in range(9)]
    files = {"k.csv": [*poor, *sound], "c.csv": [campaign("Tea", 2070, 180 + 9 * conversions)]}
    result = await run(files, target=10)
    assert done(result.changes) == {(action, row["Keyword"]) for row in poor}
    assert {(each.evidence.name, each.metrics.clicks) for each in result.changes} == {(page, 30)}
    listed = [each.note for each in result.under_review if each.evidence.name == page]
    assert listed == ["For review" if conversions else "Stopped"]


@pytest.mark.parametrize(("target", "budgets"), [(15, []), (9, [4000])])
async def test_a_budget_is_saved_only_where_most_of_it_is_lost(run, target, budgets):
    result = await run({"c.csv": [campaign("Tea", 4000, 200)]}, target=target)
    assert [each.after for each in result.changes] == budgets
    assert ("makes no conversion cheaper" in result.campaigns[0].note) == (not budgets)


@pytest.mark.parametrize("elsewhere", [0, 1])
async def test_a_search_that_hardly_converts_is_excluded_unless_any_row_shows_it_sound(run, elsewhere):
    files = tea_shop()
    files["searches.csv"] += [
        *(search(f"blend{n}", 200, 18 + n % 5) for n in range(20)),
        search("kettle hymn", 900, 2),
        search("kettle hymn", 9, elsewhere, "Mugs", "All"),
    ]
    result = await run(files)
    assert (("Add negative", "kettle hymn") in done(result.changes)) == (not elsewhere)
    notes = [each.note for each in result.left_alone if each.evidence.name == "kettle hymn"]
    assert ["which converted" in each for each in notes] == [True] * elsewhere
    assert result.under_review[0].evidence.name == "kettle hymn"


async def test_of_words_that_hardly_convert_only_the_searches_that_never_did_are_excluded(run):
    files = tea_shop()
    barren = [search(f"hymn {n}", 30, 0) for n in range(20)]
    files["searches.csv"] += [*barren, search("hymn tea set", 30, 1), search("hymn typo", 1, 0)]
    result = await run(files)
    negatives = {(each.text, each.match) for each in result.changes if each.evidence.name == "hymn"}
    assert negatives == {(row["Search term"], Match.EXACT) for row in barren}
    assert "which converted" in next(each.note for each in result.left_alone if each.evidence.name == "hymn")


async def test_single_searches_of_words_crowd_out_no_phrase(run):
    files = tea_shop()
    for word in ("hymn", "poem", "song"):
        files["searches.csv"] += [search(f"{word} {word}{n}", 30, n == 0) for n in range(31)]
    files["searches.csv"] += [search(f"blend{n}", 400, 38 + n % 5) for n in range(30)]
    negatives = [each for each in (await run(files)).changes if each.evidence.subject == "words"]
    assert [each.text for each in negatives if each.match is Match.PHRASE] == ["jobs"]
    assert len(negatives) == 61


async def test_a_new_keyword_has_the_bid_and_page_of_the_one_that_bought_its_search(run):
    files, page = tea_shop(), "https://tea.example/matcha"
    for row in files["keywords.csv"]:
        own = {"Max. CPC": "3.50", "Final URL": page}
        row.update(own if row["Keyword"] == "matcha" else {"Final URL": " --"})
    assert f"Tea|Green||organic matcha tin|Exact|Enabled|3.50|{page}" in lines_of(await run(files))


async def test_the_whole_result_is_stored(run):
    result = await run(tea_shop())
    assert read_optimization(result.run_dir) == result


async def test_statistics_need_not_come_from_a_folder(tmp_path):
    reports = map(read_report, sorted(save_all(tmp_path / "reports", tea_shop(), JANUARY).iterdir()))
    assert "jobs" in texts((await optimized(Statistics.of(reports), tmp_path / "out")).changes)
