"""Given only reports, optimize finds its earlier runs in the folder that it writes to."""

import pytest

from mads_core.errors import InputError
from tests.support.reports import (
    FEBRUARY,
    JANUARY,
    campaign,
    day_after,
    done,
    keyword,
    optimized,
    page_of,
    save_all,
    tea_shop,
)


@pytest.fixture
def month(tmp_path):
    def month(files, dates=JANUARY, folder="reports", **options):
        named = {f"{dates[-13:]}{name}": rows for name, rows in files.items()}
        return optimized(
            save_all(tmp_path / folder, named, dates),
            tmp_path / "out",
            **{"today": day_after(dates)} | options,
        )

    return month


def imported(teapot="1.60", loose_leaf="Paused"):
    """The tea shop, as its reports are once the first change file is live."""
    files = tea_shop()
    files["keywords.csv"][1]["Keyword status"] = loose_leaf
    files["keywords.csv"][2]["Max. CPC"] = teapot
    files["campaigns.csv"][0]["Budget"], files["campaigns.csv"][1]["Budget"] = "60.00", "90.00"
    files["searches.csv"] = files["searches.csv"][:2]
    return files


def fates(result):
    return {each.change.text or each.change.campaign: each.fate for each in result.follow_ups}


@pytest.mark.parametrize("dates", [JANUARY, "All time"])
@pytest.mark.parametrize("again", [tea_shop(), imported() | {"searches.csv": tea_shop()["searches.csv"]}])
async def test_the_same_days_move_nothing_twice(month, dates, again):
    first = await month(tea_shop(), dates)
    second = await month(again, dates)
    assert first.changes
    assert (second.changes, second.advice) == ((), ())
    assert "It is judged again on reports of the days after that run" in page_of(second)


async def test_a_campaign_shows_all_its_cost_though_it_is_judged_since_its_budget_moved(month):
    await month(tea_shop())
    result = await month(imported(), FEBRUARY)
    assert ("Change budget", "Mugs") in done(result.changes)
    assert sum(each.evidence.metrics.cost for each in result.campaigns) == result.metrics.cost
    assert "| Mugs | $2,000.00 | 40 at $50.00 |" in page_of(result)
    assert "Since its budget last moved, it is far from its target." in page_of(result)


@pytest.mark.parametrize(("quiet", "clicks", "is_paused"), [(0, 42, True), (5, 42, False), (5, 120, True)])
async def test_months_without_waste_ask_for_more_evidence(month, quiet, clicks, is_paused):
    sound = [keyword(f"tea {n}", 200, 18 + n % 5) for n in range(12)]
    for number in range(1, quiet + 1):
        await month({"k.csv": sound}, f"2025-{number:02}-01 - 2025-{number:02}-28", f"old{number}")
    result = await month({"k.csv": [*sound, keyword("urn", clicks, 0)]})
    assert (("Pause keyword", "urn") in done(result.changes)) == is_paused


async def test_an_account_that_has_had_waste_is_not_asked_for_more_evidence(month):
    sound = [keyword(f"tea {n}", 200, 18 + n % 5) for n in range(12)]
    for number in range(1, 7):
        rows = [*sound, keyword("pot", 200, 0)] if number == 1 else sound
        await month({"k.csv": rows}, f"2025-{number:02}-01 - 2025-{number:02}-28", f"old{number}")
    assert ("Pause keyword", "urn") in done((await month({"k.csv": [*sound, keyword("urn", 42, 0)]})).changes)


async def test_waste_that_could_only_be_advised_on_was_found_all_the_same(month):
    sound = [keyword(f"tea {n}", 200, 18 + n % 5) for n in range(12)]
    for number in range(1, 6):
        unplaced = keyword("pot", 400, 0) | {"Match type": " --"}
        dates = f"2025-{number:02}-01 - 2025-{number:02}-28"
        earlier = await month({"k.csv": [*sound, unplaced]}, dates, f"old{number}")
        assert (earlier.changes, done(earlier.advice)) == ((), {("Pause keyword", "pot")})
    assert ("Pause keyword", "urn") in done((await month({"k.csv": [*sound, keyword("urn", 42, 0)]})).changes)


async def test_on_the_same_days_what_was_only_advice_may_be_written(month):
    first = await month({name: rows for name, rows in tea_shop().items() if name != "keywords.csv"})
    assert first.changes
    of_keywords = {("Pause keyword", "loose leaf"), ("Change bid", "teapot")}
    assert done((await month(tea_shop())).changes) - of_keywords == done(first.advice) != set()


async def test_days_before_a_run_do_not_tell_of_its_changes(month):
    await month(tea_shop(), today=day_after(FEBRUARY))
    result = await month(imported() | {"searches.csv": tea_shop()["searches.csv"]}, FEBRUARY)
    assert done(result.changes).isdisjoint({("Change bid", "teapot"), ("Change budget", "Mugs")})
    assert {(each.fate, each.since) for each in result.follow_ups if each.change.action != "Add keyword"} == {
        ("in_force", None)
    }


async def test_what_was_seen_in_force_and_is_no_longer_was_undone(month):
    def shop(status, clicks):
        rows = [
            keyword("loose leaf", clicks, 0, status=status),
            *(keyword(f"{k} tea", 200, 20) for k in "abcdef"),
        ]
        return {"k.csv": rows}

    assert done((await month(shop("Enabled", 400))).changes) == {("Pause keyword", "loose leaf")}
    await month(shop("Paused", 0), FEBRUARY)
    result = await month(shop("Enabled", 2), "1 March 2026 - 31 March 2026")
    assert (result.changes, fates(result)) == ((), {"loose leaf": "undone"})


@pytest.mark.parametrize("dates", [JANUARY, "2 January 2026 - 1 February 2026"])
async def test_a_renamed_campaign_keeps_its_memory(month, dates):
    await month(tea_shop())
    files = {
        name: [row | {"Campaign": row["Campaign"].replace("Tea", "Leaves")} for row in rows]
        for name, rows in imported().items()
    }
    result = await month(files, dates, "renamed")
    assert fates(result)["teapot"] == "in_force"
    assert done(result.changes).isdisjoint({("Change bid", "teapot"), ("Change budget", "Leaves")})


async def test_a_longer_report_that_holds_the_same_days_moves_no_bid_again(month):
    await month(tea_shop())
    result = await month(imported(), "1 January 2026 - 28 February 2026", "longer")
    assert done(result.changes).isdisjoint({("Change bid", "teapot"), ("Change budget", "Mugs")})


async def test_later_days_are_judged_alone_and_tell_how_a_change_turned_out(month):
    await month(tea_shop())
    result = await month(imported(), FEBRUARY)
    [bid] = (each for each in result.changes if each.text == "teapot")
    assert (bid.before, bid.after, bid.evidence.metrics.clicks, bid.evidence.period.days) == (
        160,
        128,
        400,
        28,
    )
    assert (
        "28 Feb 2026, its searches cost nothing. In the 31 days before, its searches cost $180.00"
        in page_of(result)
    )


async def test_later_days_that_are_good_end_the_cuts(month):
    await month(tea_shop())
    files = imported()
    files["keywords.csv"][2]["Conversions"] = "33.00"
    assert ("Change bid", "teapot") not in done((await month(files, FEBRUARY)).changes)


async def test_what_a_person_has_changed_or_undone_is_named_and_left(month):
    await month(tea_shop())
    result = await month(imported(teapot="2.50", loose_leaf="Enabled"), FEBRUARY)
    assert (fates(result)["teapot"], fates(result)["loose leaf"]) == ("changed", "undone")
    assert done(result.advice) >= {("Change bid", "teapot"), ("Pause keyword", "loose leaf")}
    assert "It has been changed since, to $2.50." in page_of(result)


async def test_what_was_undone_stays_so_when_the_changes_that_proved_the_import_are_replaced(month):
    def shop(budget):
        rows = [keyword("loose leaf", 400, 0), *(keyword(f"{k} tea", 200, 20) for k in "abcdef")]
        mugs = campaign("Mugs", 1000, 0, budget=budget)
        return {"k.csv": rows, "c.csv": [campaign("Tea", 1600, 120), mugs]}

    await month(shop("100.00"))
    first, again = [await month(shop("80.00"), FEBRUARY) for _ in range(2)]
    assert done(first.changes) == {("Change budget", "Mugs")}
    assert done(first.advice) == done(again.advice) == {("Pause keyword", "loose leaf")}
    assert again.changes == ()


async def test_a_file_that_was_never_imported_is_proposed_again_on_later_days(month):
    first = await month(tea_shop())
    result = await month(tea_shop(), FEBRUARY)
    assert set(fates(result).values()) == {"not_imported"}
    assert done(result.changes) >= done(first.changes)


async def test_advice_is_not_remembered_as_a_change(month, tmp_path):
    await optimized(save_all(tmp_path / "old", tea_shop()), tmp_path / "out", allow_old_reports=False)
    assert ("Change bid", "teapot") in done((await month(tea_shop())).changes)


async def test_another_clients_runs_in_the_same_folder_are_not_its_memory(month):
    await month(tea_shop())
    other = {
        name: [row | ({"Ad group": "Other"} if "Ad group" in row else {}) for row in rows]
        for name, rows in tea_shop().items()
    }
    result = await month(other, folder="other")
    assert result.follow_ups == ()
    assert ("Change budget", "Mugs") in done(result.changes)


async def test_clients_that_share_a_few_names_share_no_memory(month):
    def client(trade):
        rows = [keyword("emergency", 400, 8), *(keyword(f"{each} {trade}", 200, 20) for each in "abcdef")]
        return {"k.csv": rows, "c.csv": [campaign("Tea", 1600, 128)]}

    (await month(client("plumber"))).run_dir.joinpath("optimize.json").write_text("{", encoding="utf-8")
    result = await month(client("dentist"), folder="other")
    assert (result.follow_ups, done(result.changes)) == ((), {("Change bid", "emergency")})


async def test_a_damaged_memory_is_named_and_not_passed_over(month):
    ((await month(tea_shop())).run_dir / "optimize.json").write_text("{", encoding="utf-8")
    with pytest.raises(InputError, match=r"optimize\.json is damaged"):
        await month(tea_shop(), FEBRUARY)
