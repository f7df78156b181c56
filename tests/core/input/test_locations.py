import re

import pytest

from mads_core.google.account import Place, Radius
from mads_core.google.languages import google_language
from mads_core.google.places import country_name
from mads_core.input.locations import parse_location
from mads_core.support.tables import read_rows
from tests.support.inputs import load, problems_of

GERMANY = Place("Germany", 2276)
AUSTIN = Radius(25, "mi", 30.267, -97.743)


@pytest.mark.parametrize(
    ("written", "location"),
    [
        *((name, GERMANY) for name in ("germany", "Alemanha", "DE", "deu", 2276, " 2276 ")),
        ("U.S.A.", Place("United States", 2840)),
        ("UK", Place("United Kingdom", 2826)),
        ("Turkey", Place("Turkiye", 2792)),
        ("japao", Place("Japan", 2392)),
        ("Puerto Rico", Place("Puerto Rico", 2630)),
        ("Kosovo", Place("Kosovo", 2900)),
        (1026201, Place(id=1026201)),
        ("25 mi around 30.267,-97.743", Radius(25, "mi", 30.267, -97.743)),
        ("2,5KM around (-23.55, -46.63)", Radius(2.5, "km", -23.55, -46.63)),
        *((f"25 mi around Austin, {where}", AUSTIN) for where in ("Texas", "tx", "Texas, Estados Unidos")),
        ("9 km around Lisboa, Portugal", Radius(9, "km", 38.725, -9.15)),
        ("ID 21137", Place(id=21137)),
        ("postal code 78701, Texas, USA", Place("78701,Texas,United States")),
        ("Postcode sw1a, UK", Place("SW1A,United Kingdom")),
        ("Austin, Texas, USA", Place("Austin,Texas,United States")),
        ("Georgia, USA", Place("Georgia,United States")),
        ("Luxembourg,Luxembourg", Place("Luxembourg,Luxembourg")),
        ("Zipaquirá,Cundinamarca,Colombia", Place("Zipaquirá,Cundinamarca,Colombia")),
        ("Curitiba,Parana,Brasil", Place("Curitiba,Parana,Brazil")),
    ],
)
def test_each_form_of_location_resolves(written, location):
    assert parse_location(written, "pt-BR") == location


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("Untied States", 'did you mean "United States"'),
        ("Lyon,Frnace", 'did you mean "Lyon,France"'),
        ("Texas", "ends in its country"),
        ("Austin", "ends in its country"),
        ("Los Angeles, CA", "ends in its country"),
        ("Spain, Portugal", "several countries"),
        ("US, Canada", "several countries"),
        ("Europe", "ends in its country"),
        ("", "no known place"),
        ("Cuba", "cannot target"),
        ("Havana,Cuba", "cannot target"),
        (2364, "cannot target"),
        ("02134", "not a Google location ID"),
        ("25 mi around Austin, United States", '"25 mi around Austin, Texas, .*" or ".* Austin, Minnesota'),
        ("25 mi around Lyon", 'write "25 mi around Lyon, Auvergne-Rhône-Alpes, France"'),
        ("25 mi around Leeds, West Yorkshire", 'not how mads knows .* "25 mi around Leeds, England, '),
        ("25 mi around Hull, England", 'write "25 mi around Kingston upon Hull, England, '),
        ("25 mi around 0,0", "far from any town"),
        ("25 mi around Nowhere, Texas", "no town .* latitude"),
        ("25 mi around 30.267,97.743 in USA", "China.* is not in"),
        ("postal code 78701", "needs its country"),
        ("10 km around München", 'needs its state or its country; write "10 km around Munich, Bavaria, '),
        ("SW1A 1AA", '"postal code SW1A, COUNTRY"'),
        ("m11ae", '"postal code M1, COUNTRY"'),
        ("K1A 0B1", '"postal code K1A, COUNTRY"'),
        ("1012 AB", '"postal code 1012, COUNTRY"'),
        ("25 mi around -97.743,30.267", "latitude"),
        ("501 mi around 30,-97", "1 to 500"),
    ],
)
def test_a_place_that_would_not_resolve_is_refused_with_advice(written, advice):
    with pytest.raises(ValueError, match=advice):
        parse_location(written, "en")


def test_the_advice_for_a_postal_code_with_letters_names_a_home_that_has_such_codes():
    with pytest.raises(ValueError, match='"postal code SW1A, United Kingdom"'):
        parse_location("SW1A 1AA", "en", ["US", "GB"])


@pytest.mark.parametrize("samples", ["real"], indirect=True)
def test_every_country_in_googles_list_has_its_id_and_name(samples):
    _, *rows = read_rows(samples / "geo" / "countries.csv")
    for _, (place_id, name, *_, code) in rows:
        assert parse_location(name, "en") == parse_location(code, "en") == Place(name, int(place_id))
        assert country_name(int(place_id)) == name
    assert country_name(1026201) is None


@pytest.mark.parametrize("samples", ["real"], indirect=True)
def test_every_language_in_googles_list_has_its_code(samples):
    _, *rows = read_rows(samples / "geo" / "languagecodes.csv")
    codes = [code for _, (_, code, _) in rows]
    assert [google_language(code) for code in codes] == codes


def test_languages_that_google_spells_its_own_way_are_translated():
    tags = ["he", "nb-NO", "fil", "zh-Hant", "zh-HK", "zh-Hans-HK", "zh", "es-419"]
    assert [google_language(tag) for tag in tags] == [
        "iw",
        "no",
        "tl",
        "zh_TW",
        "zh_TW",
        "zh_CN",
        "zh_CN",
        "es",
    ]


def places_of(folder, home, **business):
    language, currency = home.split()
    loaded = load(folder, business={"language": language, **business}, budget={"currency": currency})
    return loaded.business.locations


@pytest.mark.parametrize(
    ("home", "written", "meanings"),
    [
        ("en-AU AUD", 2040, [Place("2040,Australia"), Place("Austria", 2040)]),
        ("en-US USD", 78701, [Place("78701,United States"), Place(id=78701)]),
        ("en USD", "20037", [Place("20037,United States"), Place(id=20037)]),
        ("ja JPY", 1009310, [Place("1009310,Japan"), Place(id=1009310)]),
        ("en-US USD", "CA", [Place("Canada", 2124), Place("California,United States")]),
        ("en USD", "Georgia", [Place("Georgia", 2268), Place("Georgia,United States")]),
        ("en USD", "Athens,Georgia", [Place("Athens,Georgia"), Place("Athens,Georgia,United States")]),
        ("pt-BR BRL", "es", [Place("Spain", 2724), Place("Espírito Santo,Brazil")]),
        ("it EUR", "TO", [Place("Tonga", 2776), Place("Torino,Italy")]),
        ("en-US USD", "25 mi around 30.267,97.743", [AUSTIN, Radius(25, "mi", 30.267, 97.743)]),
        ("es EUR", "9 km around 40.4,3.7", [Radius(9, "km", 40.4, -3.7), Radius(9, "km", 40.4, 3.7)]),
        ("de-DE EUR", "9 km around 13.4,52.5", [Radius(9, "km", 52.5, 13.4), Radius(9, "km", 13.4, 52.5)]),
    ],
)
def test_a_place_with_two_meanings_is_refused_with_a_spelling_for_each(tmp_path, home, written, meanings):
    [problem] = problems_of(places_of, tmp_path, home, locations=[written])
    spellings = re.findall('"(.+?)"', problem.partition("; write")[2])
    assert list(places_of(tmp_path, home, locations=spellings)) == meanings


@pytest.mark.parametrize(
    ("home", "written", "label"),
    [
        ("en-US USD", 2840, "United States"),
        ("en-US USD", 1026201, "location ID 1026201"),
        ("en-GB GBP", 20339, "location ID 20339"),
        ("en-CA USD", "CA", "Canada"),
        ("de EUR", "DE", "Germany"),
        ("en-US USD", "Puerto Rico", "Puerto Rico"),
        ("fr-FR EUR", "Martinique", "Martinique"),
        ("es-MX MXN", "9 km around Ciudad de México, México", "(Mexico City, Mexico)"),
        ("en-CA CAD", "9 km around London, CA", "(London, Ontario, Canada)"),
        ("en-US USD", "9 km around 48.853,2.349", "(Paris, Île-de-France, France)"),
        ("en-US USD", "50 mi around 43,-107.5", "(44 mi from Riverton, Wyoming, United States)"),
    ],
)
def test_a_place_with_one_meaning_is_taken_and_a_radius_names_its_town(tmp_path, home, written, label):
    [place] = places_of(tmp_path, home, locations=[written])
    assert place.label.endswith(label)


@pytest.mark.parametrize(
    ("home", "centre", "offered"),
    [
        ("en-GB GBP", "Newcastle, UK", "Newcastle upon Tyne"),
        ("en-GB GBP", "Stratford, England, UK", "Stratford-upon-Avon"),
        ("es-MX MXN", "Juárez, México", "Ciudad Juárez"),
        ("de-DE EUR", "Halle, Deutschland", "Halle (Saale)"),
        ("en-US USD", "Georgetown, CA", "Georgetown, Texas"),
        ("en-US USD", "Delhi, IN", "Delhi, California"),
    ],
)
def test_a_town_that_may_be_another_is_refused_with_spellings_that_work(tmp_path, home, centre, offered):
    [problem] = problems_of(places_of, tmp_path, home, locations=[f"9 km around {centre}"])
    spellings = re.findall('"(.+?)"', problem.partition("; write")[2])[:-1]
    assert any(offered in place.label for place in places_of(tmp_path, home, locations=spellings))


@pytest.mark.parametrize(("ending", "state"), [("co", "Colorado"), ("me", "Maine"), ("de", "Delaware")])
def test_a_domain_never_turns_a_state_at_home_into_a_country(tmp_path, ending, state):
    business = {"url": f"https://leaf.{ending}/", "locations": [ending.upper()]}
    assert state in problems_of(places_of, tmp_path, "en-US USD", **business)[0]


def test_a_domain_that_is_sold_to_the_world_is_no_home(tmp_path):
    [place] = places_of(tmp_path, "en-US USD", url="https://leaf.ai/", locations=[2840])
    assert place.label == "United States"


def test_a_slip_in_a_radius_names_where_the_point_lies(tmp_path):
    [problem] = problems_of(places_of, tmp_path, "en USD", locations=["25 mi around 30.267,97.743"])
    assert "Tibet, China" in problem


def test_an_exclusion_may_be_a_state_of_a_targeted_country_and_never_a_radius(tmp_path):
    excluded = ["CA", "5 mi around Austin, Texas"]
    state, radius = problems_of(places_of, tmp_path, "de-DE EUR", excluded_locations=excluded)
    assert "California" in state
    assert "cannot exclude a radius" in radius


def test_a_business_may_have_a_thousand_locations_and_half_of_them_radii(tmp_path):
    codes = [f"postal code {78000 + number}, Texas, USA" for number in range(1001)]
    assert len(places_of(tmp_path, "en USD", locations=codes[1:])) == 1000
    assert "1 to 1000" in problems_of(places_of, tmp_path, "en USD", locations=codes)[0]
    radii = [f"{1 + number} km around 30.267,-97.743" for number in range(501)]
    assert "at most 500" in problems_of(places_of, tmp_path, "en USD", locations=radii)[0]
