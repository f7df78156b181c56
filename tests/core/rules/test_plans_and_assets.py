from dataclasses import replace

import pytest

from mads_core.google.account import AdGroup, App, SearchAd
from mads_core.google.assets import Callout, Sitelink, Snippet
from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from mads_core.google.snippets import is_unknown_header, snippet_header
from mads_core.google.walk import of_type
from mads_core.input.model import Budget, Focus
from mads_core.rules import Rulebook
from mads_core.rules.plan import plan_issues, size_of_plan_issues
from tests.support.builders import SITE, make_business, make_input
from tests.support.drafting import found, make_assets, planned_campaign, planned_group

TRACKED = make_business(conversion_tracking=True)
CONVERSIONS = Strategy.MAXIMIZE_CONVERSIONS
LINKS, CALLOUTS, SNIPPETS = (of_type(each, make_assets()) for each in (Sitelink, Callout, Snippet))


def check_plan(*campaigns, most=50, **changes):
    advertiser = make_input(**changes)
    of_size = size_of_plan_issues(campaigns, [advertiser.budget.daily], most)
    return found([*plan_issues(advertiser, campaigns), *of_size])


def one_group(**changes):
    return {"groups": (planned_group(**changes),)}


@pytest.mark.parametrize(
    ("issue", "fails", "passes"),
    [
        ("E01 campaigns[0].name", {"name": "a" * 256}, {"name": "a" * 255}),
        ("E01 campaigns[0].ad_groups[0].name", one_group(name="a" * 256), one_group(name="a" * 255)),
        ("E02 campaigns[0].name", {"name": "--"}, {"name": "緑茶"}),
        ("E02 campaigns[0].ad_groups[0].name", one_group(name=" "), one_group(name="a")),
        ("E40 campaigns[0].name", {"name": "<Account-level>"}, {"name": "Account-level"}),
        ("E40 campaigns[0].ad_groups[0].name", one_group(name="[]"), one_group(name="[Tea]")),
        ("E06 campaigns", {"daily_budget": 4999}, {"daily_budget": 5000}),
        (
            "E07 campaigns[0].ad_groups[0].final_url",
            one_group(final_url=f"{SITE}/Sencha"),
            one_group(final_url="HTTPS://TEA.example:443/sencha#top"),
        ),
        (
            "E12 campaigns[0].ad_groups[0].entity_ids[0]",
            one_group(entity_ids=("x",)),
            one_group(entity_ids=()),
        ),
        (
            "E12 campaigns[0].ad_groups[1].name",
            {"groups": (planned_group("Tea"), planned_group("tea "))},
            {"groups": (planned_group("Tea"), planned_group("Teas"))},
        ),
        ("E13 campaigns[0].ad_groups", {"groups": ()}, one_group()),
        (
            "E17 campaigns[0].bid_strategy",
            {"kind": Kind.DEMAND_GEN},
            {"kind": Kind.DEMAND_GEN, "bidding": Strategy.MAXIMIZE_CLICKS},
        ),
        ("E40 campaigns[0].name", {"name": "Two\nlines"}, {"name": "=Tea!!"}),
        ("UNSUPPORTED campaigns[0].bid_strategy", {"bidding": Strategy.MAXIMIZE_CLICKS}, {}),
    ],
)
def test_a_campaign(issue, fails, passes):
    assert check_plan(planned_campaign(**fails)) == [issue]
    assert check_plan(planned_campaign(**passes)) == []


def test_each_budget_is_at_least_one_unit_and_billable():
    def split(small, **advertiser):
        first, second = (
            planned_campaign("A", daily_budget=small),
            planned_campaign("B", daily_budget=5000 - small),
        )
        return check_plan(first, second, **advertiser)

    assert split(99) == ["E06 campaigns[0].daily_budget"]
    assert split(100) == split(150) == []
    assert len(split(150, budget=Budget(5000, "JPY"))) == 2


def test_two_campaigns_may_not_share_a_slug():
    names = ("Chá Verde", "cha-verde")
    assert check_plan(*(planned_campaign(name, daily_budget=2500) for name in names)) == [
        "E12 campaigns[1].name"
    ]


def test_a_plan_has_one_to_five_campaigns_and_no_more_groups_than_allowed():
    five = [planned_campaign(name, daily_budget=1000) for name in "ABCDE"]
    assert check_plan(*five, most=5) == []
    assert check_plan(*five, most=4) == check_plan() == ["E13 campaigns"]
    assert "E13 campaigns" in check_plan(*five, planned_campaign("F"))


def test_bidding_on_conversions_needs_tracking():
    campaign = planned_campaign(kind=Kind.PERFORMANCE_MAX, bidding=CONVERSIONS)
    assert check_plan(campaign) == ["E10 campaigns[0].bid_strategy"]
    assert check_plan(campaign, business=TRACKED) == []


def test_an_app_campaign_needs_an_app_and_only_google_play_counts_installs_itself():
    play = App("google_play", "example.tea")
    campaign = planned_campaign(kind=Kind.APP_INSTALLS, bidding=CONVERSIONS, **one_group(final_url=play.url))
    assert check_plan(campaign) == ["E24 campaigns[0].kind"]
    assert check_plan(campaign.promoting(App("app_store", "1"))) == ["E10 campaigns[0].bid_strategy"]
    assert check_plan(campaign.promoting(play)) == []


def test_a_required_format_needs_a_campaign():
    assert check_plan(planned_campaign(), formats=(Kind.SEARCH, Kind.DEMAND_GEN)) == ["E21 campaigns"]
    assert check_plan(planned_campaign(), formats=(Kind.SEARCH,)) == []


def test_with_a_focus_every_group_lands_on_it():
    campaign = planned_campaign()
    assert check_plan(campaign, focus=Focus("Box", (f"{SITE}/box",))) == [
        "E22 campaigns[0].ad_groups[0].final_url"
    ]
    assert check_plan(campaign, focus=Focus("Sencha", (f"{SITE}/sencha",))) == []


def check_assets(**changes):
    groups = [AdGroup("Sencha", ads=(SearchAd(("Sencha Tea",), (), SITE),))]
    return found(Rulebook(make_input()).assets(planned_campaign(), make_assets(**changes), iter(groups)))


def link(**changes):
    return {"sitelinks": (replace(LINKS[0], **changes), *LINKS[1:])}


def callout(text):
    return {"callouts": (*CALLOUTS, Callout(text))}


def snippet(*values, header="types"):
    return {"snippets": (Snippet(header, ("Green", "Black", *values)),)}


def two_snippets(value):
    return {"snippets": (*snippet("White")["snippets"], Snippet("styles", (value, "Bagged", "Pressed")))}


@pytest.mark.parametrize(
    ("issue", "fails", "passes"),
    [
        ("E01 sitelinks[0].text", link(text="a" * 26), link(text="a" * 25)),
        ("E01 sitelinks[0].description2", link(description2="a" * 36), link(description2="a" * 35)),
        ("E01 callouts[4]", callout("a" * 26), callout("a" * 25)),
        ("E01 snippets[0].values[2]", snippet("a" * 26), snippet("a" * 25)),
        ("E03 sitelinks[1]", link(text="brewing guide"), link(text="Brewing")),
        ("E03 callouts[4]", callout("small gardens"), callout("Small Tins")),
        ("E03 snippets[0].values[2]", snippet("green"), snippet("White")),
        ("E03 snippets[1].header", {"snippets": SNIPPETS * 2}, {}),
        ("E07 sitelinks[0].url", link(url=f"{SITE}/pricing"), link(url=SITE)),
        ("E12 snippets[0].header", snippet("White", header="teas"), snippet("White", header="styles")),
        ("E13 snippets[0].values", snippet(), snippet("White")),
        ("E14 sitelinks[0].description2", link(description2=""), link(description1="", description2="")),
        ("E40 sitelinks[0].text", link(text="Our Story!"), link(text="Our Story?")),
        ("E40 callouts[4]", callout("> Tea"), callout(".NET Tea")),
        ("E40 callouts[4]", callout("{KeyWord:Tea}"), callout("Tea")),
        ("E40 snippets[0].values[2]", snippet("White; Red"), snippet("Salt & Pepper")),
        ("E40 snippets[0].values[2]", snippet("White, Red"), snippet("Half/Half")),
        ("E40 snippets[0].values[2]", snippet("Austin, Dallas"), snippet("Washington, D.C.")),
        ("E03 snippets[1].values[0]", two_snippets("green"), two_snippets("Loose")),
        ("W05 sitelinks", {"sitelinks": LINKS[:3]}, {}),
        ("W05 callouts", {"callouts": CALLOUTS[:2]}, {}),
        ("W05 snippets", {"snippets": ()}, {}),
        ("W21 callouts[4]", callout("sencha tea"), callout("Sencha")),
        ("W21 callouts[4]", callout("Our Story"), callout("Our Own Story")),
        ("W21 sitelinks[1].url", link(url=f"{SITE}/brewing#top"), link(url=f"{SITE}/sencha")),
    ],
)
def test_assets(issue, fails, passes):
    assert check_assets(**fails) == [issue]
    assert check_assets(**passes) == []


def test_only_a_business_with_one_page_needs_no_sitelinks():
    one_page = Rulebook(make_input(business=make_business(pages=()), catalog=()))
    assert one_page.assets(planned_campaign(), make_assets(sitelinks=()), ()) == []
    assert "E13 sitelinks" in check_assets(sitelinks=(Sitelink("Home", SITE),))


@pytest.mark.parametrize("value", ["Free Shipping", "20% Off Tins", "Tins From $5", "On Sale"])
def test_a_snippet_value_promotes_nothing(value):
    assert "E40 snippets[0].values[2]" in check_assets(**snippet(value))
    assert "E40 snippets[0].values[2]" not in check_assets(**snippet("Caffeine-Free Tea"))


@pytest.mark.parametrize("name", ["Free People", "Discount Brokerage", "Earth, Wind"])
def test_the_name_of_what_the_business_sells_is_a_snippet_value(name):
    rules = Rulebook(make_input(business=make_business(offers=(name,))))
    issues = found(rules.assets(planned_campaign(), make_assets(**snippet(name)), ()))
    assert "E40 snippets[0].values[2]" not in issues


@pytest.mark.parametrize(
    ("language", "headers"),
    [
        ("en-US", ["Service catalog", "Neighborhoods", "Degree programs"]),
        ("en-GB", ["Services", "Neighbourhoods", "Degree programmes"]),
        ("pt-BR", ["Serviços", "Bairros", "Programas de graduação"]),
        ("pt-PT", ["Serviços", "Arredores", "Licenciaturas"]),
    ],
)
def test_a_snippet_header_is_worded_for_its_region(language, headers):
    keys = ("service_catalog", "neighborhoods", "degree_programs")
    assert [snippet_header(key, language) for key in keys] == headers
    assert not any(is_unknown_header(each, [language[:2]]) for each in headers)


@pytest.mark.parametrize(("currency", "least"), [("USD", 500), ("AUD", 800), ("BRL", 3000), ("GHS", 7000)])
def test_demand_gen_needs_five_dollars_a_day_or_their_equivalent(currency, least):
    def issues(amount):
        campaign = planned_campaign(
            kind=Kind.DEMAND_GEN, bidding=Strategy.MAXIMIZE_CLICKS, daily_budget=amount
        )
        return check_plan(campaign, budget=Budget(amount, currency))

    assert (issues(least - 1), issues(least)) == (["E06 campaigns[0].daily_budget"], [])
