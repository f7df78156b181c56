import csv
import gzip
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.support import tables, workbooks
from mads_core.support.reading import MEGABYTE, read_bytes
from mads_core.support.tables import find_columns, find_header, header_key, parse_rows, pick_cells, read_rows

TABLE = [
    ["name", "price", "notes"],
    ["Café", "4,50", 'A 12" bag; sweet, "round"'],
    ["Pão", "1,00", "Two\nlines, one; cell"],
]


def as_text(rows, delimiter=",", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def cells_of(content, language=None):
    content = content.encode("utf-8") if isinstance(content, str) else content
    return [cells for _, cells in parse_rows(content, "t.csv", language=language)]


def saved(workbook):
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_table_reads_the_same_however_it_was_saved(encoding, delimiter, line_end):
    assert cells_of(as_text(TABLE, delimiter, line_end).encode(encoding)) == TABLE


@pytest.mark.parametrize(
    ("text", "language", "code_page"),
    [
        ("é", None, "cp1252"),
        ("Größe €", "de", "cp1252"),
        ("Žluť", "cs", "cp1250"),
        ("Чай", "ru-RU", "cp1251"),
        ("お茶", "ja", "cp932"),
        ("茶葉", "zh-TW", "cp950"),
        ("茶叶", "zh-CN", "gbk"),
    ],
)
def test_even_one_word_is_read_in_utf8_or_the_code_page_of_the_language(text, language, code_page):
    assert cells_of(text.encode(code_page), language) == cells_of(text, language) == [[text]]


def test_an_accent_far_into_a_windows_file_is_read():
    content = ("tea,1\n" * 50_000 + "café,2\n").encode("cp1252")
    assert cells_of(content)[-1] == ["café", "2"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    content = b'sep=;\r\nTitle\r\n\r\n ; \r\na;"two\r\nlines"\r\nb;c'
    assert list(parse_rows(content, "t.csv")) == [(1, ["Title"]), (4, ["a", "two\nlines"]), (5, ["b", "c"])]


def test_commas_in_titles_and_cells_do_not_hide_the_real_delimiter():
    text = "Report, final\nMay 1, 2026 - May 9, 2026\nterm\tcost\na, b, c\t1,50\nd\t2,00\ne, f\t3,10\n"
    assert cells_of(text)[2:4] == [["term", "cost"], ["a, b, c", "1,50"]]


def test_a_row_typed_with_spaces_around_quotes_is_read():
    assert cells_of('a, b\n"x, y" , "z, w"\n')[1] == ["x, y ", "z, w"]


def test_a_quote_that_never_closes_is_refused_rather_than_swallowing_rows():
    with pytest.raises(InputError, match=r"t\.csv row 2: .* never closes"):
        cells_of('a,b\n1,"open\n2,3\n4,"five"\n')


def test_a_quote_that_closes_within_a_cell_is_read_as_a_spreadsheet_reads_it():
    assert cells_of('a,b\n12" Pizza,"Best" pie\nB,y\n')[1:] == [['12" Pizza', "Best pie"], ["B", "y"]]
    with pytest.raises(InputError, match="never closes"):
        cells_of('a,b\n12" Pizza,"Best pie')


def test_a_long_cell_leaves_the_csv_limit_of_the_process_alone():
    limit = csv.field_size_limit()
    long = "x" * (limit + 1)
    assert cells_of(f"a,b\n1,{long}\n2,y\n")[1:] == [["1", long], ["2", "y"]]
    assert csv.field_size_limit() == limit


def test_between_tabs_a_stray_quote_is_text():
    text = 'a\tb\n1\t"open\n2\t"Big" mug\n3\tend\n'
    assert cells_of(text)[1:] == [["1", '"open'], ["2", '"Big" mug'], ["3", "end"]]


def test_a_cell_may_be_very_long():
    assert cells_of(as_text([["a", "b"], ["1", "x,\n" * 100_000]]))[1][1] == "x,\n" * 100_000


def test_a_workbook_gives_its_first_visible_sheet_as_text():
    workbook = openpyxl.Workbook()
    workbook.active.append(["hidden"])
    workbook.active.sheet_state = "hidden"
    workbook.create_sheet("empty")
    sheet = workbook.create_sheet("items")
    for column, value in enumerate(["Café", 1984, 4.5, True, 7793742005039], start=2):
        sheet.cell(3, column, value)
    [(number, cells)] = parse_rows(saved(workbook), "t.xlsx")
    assert (number, cells[-5:]) == (3, ["Café", "1984", "4.5", "TRUE", "7793742005039"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04 torn", "not a workbook"),
        (b"\xd0\xcf\x11\xe0", r"again as \.xlsx"),
        (b"a,b\0\0\0", "NUL"),
        (b"\x81\x8d\x90", "encoding"),
    ],
)
def test_what_is_no_table_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        cells_of(content)


def test_a_missing_file_a_folder_and_an_oversized_file_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "LARGEST_TABLE", 3)
    (tmp_path / "big.csv").write_bytes(b"a,b\n")
    for name, cause in [("none.csv", "no such file"), (".", "folder"), ("big.csv", "larger than")]:
        with pytest.raises(InputError, match=cause):
            read_rows(tmp_path / name)


def test_the_header_is_found_below_title_rows_and_columns_by_any_spelling():
    rows = parse_rows("Report\nAll time\nMAX. CPC,Anúncio,x\n 2 \n".encode(), "t.csv")
    number, header = find_header(rows, lambda keys: "maxcpc" in keys)
    columns = find_columns(header, {"bid": ["Max CPC"], "ad": ["Ad", "anuncio"], "absent": ["Clicks"]})
    assert (number, columns) == (3, {"bid": 0, "ad": 1})
    assert pick_cells(next(rows)[1], columns) == {"bid": "2", "ad": ""}
    assert header_key(" Third_Party ") == "thirdparty"


def test_every_export_and_report_splits_into_even_rows(samples):
    for path in [*samples.glob("editor/*"), *samples.glob("reports/*"), *samples.glob("planner/*")]:
        widths = {len(cells) for _, cells in list(read_rows(path))[2:]}
        assert len(widths) == 1, path.name
        assert min(widths) > 4, path.name


@given(
    st.lists(st.lists(st.text('ab,;\t"\né', min_size=1).map("x{}".format), min_size=3, max_size=3)),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(rows, delimiter):
    table = [["a", "b", "c"], *rows]
    assert cells_of(as_text(table, delimiter)) == table


@given(st.binary() | st.text('a,;\t"\r\n é').map(str.encode))
def test_any_bytes_give_rows_or_an_input_error(content):
    try:
        rows = cells_of(content)
    except InputError:
        return
    assert all("".join(cells).strip() for cells in rows)


FRENCH = 'name,notes\nBol,"Deux\nlignes"\nTasse à café,x\n'


def test_a_file_in_two_encodings_is_refused_with_its_row():
    russian = FRENCH.replace("Tasse à café", "Дешевый кофе").encode() + "Чай,y\n".encode("cp1251")
    for content, language in ((FRENCH.encode() + "Crème,y\n".encode("cp1252"), "fr"), (russian, "ru")):
        with pytest.raises(InputError, match=r"t\.csv row 3: .*encoding.*CSV UTF-8"):
            cells_of(content, language)


@pytest.mark.parametrize(
    ("text", "language", "encoding"),
    [
        *((text, "en", "mac_roman") for text in ("Men’s", "90° Elbow", "Jalapeño", "Acme™")),
        ("Tasse à café", "fr", "mac_roman"),
        ("Crème", "fr", "mac_roman"),
        ("Jamón", "es", "mac_roman"),
        ("Größe", "de", "mac_roman"),
        ("Pão", "pt", "mac_roman"),
        ("Großer Maßkrug", "de", "cp850"),
        ("Bol à thé", "fr", "cp850"),
        ("Дешевый кофе", None, "cp1251"),
        ("Książka", None, "cp1250"),
        ("Kırmızı kupa, café", "en", "cp1254"),
        ("Świeca złota", "pl", "iso8859_2"),
        ("Žlutý hrníček", "cs", "iso8859_2"),
        *(("Кружка", "ru", encoding) for encoding in ("koi8_r", "cp866", "mac_cyrillic")),
        ("コーヒーカップ", "ja", "euc_jp"),
    ],
)
def test_a_reading_that_the_language_does_not_bear_out_is_refused_with_its_row(text, language, encoding):
    with pytest.raises(InputError, match=r"t\.csv row 3: .*encoding.*CSV UTF-8"):
        cells_of(FRENCH.replace("Tasse à café", text).encode(encoding), language)
    assert cells_of(text.encode("utf-8"), language) == [text.replace(", ", ",").split(",")]


@pytest.mark.parametrize(
    ("text", "language", "code_page"),
    [
        ("„Fuß“ für 5 € – 2 m², Škoda", "de", "cp1252"),
        ("Berlin–Hamburg", "de", "cp1252"),
        ("Créée à l’Été, « cœur » lun–ven 90 °C", "fr", "cp1252"),
        ("¡AÑO! ¿Qué? Nº 1, 2ª", "es", "cp1252"),
        ("AÇÃO, MAÇÃ® É pão", "pt", "cp1252"),
        ("It’s soft—and warm… Acme™, 1½”, £5, Miloš, 5µm ±2, Ø20", "en", "cp1252"),
        ("Tšekki, hääyö", "fi", "cp1252"),
        ("Blåbær, smørrebrød", None, "cp1252"),
        ("Ні, її «Ріка» — Сіль №1", "uk", "cp1251"),
        ("İznik şişe, KIRMIZI", "tr", "cp1254"),
        ("Κούπα καφέ", "el", "cp1253"),
    ],
)
def test_good_text_in_a_code_page_is_not_taken_for_garbled(text, language, code_page):
    assert cells_of(as_text([["a", "b"], [text, "x"]]).encode(code_page), language)[1] == [text, "x"]


def with_stray_quotes(delimiter, end=""):
    notes = ['"Great crust', "Long", '12"', "Sharp"]
    rows = (f"P|https://a.example/{number}|{note}{end}\n" for number, note in enumerate(notes))
    return f"a|b|c|d\n{''.join(rows)}".replace("|", delimiter), notes


@pytest.mark.parametrize("end", ["|e", ""], ids=["even", "ragged"])
def test_two_stray_quotes_swallow_no_rows(end):
    text, notes = with_stray_quotes("\t", end)
    assert [row[2] for row in cells_of(text)[1:]] == notes
    for delimiter in ",;":
        with pytest.raises(InputError, match=r"row 2: .* never closes in its row"):
            cells_of(with_stray_quotes(delimiter, end)[0])


@given(st.data(), st.integers(2, 12), st.sampled_from(",;\t"))
def test_a_feed_with_links_and_line_breaks_is_read_back(data, width, delimiter):
    cells = [
        "Mug",
        "https://a.example/1",
        "Hand made.\nSmall, light; sturdy",
        "See\nhttps://a.example, or call",
    ]
    rows = st.lists(st.lists(st.sampled_from(cells), min_size=width, max_size=width), max_size=4)
    table = [["h"] * width, *data.draw(rows)]
    assert cells_of(as_text(table, delimiter)) == table


@pytest.mark.parametrize("cell", ['12" , deep', '12", deep', 'Width 12"', 'a "b"\nc, d'])
def test_a_quote_after_a_backslash_is_read_as_php_writes_it(cell):
    written = cell.replace('"', '\\"')
    assert cells_of(f'a,b,c\n1,"{written}",x\n2,"y, z",x\n')[1:] == [["1", cell, "x"], ["2", "y, z", "x"]]


def test_a_backslash_before_a_properly_written_quote_stays():
    table = [["a", "b"], ["C:, D:\\", '{\\"x\\", 1}']]
    assert cells_of(as_text(table)) == table


def test_a_workbook_with_a_far_cell_is_refused_with_its_place_unless_that_is_only_formatted():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "name"
    workbook.active["XFD4000"].number_format = "0.00"
    assert cells_of(saved(workbook)) == [["name"]]
    workbook.active["XFD4000"] = "."
    with pytest.raises(InputError, match="column 16,384 and row 4,000"):
        cells_of(saved(workbook))


def test_a_small_workbook_that_unpacks_to_too_much_is_refused(monkeypatch):
    content, cell = io.BytesIO(), '<c r="A1" t="s"><v>0</v></c>'
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 1000}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", f"<sheetData>{cell * 100}</sheetData>")
    for limit in (1_000, 50_000):  # as it is stored, and with the text copied to each cell
        monkeypatch.setattr(workbooks, "LARGEST_UNPACKED", limit)
        with pytest.raises(InputError, match="once unpacked"):
            cells_of(content.getvalue())


@pytest.mark.parametrize("cell", ['<c t="s"><v>0</v></c>', "<c><is><t>{}</t></is></c>"])
def test_a_small_workbook_with_a_huge_row_is_refused_with_that_row(cell):
    content, text = io.BytesIO(), "x" * (workbooks.LARGEST_ROW // 3)
    rows = "".join(f"<row>{cell.format(text) * width}</row>" for width in (2, 2, 4))
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", f"<sheetData>{rows}</sheetData>")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{text}</t></si></sst>")
    with pytest.raises(InputError, match="row 3 holds more than 2 MB"):
        cells_of(content.getvalue())


@pytest.mark.parametrize(
    "cells",
    [
        f'<row r="90000">{"<c><v>1</v></c>" * 99}</row>',
        '<c r="xfd4000"><v>1</v></c>',
        "<c r = 'XFD4000'><is><t>x</t></is></c>",
    ],
    ids=["no address", "lower case", "spaces"],
)
def test_a_far_cell_is_found_however_its_address_is_written(cells):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", f"<sheetData>{cells}</sheetData>")
    with pytest.raises(InputError, match="5,000,000 cells"):
        cells_of(content.getvalue())


def test_the_limit_on_a_gzipped_file_is_on_what_it_holds(tmp_path):
    (path := tmp_path / "feed.xml.gz").write_bytes(gzip.compress(b" " * 2 * MEGABYTE))
    assert read_bytes(path, 2 * MEGABYTE) == b" " * 2 * MEGABYTE
    with pytest.raises(InputError, match="larger than 1 MB when unpacked"):
        read_bytes(path, MEGABYTE)
