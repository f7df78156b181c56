import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.input import limits
from mads_core.input.catalog import item_problems
from mads_core.input.feeds.cells import cut, plain_text
from mads_core.input.feeds.prices import price
from mads_core.input.model import CatalogItem
from tests.support.inputs import as_csv, load, load_with, problems_of

SITE = "https://tea.example"
OLDER_SHOPIFY = (
    "Handle,Title,Body (HTML),Type,Published,Status,Variant Inventory Tracker,Variant Inventory Qty,"
    "Variant Inventory Policy,Variant Price,Image Src"
)
NEWER_SHOPIFY = (
    "URL handle,Title,Description,Type,Published on online store,Status,Inventory tracker,Inventory quantity,"
    "Continue selling when out of stock,Price,Product image URL"
)
WOOCOMMERCE = (
    "ID,Type,SKU,Name,Published,Short description,In stock?,Sale price,Regular price,Categories,Images,Parent"
)
GERMAN_WOOCOMMERCE = (
    "ID,Typ,Artikelnummer,Name,Veröffentlicht,Kurzbeschreibung,Vorrätig?,Angebotspreis,Regulärer Preis,"
    "Kategorien,Bilder,Übergeordnetes Produkt"
)
MERCHANT = "title,link,availability,price,item_group_id,sale_price,sale_price_effective_date"


def read_feed(folder, content):
    return load_with(folder, "catalog", content)


def names_and_prices(advertiser):
    return [(item.name, item.price) for item in advertiser.catalog]


@pytest.mark.parametrize("header", [OLDER_SHOPIFY, NEWER_SHOPIFY])
def test_a_shopify_export_gives_one_item_for_each_product_on_sale(tmp_path, header):
    advertiser = read_feed(
        tmp_path,
        f"""{header}
sencha,Sencha,<p>Grassy &amp; sweet</p><ul><li>Steamed</li></ul>,Green,TRUE,active,shopify,0,deny,9,
sencha,,,,,,shopify,4,deny,14.5,
sencha,,,,,,,,,,{SITE}/sencha.jpg
untracked,Untracked,,,true,active,,0,deny,5,
oversold,Oversold,,,true,active,shopify,-2,continue,5,
gone,Gone,,,true,active,shopify,0,deny,5,
gone,,,,,,,,,,{SITE}/gone.jpg
draft,Draft,,,true,draft,,,,5,
draft,,,,,,,,,6,
hidden,Hidden,,,false,active,,,,5,
""",
    )
    assert advertiser.catalog[0] == CatalogItem(
        "sencha",
        "Sencha",
        f"{SITE}/products/sencha",
        "Green",
        notes="Grassy & sweet. Steamed",
        image=f"{SITE}/sencha.jpg",
        price="14.50 USD",
    )
    assert [item.name for item in advertiser.catalog] == ["Sencha", "Untracked", "Oversold"]
    assert advertiser.notes == (
        "data.csv: 3 products read and 7 rows left out: 3 not published (rows 9, 10, 11); "
        "2 out of stock (rows 7, 8); 2 with a further variant or photo of a listed product.",
        "data.csv names no currency, so its prices are taken to be in the budget's USD.",
    )


@pytest.mark.parametrize("header", [WOOCOMMERCE, GERMAN_WOOCOMMERCE])
def test_a_woocommerce_export_folds_variations_into_their_parent(tmp_path, header):
    advertiser = read_feed(
        tmp_path,
        rf"""{header}
11,variation,,Pot - S,1,,0,,10,,,pot
12,"variation, virtual",,Pot - L,1,,1,"19,90",25,,,pot
10,variable,pot,Pot,1,Clay\nGlazed [gallery id=3],1,,,"Sale, Gear > Pots","{SITE}/a.jpg, {SITE}/b.jpg",
20,variable,,Cup,1,,1,,,,,
21,variation,,Cup - S,1,,0,,4,,,id:20
30,simple,,Draft,'-1,,1,,4,,,
40,simple,,Tray,1,,backorder,,8,Uncategorized,,
""",
    )
    assert advertiser.catalog == (
        CatalogItem(
            "pot",
            "Pot",
            f"{SITE}/?p=10",
            "Pots",
            notes="Clay. Glazed",
            image=f"{SITE}/a.jpg",
            price="19.90 USD",
            product_type="Gear > Pots",
        ),
        CatalogItem("tray", "Tray", f"{SITE}/?p=40", price="8.00 USD"),
    )


@pytest.mark.parametrize("with_gtin", [False, True])
def test_a_full_woocommerce_export_is_read_in_any_language(tmp_path, with_gtin):
    header = [f"Kolumna {index}{' (cm)' * (19 <= index <= 21)}" for index in range(39)]
    cells = {0: "7", 1: "simple", 3: "Herbata", 4: "1", 13: "1", 25: "12,50"}
    row = [cells.get(index, "") for index in range(39)]
    if with_gtin:
        header.insert(3, "GTIN, UPC, EAN lub ISBN")
        row.insert(3, "")
    assert names_and_prices(read_feed(tmp_path, as_csv(header, row))) == [("Herbata", "12.50 USD")]


def test_a_merchant_table_skips_bad_rows_and_says_which(tmp_path):
    rows = f"""{MERCHANT}
Tin - Red - S,{SITE}/tin?variant=1,out of stock,4.00 EUR,tin
Tin\xa0- Red - M,{SITE}/tin?variant=2,in stock,5.00 EUR,tin
"Big" Mug,{SITE}/big mug,preorder,9 EUR,,7 EUR,2001-01-01T00:00Z/2001-02-01T00:00Z
Whisk,{SITE}/whisk,in_stock,9 EUR,,7 EUR,2001-01-01T00:00Z/2999-01-01T00:00Z
,{SITE}/nameless,in_stock
Lost,/lost,in_stock
Shifted,{SITE}/shifted,,,,,,extra
Gone,{SITE}/gone,out_of_stock
"""
    advertiser = read_feed(tmp_path, rows.replace(",", "\t"))
    assert names_and_prices(advertiser) == [
        ("Tin - Red", "5.00 EUR"),
        ('"Big" Mug', "9.00 EUR"),
        ("Whisk", "7.00 EUR"),
    ]
    assert [item.url for item in advertiser.catalog[:2]] == [f"{SITE}/tin?variant=2", f"{SITE}/big%20mug"]
    [note] = advertiser.notes
    for reason in ("stock (row 9)", "name (row 6)", "link (row 7)", "header (row 8)"):
        assert reason in note


GOOGLE = "http://base.google.com/ns/1.0"
SHIPPING_THEN_PRICE = "<g:shipping><g:price>1 USD</g:price></g:shipping><g:price>4.5 USD</g:price>"
RSS = (
    f'<rss xmlns:g="{GOOGLE}"><channel><title>Shop</title><item><!-- x --><g:title>Chá</g:title>'
    f"<g:link>{SITE}/cha</g:link><description><![CDATA[<b>Mild</b> leaf]]></description>"
    f"{SHIPPING_THEN_PRICE}</item></channel></rss>"
)
ATOM = (
    f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="{GOOGLE}"><entry><title>Chá</title>'
    f'<link rel="self" href="{SITE}/feed"/><link href="{SITE}/cha"/><summary>Mild leaf</summary>'
    f"{SHIPPING_THEN_PRICE}</entry></feed>"
)


@pytest.mark.parametrize("feed", [RSS, ATOM], ids=["rss", "atom"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_an_xml_feed_is_read_whatever_its_namespaces_and_encoding(tmp_path, feed, encoding):
    content = f'<?xml version="1.0" encoding="{encoding}"?>{feed}'.encode(encoding)
    item = CatalogItem("cha", "Chá", f"{SITE}/cha", notes="Mild leaf", price="4.50 USD")
    assert read_feed(tmp_path, content).catalog == (item,)


def test_an_xml_feed_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("private", encoding="utf-8")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    [item] = read_feed(tmp_path, doctype + RSS.replace("Chá", "Chá &x;")).catalog
    assert "private" not in item.name


@pytest.mark.parametrize(
    ("content", "cause"),
    [(RSS[:-10], "not well-formed"), (f"{MERCHANT}\nLost,,in_stock\n", "no product can be advertised")],
)
def test_a_feed_that_is_cut_off_or_sells_nothing_is_refused(tmp_path, content, cause):
    assert cause in problems_of(read_feed, tmp_path, content)[0]


def test_the_limit_counts_products_on_sale_not_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CATALOG_ITEMS", 1)
    feed = f"{MERCHANT}\nA,{SITE}/a\nA,{SITE}/a\nB,{SITE}/b,out_of_stock\n"
    assert len(read_feed(tmp_path, feed).catalog) == 1
    assert "more than 1 products" in problems_of(read_feed, tmp_path, f"{feed}C,{SITE}/c\n")[0]


@pytest.mark.parametrize("samples", ["written"], indirect=True)
@pytest.mark.parametrize(
    ("file", "prices", "first"),
    [
        (
            "merchant-center-rss.xml",
            {"Baker - Linen Apron": "42.00 USD", "Quilted Oven Mitt": "16.50 USD"},
            ("Aprons", "/img/apron.jpeg", "Washed linen — with two pockets & long ties."),
        ),
        (
            "merchant-center.tsv",
            {"Copper Plant Labels": "1.25 USD", "Jute Garden Twine": "6.00 USD"},
            (
                "Plant Labels",
                "/img/labels%20(2).png",
                'Soft copper labels, 4" long — write on them with any pen.',
            ),
        ),
        (
            "shopify-export-variants.csv",
            {"Moss candle": "24.00 USD", "Wick trimmer": "14.00 USD"},
            (
                "Candles",
                "/files/moss.jpg?v=17",
                'Poured in Växjö. Burns for 30 hours. Rapeseed wax – with a "crackling" wick.',
            ),
        ),
        (
            "shopify-partners-apparel.csv",
            {"Waxed Field Hat": "35.00 USD", "Merino Hiking Socks": "18.00 USD"},
            ("", "/photos/hat_800x.jpg", "A wide brim that sheds rain."),
        ),
        (
            "woocommerce-sample-products.csv",
            {
                "Delta Kite": "40.00 USD",
                "Kite Reel with Brake": "19.00 USD",
                "Box Kite Plans": "5.00 USD",
                "Beach Kite Set": "",
                "Kite Flying Handbook": "12.00 USD",
            },
            ("Single Line", "/uploads/kite.png", "Ripstop sail, carbon spars."),
        ),
    ],
)
def test_a_whole_feed_gives_what_is_on_sale_at_its_least_price(tmp_path, samples, file, prices, first):
    items = load(tmp_path, catalog={"file": str(samples / "feeds" / file)}).catalog
    assert [(item.name, item.price) for item in items] == [*prices.items()]
    assert (items[0].category, items[0].image.removeprefix("https://shop.example"), items[0].notes) == first


@pytest.mark.parametrize("samples", ["real"], indirect=True)
@pytest.mark.parametrize(
    ("file", "products"),
    [
        ("merchant-center-rss.xml", 6),
        ("merchant-center.tsv", 1),
        ("shopify-export-variants.csv", 4),
        ("shopify-partners-apparel.csv", 20),
        ("woocommerce-sample-products.csv", 14),
    ],
)
def test_real_feeds_give_their_products_with_photos_and_plain_notes(tmp_path, samples, file, products):
    items = load(tmp_path, catalog={"file": str(samples / "feeds" / file)}).catalog
    assert len(items) == products
    assert all(item.image and item.notes and "<" not in item.notes for item in items)
    assert sum(not item.price for item in items) <= 1


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<style>p{}</style><h2>Soft</h2><p>Very <b>so</b>ft!<br>Warm</p>", "Soft. Very soft! Warm"),
        ("&lt;p&gt;Escaped&amp;nbsp;twice&lt;/p&gt;", "Escaped twice"),
        ("<table><tr><td>Size</td><td>4 cm</td></tr></table>", "Size 4 cm"),
        ("Cable <USB-C>, salt&notes, 1 < 2", "Cable <USB-C>, salt&notes, 1 < 2"),
    ],
)
def test_a_description_becomes_what_a_browser_shows(markup, text):
    assert plain_text(markup) == text


def test_long_text_is_cut_at_a_sentence_or_else_a_word():
    assert cut("Made of clay. Free shipping on orders over $50.", 30) == "Made of clay."
    assert cut("One two three, four", 16) == "One two three"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("1.234,5 EUR", "1234.50 EUR"),
        ("1,234.50 GBP", "1234.50 GBP"),
        ("BRL 9,9", "9.90 BRL"),
        ("1,200 JPY", "1200 JPY"),
        ("$4", "4.00 USD"),
        *((unclear, "") for unclear in ("1.234 EUR", "0", "-4", "ask", "")),
    ],
)
def test_a_price_is_read_in_any_spelling_or_not_at_all(written, read):
    assert price(written, "USD")[0] == read


CELLS = st.text(max_size=8) | st.sampled_from(["", "1", "variation", SITE, "<p>", "9,9", "a - b", "x" * 600])


@pytest.mark.parametrize("header", ["name,url,notes", OLDER_SHOPIFY, WOOCOMMERCE, MERCHANT])
@given(rows=st.lists(st.lists(CELLS, min_size=2, max_size=12), max_size=5))
def test_any_rows_give_valid_items_or_an_input_error(tmp_path, header, rows):
    try:
        items = read_feed(tmp_path, f"{header}\n{as_csv(*rows)}").catalog
    except InputError:
        return
    assert not any(map(item_problems, items))


@given(position=st.integers(0, len(RSS)), damage=st.binary(max_size=4))
def test_a_damaged_xml_feed_gives_items_or_an_input_error(tmp_path, position, damage):
    content = RSS.encode()
    try:
        items = read_feed(tmp_path, content[:position] + damage + content[position + 2 :]).catalog
    except InputError:
        return
    assert len(items) == 1
