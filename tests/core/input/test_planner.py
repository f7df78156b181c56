import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.input.keyword_index import KeywordIndex
from mads_core.input.model import KeywordStat
from tests.support.inputs import as_csv, load, load_with, problems_of

HEADERS = {
    "en": "Keyword|Currency|Avg. monthly searches|Top of page bid (low range)|Top of page bid (high range)",
    "pt": "Palavra-chave|Moeda|Média de pesquisas mensais|Lance na parte superior da página (menores valores)"
    "|Lance na parte superior da página (maiores valores)",
    "es": "Palabra clave|Moneda|Promedio de búsquedas mensuales"
    "|Puja por la parte superior de la página (intervalo bajo)"
    "|Puja por la parte superior de la página (intervalo alto)",
    "fr": "Mot clé|Devise|Nombre moyen de recherches mensuelles|Enchère de haut de page (fourchette basse)"
    "|Enchère de haut de page (fourchette haute)",
    "de": "Keyword|Währung|Durchschnittl. Suchanfragen pro Monat|Gebot für obere Positionen (unterer Bereich)"
    "|Gebot für obere Positionen (oberer Bereich)",
}


def read_download(folder, *rows, language="en"):
    table = as_csv(["Keyword Stats"], ["May 1, 2026"], HEADERS[language].split("|"), *rows, delimiter="\t")
    return load_with(folder, "keywords", table.encode("utf-16"))


@pytest.mark.parametrize("language", HEADERS)
def test_volumes_and_bids_are_read_in_any_spelling(tmp_path, language):
    advertiser = read_download(
        tmp_path,
        ["", "USD", "99999"],
        ["Green  Tea", "USD", "5.000", "0,07", "1.234,50"],
        ["oolong", "USD", "1K – 10K", "0.5", "2"],
        ["rare tea", "USD", "", " --", ""],
        ["green tea", "USD", "1"],
        ["Total", "", "6000"],
        language=language,
    )
    assert advertiser.keyword_stats == (
        KeywordStat("green tea", 5000, 7, 123450),
        KeywordStat("oolong", 1000, 50, 200),
        KeywordStat("rare tea"),
    )
    assert advertiser.notes == ()


def test_bids_in_another_currency_are_dropped_with_a_note(tmp_path):
    advertiser = read_download(tmp_path, ["tea", "EUR", "50", "1", "2"])
    assert advertiser.keyword_stats == (KeywordStat("tea", 50),)
    assert "bids are in EUR and the budget is in USD" in advertiser.notes[0]


def test_an_unclear_figure_is_dropped_with_a_note(tmp_path):
    advertiser = read_download(tmp_path, ["tea", "USD", "50", "1.234", "2"])
    assert advertiser.keyword_stats == (KeywordStat("tea", 50, None, 200),)
    assert "row 4" in advertiser.notes[0]


def test_another_kind_of_file_is_refused(tmp_path):
    assert "Keyword Planner" in problems_of(load_with, tmp_path, "keywords", "Keyword,Clicks\ntea,1\n")[0]


@pytest.mark.parametrize("samples", ["written"], indirect=True)
def test_a_whole_download_gives_its_volumes_and_bids(tmp_path, samples):
    def read(language, currency):
        [path] = samples.glob(f"planner/{language}-*")
        return load(tmp_path, keywords={"file": str(path)}, budget={"currency": currency}).keyword_stats

    assert read("en", "INR") == (
        KeywordStat("tabla lessons online", 5000, 1840, 9675),
        KeywordStat("tabla tuning hammer", 50),
        KeywordStat("tabla skin repair cost", 0),
        KeywordStat("left handed tabla course"),
    )
    assert read("es", "EUR") == (
        KeywordStat("alpargatas de cáñamo", 50_000, 21, 135),
        KeywordStat("alpargatas niña", 500, 5, 40),
        KeywordStat("alpargatas a medida", 50),
        KeywordStat("2000000000015"),
    )


@pytest.mark.parametrize("samples", ["real"], indirect=True)
def test_real_downloads_are_read(tmp_path, samples):
    english, spanish = (
        load(tmp_path, keywords={"file": str(path)}, budget={"currency": "EUR"}).keyword_stats
        for path in sorted(samples.glob("planner/*"))
    )
    assert len(english) > 30
    assert not any(stat.high_bid for stat in english)
    assert sum(0 < stat.low_bid <= stat.high_bid < 1000 for stat in spanish if stat.low_bid) > 10


@given(rows=st.lists(st.lists(st.text("USD019.,eK- é") | st.just("USD"), max_size=6), max_size=4))
def test_any_rows_give_stats_or_an_input_error(tmp_path, rows):
    try:
        stats = read_download(tmp_path, *rows).keyword_stats
    except InputError:
        return
    assert all(stat.keyword and stat.low_bid != 0 for stat in stats)


SEARCHES = {
    "coffee": 9000,
    "coffee beans": 5000,
    "coffee grinders": 900,
    "kenya coffee": 500,
    "manual coffee grinder": 400,
    "kenya coffee beans": 50,
    "decaf coffee beans": 40,
    "tarrazú": 10,
    "緑茶 通販": None,
}
INDEX = KeywordIndex(KeywordStat(*row) for row in reversed(SEARCHES.items()))


def about(*texts, most=10):
    return [stat.keyword for stat in INDEX.about(texts, most)]


def test_a_name_finds_the_rows_that_share_its_telling_words():
    assert about("Kenya") == ["kenya coffee", "kenya coffee beans"]
    assert about("Hand Coffee Grinder", most=2) == ["coffee grinders", "manual coffee grinder"]
    assert "decaf coffee beans" not in about("Hand Coffee Grinder")
    assert about("Costa Rica Tarrazu") == ["tarrazú"]
    assert about("有機緑茶") == ["緑茶 通販"]
    assert about("Teapot", "") == []


def test_a_popular_theme_does_not_crowd_out_the_others():
    assert about("coffee", "decaf", most=2) == ["coffee", "decaf coffee beans"]


def test_rows_are_found_by_keyword_and_by_volume():
    assert INDEX.get(" Kenya  COFFEE").monthly_searches == 500
    assert INDEX.get("tea") is None
    assert [stat.keyword for stat in INDEX.top(2)] == ["coffee", "coffee beans"]
