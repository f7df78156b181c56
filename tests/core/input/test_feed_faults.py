"""What shops' files hold that must not reach an ad, and what must not be lost."""

import pytest

from mads_core.input.feeds.cells import plain_text
from mads_core.input.feeds.prices import price
from mads_core.input.model import CatalogItem
from tests.support.inputs import as_csv, load, load_with, problems_of

SITE = "https://tea.example"


def read(folder, content, **tables):
    return load_with(folder, "catalog", content, **tables)


def feed(*columns, rows):
    """A Merchant Center table whose products are called by their number."""
    numbered = ([f"P{index}", f"{SITE}/{index}", *row] for index, row in enumerate(rows))
    return as_csv(["title", "link", *columns], *numbered)


def names(advertiser):
    return [item.name for item in advertiser.catalog]


def test_an_availability_that_is_not_known_is_never_in_stock(tmp_path):
    stocked = [
        "in_stock",
        "Preorder",
        "backorder",
        "https://schema.org/InStock",
        "auf Lager",
        "MadeToOrder",
        "12",
        "",
    ]
    others = ["rupture de stock", "niet op voorraad", "nicht vorrätig", "esaurito", "在庫なし", "0", "-2"]
    advertiser = read(tmp_path, feed("availability", rows=[[each] for each in stocked + others]))
    assert names(advertiser) == [f"P{index}" for index in range(len(stocked))]
    assert "2 out of stock (rows 15, 16); 5 whose availability is not one" in advertiser.notes[0]


def test_paused_and_expired_products_are_left_out_and_counted(tmp_path):
    rows = [["", "2999-01-01T00:00Z"], ["", "31/12/2099"], ["ads", ""], ["", "2025-01-01"], ["", "1/2/25"]]
    advertiser = read(
        tmp_path, feed("pause", "expiration_date", rows=[*rows, ["", "soon"], ["", "2099/1/2"]])
    )
    assert names(advertiser) == ["P0", "P1", "P6"]
    assert "3 paused or expired (rows 4, 5, 6); 1 whose expiration_date is not" in advertiser.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "ID,Name,Published,Visibility in catalog,In stock?\n1,Kept,1,search,1\n2,B,1,hidden,1\n3,C,1,,nope\n",
        "Handle,Title,Published,Status\na,Kept,true,active\nb,B,true,unlisted\nc,C,later,active\n",
        f"title,link,status,visibility\nKept,{SITE}/a,active,\nB,{SITE}/b,Archived,\nC,{SITE}/c,,hidden\n",
        "handleId,fieldType,name,inventory,productOptionName1\na,Product,Kept,InStock,Size\n"
        "b,Product,B,InStock,\nb,Variant,,OutOfStock,\n",
    ],
    ids=["woocommerce", "shopify", "merchant", "wix"],
)
def test_what_a_shop_has_hidden_is_left_out(tmp_path, content):
    advertiser = read(tmp_path, content)
    assert names(advertiser) == ["Kept"]
    assert "2 rows left out" in advertiser.notes[0]


@pytest.mark.parametrize(
    ("written", "budget", "read_as"),
    [
        ("£15.00", "USD", "15.00 GBP"),
        ("€15,00", "USD", "15.00 EUR"),
        ("R$ 9,90", "USD", "9.90 BRL"),
        ("$15.00 CAD", "USD", "15.00 CAD"),
        ("15 kr", "USD", ""),
        ("15 kr", "SEK", "15.00 SEK"),
        ("15 zł", "PLN", "15.00 PLN"),
        ("15 lei", "USD", ""),
        ("$15", "CAD", "15.00 CAD"),
        ("$15", "EUR", ""),
        ("¥1,500", "JPY", "1500 JPY"),
        ("ab 15", "EUR", ""),
        ("US$15", "USD", "15.00 USD"),
        ("C$15", "CAD", "15.00 CAD"),
        ("S$15", "SGD", "15.00 SGD"),
        ("S$15", "USD", ""),
        ("R$15", "USD", "15.00 BRL"),
        ("1500円", "JPY", "1500 JPY"),
        ("150 руб.", "RUB", "150.00 RUB"),
        ("Rs. 499", "INR", "499.00 INR"),
        ("£15", "EGP", "15.00 EGP"),
    ],
)
def test_a_price_has_its_own_currency_or_is_none(written, budget, read_as):
    assert price(written, budget)[0] == read_as


@pytest.mark.parametrize("header", ["title,link", "name,url"])
def test_a_price_that_is_left_out_is_counted(tmp_path, header):
    prices = ["15 kr", "15 USD", "", "0.00", "from 9", "$0", " --", "#DIV/0!"]
    [note] = read(tmp_path, feed("price", rows=zip(prices)).replace("title,link", header)).notes
    assert "3 prices left out for an unclear amount or currency (rows 2, 6, 9)" in note


@pytest.mark.parametrize("lost", ["#DIV/0!", "#N/A", "NaN"])
def test_a_variant_that_has_lost_its_price_leaves_the_least_unknown(tmp_path, lost):
    [item] = read(tmp_path, f"Handle,Title,Variant Price\nmug,Mug,{lost}\nmug,,31.00\n").catalog
    assert item.price == ""


def test_the_variants_of_a_feed_on_one_line_are_counted(tmp_path):
    item = f"<item><title>Mug</title><link>{SITE}/mug</link></item>"
    assert "1 product read and 2 rows left out" in read(tmp_path, f"<rss>{item * 3}</rss>").notes[0]


def test_html_in_a_catalog_of_our_own_columns_is_read_as_a_feeds_is(tmp_path):
    url = f"{SITE}/a?x=1&copy;=2"
    row = ["<b>Blue Mug</b>&nbsp;", url, "Cups &amp; mugs", "<p>Holds < 1 l</p><p>Glazed.</p>"]
    [item] = read(tmp_path, as_csv(["name", "url", "category", "notes"], row)).catalog
    assert (item.name, item.url, item.category) == ("Blue Mug", url, "Cups & mugs")
    assert item.notes == "Holds < 1 l. Glazed."


def test_a_click_gets_each_tracking_tag_once(tmp_path):
    content = (
        f"title,link\nPin,{SITE}/pin?utm_source=feed&v=2&UTM_Medium=x#top\nPot,{SITE}/pot?utm_source=feed\n"
    )
    advertiser = read(tmp_path, content, business={"url": f"{SITE}/?utm_campaign=x"})
    assert [*advertiser.allowed_urls.values()] == [f"{SITE}/pot", f"{SITE}/pin?v=2#top", f"{SITE}/"]
    own_suffix = read(tmp_path, content, export={"url_suffix": "utm_medium=cpc&v=9"})
    assert own_suffix.catalog[0].url == f"{SITE}/pin?utm_source=feed&v=2#top"


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ([("Argan Hair Mask", "a", ""), ("Argan Hair Oil", "b", ""), ("Scalp Tonic", "c", "")], 3),
        ([("Acme - Argan Hair Mask", "a", ""), ("Acme - Scalp Tonic", "b", "")], 2),
        ([("Hair Mask", "?p=1", ""), ("Scalp Tonic", "?p=2", "")], 2),
        ([("Oak Table", "p.php?id=1", ""), ("Oak Chair", "p.php?id=2", "")], 2),
        ([("Nordic Oak - Table", "table", ""), ("Nordic Oak - Chair", "chair", "")], 2),
        ([("Hoodie - S", "h?attribute_pa_size=s", ""), ("Hoodie - M", "h?attribute_pa_size=m", "")], 1),
        ([("Red Hoodie", "red", "Red"), ("Navy Blue Hoodie", "navy", "Navy blue")], 1),
        ([("Hoodie Small", "h?variant=1", ""), ("Hoodie Extra Large", "h?variant=2", "")], 1),
    ],
)
def test_only_variants_of_one_product_are_folded_by_their_group(tmp_path, rows, count):
    cells = ([title, f"{SITE}/{page}", color, "g"] for title, page, color in rows)
    items = read(tmp_path, as_csv(["title", "link", "color", "item_group_id"], *cells)).catalog
    assert len(items) == len({item.feed_id for item in items}) == count


@pytest.mark.parametrize(
    "content",
    [
        "structured_title\tlink\tstructured_description\n"
        f'trained_algorithmic_media:"Tray 12"": Oak"\t{SITE}/a\t:"Oiled."\n',
        '<rss xmlns:g="http://base.google.com/ns/1.0"><item><g:structured_title>'
        "<g:digital_source_type>trained_algorithmic_media</g:digital_source_type>"
        f'<g:content>Tray 12": Oak</g:content></g:structured_title><link>{SITE}/a</link>'
        "<g:structured_description><g:content>Oiled.</g:content></g:structured_description></item></rss>",
    ],
    ids=["table", "rss"],
)
def test_a_structured_title_and_description_are_read(tmp_path, content):
    [item] = read(tmp_path, content).catalog
    assert (item.name, item.notes) == ('Tray 12": Oak', "Oiled.")


def test_a_shopify_product_without_a_type_has_its_collection(tmp_path):
    content = "Handle,Title,Collection,Type\nharriet,Harriet,Wedding Invitations,\nada,Ada,Sale,Menus\n"
    assert [item.category for item in read(tmp_path, content).catalog] == ["Wedding Invitations", "Menus"]


OLDER_WIX = """\
handleId,fieldType,name,description,productImageUrl,collection,price,surcharge,visible,discountMode,\
discountValue,inventory,productOptionName1
p1,Product,Oak Board & Knife,<p>Solid oak.</p>,a~mv2.jpg;b.jpg,Oak boards;Gifts,40.0,,true,PERCENT,10.0,,Size
p1,Variant,,,,,,,true,,,OutOfStock,
p1,Variant,,,,,,10.0,true,,,4,
p2,Product,Hidden,,,,5,,false,,,InStock,
p3,Product,Gone,,,,5,,true,,,0,
"""
NEWER_WIX = """\
handle,fieldType,name,visible,plainDescription,categorySlugs,media,price,inventory,productOptionName1
p1,PRODUCT,Oak Board & Knife,TRUE,<p>Solid oak.</p>,all-products;Oak-boards,,,,Size
p1,VARIANT,,FALSE,,,,30,IN_STOCK,Size
p1,VARIANT,,TRUE,,,,45,IN_STOCK,Size
p1,MEDIA,,,,,a~mv2.jpg,,,
p2,PRODUCT,Hidden,FALSE,,,,5,IN_STOCK,
p3,PRODUCT,Gone,TRUE,,,,5,OUT_OF_STOCK,
"""


@pytest.mark.parametrize("content", [OLDER_WIX, NEWER_WIX], ids=["older", "newer"])
@pytest.mark.parametrize("home", [SITE, "https://leaf.wixsite.com/shop"])
def test_a_wix_export_gives_one_item_for_each_product_on_sale(tmp_path, content, home):
    assert read(tmp_path, content, business={"url": f"{home}/about"}).catalog == (
        CatalogItem(
            "oak-board-knife",
            "Oak Board & Knife",
            f"{home}/product-page/oak-board-knife",
            "Oak boards",
            notes="Solid oak.",
            image="https://static.wixstatic.com/media/a~mv2.jpg",
            price="45.00 USD",
            feed_id="p1",
        ),
    )


def test_a_partial_woocommerce_export_in_another_language_is_named_with_what_to_do(tmp_path):
    [problem] = problems_of(read, tmp_path, "ID,Тип,Артикул,Имя\n7,simple,,Доска\n")
    assert "this is a WooCommerce export" in problem
    assert "Export all columns" in problem


GARBLED = [
    "Safe up to 90 Â°C.",
    "Café: itâ€™s oiled.",
    "Alta qualitÃ",
    "Cer√°mica",
    "CAFÃ‰",
    *("Кружка".encode().decode(each) for each in ("cp1252", "cp1251", "mac_roman")),
    "Świeca złota".encode().decode("cp1250"),
]


@pytest.mark.parametrize("text", GARBLED)
def test_garbled_text_is_refused_or_left_out_with_its_row(tmp_path, text):
    assert "business.name:" in problems_of(load, tmp_path, business={"name": text})[0]
    assert "row 2: notes:" in problems_of(read, tmp_path, f"name,url,notes\nBol,{SITE}/a,{text}\n")[0]
    advertiser = read(tmp_path, feed("description", rows=[[text]]))
    assert advertiser.catalog[0].notes == ""
    assert "1 garbled text left out of descriptions and categories (row 2)" in advertiser.notes[0]


@pytest.mark.parametrize(
    "text",
    ["Caneca “IRMÃ”", "MAÇÃ® ROMÃ™", "Tubo Ø¾ 2×½", "NESCAFÉ® weiß…", "ORĂŞEL", "Її сіль, Её", "d’être √2"],
)
@pytest.mark.parametrize("header", ["name,url,notes", "title,link,description"])
def test_right_text_that_looks_garbled_stays_as_it_is(tmp_path, header, text):
    assert load(tmp_path, business={"name": text}).business.name == text
    [item] = read(tmp_path, as_csv(header.split(","), [text, f"{SITE}/a", text])).catalog
    assert (item.name, item.notes) == (text, text)


@pytest.mark.parametrize(
    ("name", "code_page"), [("NESCAFÉ® Gold", "cp1252"), ("weiß…", "cp1252"), ("RÓŻOWY", "cp1250")]
)
def test_a_code_page_that_happens_to_be_valid_utf8_gives_no_garbled_item(tmp_path, name, code_page):
    content = f"name,url\n{name},{SITE}/a\n".encode(code_page).decode()
    assert "is garbled" in problems_of(read, tmp_path, content)[0]


def test_a_name_that_is_garbled_makes_no_item(tmp_path):
    rows = f"Caf\ufffd,{SITE}/a\nTea,{SITE}/b\n"
    assert "row 2: name:" in problems_of(read, tmp_path, f"name,url\n{rows}")[0]
    assert "1 with a garbled name (row 2)" in read(tmp_path, f"title,link\n{rows}").notes[0]


@pytest.mark.parametrize("tag", ["<div>", "<ul><li>", "<b><i>", "<a x='", "<span></p>"])
def test_a_description_may_nest_to_any_depth(tag):
    assert plain_text(f"<p>Solid oak.</p>{tag * 200_000}") == "Solid oak."


def test_a_tag_ends_where_a_browser_ends_it():
    assert plain_text('<p title="a > b <i>">One</p><!-- <p>no</p> --><p>1 < 2 &amp; <b') == "One. 1 < 2 &"
