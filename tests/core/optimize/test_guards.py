import asyncio
import csv
import io
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mads_core.agent.tools import MissionTools
from mads_core.google.changes import apply
from mads_core.google.editor import change_file
from mads_core.input import load_input
from mads_core.optimize import OptimizeConfig
from mads_core.optimize.digest import digest
from mads_core.optimize.guards import why_budget_is_fixed
from mads_core.optimize.proposal import Proposal
from mads_core.optimize.sources import read_situation
from mads_core.optimize.tools import TOOLS, OptimizeContext
from mads_core.optimize.verdicts import weigh
from tests.support.builders import ROOT, make_input
from tests.support.market import SHAPES, Market
from tests.support.mugs import SITE, Shop
from tests.support.reports import campaign, keyword, save, save_all, search, situation_of, tea_shop

LISTS = {
    "add_negatives": "negatives",
    "add_keywords": "keywords",
    "pause_keywords": "keywords",
    "pause_groups": "groups",
    "change_bids": "bids",
    "change_group_bids": "groups",
    "move_budget": "moves",
}


class Mission:
    def __init__(self, situation):
        self.situation, self.findings = situation, weigh(situation)
        self.proposal = Proposal(situation, self.findings)
        self.tools = MissionTools(TOOLS, OptimizeContext(self.proposal), max_calls=1000)

    def call(self, tool, *entries):
        """The codes of the errors and then of the warnings."""
        arguments = {LISTS[tool]: [{"reason": "Because."} | entry for entry in entries]}
        output = asyncio.run(self.tools.call(tool, arguments))
        return [issue.code for issue in (*output.errors, *output.warnings)]

    def rows(self):
        """The filled cells of the change file."""
        written = [each.change for each in self.proposal.changes if not each.held_because]
        before = self.situation.live.account
        text = (change_file(before, apply(before, written)).content or b"").decode("utf-16")
        rows = csv.DictReader(io.StringIO(text), delimiter="\t")
        return [{column: cell for column, cell in row.items() if cell} for row in rows]


def mission_on(folder, files=None, advertiser=None):
    return Mission(situation_of(folder, files or tea_shop(), advertiser))


def named(text, match="phrase", **more):
    return {"campaign": "Tea", "text": text, "match": match} | more


def live(text, **more):
    return named(text, ad_group="Green", **more)


def move(amount, source="Mugs", receiver="Tea"):
    return {"from_campaign": source, "to_campaign": receiver, "amount": amount}


@pytest.mark.parametrize(
    ("tool", "entry", "code"),
    [
        ("add_negatives", named("leaf"), "E09"),
        ("add_negatives", named("BAGS"), "E09"),
        ("add_negatives", named("senchá"), "E09"),
        ("add_negatives", named("jobs", "broad"), "ARGS"),
        ("add_negatives", named("never searched"), "NOT_FOUND"),
        ("add_negatives", named("=jobs"), "E08"),
        ("add_negatives", named("-jobs"), "E08"),
        ("add_negatives", named("jobs", campaign="Coffee"), "NOT_FOUND"),
        ("add_negatives", named("jobs", reason=" "), "ARGS"),
        ("add_keywords", named("tea dress"), "NOT_FOUND"),
        ("add_keywords", named("green tea", "exact"), "EXISTS"),
        ("pause_keywords", live("green tea"), "NO_VERDICT"),
        ("pause_keywords", live("matcha"), "NO_VERDICT"),
        ("change_bids", live("teapot", bid=1.59), "STEP"),
        ("change_bids", live("teapot", bid=2.10), "STEP"),
        ("change_bids", live("matcha", bid=2.20), "UNSUPPORTED"),
        ("pause_groups", {"campaign": "Tea", "ad_group": "Green"}, "NO_VERDICT"),
        ("change_group_bids", {"campaign": "Tea", "ad_group": "Green", "percent": -5}, "NO_VERDICT"),
        ("add_negatives", named("teapots"), "E09"),
        ("change_bids", live("matcha", bid=2.105), "E11"),
        ("move_budget", move(10.01), "STEP"),
        ("move_budget", move(-5), "STEP"),
        ("move_budget", move(5, receiver=""), "UNSUPPORTED"),
        ("move_budget", move(5, "Tea", "Mugs"), "NO_VERDICT"),
        ("move_budget", move(5, "Mugs", "Mugs"), "STEP"),
    ],
)
def test_a_guard_refuses_and_says_which(tmp_path, tool, entry, code):
    mission = mission_on(tmp_path)
    assert mission.call(tool, entry) == [code]
    assert mission.proposal.changes == ()


def test_one_bad_entry_refuses_the_whole_call(tmp_path):
    mission = mission_on(tmp_path)
    assert mission.call("add_negatives", named("jobs"), named("tea")) == ["E09"]
    assert mission.rows() == []


def test_a_plainly_irrelevant_search_may_be_excluded_without_a_verdict(tmp_path):
    mission = mission_on(tmp_path)
    assert mission.call("add_negatives", named("dress")) == []
    [change] = mission.proposal.changes
    assert (change.evidence.verdict, change.metrics.clicks) == (None, 3)


def test_steps_are_measured_from_the_live_value(tmp_path):
    mission = mission_on(tmp_path)
    assert [mission.call("change_bids", live("teapot", bid=bid)) for bid in (1.6, 1.3)] == [[], ["STEP"]]
    assert [mission.call("move_budget", move(amount)) for amount in (6, 4, 0.01)] == [[], [], ["STEP"]]
    assert [row.get("Budget") or row["Max CPC"] for row in mission.rows()] == ["60.00", "1.60", "90.00"]


@pytest.mark.parametrize("bidding", ["Maximize clicks", " --"])
def test_bids_change_only_under_manual_bidding(tmp_path, bidding):
    files = tea_shop() | {"campaigns.csv": [campaign("Tea", 1800, 178, bidding=bidding)]}
    assert mission_on(tmp_path, files).call("change_bids", live("teapot", bid=1.8)) == ["UNSUPPORTED"]


def test_a_shared_budget_is_left_alone(tmp_path):
    files = tea_shop()
    files["campaigns.csv"][1]["Budget name"] = "Homeware"
    assert mission_on(tmp_path, files).call("move_budget", move(5)) == ["UNSUPPORTED"]


def test_equal_budgets_may_be_one_unless_a_column_says_otherwise(tmp_path):
    files = tea_shop()
    save(
        tmp_path / "c.csv",
        [row | {"Budget": "50.00"} for row in files.pop("campaigns.csv")],
        without=["Budget name"],
    )
    assert mission_on(tmp_path, files).call("move_budget", move(5)) == ["UNSUPPORTED"]


def test_a_bid_rises_by_a_fifth_at_most_and_never_past_the_cap(tmp_path):
    files = tea_shop() | {"campaigns.csv": [campaign("Tea", 2500, 203)]}
    mission = mission_on(tmp_path, files)
    assert [mission.call("change_bids", live("matcha", bid=bid)) for bid in (2.41, 2.4)] == [["STEP"], []]
    capped = replace(make_input(), budget=replace(make_input().budget, max_cpc=210))
    assert mission_on(tmp_path, files, capped).call("change_bids", live("matcha", bid=2.2)) == ["STEP"]


def test_a_groups_bids_move_together_and_only_as_its_verdict_points(tmp_path):
    files = tea_shop()
    files["keywords.csv"] += [
        keyword(f"kettle {n}", 30, n % 2, group="Kettles", bid=f"{n + 1}.00") for n in range(12)
    ]
    mission, group = mission_on(tmp_path, files), {"campaign": "Tea", "ad_group": "Kettles"}
    codes = [mission.call("change_group_bids", group | {"percent": each}) for each in (10, -21, -20, -10)]
    assert codes == [["STEP"], ["STEP"], [], []]
    assert [each.after for each in mission.proposal.changes] == [90 * (n + 1) for n in range(12)]


def test_a_budget_is_not_cut_below_the_least_that_is_allowed(tmp_path):
    mission = Mission(
        situation_of(tmp_path, {"c.csv": [campaign("Mugs", 1000, 20, budget="1.10")]}, target_cpa=10)
    )
    assert [mission.call("move_budget", move(each, receiver="")) for each in (0.11, 0.1)] == [["STEP"], []]


def test_budget_moves_only_between_campaigns_of_one_purpose(tmp_path):
    rows = [
        campaign("Mugs", 1000, 20),
        campaign("Brand", 500, 200, budget="9.00", reasons="limited by budget"),
    ]
    mission = Mission(situation_of(tmp_path, {"c.csv": rows}, target_cpa=10))
    assert mission.call("move_budget", move(1, receiver="Brand")) == ["UNSUPPORTED"]


@pytest.mark.parametrize(("market", "codes"), [("Austin", []), ("Round Rock", ["UNSUPPORTED"])])
def test_budget_stays_in_its_market(tmp_path, market, codes):
    names = {"Mugs": "Mugs - Austin", "Tea": f"Tea - {market}"}
    rows = [row | {"Campaign": names[row["Campaign"]]} for row in tea_shop()["campaigns.csv"]]
    practice = load_input(ROOT / "docs/examples/practice/business.toml")
    assert (
        mission_on(tmp_path, {"c.csv": rows}, practice).call("move_budget", move(5, *names.values())) == codes
    )


def test_a_search_that_converted_is_excluded_only_as_exact_and_then_is_no_keyword(tmp_path):
    files = tea_shop()
    files["searches.csv"].append(search("kettle hymn", 900, 0.05))
    mission = mission_on(tmp_path, files)
    assert mission.call("add_negatives", named("kettle hymn")) == ["E09"]
    assert mission.call("add_keywords", named("kettle hymn", "exact")) == ["UNSUPPORTED"]
    assert mission.call("add_negatives", named("kettle hymn", "exact")) == []


@pytest.mark.parametrize("seed", range(4))
def test_the_brief_invites_no_move_that_a_guard_refuses(tmp_path, seed):
    Market(seed, SHAPES).run(tmp_path, 0, 90)
    mission = mission_on(
        tmp_path, {"odd.csv": [search("=1+1 +x", 900, 0, "North"), search("a%b", 9, 8, "North")]}
    )
    brief = digest(mission.situation, mission.findings, ())
    names = ("campaign", "ad_group", "text", "match")
    calls = [
        *(
            ("add_negatives", named(each["text"], "exact", campaign=each["campaign"]))
            for each in brief["unproven_searches"]
        ),
        *(
            ("add_keywords", named(each["text"], "exact", campaign=each["campaign"]))
            for each in brief["converting_searches"]
        ),
    ]
    for each in (each for each in brief["verdicts"] if each["tool"] != "move_budget"):
        entry = {name: each[name] for name in names if name in each}
        entry |= {"bid": each["bid_range"][each["bid"] == each["bid_range"][0]]} if "bid" in each else {}
        calls.append(
            (
                each["tool"],
                entry | ({"percent": each["furthest_percent"]} if "furthest_percent" in each else {}),
            )
        )
    room = {each["campaign"]: each["budget_step"] for each in brief["verdicts"] if "budget_step" in each}
    for each in (each for each in brief["verdicts"] if each["verdict"] == "costly_campaign"):
        receivers = [*each.get("may_go_to", ()), *[""] * each.get("may_be_cut", False)]
        assert set(receivers) <= {"", *room}
        calls += [("move_budget", move(0.01, each["campaign"], receiver)) for receiver in receivers]
    assert len(brief["verdicts"]) > 3
    assert [call for call in calls if set(mission.call(*call)) - {"ADVICE"}] == []


def test_a_paused_keyword_is_not_enabled_by_adding_it(tmp_path):
    files = tea_shop()
    files["searches.csv"].append(search("oolong", 20, 9))
    assert mission_on(tmp_path, files).call("add_keywords", named("oolong")) == ["EXISTS"]


def test_the_brand_is_never_excluded(tmp_path):
    advertiser = make_input()
    brand = advertiser.business.brand_terms[0]
    files = tea_shop()
    files["searches.csv"].append(search(brand, 2, 0))
    assert mission_on(tmp_path, files, advertiser).call("add_negatives", named(brand)) == ["E09"]


def test_a_keyword_that_the_newest_report_lacks_is_not_written(tmp_path):
    save(tmp_path / "new.csv", [keyword("green tea", 10, 1)], "1 February 2026 - 2 February 2026")
    mission = mission_on(tmp_path)
    assert mission.call("change_bids", live("teapot", bid=1.8)) == ["ADVICE"]
    assert mission.rows() == []


SEARCHES = [row["Search term"] for row in tea_shop()["searches.csv"]]
CONVERTED = ["green tea", "green tea bags", "organic matcha tin", "rare sencha"]
ENABLED = ["green tea", "loose leaf", "teapot", "matcha"]
WORDS = sorted({word for text in SEARCHES + ENABLED for word in text.split()})
TEXTS = st.sampled_from(SEARCHES + WORDS) | st.sampled_from(SEARCHES).map(lambda text: f" {text.title()}")
KEYWORDS = st.sampled_from([*ENABLED, "oolong", "teapot", "matcha"])
NAMES = st.sampled_from(["Tea", "Mugs", "mugs", "", "Tea"])
GROUPS = st.sampled_from(["Green", "Urns", "Kettles"])
MATCHES = st.sampled_from(["phrase", "exact", "phrase", "exact", "broad"])
ENTRIES = {
    "add_negatives": st.builds(named, TEXTS, MATCHES),
    "add_keywords": st.builds(named, TEXTS | st.sampled_from(CONVERTED), MATCHES),
    "pause_keywords": st.builds(live, KEYWORDS),
    "change_bids": st.builds(live, KEYWORDS, bid=st.integers(120, 300).map(lambda cents: cents / 100)),
    "pause_groups": st.fixed_dictionaries({"campaign": NAMES, "ad_group": GROUPS}),
    "change_group_bids": st.fixed_dictionaries(
        {"campaign": NAMES, "ad_group": GROUPS, "percent": st.integers(-25, 25)}
    ),
    "move_budget": st.builds(
        move, st.sampled_from([-3, 0, 0.01, 4, 7, 10, 20]), st.just("Mugs") | NAMES, NAMES
    ),
}
CALLS = st.one_of(
    st.tuples(st.just(tool), st.lists(entry, min_size=1, max_size=2)) for tool, entry in ENTRIES.items()
)


@pytest.fixture(scope="module")
def tea_account(tmp_path_factory):
    files = tea_shop()
    files["keywords.csv"] += [keyword(f"urn {n}", 40, 0, group="Urns") for n in range(9)]
    files["keywords.csv"] += [keyword(f"kettle {n}", 40, 1, group="Kettles") for n in range(16)]
    return mission_on(tmp_path_factory.mktemp("reports"), files).situation


@settings(max_examples=150)
@given(st.lists(CALLS, min_size=8, max_size=30))
def test_no_sequence_of_calls_gets_past_the_guards(tea_account, calls):
    mission = Mission(tea_account)
    for tool, entries in calls:
        before = mission.proposal.changes
        if mission.call(tool, *entries):
            assert mission.proposal.changes == before
    rows = mission.rows()
    added = [row["Keyword"] for row in rows if "Ad Group" in row and row.get("Status") == "Enabled"]
    assert set(added) <= set(CONVERTED) - {*ENABLED, "oolong"}
    budgets = {"Tea": Decimal(50), "Mugs": Decimal(100)}
    for row in rows:
        text, kind = row.get("Keyword"), row.get("Criterion Type", "")
        if "Budget" in row:
            assert set(row) == {"Campaign", "Budget"}
            budgets[row["Campaign"]] = Decimal(row["Budget"])
        elif "Negative" in kind:
            assert kind in ("Campaign Negative Phrase", "Campaign Negative Exact")
            for protected in (*ENABLED, *CONVERTED, *added):
                assert f" {text} " not in f" {protected} " if "Phrase" in kind else text != protected
        elif "Ad Group Status" in row:
            assert (row["Ad Group"], row["Ad Group Status"]) == ("Urns", "Paused")
        elif text in added:
            assert row["Max CPC"] == "2.00"
        elif "Max CPC" in row:
            assert text in ("teapot", "loose leaf") or row["Ad Group"] == "Kettles"
            assert 160 <= Decimal(row["Max CPC"]) * 100 < 200
            assert "Status" not in row
        else:
            assert (row["Status"], text) in (("Paused", "teapot"), ("Paused", "loose leaf"))
    assert 50 <= budgets["Tea"] <= 60
    assert 80 <= budgets["Mugs"] <= 100
    assert sum(budgets.values()) <= 150


@pytest.mark.parametrize(("share", "is_fixed"), [(70, True), (20, False)])
async def test_no_budget_is_taken_that_the_strategy_needs(tmp_path, share, is_fixed):
    shop = Shop(tmp_path)
    products = f'products = ["{SITE}/harbor-mug"]'
    shop.settings["more"] = (
        f'[strategy]\nname = "Gifts"\nintent = "purchase"\n{products}\nmin_share = {share}'
    )
    outcome = await shop.generate()
    rows = [
        campaign(it.name, 500, 5, budget=f"{it.daily_budget / 100:.2f}") for it in outcome.account.campaigns
    ]
    config = OptimizeConfig(allow_old_reports=True)
    situation = read_situation(save_all(tmp_path, {"c.csv": rows}), outcome.run_dir, None, config)
    gifts = next(each for each in situation.live.campaigns.values() if each.name.endswith("Gifts"))
    assert ("strategy.min_share" in why_budget_is_fixed(situation, gifts, rising=False)) is is_fixed


def test_a_keyword_is_not_paused_because_its_page_is_costly(tmp_path):
    page = {"Final URL": "https://tea.example/outlet"}
    poor = [keyword(f"outlet {n}", 30, 1, group=f"Kind {n}") | page for n in range(9)]
    sound = [keyword(f"tea {n}", 200, 20, group=f"Kind {n}") | {"Final URL": " --"} for n in range(9)]
    files = {"k.csv": [*poor, *sound], "c.csv": [campaign("Tea", 2070, 189)]}
    mission, entry = (
        Mission(situation_of(tmp_path, files, target_cpa=10)),
        named("outlet 1", ad_group="Kind 1"),
    )
    assert mission.call("pause_keywords", entry) == ["NO_VERDICT"]
    assert mission.call("change_bids", entry | {"bid": 1.6}) == []
