import pytest

from mads_core.agent.driver import compact_json
from mads_core.optimize.digest import digest
from mads_core.optimize.health import observe
from mads_core.optimize.verdicts import weigh
from tests.support.builders import make_input
from tests.support.reports import (
    JANUARY,
    campaign,
    keyword,
    random_account,
    results,
    save,
    search,
    situation_of,
    tea_shop,
)

BASE = [search("green tea", 2000, 200, listed="Added")]
SOUND = [keyword(f"tea {n}", 200, 18 + n % 5, group=f"Sound {n // 2}") for n in range(12)]


@pytest.fixture
def verdicts(tmp_path):
    def verdicts(files, advertiser=None, **targets):
        files = files if isinstance(files, dict) else {"s.csv": files}
        findings = weigh(situation_of(tmp_path, files, advertiser, **targets)).proven
        return {(each.evidence.title, each.evidence.name) for each in findings}

    return verdicts


@pytest.fixture
def observed(tmp_path):
    def observed(files, **targets):
        situation = situation_of(tmp_path, files, **targets)
        return {each.title: each.places for each in observe(situation, weigh(situation))}

    return observed


def test_each_kind_of_verdict_is_found(verdicts):
    assert verdicts(tea_shop()) == {
        ("wasted_words", "jobs"),
        ("wasted_search", "boston tea party"),
        ("winning_search", "organic matcha tin"),
        ("wasted_keyword", "loose leaf"),
        ("costly_keyword", "teapot"),
        ("cheap_keyword", "matcha"),
        ("costly_campaign", "Mugs"),
        ("starved_campaign", "Tea"),
    }


def test_a_group_fails_as_a_whole_though_none_of_its_keywords_does(verdicts):
    thin = [keyword(f"kettle {n}", 12, 0, group="Kettles") for n in range(12)]
    assert verdicts({"k.csv": [*SOUND, *thin]}) == {("wasted_group", "Kettles")}
    dear = [keyword(f"kettle {n}", 25, n % 2, group="Kettles") for n in range(12)]
    assert verdicts({"k.csv": [*SOUND, *dear]}) == {("costly_group", "Kettles")}


def test_one_bad_keyword_does_not_condemn_its_group(verdicts):
    rows = [keyword("kettle", 200, 0, group="Kettles"), keyword("steel kettle", 6, 0, group="Kettles")]
    assert verdicts({"k.csv": [*SOUND, *rows]}) == {("wasted_keyword", "kettle")}


def test_a_group_that_converted_in_any_report_is_not_wasted(verdicts):
    thin = [keyword(f"kettle {n}", 12, 0, group="Kettles") for n in range(12)]
    found = verdicts({"k.csv": [*SOUND, *thin], "s.csv": [search("whistling", 2, 1, group="Kettles")]})
    assert ("wasted_group", "Kettles") not in found


def test_groups_that_lead_to_one_page_fail_together(verdicts):
    page = "https://tea.example/pots"
    sound = [row | {"Final URL": " --"} for row in SOUND]
    thin = [keyword(f"pot {n}", 20, 0, group=f"Pots {n}") | {"Final URL": page} for n in range(8)]
    assert verdicts({"k.csv": [*sound, *thin]}) == {("wasted_page", page)}


def test_a_word_is_pooled_over_campaigns(verdicts):
    rows = [
        row
        for name in "ABCDEF"
        for row in (
            search("green tea", 500, 50, name, listed="Added"),
            search(f"{name} vacancy", 25, 0, name),
        )
    ]
    assert verdicts(rows) == {("wasted_words", "vacancy")}


def test_one_stray_conversion_does_not_hide_a_word(verdicts):
    others = [
        search(f"{kind} {n}", 40, 4) for kind in ("blend", "leaf", "box", "tin", "bag") for n in range(6)
    ]
    rows = [search(f"job{n} vacancy", 40, n == 0) for n in range(20)]
    assert ("wasted_words", "vacancy") in verdicts([*BASE, *others, *rows])


def test_products_are_judged_by_return(verdicts):
    def product(name, conversions, value):
        return {"Item ID": name.lower(), "Title": name, "Campaign": "Shop"} | results(
            600, conversions, value=value
        )

    sound = [product(f"Lamp{n}", 30, 2400) for n in range(8)]
    rows = [*sound, product("Rug", 0, 0), product("Pin", 40, 200), product("Sofa", 3, 2700)]
    assert verdicts({"p.csv": rows}, target_roas=4) == {("wasted_product", "Rug"), ("costly_product", "Pin")}


def test_where_orders_vary_a_poor_return_takes_longer_to_prove(verdicts):
    def files(values):
        rows = [search(f"sofa {n}", 20, 1, value=values[n % 2]) for n in range(200)]
        keywords = [keyword("sofa", 4000, 200, value=20_000), keyword("bed", 400, 10, value=1000)]
        return {"s.csv": rows, "k.csv": keywords}

    assert ("costly_keyword", "bed") in verdicts(files([100, 100]), target_roas=5)
    assert ("costly_keyword", "bed") not in verdicts(files([2, 198]), target_roas=5)


@pytest.mark.parametrize(
    "other",
    [
        campaign("Sofas", 3000, 20, value=36_000),
        campaign("Sofas", 3000, 20, bidding="Maximize conversion value", value=0),
        campaign("Tea - Brand", 3000, 900, reasons="limited by budget", value=0),
    ],
)
def test_leads_are_compared_with_neither_sales_nor_brand(verdicts, other):
    leads = campaign("Tea", 3000, 150, reasons="limited by budget", value=150)
    assert not verdicts({"c.csv": [leads, other]})


def test_a_campaign_that_is_not_for_the_brand_may_say_so_in_its_name(verdicts):
    rows = [campaign("Tea", 3000, 150), campaign("Mugs Non-Brand", 3000, 20)]
    assert verdicts({"c.csv": rows}) == {("costly_campaign", "Mugs Non-Brand")}


def test_the_brands_keywords_do_not_make_the_others_look_costly(verdicts):
    advertiser = make_input()
    brand = keyword(advertiser.business.brand_terms[0], 400, 200, group="Us")
    assert any(title.startswith("costly") for title, _ in verdicts({"k.csv": [*SOUND, brand]}))
    assert not verdicts({"k.csv": [*SOUND, brand]}, advertiser)


def test_a_target_cost_does_not_condemn_a_few_large_orders(verdicts):
    rows = [campaign("Sofas", 3000, 20, value=36_000), campaign("Cushions", 3000, 150, value=2700)]
    assert not verdicts({"c.csv": rows}, target_cpa=25)


def test_waste_that_is_being_excluded_is_not_taken_off_the_bid_too(verdicts):
    searches = [
        *BASE,
        search("kettle", 200, 20, group="Kettles"),
        search("kettle hymn", 400, 0, group="Kettles"),
    ]
    files = {
        "s.csv": searches,
        "k.csv": [*SOUND, keyword("green tea", 2000, 200), keyword("kettle", 600, 20, group="Kettles")],
    }
    assert verdicts(files, target_cpa=10) == {("wasted_search", "kettle hymn")}


def test_a_search_is_held_to_its_own_campaigns_rate(verdicts):
    rare = [search("yacht", 5000, 10, "Boats"), search("dinghy", 150, 0, "Boats")]
    assert verdicts([*BASE, *rare, search("kettle", 150, 0)]) == {("wasted_search", "kettle")}


def test_what_stands_out_alone_does_not_among_many_tests(verdicts):
    assert verdicts([*BASE, search("kettle", 70, 0)]) == {("wasted_search", "kettle")}
    assert not verdicts(
        [*BASE, search("kettle", 70, 0), *(search(f"blend{n}", 70, 3 + n % 9) for n in range(100))]
    )


@pytest.mark.parametrize("conversions", [0.05, 2])
def test_a_stray_conversion_hides_no_gross_waste(verdicts, conversions):
    pots = [keyword(f"pot {n}", 500, conversions * (n == 0), group="Pots") for n in range(3)]
    assert verdicts({"k.csv": [*SOUND, *pots]}) == {("wasted_group", "Pots")}


def test_waste_makes_no_winner_of_the_other_searches(verdicts):
    rows = [search("tea set", 1000, 100), search("tea gifts", 1000, 100), search("boston party", 2000, 0)]
    assert verdicts(rows) == {("wasted_search", "boston party")}


def test_a_group_with_a_sound_keyword_is_not_paused_whole(verdicts):
    pots = [keyword(f"pot {n}", 500, 0, group="Pots") for n in range(3)]
    found = verdicts({"k.csv": [*SOUND, *pots, keyword("urn", 30, 3, group="Pots")]})
    assert found == {("wasted_keyword", row["Keyword"]) for row in pots}


def test_a_few_conversions_that_pay_are_no_waste(verdicts):
    sound = [row | {"Conv. value": "1000.00"} for row in SOUND]
    assert not verdicts({"k.csv": [*sound, keyword("samovar", 1000, 2, value=5000)]})


def test_a_keyword_is_not_cut_for_its_siblings(tmp_path):
    def cut(rows):
        findings = weigh(situation_of(tmp_path, {"k.csv": [*SOUND, *rows]}, target_cpa=10)).proven
        return {keyword.entity.text for each in findings for keyword in each.keywords}

    assert cut([keyword("teapot", 1000, 20), keyword("tea", 1100, 125)]) == {"teapot"}
    dear = [keyword(f"kettle {n}", 25, n % 2) for n in range(16)]
    assert cut([*dear, keyword("urn", 20, 3)]) == {row["Keyword"] for row in dear}


def test_a_page_is_blamed_rather_than_each_of_its_groups(verdicts):
    page = "https://tea.example/pots"
    sound = [row | {"Final URL": " --"} for row in SOUND]
    dead = [keyword(f"pot {n}", 100, 0, group=f"Pots {n // 2}") | {"Final URL": page} for n in range(8)]
    assert verdicts({"k.csv": [*sound, *dead]}) == {("wasted_page", page)}


@pytest.mark.parametrize(("name", "conversions"), [("Brand", 150), ("Acme", 300)])
def test_a_group_that_seems_to_be_the_brands_makes_no_average(verdicts, name, conversions):
    assert not verdicts({"k.csv": [*SOUND, keyword("acme", 900, conversions, group=name, cpc=0.4)]})


@pytest.mark.parametrize("names", [("Search excl. brand", "Brand"), ("Tea", "Institucional")])
def test_a_campaign_that_seems_to_be_the_brands_is_compared_with_none(verdicts, names):
    good = campaign(names[1], 1000, 300, "9.00", reasons="limited by budget")
    assert not verdicts({"c.csv": [campaign(names[0], 5000, 200), good]})


def test_how_the_brand_is_split_changes_nothing_that_the_others_are_held_to(tmp_path):
    def learned(second):
        brand = [keyword("acme", 150, 50, "Brand"), keyword("acme tea", 70, 14, second)]
        pools = weigh(situation_of(tmp_path, {"k.csv": [*SOUND, *brand]})).pools
        return pools.variety, [each.expected for each in pools.of["group"] if "Sound" in each.name]

    assert learned("Brand") == learned("Brand 2")


def test_leads_among_sales_are_not_judged_by_return(verdicts):
    sales = [row | {"Conv. value": "1000.00"} for row in SOUND]
    assert not verdicts({"k.csv": [*sales, keyword("showroom", 200, 25, value=25)]})


def test_a_campaign_that_bids_for_views_is_not_judged_by_conversions(verdicts):
    assert not verdicts(
        {"c.csv": [campaign("Tea", 3000, 150), campaign("Film", 900, 0, "9.00", "Target CPM")]}
    )


def test_a_stated_return_is_never_replaced_by_a_cost(verdicts, observed):
    files = {"c.csv": [campaign("Sofas", 3000, 30), campaign("Cushions", 3000, 120, "9.00")]}
    assert verdicts(files)
    assert not verdicts(files, target_roas=4)
    assert "Add the Conv. value column" in observed(files, target_roas=4)


def test_only_waste_that_is_stopped_on_its_days_excuses_a_campaign(verdicts, tmp_path):
    def is_costly(rows, dates):
        save(tmp_path / "s.csv", [search("green tea", 1000, 100, listed="Added"), *rows], dates)
        return ("costly_campaign", "Tea") in verdicts({"c.csv": [campaign("Tea", 3000, 100)]}, target_cpa=10)

    excluded = [search("jobs", 2000, 0, listed="Excluded")]
    assert not is_costly(excluded, JANUARY)
    assert is_costly(excluded, "1 October 2025 - 31 December 2025")
    # Without the live keywords, its negative is only advice.
    assert is_costly([search("jobs", 2000, 0)], JANUARY)


def test_more_conversions_than_clicks_are_no_trouble(verdicts):
    assert not verdicts([search("tea", 100, 300), search("kettle", 6, 0)])
    assert not verdicts([*BASE, search("kettle", 1, 9)])


def test_one_bad_search_does_not_condemn_its_words(verdicts):
    rows = [*BASE, search("austin museum", 300, 0), search("austin delivery", 2, 0)]
    assert verdicts(rows) == {("wasted_search", "austin museum")}


def test_words_that_always_come_together_are_one_verdict(verdicts):
    rows = [*BASE, *(search(f"how to {verb}", 60, 0) for verb in ("brew", "grow", "dry"))]
    assert verdicts(rows) == {("wasted_words", "how to")}


def test_another_form_of_a_keywords_word_is_not_condemned(verdicts):
    rows = [*BASE, *(search(f"{thing} leaking", 25, 0) for thing in ("roof", "car", "boat", "pen", "tent"))]
    assert verdicts({"s.csv": rows, "k.csv": [keyword("pipe repair", 9, 1)]}) == {("wasted_words", "leaking")}
    assert not verdicts({"s.csv": rows, "k.csv": [keyword("leak repair", 9, 1)]})


@pytest.mark.parametrize(
    "row",
    [
        search("kettle", 300, 0, listed="Excluded"),
        search("kettle", 300, 0, listed="Added"),
        search("matcha", 60, 40, listed="Added"),
        search("green teas", 60, 40, match="Exact match (close variant)"),
    ],
)
def test_what_is_excluded_or_a_keyword_already_gets_no_verdict(verdicts, row):
    assert not verdicts([*BASE, row])


def test_what_is_paused_gets_no_verdict(verdicts):
    files = tea_shop()
    files["campaigns.csv"] = [campaign("Tea", 1800, 178, status="Paused")]
    assert not verdicts(files)
    rows = [keyword("tea", 1000, 100), keyword("kettle", 300, 0, status="Paused")]
    assert ("wasted_keyword", "kettle") not in verdicts({"keywords.csv": rows})


def test_a_conversion_in_a_file_that_does_not_count_still_protects(verdicts, tmp_path):
    save(tmp_path / "late.csv", [search("kettle", 3, 1)], "30 January 2026 - 3 February 2026")
    assert not verdicts([*BASE, search("kettle", 300, 0)])


def test_a_keyword_that_meets_the_target_is_not_costly(verdicts):
    assert ("costly_keyword", "teapot") not in verdicts(tea_shop(), target_cpa=50)


@pytest.mark.parametrize(
    ("clicks", "title"), [(900, "Fix conversion tracking"), (40, "Too little data"), (0, "No impressions")]
)
def test_with_no_conversions_the_advice_fits_the_traffic(observed, verdicts, clicks, title):
    files = {"s.csv": [search("tea", clicks, 0)], "c.csv": [campaign("Tea", clicks, 0, budget="2.00")]}
    assert not verdicts(files, target_cpa=5)
    assert [*observed(files, target_cpa=5)] == [title]


def test_more_budget_is_advised_only_where_it_pays(observed):
    files = {"c.csv": [campaign("Tea", 1500, 30, reasons="limited by budget")]}
    assert "Converting, and limited by budget" in observed(files, target_cpa=60)
    assert not observed(files, target_cpa=25)


def test_a_campaign_that_bids_on_value_needs_that_column(observed, verdicts):
    files = {"c.csv": [campaign("Tea", 1500, 30, bidding="Target ROAS")]}
    assert not verdicts(files, target_cpa=5)
    assert observed(files) == {"Add the Conv. value column": ("Tea: missing from the report on campaigns",)}


def test_only_an_excluded_search_that_converted_well_is_missed(observed):
    rows = [*BASE, search("hymn", 900, 2, listed="Excluded"), search("urn", 20, 2, listed="Excluded")]
    assert observed({"s.csv": rows})["Excluded searches that converted"] == ("Tea > Green: urn",)


def test_a_small_account_still_gets_what_needs_no_statistics(observed):
    estimate = {"Est. first page bid": " --", "Quality Score": " --"}
    rows = [
        keyword("tea", 4, 1) | estimate | {"Quality Score": "3/10"},
        keyword("chai", 1, 0) | estimate | {"Est. first page bid": "2.50"},
        keyword("cbd", 0, 0, group="Herbs", reasons="disapproved") | estimate,
        keyword("mate", 0, 0, group="Old", status="Paused", reasons="ad group paused; low quality")
        | estimate,
    ]
    assert observed({"k.csv": rows, "c.csv": [campaign("Tea", 155, 1)]}) == {
        "Disapproved": ("Tea > Herbs: cbd",),
        "No impressions": ("Tea > Herbs",),
        "Low quality": ("Tea > Green: tea",),
        "Bids under the first page": ("Tea > Green: chai",),
        "Budget left unspent": ("Tea: spent 10% of its budget",),
    }


def test_the_digest_does_not_grow_with_the_reports(tmp_path):
    situations = [situation_of(tmp_path, random_account(1, searches)) for searches in (600, 6000)]
    small, large = (len(compact_json(digest(each, weigh(each), ()))) for each in situations)
    assert large < 1.1 * small < 12_000
