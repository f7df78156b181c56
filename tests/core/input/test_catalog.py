import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.input import limits, load_input
from mads_core.input.catalog import item_problems
from mads_core.input.item_ids import ItemIds
from mads_core.input.model import CatalogItem
from mads_core.support.tables import read_rows
from tests.support.builders import EXAMPLES
from tests.support.inputs import as_csv, load_with, problems_of

SITE = "https://tea.example"


def catalog_of(folder, content):
    return load_with(folder, "catalog", content).catalog


def named(*names):
    return as_csv(["name", "url"], *([name, f"{SITE}/{index}"] for index, name in enumerate(names)))


def as_workbook(*rows):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(content)
    return content.getvalue()


def test_headers_match_in_any_case_and_order_and_others_are_ignored(tmp_path):
    content = as_csv(
        ["SKU", "Third Party", " URL", "Aliases", "NAME", "image", "Notes", "Category"],
        [
            "7",
            "Sim",
            f" {SITE}/Cha ",
            "cha| verde ||cha",
            " Chá\n Verde\u200b",
            f"{SITE}/c.jpg",
            "Leve.",
            "Chás",
        ],
    )
    assert catalog_of(tmp_path, content) == (
        CatalogItem(
            "cha-verde", "Chá Verde", f"{SITE}/Cha", "Chás", ("cha", "verde"), True, "Leve.", f"{SITE}/c.jpg"
        ),
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda *rows: as_csv(*rows, delimiter=";").encode("cp1252"),
        lambda *rows: as_csv(*rows, delimiter="\t").encode("utf-16"),
        as_workbook,
    ],
    ids=["excel csv", "unicode text", "xlsx"],
)
def test_an_example_saved_by_a_spreadsheet_gives_the_same_items(tmp_path, save):
    header, *rows = (cells for _, cells in read_rows(EXAMPLES / "vinhos" / "catalog.csv"))
    content = save(["Catálogo, 2026"], [], header, *rows[:3], [""] * 6, header, *rows[3:])
    assert catalog_of(tmp_path, content) == load_input(EXAMPLES / "vinhos" / "business.toml").catalog


def test_odd_names_keep_their_spelling_and_get_usable_ids(tmp_path):
    names = ["Tea", "tea!", "Tea 2", "TEA", "Чай", "緑茶", "???", "...", "=1+1", "Bolt (10x) <m²>"]
    items = catalog_of(tmp_path, named(*names))
    assert [item.name for item in items] == names
    assert (
        " ".join(item.id for item in items)
        == "tea tea-2 tea-2-2 tea-3 chay lucha item item-2 1-1 bolt-10x-m2"
    )


@given(st.lists(st.text("a2-3 ?", max_size=4)))
def test_ids_never_repeat(names):
    ids = ItemIds()
    assert len({ids.new(name) for name in names}) == len(names)


def test_each_bad_row_is_named_as_a_spreadsheet_numbers_it(tmp_path):
    content = (
        "name,url,third_party,notes\n"
        f'A,{SITE}/a,,"two\nlines"\n\n'
        "B,HTTPS://TEA.example:443/a#top\n"
        ",/c,perhaps\n"
        f"D,{SITE}/d,no,sweet, round\n"
    )
    problems = [
        problem.removeprefix("catalog.file: data.csv ")
        for problem in problems_of(catalog_of, tmp_path, content)
    ]
    starts = [
        "row 4: url: is the same page as in row 2",
        "row 5: name:",
        "row 5: url:",
        "row 5: third_party:",
        "row 6: has more cells than the header",
    ]
    assert all(map(str.startswith, problems, starts))
    assert len(problems) == len(starts)


def test_one_item_is_checked_against_each_limit():
    assert item_problems(CatalogItem("", "x" * 150, SITE, notes="x" * 500, image=SITE)) == []
    problems = item_problems(CatalogItem("", "x" * 151, "", notes="x" * 501, image="photo.jpg"))
    assert [problem.split(":")[0] for problem in problems] == ["name", "notes", "url", "image"]


def test_a_flood_of_bad_rows_is_counted_not_listed(tmp_path):
    problems = problems_of(catalog_of, tmp_path, "name,url\n" + "Tea,nowhere\n" * 1000)
    assert (len(problems), problems[-1]) == (51, "catalog.file: data.csv: problems in 950 more rows")


def test_a_catalog_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CATALOG_ITEMS", 2)
    assert len(catalog_of(tmp_path, named("a", "b"))) == 2
    assert "more than 2 items" in problems_of(catalog_of, tmp_path, named("a", "b", "c"))[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "name and url"), ("nome,site\na,b\n", "name and url"), ("name,url,URL\n", "more than one column")],
)
def test_an_unclear_header_is_refused(tmp_path, content, cause):
    assert cause in problems_of(catalog_of, tmp_path, content)[0]


@pytest.mark.parametrize(
    ("content", "remark"),
    [(f"name,url,note,price\nA,{SITE},x,1\n", "Name it notes"), ("name,url\n", "no items")],
)
def test_what_was_probably_meant_to_be_read_is_noted(tmp_path, content, remark):
    [note] = load_with(tmp_path, "catalog", content).notes
    assert remark in note
