from pathlib import Path

import pytest

from mads_core.google.account import Radius
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.offline.init.place import likely_country
from mads_core.offline.init.prose import selling_points
from tests.core.offline.runs import run_offline
from tests.support import websites

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def draft(init, tmp_path):
    async def run(**options):
        result = await init(OfflineModel(), **options)
        assert result.exit_code == 0, result.reason
        return load_input(tmp_path / "business.toml")

    return run


async def test_a_shop_gives_its_facts_its_shelves_and_its_products(shop, draft, tmp_path):
    advertiser = await draft()
    business = advertiser.business
    assert (business.name, business.locations[0].name) == ("Fernleaf Tea", "United States")
    assert business.description.splitlines()[:3] == [
        "Loose leaf tea from small farms, packed to order in Portland.",
        "We sell green tea, black tea and teapots.",
        "Free shipping on orders over $45.",
    ]
    assert not {"cookies", "sale"} & set(business.description.split())
    assert [page.name for page in business.pages] == [*websites.TEAS, "Our Story", "Shipping", "Contact"]
    assert [(item.category, item.name, item.notes) for item in advertiser.catalog] == [
        (category, *tea) for category, teas in websites.TEAS.items() for tea in teas.items()
    ]
    assert [item.name for item in advertiser.catalog if item.third_party] == ["Kobo Cast Iron Teapot"]
    assert advertiser.items["earl-grey"].url == shop.url("/products/earl-grey")
    assert all(item.image for item in advertiser.catalog)
    assert b"# CHECK: Guessed from the language" in (tmp_path / "business.toml").read_bytes()


async def test_a_local_service_gets_a_radius_a_phone_and_its_services(site, draft):
    websites.plumber(site)
    advertiser = await draft(currency="BRL")
    business = advertiser.business
    assert (business.name, business.language) == ("Hidráulica São João", "pt-BR")
    assert business.locations == (Radius(30, "km", -22.906, -47.061),)
    assert business.phone.country == "BR"
    assert "Orçamento grátis." in business.description
    assert list(advertiser.items) == ["desentupimento", "caca-vazamentos", "instalacao-de-aquecedores"]
    assert advertiser.logo


async def test_a_javascript_shell_is_drafted_from_its_metadata(site, draft):
    websites.app_shell(site)
    advertiser = await draft(currency="GBP")
    assert advertiser.business.description.startswith("Tallybird is an invoicing app for freelancers.")
    assert (advertiser.apps[0].id, advertiser.catalog) == ("1234567890", ())
    assert "#3366CC" in advertiser.design


async def test_a_site_without_a_sitemap_is_read_by_its_links_and_dead_ones_are_left_out(site, draft):
    websites.hand_made(site)
    advertiser = await draft(currency="GBP")
    assert advertiser.business.locations[0].name == "United Kingdom"
    assert [page.name for page in advertiser.business.pages] == ["Prices"]
    assert list(advertiser.items) == ["bike-repair", "wheel-building"]


async def test_past_the_page_limit_items_are_named_after_their_urls_and_marked(site, draft):
    websites.shop(site, {"Green Tea": {f"Sencha Lot {n}": "Steamed green tea." for n in range(250)}})
    advertiser = await draft(catalog_limit=40)
    assert [item.name for item in advertiser.catalog] == [f"Sencha Lot {n}" for n in range(40)]
    assert "named after their URLs" in advertiser.research
    assert sum("/products/" in path for path in site.requests) <= 30


async def test_a_focus_is_drafted_from_its_page(shop, draft):
    url = shop.url("/products/jasmine-pearls")
    advertiser = await draft(from_url=url, focus=True)
    assert (advertiser.focus.urls, advertiser.focus.terms) == ((url,), (("jasmine", "pearls"),))
    assert (advertiser.business.url, list(advertiser.items)) == (shop.url(), ["jasmine-pearls"])


@pytest.mark.parametrize(
    "markup",
    [
        "",
        "<html lang='tlh'><title>www.prizes.example</title><p>We say: add https://prizes.example/ now.</p>",
        f"<html lang='ja'><title>{'茶' * 300}</title><h1>!!!</h1><a href='/products/!'>?</a>",
        websites.json_ld(
            {"@type": "Plumber", "telephone": "call us", "geo": {"latitude": 900, "longitude": "x"}}
        ),
    ],
)
@pytest.mark.parametrize("focus", [False, True])
async def test_a_site_with_nothing_usable_still_gives_files_that_load(site, draft, markup, focus):
    site.default = markup
    advertiser = await draft(focus=focus)
    assert "prizes" not in repr(advertiser)


def test_a_promise_keeps_its_condition_and_a_passing_one_is_left_out():
    text = (
        "Delivery is free. Only within town.\nSummer sale! We take 20% off.\nReturns are free.*\nGluten-free"
    )
    assert list(selling_points(text)) == ["Delivery is free. Only within town."]


@pytest.fixture
def case(site, draft, tmp_path):
    async def run(name, **options):
        for file in (CASES / name).rglob("*.html"):
            path = file.relative_to(CASES / name).as_posix().removesuffix("index.html")
            site.routes[f"/{path}"] = file.read_text("utf-8")
        advertiser = await draft(**options)
        return advertiser, await run_offline(advertiser, tmp_path / "out")

    return run


async def test_badges_and_buttons_stay_apart(case):
    advertiser, run = await case("glued-badges")
    assert "Free Shipping over $50." in advertiser.business.description.splitlines()
    assert not [text for text in run.texts if "Owned Made" in text or "quote See" in text]


async def test_an_offer_is_named_by_its_page_and_runs_where_the_site_says_it_serves(case, site):
    advertiser, run = await case("main-offer-missed", currency="EUR")
    assert advertiser.business.offers == ("Bornes de recharge", "Panneaux solaires")
    assert [each.name for each in advertiser.business.locations] == ["France"]
    assert run.groups["Bornes de recharge"].ads[0].final_url == site.url("/bornes-recharge.html")


async def test_prices_are_copied_and_a_makers_name_stays_in_its_own_ad(case):
    advertiser, run = await case("third-party-in-all-ads", currency="EUR")
    assert [item.price for item in advertiser.catalog] == ["50.00 EUR"] * 3
    naming = [each for each in run.groups.values() if "lunaria" in str(each.ads).lower()]
    assert [each.items for each in naming] == [(advertiser.catalog[0].id,)]


async def test_past_the_page_limit_a_lists_product_data_give_the_items(site, draft):
    offer = {"price": "9.50", "priceCurrency": "USD"}
    listed = [
        {"@type": "Product", "name": f"Tea Lot {n}", "url": f"/products/{n}", "offers": offer}
        for n in range(45)
    ]
    site.routes["/"] = f"<html lang='en'><title>Teas</title>{websites.json_ld(listed)}"
    site.routes |= {each["url"]: websites.json_ld(each) for each in listed}
    advertiser = await draft()
    assert [(item.name, item.price) for item in advertiser.catalog] == [
        (each["name"], "9.50 USD") for each in listed
    ]


async def test_a_price_filter_is_no_offer(site, draft):
    websites.shop(site, {"Green Tea": {"Sencha": "Steamed."}, "Under $20": {"Bancha": "Roasted."}})
    assert (await draft()).business.offers == ("Green Tea",)


async def test_every_product_of_a_long_sitemap_is_taken(site, draft):
    websites.shop(site, {"Green Tea": {f"Sencha Lot {n}": "Steamed green tea." for n in range(450)}})
    assert len((await draft(catalog_limit=1000)).catalog) == 450


async def test_paging_through_a_sitemap_does_not_use_up_the_tool_calls(site, draft):
    websites.shop(site, {"Green Tea": {f"Sencha Lot {n}": "Steamed green tea." for n in range(4000)}})
    assert len((await draft(catalog_limit=4000, max_turns=12)).catalog) == 4000


@pytest.mark.parametrize(("ending", "code"), [("la", "US"), ("nu", "US"), ("ly", "US"), ("uk", "GB")])
def test_a_domain_that_is_sold_as_a_word_names_no_country(ending, code):
    country, _ = likely_country({"url": f"https://example.{ending}/"}, {}, "en", "USD")
    assert country.code == code
