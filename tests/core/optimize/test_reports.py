from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.google.account import Match
from mads_core.google.bidding import ManualCpc
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.google.reports import read_report, read_reports
from mads_core.google.reports.periods import read_period
from mads_core.google.statistics import Flag, Level, Metrics, Period
from tests.support.reports import FEBRUARY, JANUARY, campaign, keyword, save, search

MAY = "2026-05-01 to 2026-05-08"
MAIO = "2026-05-05 to 2026-05-15"
JUNE = "2026-06-03 to 2026-06-16"
MARCO = "2026-03-02 to 2026-03-20"
ALL_TIME = "all time or undated"


def total(lines):
    return Metrics.total(line.metrics for line in lines.values())


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "report.csv").write_text("\n".join(lines), encoding="utf-8")
        return read_report(tmp_path / "report.csv")

    return read


WRITTEN_REPORTS = [
    (
        "de-search-terms-utf16",
        Level.SEARCHES,
        "2026-03-02 to 2026-03-31",
        "EUR",
        3,
        (12_374, 1046, 125_370, 21.5),
    ),
    ("en-ad-groups-utf16", Level.GROUPS, ALL_TIME, "USD", 3, (49_000, 3650, 570_025, 138.5)),
    ("en-campaigns-utf8", Level.CAMPAIGNS, ALL_TIME, "USD", 4, (2_280_000, 33_500, 5_145_050, 2273.5)),
    ("en-search-keywords-utf16", Level.KEYWORDS, JUNE, "CAD", 3, (350, 25, 2225, 2)),
    (
        "en-search-terms-keyword-col-utf8",
        Level.SEARCHES,
        "2026-02-09 to 2026-03-10",
        "USD",
        3,
        (1237, 92, 13_900, 4),
    ),
    ("en-search-terms-utf16", Level.SEARCHES, JUNE, "CAD", 2, (125, 11, 875, 1)),
    ("pt-campaigns-utf8", Level.CAMPAIGNS, MARCO, "BRL", 2, (8014, 400, 110_040, 12)),
    ("pt-search-keywords-utf8", Level.KEYWORDS, MARCO, "BRL", 3, (8000, 400, 110_040, 12)),
    ("pt-search-terms-utf8", Level.SEARCHES, MARCO, "BRL", 3, (619, 42, 11_160, 2.5)),
]
REAL_REPORTS = [
    ("de-search-terms-utf16", Level.SEARCHES, "2026-01-08 to 2026-02-06", "EUR", 18, (52, 6, 644, 0)),
    ("en-ad-groups-utf16", Level.GROUPS, ALL_TIME, "USD", 8, (229_344, 23_098, 4_625_096, 1030)),
    (
        "en-campaigns-utf8",
        Level.CAMPAIGNS,
        ALL_TIME,
        "USD",
        12,
        (14_117_313, 167_739, 19_942_115, 18703.32),
    ),
    ("en-search-keywords-utf16", Level.KEYWORDS, MAY, "CAD", 17, (14, 1, 12, 0)),
    (
        "en-search-terms-keyword-col-utf8",
        Level.SEARCHES,
        "2024-01-17 to 2024-02-15",
        "USD",
        16,
        (20, 1, 469, 0),
    ),
    # One search stands in two of its 18 rows, under two match types.
    ("en-search-terms-utf16", Level.SEARCHES, MAY, "CAD", 17, (21, 1, 12, 0)),
    ("pt-campaigns-utf8", Level.CAMPAIGNS, MAIO, "BRL", 3, (519, 34, 11_899, 14)),
    ("pt-search-keywords-utf8", Level.KEYWORDS, MAIO, "BRL", 17, (488, 33, 11_612, 13)),
    ("pt-search-terms-utf8", Level.SEARCHES, MAIO, "BRL", 22, (36, 18, 6331, 6)),
]


@pytest.mark.parametrize(
    ("samples", "name", "level", "period", "currency", "count", "metrics"),
    [*(("written", *each) for each in WRITTEN_REPORTS), *(("real", *each) for each in REAL_REPORTS)],
    indirect=["samples"],
)
def test_reports_add_up_to_their_rows(samples, name, level, period, currency, count, metrics):
    report = read_report(samples / "reports" / f"{name}.csv")
    assert (report.level, report.language, str(report.period)) == (level, name[:2], period)
    assert (report.currency, len(report.lines), total(report.lines)[:4]) == (currency, count, metrics)


def test_other_files_of_googles_are_not_taken_for_reports(samples):
    for path in (path for kind in ("editor", "bulk", "planner") for path in (samples / kind).iterdir()):
        with pytest.raises(InputError):
            read_report(path)


@pytest.mark.parametrize(
    "lines",
    [
        (
            "Suchbegriff;Keyword-Option;Hinzugefügt/Ausgeschlossen;Kampagne;Impressionen;"
            "Klicks;Kosten;Conversions",
            "tee;Genau passend;Ausgeschlossen;A;12.000;2.206;1.683,50;9,33",
            "Gesamt: Konto;;;;99.000;9.000;9.000,00;90,00",
        ),
        (
            "Término de búsqueda,Tipo de concordancia,Añadido/excluido,Campaña,"
            "Impr.,Clics,Coste,Conversiones",
            'té,Concordancia exacta,Excluido,A,12.000,2206,"1683,50","9,33"',
            "Total: cuenta,,,,1,1,1,1",
        ),
        (
            "Término de búsqueda,Tipo de concordancia,Agregado/excluido,Campaña,"
            "Impr.,Clics,Costo,Conversiones",
            'té,Concordancia exacta,Excluido,A,"12,000","2,206","$1,683.50",9.33',
        ),
        (
            "Terme de recherche\tType de correspondance\tAjoutée/Exclue\tCampagne\t"
            "Impr.\tClics\tCoût\tConversions",
            "thé\tMot clé exact\tExclue\tA\t12\u202f000\t2\xa0206\t1\u202f683,50 €\t9,33",
            "Total\xa0: compte\t\t\t\t1\t1\t1\t1",
        ),
        (
            "Search term,Match type,Added/Excluded,Campaign,Impr.,Interactions,Cost,Conversions",
            'tea,Exact match (close variant),Excluded,A,12.000,2.206,"1.683,50","9,33"',
        ),
    ],
)
def test_every_language_and_number_format_gives_the_same_line(read, lines):
    [line] = read(*lines).lines.values()
    assert line.metrics == Metrics(12_000, 2206, 168_350, 9.33)
    assert line.settings.flags == {Flag.EXCLUDED, Flag.MATCHED_EXACTLY}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (
            "Kampagnenstatus;Kampagne;Budget;Gebotsstrategietyp;Klicks;Kosten",
            "Pausiert;A;1.500;Manueller CPC;1;1",
        ),
        (
            "Estado de la campaña;Campaña;Presupuesto;Tipo de estrategia de puja;Clics;Coste",
            "En pausa;A;1.500;CPC manual;1;1",
        ),
        (
            "État de la campagne;Campagne;Budget;Type de stratégie d’enchères;Clics;Coût",
            "Mise en veille;A;1 500;CPC manuel;1;1",
        ),
        (
            "Campaign status;Campaign;Budget;Bid strategy type;Clicks;Cost",
            "Paused;A;1,500;CPC (enhanced);1;1",
        ),
    ],
)
def test_settings_are_read_in_every_language(read, header, row):
    [line] = read(header, row).lines.values()
    settings = line.settings
    assert (settings.status, settings.budget, settings.bidding) == (
        Status.PAUSED,
        150_000,
        ManualCpc(),
    )


def test_a_workbooks_three_decimals_are_not_thousands_in_german(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Suchbegriff", "Klicks", "Kosten", "Conversions"])
    book.active.append(["tee", 2206, 12, 2.333])
    book.save(tmp_path / "bericht.xlsx")
    assert total(read_report(tmp_path / "bericht.xlsx").lines) == Metrics(0, 2206, 1200, 2.333)


@pytest.mark.parametrize(
    "title",
    [
        "January 8, 2026 - February 6, 2026",
        "8 Jan 2026 – 6 Feb 2026",
        "8 de enero de 2026-6 de febrero de 2026",
        "8 janvier 2026 - 6 février 2026",
        "2026-01-08 - 2026-02-06",
    ],
)
def test_dates_are_read_in_every_language(title):
    assert read_period(["Report", title]) == Period(date(2026, 1, 8), date(2026, 2, 6))


@pytest.mark.parametrize("title", ["01/02/2026 - 03/02/2026", "31 February 2026", "Saved on 1 May 2026"])
def test_doubtful_dates_are_unknown(title):
    assert read_period([title]) == Period()


def test_what_is_only_named_like_a_total_is_kept(tmp_path):
    assert len(read_report(save(tmp_path / "a.csv", [campaign("Total: Care", 5, 1)])).lines) == 1
    assert len(read_report(save(tmp_path / "b.csv", [search("total: recall", 5, 1)])).lines) == 1


def test_keywords_lose_their_punctuation_and_keep_its_meaning(read):
    report = read("Keyword,Campaign,Clicks,Cost", "[Green Tea],A,1,1.00", '"""green tea""",A,1,1.00')
    assert list(report.lines) == [("a", "", "green tea", Match.EXACT), ("a", "", "green tea", Match.PHRASE)]


def test_a_search_of_performance_max_says_so(tmp_path):
    [line] = read_report(
        save(tmp_path / "a.csv", [search("tea", 1, 0, match="Performance Max")])
    ).lines.values()
    assert line.settings.kind is Kind.PERFORMANCE_MAX


def test_segments_add_up_but_a_report_pasted_twice_does_not(read):
    report = ("Campaign report", "Day,Campaign,Clicks,Cost", "2026-01-01,A,3,1.00", "2026-01-02,A,4,2.50")
    assert total(read(*report).lines) == total(read(*report, *report).lines) == Metrics(0, 7, 350, 0)


def test_a_removed_keyword_does_not_hide_the_live_one_of_its_name(tmp_path):
    rows = [keyword("tea", 500, 0, status="Removed"), keyword("tea", 7, 1)]
    [line] = read_report(save(tmp_path / "a.csv", rows)).lines.values()
    assert (line.settings.status, line.metrics.clicks) == (Status.ENABLED, 7)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (("Campaign,Clicks,Cost", "A,many,1.00"), 'row 2: "many" is not a number'),
        (("Campaign,Clicks,Cost", "A,1,-1.00"), "is not a number"),
        (("Campaign,Clicks,Cost,Conversions", "A,1,1.0"), "row 2: the row ends before"),
        (("Campaign,Clicks,Cost,Conversions", "A,1,1.00,#DIV/0!"), "is not a number"),
        (("Campaign,Clicks,Conversions,Cost", "A,1,,1.00"), "is not a number"),
        (("Match type,Campaign,Ad group,Clicks,Cost", "Exact match,A,B,1,1"), "not a search terms"),
        (("Campaign,Clicks,Impr.", "A,1,1"), "has no Cost column"),
        (("Added/Excluded,Campaign,Keyword,Clicks,Cost", "None,A,tea,1,1"), "has no Search term column"),
        (("Campaign,Clicks,Cost",), "has no rows"),
        (("Campaign,Clicks,Cost,Currency", "A,1,1,USD", "B,1,1,EUR"), "several accounts or currencies"),
        (("Age,Campaign,Ad group,Clicks,Cost", "18-24,A,B,1,1"), "not a search terms"),
    ],
)
def test_a_file_of_no_use_says_why(read, lines, message):
    with pytest.raises(InputError, match=message):
        read(*lines)


CELLS = st.sampled_from(
    ["", " --", "1", "2.206", "1,5", "1e99", "9" * 40, "< 10%", "Total: x", '"', "[", "٣"]
)


@given(st.binary(max_size=200) | st.lists(st.lists(CELLS | st.text(max_size=6), max_size=9), max_size=5))
def test_any_file_is_read_or_refused(tmp_path_factory, content):
    if isinstance(content, list):
        header = "Keyword,Clicks,Cost,Conversions,Max. CPC,Quality Score,Search lost IS (budget),Status"
        content = "\n".join([header, *map(",".join, content)]).encode()
    path = tmp_path_factory.mktemp("fuzz") / "report.csv"
    path.write_bytes(content)
    try:
        report = read_report(path)
    except InputError as refusal:
        assert "report.csv" in str(refusal)  # noqa: PT017
    else:
        assert min(total(report.lines)) >= 0


def clicks_in(folder):
    return {line.text: line.metrics.clicks for line in read_reports(folder).counted[Level.SEARCHES].values()}


def test_periods_that_follow_each_other_add_up(tmp_path):
    save(tmp_path / "a.csv", [search("tea", 3, 0)])
    save(tmp_path / "b.csv", [search("tea", 4, 0)], FEBRUARY)
    assert clicks_in(tmp_path) == {"tea": 7}


@pytest.mark.parametrize(
    "dates", ["1 October 2025 - 1 January 2026", "20 January 2026 - 31 January 2026", "All time", ""]
)
def test_of_overlapping_periods_the_newest_and_then_the_longest_dated_one_counts(tmp_path, dates):
    save(tmp_path / "a.csv", [search("tea", 4, 0), search("chai", 1, 0), search("mug", 2, 0, "Mugs")], dates)
    save(tmp_path / "b.csv", [search("tea", 3, 0)])
    assert clicks_in(tmp_path) == {"tea": 3, "mug": 2}
    assert [each.remark for each in read_reports(tmp_path).sources] == ["", "2 of its 3 rows overlap b.csv"]


def test_only_about_the_newest_ninety_days_count(tmp_path):
    for month in range(1, 7):
        save(tmp_path / f"{month}.csv", [search("tea", 10**month, 0)], f"2026-0{month}-01 - 2026-0{month}-28")
    assert clicks_in(tmp_path) == {"tea": 1_110_000}
    assert "older than the 90 days" in read_reports(tmp_path).sources[-1].remark


@pytest.mark.parametrize(("cells", "is_lost"), [("30%,< 10%", False), ("30,12", True)])
def test_a_file_of_shares_alone_hides_no_results(tmp_path, cells, is_lost):
    save(tmp_path / "a.csv", [search("tea", 3, 0)])
    (tmp_path / "b.csv").write_text(
        f"Insights\n{JANUARY}\nDomain,Share,Overlap\n1tea.example,{cells}\n", encoding="utf-8"
    )
    assert any(each.lost for each in read_reports(tmp_path).sources) is is_lost


def test_files_of_the_same_dates_fill_each_others_gaps(tmp_path):
    save(tmp_path / "a.csv", [search("tea", 3, 0), search("chai", 1, 0)])
    save(tmp_path / "b.csv", [search("tea", 3, 0), search("mate", 2, 0)])
    assert clicks_in(tmp_path) == {"tea": 3, "chai": 1, "mate": 2}


@pytest.mark.parametrize("column", ["Campaign", "Ad group", "Conversions"])
def test_a_copy_with_fewer_columns_does_not_count_again(tmp_path, column):
    save(tmp_path / "a.csv", [search("tea", 3, 0)], JANUARY, without=[column])
    save(tmp_path / "b.csv", [search("tea", 3, 0)])
    assert total(read_reports(tmp_path).counted[Level.SEARCHES]).clicks == 3


def test_reports_in_two_currencies_are_refused(tmp_path):
    save(tmp_path / "a.csv", [search("tea", 3, 0)])
    save(tmp_path / "b.csv", [keyword("tea", 3, 0, currency="EUR")])
    with pytest.raises(InputError, match=r"a\.csv in USD, b\.csv in EUR"):
        read_reports(tmp_path)


def test_value_and_its_target_are_read(read):
    [line] = read(
        "Campaign;Klicks;Kosten;Conversions;Conv.-Wert;Ziel-ROAS", "A;9;10,00;2,00;1.234,50;450,00 %"
    ).lines.values()
    assert (line.metrics.value, line.settings.target_roas) == (123_450, 4.5)


@pytest.mark.parametrize(
    ("header", "row", "level", "text"),
    [
        ("Image,Title,Item ID,Price", "x.jpg,Oak Sofa,SKU-1,$9.00", Level.PRODUCTS, "Oak Sofa"),
        ("Campaign,Item ID,Brand", "Shopping,SKU-1,Acme", Level.PRODUCTS, "SKU-1"),
        (
            "Landing page,Selected by,Campaign",
            "https://a.example/B,Advertiser,A",
            Level.PAGES,
            "https://a.example/B",
        ),
        ("Asset group status,Asset group,Campaign", "Enabled,Sofas,Max", Level.GROUPS, ""),
    ],
)
def test_shopping_and_performance_max_reports_are_read(read, header, row, level, text):
    report = read(f"{header},Clicks,Cost", f"{row},3,4.00")
    assert (report.level, [line.text for line in report.lines.values()]) == (level, [text])


@pytest.mark.parametrize("name", ["Nombre de presupuesto", "Nombre del presupuesto", "Nom de budget"])
def test_a_column_is_known_whatever_articles_its_name_has(read, name):
    [line] = read(f"Campaign,Budget,{name},Clicks,Cost", "A,5.00,Bolsa,1,1.00").lines.values()
    assert Flag.FIXED_BUDGET in line.settings.flags


def test_a_spreadsheets_own_sum_is_not_the_accounts_total(read):
    report = read("Search term,Clicks,Cost", "tea,1,1.00", "Total: Account,3,3.00", "Total,4,4.00")
    assert report.total.cost == 300


@pytest.mark.parametrize(
    ("samples", "whole"),
    [("written", Metrics(4390, 86, 14_300, 5)), ("real", Metrics(10_708, 54, 16_411, 7))],
    indirect=["samples"],
)
def test_the_largest_total_row_is_the_accounts(samples, whole):
    report = read_report(samples / "reports" / "en-search-keywords-utf16.csv")
    assert report.total == whole


@pytest.mark.parametrize(
    ("content", "is_lost"),
    [
        (b"Search term,Campaign,Clicks,Cost\ntea,A,many,1\n", True),
        (b"Search term,Campaign,Clicks,Conversions\ntea,A,1,1\n", True),
        (b"Rapporto\n1 gennaio 2026\nTermine di ricerca,Campagna,Clic,Costo\nte,A,1,1\n", True),
        (b"", True),
        (b"PK\x03\x04 half a workbook", True),
        (b"Search term,Campaign,Clicks,Cost\n", False),
        (b"name,url,price\nTea,https://a.example,3\n", False),
        (b"Age,Campaign,Ad group,Clicks,Cost\n18-24,A,B,1,1\n", False),
    ],
)
def test_a_skipped_file_says_whether_it_may_hold_results(tmp_path, content, is_lost):
    save(tmp_path / "a.csv", [search("tea", 3, 0)])
    (tmp_path / "b.csv").write_bytes(content)
    assert bool(read_reports(tmp_path).sources[-1].lost) is is_lost
