import csv
import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.google.account import Account, Keyword, Match, NegativeList, Place, Radius
from mads_core.google.assets import Sitelink, Snippet
from mads_core.google.bidding import ManualCpc, MaximizeClicks, MaximizeConversions
from mads_core.google.bulk import write_bulk
from mads_core.google.editor import read_editor, write_editor
from mads_core.google.entity import Origin, Status
from mads_core.google.kinds import Kind
from mads_core.google.walk import of_type
from tests.support.accounts import as_read, editor_table, make_campaign, make_image_campaign

WRITTEN = Account((make_campaign("Chás", daily_budget=150_050), make_image_campaign(Kind.PERFORMANCE_MAX)))
TABLE = editor_table(write_editor(WRITTEN))
ACCOUNT = as_read(WRITTEN)


@pytest.fixture
def read(tmp_path):
    """Reads a table, or rows given as dictionaries, as a spreadsheet would save them."""

    def read(*rows, delimiter=",", encoding="utf-8-sig"):
        if isinstance(rows[0], dict):
            header = list(dict.fromkeys(name for row in rows for name in row))
            rows = [header, *([row.get(name, "") for name in header] for row in rows)]
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=delimiter).writerows(rows)
        (file := tmp_path / "export.csv").write_bytes(text.getvalue().encode(encoding))
        return read_editor(file)

    return read


def live(text, match):
    return Keyword(text, match, origin=Origin.LIVE)


def in_group(**cells):
    return {"Campaign": "Teas", "Ad Group": "Green", "Status": "Enabled"} | cells


def test_every_export_is_read_with_all_its_keywords_and_search_ads(samples):
    for file in (samples / "editor").iterdir():
        header, *rows = editor_table(file.read_bytes())
        rows = {number: dict(zip(header, row, strict=True)) for number, row in enumerate(rows, 2)}
        campaigns = read_editor(file).account.campaigns
        groups = [group for campaign in campaigns for group in campaign.ad_groups]
        keywords = [each.negatives for each in (*campaigns, *groups)] + [group.keywords for group in groups]
        assert {keyword.row: keyword.text for each in keywords for keyword in each} == {
            number: row["Keyword"] for number, row in rows.items() if row.get("Keyword")
        }
        assert {ad.row for group in groups for ad in group.ads} == {
            number for number, row in rows.items() if row["Ad type"] == "Responsive search ad"
        }


@pytest.mark.parametrize(("samples", "unmodelled"), [("written", 8), ("real", 52)], indirect=["samples"])
def test_an_export_gives_assets_at_every_level_and_counts_the_rest(samples, unmodelled):
    whole = read_editor(samples / "editor" / "search-pmax-assets-2026-04.csv")
    campaigns = whole.account.campaigns
    assert of_type(Sitelink, whole.account.assets)
    assert of_type(Snippet, campaigns[0].assets)
    assert len(campaigns[-1].asset_groups[0].search_themes) == 3
    assert whole.unmodelled_rows == unmodelled
    other = read_editor(samples / "editor" / "search-original-columns-2025-12.csv").account.campaigns
    # The groups' only sitelinks are Google's own.
    assert not any(of_type(Sitelink, group.assets) for campaign in other for group in campaign.ad_groups)
    assert any(isinstance(location, Radius) for location in other[0].locations)
    assert (len(other[0].excluded_locations), len(other[0].schedule)) == (2, 6)


@pytest.mark.parametrize("samples", ["written"], indirect=True)
def test_an_export_gives_each_campaigns_settings_and_places(samples):
    campaigns = [
        campaign
        for file in sorted(samples.glob("editor/search-*"))
        for campaign in read_editor(file).account.campaigns
    ]
    danish, local, _, canoes, most = campaigns
    assert [(each.name, each.status, each.daily_budget, each.bidding) for each in campaigns] == [
        ("Cykelværksted: Århus - 3 bydele", Status.ENABLED, 15_000, MaximizeClicks(1250)),
        ("Wren - Local - Framing", Status.ENABLED, 4500, MaximizeConversions(2200)),
        ("Wren - Brand", Status.PAUSED, 500, ManualCpc()),
        ("Canoe trips", Status.ENABLED, 1875, MaximizeConversions()),
        ("Shop visits-Performance Max-2", Status.PAUSED, 1100, MaximizeConversions()),
    ]
    assert [(each.text, each.max_cpc) for each in danish.ad_groups[0].keywords] == [
        ("Cykelsmed Åbyhøj", 900),
        ("lapning af dæk", None),
    ]
    assert (danish.languages, danish.locations[0].id, danish.reach.location_interest) == (("da",), 2208, True)
    assert local.locations[1] == Radius(15, "mi", 43.61, -116.2, origin=Origin.LIVE)
    assert [each.id for each in local.excluded_locations] == [21132, 21144]
    assert of_type(Snippet, local.assets)[0].values == ("Framing", "Mat Cutting", "Canvas Stretching")
    assert (canoes.reach.search_partners, canoes.reach.broad_match) == (True, True)
    assert (most.kind, most.asset_groups[0].business_name) == (Kind.PERFORMANCE_MAX, "Loon Lake")


def test_a_view_of_ads_says_what_it_does_not_show(samples):
    view = read_editor(samples / "editor" / "rsa-pins-view-2026-01.csv")
    assert (view.shows_ads, view.shows_keywords, view.shows_locations, view.shows_settings) == (
        (True, False, False, False)
    )
    assert {campaign.status for campaign in view.account.campaigns} == set(Status)
    ads = [ad for campaign in view.account.campaigns for group in campaign.ad_groups for ad in group.ads]
    assert {pin.position for ad in ads for pin in ad.pins} == {1, 2, 3}


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_saved_again_gives_the_same_account(read, delimiter, encoding):
    assert read(["My account"], [], *TABLE, delimiter=delimiter, encoding=encoding).account == ACCOUNT


def test_a_workbook_with_numbers_gives_the_same_account(tmp_path):
    workbook = openpyxl.Workbook()
    for row in TABLE:
        workbook.active.append([float(cell) if cell.replace(".", "").isdigit() else cell for cell in row])
    workbook.save(tmp_path / "account.xlsx")
    assert read_editor(tmp_path / "account.xlsx").account == ACCOUNT


def test_notes_and_totals_below_the_table_are_no_campaigns(read):
    total = ["Total" if name == "Campaign" else "1530.50" if name == "Budget" else "" for name in TABLE[0]]
    export = read(*TABLE, total, ["Checked on Monday"])
    assert (export.account, export.unmodelled_rows) == (ACCOUNT, 2)


@pytest.mark.parametrize("space", ["_", "", "  "])
def test_the_order_and_spelling_of_columns_do_not_matter(read, space):
    header = [name.upper().replace(" ", space) for name in TABLE[0]]
    assert read(*(row[::-1] for row in (header, *TABLE[1:]))).account == ACCOUNT


def test_children_may_come_before_their_parents(read):
    campaigns = read(TABLE[0], *TABLE[:0:-1]).account.campaigns
    assert [(each.kind, each.daily_budget) for each in campaigns] == [
        (Kind.PERFORMANCE_MAX, 3000),
        (Kind.SEARCH, 150_050),
    ]
    assert [(group.max_cpc, len(group.keywords)) for group in campaigns[1].ad_groups] == [(150, 2)] * 2


@pytest.mark.parametrize("amount", ["1500.50", "1500,5", "1,500.50", "1.500,50", "1\u202f500,50", "1'500.50"])
def test_money_is_read_however_a_spreadsheet_spells_it(read, amount):
    assert read({"Campaign": "Teas", "Budget": amount}).account.campaigns[0].daily_budget == 150_050


@pytest.mark.parametrize("amount", ["1.500", "1,500", "1.500.50", "-3", "01/05/2026", "9" * 40])
def test_an_ambiguous_amount_is_refused_with_its_row(read, amount):
    with pytest.raises(InputError, match=r"row 2: cannot read Budget .* two decimals"):
        read({"Campaign": "Teas", "Budget": amount})


def test_a_name_is_the_same_however_its_accents_and_spaces_were_typed(read):
    export = read(*(in_group(Campaign=name) for name in ("Chá Verde", "Cha\u0301\xa0Verde ")))
    assert [campaign.name for campaign in export.account.campaigns] == ["Chá Verde"]


def test_an_edited_name_wins_over_its_original(read):
    export = read(in_group(**{"Keyword#Original": "old", "Keyword": "new", "Criterion Type": "Exact"}))
    assert export.account.campaigns[0].ad_groups[0].keywords == (live("new", Match.EXACT),)


def test_punctuation_gives_the_match_type_when_its_cell_is_empty(read):
    export = read(*(in_group(**{"Keyword": text, "Criterion Type": ""}) for text in ("[a]", '"b"', "c")))
    keywords = export.account.campaigns[0].ad_groups[0].keywords
    assert keywords == (live("a", Match.EXACT), live("b", Match.PHRASE), live("c", Match.BROAD))


def test_shared_and_account_negatives_reach_the_campaigns_that_use_them(read):
    export = read(
        {"Campaign": "Teas", "Shared set name": "Jobs", "Status": "Enabled"},
        {"Campaign": "Pots", "Shared set name": "Not shown", "Status": "Enabled"},
        {"Shared set name": "Jobs", "Keyword": "salary", "Criterion Type": "Negative Phrase"},
        {"Campaign": "<Account-level>", "Keyword": "free", "Criterion Type": "Negative Broad"},
    )
    jobs = NegativeList("Jobs", (live("salary", Match.PHRASE),))
    everywhere = NegativeList("<Account-level>", (live("free", Match.BROAD),))
    assert [each.negative_lists for each in export.account.campaigns] == [(jobs, everywhere), (everywhere,)]
    assert export.unmodelled_rows == 1


def test_rows_that_are_not_modelled_are_counted_and_change_nothing(read):
    export = read(
        {"Campaign": "Teas", "Ad Group": "Green", "Max CPC": "1.00", "Ad Group Type": "Dynamic"},
        in_group(**{"Age": "35-44", "Max CPC": "9.00"}),
        in_group(**{"Ad type": "Call ad", "Headline 1": "Call Us", "Phone Number": "555-0100"}),
        {"Campaign": "Teas", "ID": "93009", "Audience segment": "Cooks", "Status": "Enabled"},
        {"Campaign": "Teas", "ID": "2840", "Status": "Enabled"},
        {"Callout text": "Only in the library", "Status": "Enabled"},
    )
    [campaign] = export.account.campaigns
    [group] = campaign.ad_groups
    assert (group.max_cpc, group.ads, group.other_ads, group.is_dynamic) == (100, (), 1, True)
    assert (campaign.locations, export.unmodelled_rows) == ((Place("", 2840, origin=Origin.LIVE),), 4)


def test_texts_past_googles_count_are_kept_for_the_rules_to_see(read):
    export = read(in_group(**{f"Headline {number}": f"Text {number}" for number in range(16, 0, -1)}))
    assert export.account.campaigns[0].ad_groups[0].ads[0].headlines[-2:] == ("Text 15", "Text 16")


def test_all_bad_cells_are_named_at_once(read):
    with pytest.raises(InputError) as refusal:
        read(
            in_group(**{"Keyword": "tea", "Criterion Type": "Exakt"}),
            in_group(**{"Keyword": "tea", "Criterion Type": "Exact", "Status": "Pausd"}),
        )
    first, second = refusal.value.problems
    assert "row 2: cannot read Criterion Type 'Exakt'" in first
    assert "row 3: cannot read Status 'Pausd'" in second


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name,url\nSencha,https://tea.example/\n", "no Campaign column"),
        (b"Campaign,Budget\n", "no campaign"),
        (b"Keyword,Match type,Campaign\ntea,Exact match,Teas\n", "no Criterion Type"),
        (write_bulk([make_campaign()])["3-keywords.csv"], "web bulk upload"),
    ],
    ids=["catalog", "header only", "report", "bulk"],
)
def test_another_kind_of_file_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "other.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"{cause}.*Export"):
        read_editor(tmp_path / "other.csv")


@given(st.data())
def test_a_damaged_file_raises_nothing_but_input_errors(read, data):
    table = [list(row) for row in TABLE]
    cells = st.text(max_size=8) | st.sampled_from([cell for row in TABLE for cell in row if cell])
    places = st.tuples(st.integers(0, len(table) - 1), st.integers(0, len(table[0]) - 1), cells)
    for row, column, cell in data.draw(st.lists(places, max_size=30)):
        table[row][column] = cell
    with suppress(InputError):
        assert read(*table).account.campaigns
