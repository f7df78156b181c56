"""Which of the business's facts each market is told."""

from datetime import date

import pytest

from mads_core.input import load_input
from tests.support.inputs import BUSINESS, load, write_business

SITE = BUSINESS["url"]


def office(town, name="", **more):
    return {"name": name or town.partition(",")[0], "locations": [f"3 mi around {town}"], "daily": 25} | more


TEXAS = [office("Austin, Texas"), office("Dallas, Texas")]


@pytest.mark.parametrize(
    ("town", "highlight"),
    [
        ("Austin, Texas", "Voted Best in AUSTIN"),
        ("Saint Paul, Minnesota", "Open Late in St. Paul"),
        ("Fort Worth, Texas", "Ft Worth Tea Room"),
        ("San Jose, California", "Tastings in San José"),
    ],
)
def test_a_town_is_known_however_it_is_spelled(tmp_path, town, highlight):
    read = load(tmp_path, business={"highlights": [highlight]}, markets=[office(town), TEXAS[1]])
    assert [each.business.highlights for each in read.markets] == [(highlight,), ()]


def test_capitals_do_not_become_the_towns_name(tmp_path):
    read = load(tmp_path, business={"description": "The best tea in AUSTIN and Dallas."}, markets=TEXAS)
    assert read.markets[0].market.places[0].name == "Austin"


def test_two_offices_of_one_town_are_told_apart_by_their_names(tmp_path):
    said = ("Late Hours Downtown", "Parking at Westlake in Austin", "Loved in Austin")
    markets = [office("Austin, Texas", "Downtown"), office("30.28,-97.75", "Westlake")]
    read = load(tmp_path, business={"highlights": said}, markets=markets)
    assert [each.business.highlights for each in read.markets] == [said[::2], said[1:]]
    assert [each.business.negatives for each in read.markets] == [(), ()]


def test_the_name_of_a_market_that_shares_its_places_is_no_place(tmp_path):
    markets = [office("Austin, Texas", "English"), office("Austin, Texas", "Spanish", language="es")]
    read = load(tmp_path, business={"highlights": ["We Speak Spanish"]}, markets=markets)
    assert read.markets[0].business.highlights == ("We Speak Spanish",)


def test_a_town_in_the_businesss_name_withholds_nothing(tmp_path):
    business = {"name": "Austin Tea", "description": "Austin Tea sells loose leaf tea. It ships daily."}
    read = load(tmp_path, business=business, markets=TEXAS)
    assert {each.business.description for each in read.markets} == {business["description"]}


def test_items_and_promotions_on_another_towns_pages_stay_there(tmp_path):
    (tmp_path / "items.csv").write_text(
        "name,url,notes\n"
        f"Tasting,{SITE}dallas/tasting,\n"
        f"Sencha,{SITE}p/sencha,From Uji. Free refills in Dallas.\n"
    )
    promotions = [{"target": "Tins", "percent_off": 5, "url": f"{SITE}dallas/coupons"}]
    austin, dallas = load(
        tmp_path, catalog={"file": "items.csv"}, promotions=promotions, markets=TEXAS
    ).markets
    assert ([each.notes for each in austin.catalog], austin.sales) == (["From Uji."], ())
    assert (austin.business.negatives, len(dallas.catalog), len(dallas.sales)) == (("dallas",), 2, 1)


@pytest.mark.parametrize(("day", "told"), [(1, [False, False]), (5, [True, False]), (9, [False, False])])
def test_a_fact_that_repeats_a_promotion_holds_only_where_and_while_it_runs(tmp_path, day, told):
    sale = {"target": "Tins", "percent_off": 20, "starts": date(2090, 3, 2), "ends": date(2090, 3, 8)}
    description = "We sell tea. Take 20% off tins.\nOur Dallas shop has parking."
    path = write_business(
        tmp_path,
        business={"description": description, "highlights": ["20% Off Tins"]},
        promotions=[sale],
        markets=[TEXAS[0], TEXAS[1] | {"promotions": []}],
    )
    said = [each.business for each in load_input(path, today=date(2090, 3, day)).markets]
    assert [bool(each.highlights) for each in said] == ["20%" in each.description for each in said] == told
    assert ["parking" in each.description for each in said] == [False, True]
