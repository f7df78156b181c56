"""What the reports say. `said` checks that both files say it."""

from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from mads_core.agent.runner import MissionState, totals_of
from mads_core.drafting.drafts import Drafts
from mads_core.google.account import Account, Hours, Place, Radius
from mads_core.google.bidding import Strategy
from mads_core.google.entity import Status
from mads_core.input.limits import RESTRICTED
from mads_core.input.model import Budget, ExportSettings, KeywordStat
from mads_core.issues import Issue
from mads_core.remedies import ExportAgain, Resume
from mads_core.report import render_reports
from mads_core.rules import Rulebook
from mads_core.rules.pages import UrlCheck
from mads_core.usage import Usage
from tests.support.builders import SITE, make_business, make_input
from tests.support.outcomes import (
    IMPORT_FILES,
    image_campaign,
    large_outcome,
    make_group,
    make_outcome,
    revised,
    search_campaign,
    warning_at,
)

CHANGES = "google-ads/editor/changes.csv"


def pages(outcome):
    reports = render_reports(outcome)
    rendered = MarkdownIt().enable("table").render(reports["report.md"].decode())
    return LexborHTMLParser(rendered), LexborHTMLParser(reports["report.html"].decode())


def texts(outcome):
    markdown, html = pages(outcome)
    return [" ".join(node.text(separator=" ").split()) for node in (markdown.body, html.css_first("main"))]


def said(outcome, *phrases):
    """Fails unless each report holds these phrases, in this order."""
    for text in texts(outcome):
        at = 0
        for phrase in phrases:
            assert phrase in text[at:]
            at = text.index(phrase, at) + len(phrase)


def unsaid(outcome, *phrases):
    assert not [phrase for text in texts(outcome) for phrase in phrases if phrase in text]


def for_business(**changes):
    return make_outcome(advertiser=make_input(business=make_business(**changes)))


def test_the_verdict_and_next_step_come_before_the_money_and_the_campaigns():
    said(
        make_outcome(),
        *("Ready to import", "arrive paused", "Next step", "google-ads/editor/account.csv"),
        *("$50.00 a day", "$1,520.00 a month", "double on one day ($100.00)", "30.4 days"),
        *("Green $37.50 75%", "Black $12.50 25%", "ready to buy", "Sencha", "Buyers who know the tea"),
    )


def test_a_plain_run_has_nothing_to_warn_of():
    unsaid(make_outcome(), "What to know", "What changed", "Attach the pictures", "by hand")


def test_enabled_campaigns_are_not_called_paused():
    outcome = make_outcome(advertiser=make_input(export=ExportSettings(status=Status.ENABLED)))
    said(outcome, "can spend as soon as you post them")
    unsaid(outcome, "paused")


def test_an_incomplete_run_says_why_what_is_missing_and_what_to_run():
    planned, draft = search_campaign("Green", [make_group("Sencha"), make_group("Matcha")])
    del draft.groups["Matcha"]
    outcome = make_outcome(
        (planned, draft),
        status="incomplete",
        failure="token budget exceeded",
        remedy=Resume(Path("out-x")),
        missions={
            "plan": MissionState("finished", 1),
            "campaign:green": MissionState("failed", 2, reason="slow"),
        },
    )
    said(outcome, "Incomplete", "token budget exceeded", "--resume out-x", "Planned group", "Matcha")
    said(outcome, "Campaign green failed: slow 2", "Plan finished 1")
    unsaid(outcome, "How to import", "account.csv", "unused")


def test_a_run_that_failed_before_its_plan_still_has_reports():
    outcome = make_outcome(status="incomplete", drafts=Drafts(), account=Account(), failure="bad key")
    said(outcome, "Incomplete", "bad key", "Usage and cost")
    unsaid(outcome, "Budget", "Campaigns")


def test_an_invalid_run_leads_with_its_issues_by_code_errors_first():
    issues = (
        Issue("W04", "warning", "", "too few headlines", "Green", "Sencha"),
        Issue("E15", "error", "", "first dead page", "Green", "Sencha"),
        Issue("E05", "error", "", "holds an avoided word", "Black"),
        Issue("E15", "error", "", "second dead page", "Black", "Assam Gold"),
    )
    outcome = make_outcome(status="invalid", issues=issues, remedy=ExportAgain(Path("out-x")))
    said(
        outcome,
        *("Invalid", "3 errors", "mads export out-x", "E05", "Black holds an avoided word", "E15"),
        *("Green > Sencha first dead page", "Black > Assam Gold second dead page", "W04", "Budget"),
    )
    unsaid(outcome, "How to import")


def test_a_warning_stands_beside_the_text_that_it_concerns():
    issues = (
        warning_at("Green", "Sencha", "W01", "a trademark", "Try Sencha"),
        warning_at("Green", "Sencha", "W03", "shared", "sencha tea tin"),
        warning_at("Black", "", "W21", "a repeat", "Small Gardens"),
        warning_at("", "", "W02", "in the kit", "Order Tea Online"),
        warning_at("Green", "Dragon Well", "W20", "no keyword"),
    )
    html = pages(make_outcome(issues=issues))[1]
    assert sorted(note.parent.text(separator="") for note in html.css(".campaign li > .issue")) == [
        '"sencha tea tin"W03 shared',
        *["Order Tea OnlineW02 in the kit"] * 3,
        "Small GardensW21 a repeat",
        "Try SenchaW01 a trademark",
    ]
    assert html.css_first(".group > .issue").parent.css_first("h4").text() == "Dragon Well"


def test_the_offline_providers_work_is_called_a_rule_based_draft():
    said(make_outcome(provider="offline", model=None, is_rule_based=True), "rule-based draft", "cost", "none")


def test_notes_from_reading_and_from_building_are_passed_on():
    outcome = make_outcome(advertiser=make_input(notes=("3 rows left out",)), notes=("a negative skipped",))
    said(outcome, "3 rows left out", "a negative skipped")


@pytest.mark.parametrize("category", RESTRICTED)
def test_a_restricted_business_is_told_of_approval(category):
    said(for_business(restricted=(category,)), "approval", category.replace("_", " ").capitalize())


def test_an_unverified_place_is_explained_and_on_the_checklist():
    outcome = for_business(locations=(Place("Austin,Texas,United States"),))
    said(
        outcome, "serves worldwide", "exported paused", "Confirm the locations", "Austin,Texas,United States"
    )


def test_a_campaign_shows_where_when_and_how_it_bids():
    advertiser = make_input(
        business=make_business(locations=(Radius(12.5, "km", 30.267, -97.743),)),
        schedule=(Hours(0, 420, 1140), Hours(1, 420, 1140), Hours(5, 480, 1440)),
    )
    campaign = search_campaign("Green", [make_group("Sencha")], bidding=Strategy.MAXIMIZE_CLICKS)
    said(
        make_outcome(campaign, advertiser=advertiser),
        "Maximize clicks, at most $3.00 a click",
        "12.5 km around 30.267,-97.743",
        "Mon, Tue 07:00–19:00; Sat 08:00–24:00",
    )


def test_max_cpc_is_said_to_be_ignored_under_maximize_conversions():
    campaign = search_campaign("Green", [make_group("Sencha")], bidding=Strategy.MAXIMIZE_CONVERSIONS)
    said(
        make_outcome(campaign),
        "ignores your highest bid",
        "$3.00 in: Green",
        "unused while Google sets the bids",
    )


def test_snippets_without_googles_wording_are_said_to_be_left_out():
    said(for_business(language="nl"), "snippets were left out", "nl for: types")


def test_budget_that_goes_to_no_campaign_is_not_counted_as_spend():
    outcome = make_outcome(search_campaign("Green", [make_group("Sencha")], daily_budget=2000))
    said(outcome, "$20.00 a day", "$608.00 a month")
    said(outcome, "$30.00 of your $50.00 a day goes to no running campaign")


def test_without_planner_data_bids_are_estimates():
    said(make_outcome(), "Bids are estimates", "$1.20 estimate")


def test_only_a_bid_inside_the_planners_range_rests_on_data():
    stats = (
        KeywordStat("sencha tea", 12100, 45, 190),
        KeywordStat("dragon well tea", 500, 200, 400),
        KeywordStat("assam gold tea", 50),
    )
    outcome = make_outcome(advertiser=make_input(keyword_stats=stats))
    said(outcome, "in 1 of 3 ad groups", "$1.20 rests on Keyword Planner data", "$1.20 estimate, below the")
    said(outcome, "sencha tea 12,100 $0.45 – $1.90", "assam gold tea 50")


def test_a_claim_is_listed_once_beside_its_fact():
    business = make_business(description="We sell loose leaf tea. Free shipping on every order.")
    groups = [make_group(name, headlines=("Free Shipping", "Tea", "Leaves")) for name in ("Sencha", "Matcha")]
    outcome = make_outcome(search_campaign("Green", groups), advertiser=make_input(business=business))
    said(
        outcome,
        "Claims to confirm",
        "Free Shipping “Free Shipping” Free shipping on every order. Green > Sencha and 1 other",
    )


def test_a_fact_that_many_texts_rest_on_takes_one_short_row():
    business = make_business(description="We sell loose leaf tea. Free shipping on every order.")
    groups = [make_group(name, headlines=(f"{name} With Free Shipping",)) for name in "ABCDEFGH"]
    outcome = make_outcome(search_campaign("Green", groups), advertiser=make_input(business=business))
    said(outcome, "“F With Free Shipping” and 2 more Free shipping on every order. Green > A and 7 other")


def test_a_group_left_out_of_the_account_has_no_claims_to_confirm():
    business = make_business(description="We sell loose leaf tea. Free shipping on every order.")
    dead = search_campaign("Dead", [make_group("Matcha", headlines=("Free Shipping",))])
    outcome = make_outcome(dead, advertiser=make_input(business=business))
    unsaid(replace(outcome, account=Account((replace(outcome.account.campaigns[0], ad_groups=()),))), "Free")


def test_the_url_check_is_reported_or_said_to_be_skipped():
    checks = (
        UrlCheck(f"{SITE}/", 200, "ok"),
        UrlCheck(f"{SITE}/wall", 403, "unverified", "a bot wall"),
        UrlCheck(f"{SITE}/gone", 404, "dead", "answered 404"),
    )
    outcome = make_outcome(url_checks=checks)
    said(outcome, "3 pages checked: 1 answered, 1 unverified, 1 dead", "/gone dead answered 404", "/wall")
    said(make_outcome(), "URL check was skipped")


def test_usage_shows_tokens_and_a_cost_below_one_cent():
    missions = {"plan": MissionState("finished", 1, Usage(12000, 3400, 2000, 0.0042))}
    outcome = make_outcome(missions=missions, totals=totals_of(missions))
    said(outcome, "anthropic, some-model", "12,000 (2,000 cached)", "3,400", "$0.0042")
    unpriced = {"plan": MissionState("finished", 1, Usage(12000, 3400))}
    said(make_outcome(missions=unpriced, totals=totals_of(unpriced)), "cost", "not known")


def test_the_checklist_says_one_set_never_both_and_what_to_set_by_hand():
    outcome = make_outcome(bulk_steps=("Choose Presence.",))
    said(
        outcome, "How to import", "account.csv", "never both", "1-campaign", "2-ad-groups", "Choose Presence."
    )


def test_bulk_files_that_were_not_written_are_not_offered():
    unsaid(make_outcome(files=IMPORT_FILES[:1]), "bulk")


def test_an_image_campaign_lists_the_files_to_attach_to_each_group(tmp_path):
    files = (*IMPORT_FILES, "google-ads/editor/images/logo.jpg")
    said(
        make_outcome(image_campaign(tmp_path), run_dir=tmp_path, files=files),
        *("bulk files hold only the Search campaigns", "Attach the pictures", "logo.jpg"),
        "Everywhere > Tea lovers: everywhere/everywhere-tea-lovers-green-cup-",
        ".jpg, everywhere/everywhere-tea-lovers-orange-cup-",
    )


def test_a_picture_that_cannot_be_read_shows_its_brief_instead(tmp_path):
    outcome = make_outcome(image_campaign(tmp_path), run_dir=tmp_path)
    (tmp_path / "pictures" / "square.jpg").write_bytes(b"no picture")
    gallery = pages(outcome)[1].css_first(".gallery")
    assert len(gallery.css("img")) == 1
    assert "on a table, in orange" in gallery.text()


def without_black_tea(**changes):
    green = search_campaign("Green", [make_group("Sencha", default_cpc=90, negatives=())], daily_budget=5000)
    outcome = make_outcome(green, **{"files": (*IMPORT_FILES, CHANGES)} | changes)
    return revised(outcome, make_outcome().account, "20270101-000000-000000", "drop black tea")


def test_a_revised_run_lists_moved_budget_before_its_other_changes():
    outcome = without_black_tea()
    said(
        outcome, "20270101-000000-000000", "drop black tea", "Green Daily budget $37.50 $50.00", "$1.20 $0.90"
    )
    said(outcome, "Black Daily budget $12.50", "Green > Dragon Well Ad group dropped")


def test_a_revised_run_says_which_file_is_for_which_case_and_what_to_remove():
    said(without_black_tea(), "is live", CHANGES, "new account", "account.csv", "by hand", "recipe")


def test_a_revision_that_changed_nothing_offers_no_change_file():
    outcome = make_outcome()
    outcome = revised(outcome, outcome.account)
    said(outcome, "Nothing differs", "import nothing")
    unsaid(outcome, CHANGES)


def test_a_revision_of_a_run_that_exported_nothing_is_a_new_account():
    outcome = revised(make_outcome(), Account())
    said(outcome, "the whole account is new", "Import the account")
    unsaid(outcome, "import nothing", "added")


def test_an_unfinished_revision_does_not_list_what_is_unwritten_as_dropped():
    unsaid(without_black_tea(status="incomplete", files=()), "dropped")


@pytest.mark.parametrize(
    ("language", "currency", "daily", "monthly"),
    [
        ("pt-BR", "BRL", "R$ 1.234,00", "R$ 37.513,60"),
        ("de", "EUR", "1.234,00 €", "37.513,60 €"),
        ("ja", "JPY", "￥1,234", "￥37,514"),
        ("en-BR", "USD", "$1,234.00", "$37,513.60"),
    ],
)
def test_money_follows_the_business_locale(language, currency, daily, monthly):
    advertiser = make_input(business=make_business(language=language), budget=Budget(123400, currency))
    campaign = search_campaign("Green", [make_group("Sencha")], daily_budget=123400)
    said(make_outcome(campaign, advertiser=advertiser), f"{daily} a day", f"{monthly} a month")


def test_the_markdown_of_a_large_account_stays_short_and_the_html_holds_every_group():
    reports = render_reports(large_outcome(1100))
    assert len(reports["report.md"]) < 20_000
    assert b"And 1,000 more, in report.html." in reports["report.md"]
    assert reports["report.html"].count(b"<h4>Blend ") == 1100


def test_the_verdict_is_green_only_when_nothing_needs_a_hand():
    def verdict(outcome):
        node = pages(outcome)[1].css_first(".verdict")
        return node.attributes["class"].split()[1], [each.text() for each in node.css(".to-do a")]

    outcome = make_outcome(search_campaign("Green", [make_group("Sencha", path1="since-1987")]))
    claims = Rulebook(outcome.input).claims(outcome.account, outcome.drafts.brand_kit)
    tone, (to_do,) = verdict(outcome)
    assert (tone, to_do.endswith("to confirm")) == ("caution", True)
    confirmed = replace(outcome, confirmed=frozenset(each.key for each in claims))
    assert verdict(confirmed) == ("good", [])
    warned = replace(confirmed, issues=(warning_at("Green", "Sencha", "W20", "no keyword"),))
    assert verdict(warned) == ("caution", ["1 warning to read"])


def test_a_shared_line_is_placed_by_its_ads_and_no_key_of_the_input_is_named():
    issue = warning_at("", "", "W02", 'over max_cpc, unlike "max_cpc"', "Order Tea Online")
    outcome = make_outcome(issues=(issue,))
    said(
        outcome, "To change something", "mads serve", "in all 3 ads", 'highest bid allowed, unlike "max_cpc"'
    )
    unsaid(outcome, "Brand kit", "Missions")


def test_totals_are_given_before_and_after():
    before = make_outcome(search_campaign("Green", [make_group("Sencha")], daily_budget=3750)).account
    said(revised(make_outcome(), before), "Total daily budget", "$37.50 → $50.00", "Running groups", "1 → 3")
