"""Small model-written inputs, each of a kind on which ads go wrong."""

import re
from pathlib import Path

import pytest

from mads_core.google.account import Place
from mads_core.google.entity import Origin
from mads_core.input import load_input
from mads_core.input.model import Page
from tests.core.offline.runs import run_offline
from tests.support.builders import make_business, make_input, make_item

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def case(tmp_path):
    async def run(name, **limits):
        found = await run_offline(load_input(CASES / name / "business.toml"), tmp_path, **limits)
        assert (found.outcome.exit_code, found.refusals) == (0, [])
        return found

    return run


@pytest.mark.parametrize(
    ("name", "unwanted"),
    [
        ("disowned", "electric|knockoff|shipping|returns|competitor|plastic"),
        ("legal-line", r"northbank(?!, member fdic\. terms apply)|^terms apply"),
        ("qualifier", r"financing(?!, subject to credit approval)|50% off(?!, first)|24/7 service(?!, excl)"),
        ("zzgl", "preise zzgl$|^mwst"),
        ("job-ad", "suchen anlagen|m/w/d|karriere"),
        ("jacket-noun", "clothing jacket"),
        ("state-as-town", "near (you|me)|california"),
        ("name-cut-loses-subject", "^(buy )?replacement|replacement &$"),
        ("shopify-collection-ignored", "^buy (harriet|tom & ada)$"),
        ("slug-category-in-keywords", "coloracao|-capilar"),
    ],
)
async def test_nothing_of_the_kind_is_said_or_bought(case, name, unwanted):
    run = await case(name)
    assert [text for text in run.texts | run.keywords if re.search(unwanted, text.lower())] == []


async def test_a_brand_campaign_alone_leads_the_report_with_the_key_to_add(case):
    run = await case("disowned")
    opening = (run.outcome.run_dir / "report.md").read_text("utf-8").partition("**Ready")[0]
    assert "offers = " in opening
    assert "6 sentences not quoted" in " ".join(run.outcome.notes)


async def test_product_pages_get_groups_and_other_pages_only_sitelinks(case):
    assert {"reisekostenabrechnung", "firmenkreditkarten"} <= (await case("zzgl")).keywords
    run = await case("junk-page-keywords")
    assert ("dental implants austin" in run.keywords, "Insurance and Financing" in run.texts) == (True, True)
    assert not [each for each in run.keywords if "financing" in each]
    assert "No group for these pages: Insurance and Financing" in " ".join(run.outcome.notes)


async def test_a_careers_page_does_not_cost_the_job_negatives(case):
    assert {"jobs", "karriere"} <= (await case("job-ad")).negatives


async def test_every_service_page_has_a_group_and_no_office_names_another_town(case):
    run = await case("dental-dropped")
    assert {"Invisalign", "Emergency Dentist", "Teeth Whitening", "Austin Dentist"} <= run.groups.keys()
    office = run.groups["Austin Dentist"]
    assert not re.search("round rock|san marcos", str((office.ads, office.keywords)).lower())
    assert [name for name, each in run.groups.items() if "Implant Consultation" in str(each.ads)] == [
        "Brightwater Dental",
        "Dental Implants",
    ]


async def test_a_cut_name_keeps_its_subject_and_a_bare_one_gains_its_noun(case):
    cut = await case("name-cut-loses-subject")
    assert "garage door replacement & installation" in cut.keywords
    assert {"Garage Door Replacement", "Sliding Window Replacement"} <= cut.texts
    assert "harriet wedding invitation" in (await case("shopify-collection-ignored")).keywords


async def test_messy_names_get_groups_with_no_code_or_capitals_and_one_trademark_notice(case):
    run = await case("messy-names", max_ad_groups=130)
    groups = [each for each in run.groups.values() if len(each.items) == 1]
    assert len({each.keywords[0].text for each in groups}) == len(groups) >= 109
    assert sum(bool(each.ads[0].pins) for each in groups) >= 106
    assert sum(each.origin is Origin.PATTERN for each in groups) >= 100
    unsightly = re.compile(r"[A-Z]{4}|\d{5}|(?i:sku|size|clearance|magnet|new\b)|202\d")
    assert [text for text in run.texts | run.keywords if unsightly.search(text)] == []
    assert not {"summit", "spark"} & run.keywords
    assert [issue.code for issue in run.outcome.issues].count("W01") == 1


async def drafted(tmp_path, *items, **business):
    advertiser = make_input(business=make_business(**business), catalog=items)
    run = await run_offline(advertiser, tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    return run


async def test_a_long_name_is_bought_whole_or_not_at_all_and_no_part_of_it_gets_the_price(tmp_path):
    dock = "Aural Station 5 Twin Wireless Game Controller Charging Dock"
    run = await drafted(
        tmp_path,
        make_item(dock, price="29.00 USD"),
        make_item("Orbis Diver Date Style Rubber Strap", category="Rubber Straps", price="29.00 USD"),
        make_item("Velvet Armchair - Swatch", category="Armchairs", price="29.00 USD"),
    )
    assert {"orbis diver date style rubber strap", "velvet armchair swatch"} <= run.keywords
    parts = re.compile("aural|orbis(?!.*strap)|velvet(?!.*swatch)", re.IGNORECASE)
    assert [text for text in run.texts | run.keywords if parts.search(text)] == []
    assert dock in " ".join(run.outcome.notes)


async def test_a_plain_noun_gets_a_group_and_no_noun_twice_and_a_room_is_no_search(tmp_path):
    shelves = {"Toaster": "Kitchen", "Wrap Dress": "Dresses", "T-Shirt": "Tshirts", "Oak Sofa": "Living Room"}
    run = await drafted(tmp_path, *(make_item(name, category=each) for name, each in shelves.items()))
    assert {"buy toaster", "wrap dress", "buy t-shirt"} <= run.keywords
    assert "living room" not in run.keywords


async def test_no_stock_word_stands_before_a_causes_offer(tmp_path):
    run = await drafted(tmp_path, goal="Donations", offers=("foster a greyhound",))
    assert [text for text in run.texts if " Foster a" in text] == []


@pytest.mark.parametrize(
    ("description", "bought"),
    [
        ("Harbor is a personal injury law firm in Austin.", "data recovery lawyer"),
        ("Harbor runs the computers of 90 businesses, mostly law firms.", "data recovery"),
        ("Harbor runs computers for law firms.", "data recovery"),
        ("Harbor is a firm that has served attorneys since 1988.", "data recovery"),
        ("Personal injury lawyers in Austin.", "data recovery lawyer"),
        ("We help lawyers.", "data recovery"),
    ],
)
async def test_the_trade_of_its_customers_is_not_taken_for_its_own(tmp_path, description, bought):
    business = make_business(
        name="Harbor", goal="Get enquiries", description=description, offers=("data recovery",)
    )
    run = await run_offline(make_input(business=business, catalog=()), tmp_path)
    assert min((each for each in run.keywords if "recovery" in each), key=len) == bought


async def test_a_short_word_alone_is_not_bought(tmp_path):
    business = make_business(description="We sell coats and leads for dogs.", offers=("dog coats",))
    catalog = tuple(make_item(f"Fell {noun}", category=f"{noun}s") for noun in ("Coat", "Lead"))
    run = await run_offline(make_input(business=business, catalog=catalog), tmp_path)
    assert "dog coats" in run.keywords
    assert run.keywords.isdisjoint({"buy coats", "buy leads", "coats", "leads"})


async def test_a_name_that_holds_its_town_is_not_placed_there_again(tmp_path):
    business = make_business(
        name="Austin Drains", offers=("drain cleaning",), locations=(Place("Austin,Texas,United States"),)
    )
    run = await run_offline(make_input(business=business, catalog=()), tmp_path)
    assert "Drain Cleaning in Austin" in run.texts
    assert [text for text in run.texts if text.count("Austin") > 1] == []


async def test_a_name_gains_no_noun_that_it_has(tmp_path):
    business = make_business(
        language="fr-FR", description="Nous vendons des savons. Chaque savon est fait main."
    )
    catalog = (make_item("Savon Lavande Fine", category="Savons"),)
    run = await run_offline(make_input(business=business, catalog=catalog), tmp_path)
    assert "savon lavande fine" in run.keywords


async def test_a_page_about_its_customers_is_not_bought(tmp_path):
    pages = (
        Page("Restaurants", "https://tea.example/industries/restaurants"),
        Page("Bookkeeping", "https://tea.example/services/bookkeeping"),
    )
    business = make_business(
        goal="Get enquiries", description="We keep the books of restaurants.", pages=pages
    )
    run = await run_offline(make_input(business=business, catalog=()), tmp_path)
    assert ("Bookkeeping" in run.groups, "Restaurants" in run.groups) == (True, False)


async def test_a_business_near_its_town_is_not_said_to_be_in_it(tmp_path):
    business = make_business(
        description="We host weddings in a barn, 20 minutes from Austin.",
        offers=("barn weddings",),
        locations=(Place("Austin,Texas,United States"),),
    )
    run = await run_offline(make_input(business=business, catalog=()), tmp_path)
    assert "barn weddings austin" in run.keywords
    assert [text for text in run.texts if "in Austin" in text] == []


async def test_an_item_is_bought_only_under_a_name_that_says_what_it_is(tmp_path):
    shelves = {
        "Carbon Steel Wok": "Pans",
        "Glass Teapot": "Teaware",
        "Logo Collection": "Clothing",
        "The Mistral": "Gifts",
    }
    catalog = tuple(make_item(name, category=category) for name, category in shelves.items())
    run = await run_offline(make_input(catalog=catalog), tmp_path)
    assert {"carbon steel wok", "glass teapot"} <= run.keywords
    assert run.groups.keys() & shelves == {"Carbon Steel Wok", "Glass Teapot"}
    assert "Logo Collection; The Mistral" in " ".join(run.outcome.notes)


async def test_compounds_that_begin_alike_are_different_offers(tmp_path):
    offers = ("Fahrradtaschen", "Fahrradschloss", "Fahrradhelm")
    business = make_business(language="de-DE", description="Wir verkaufen Zubehör für Räder.", offers=offers)
    run = await run_offline(make_input(business=business, catalog=()), tmp_path)
    assert set(offers) <= run.groups.keys()
