import pytest

from mads_core.drafting.drafts import BrandKit
from mads_core.rules import Rulebook
from tests.support.builders import KIT, make_business, make_input, make_item
from tests.support.drafting import found


def issues_of(headline=None, description=None, catalog=(), **business):
    """The issues of one text, apart from its claims."""
    kit = BrandKit(
        KIT.headlines if headline is None else (*KIT.headlines, headline),
        KIT.descriptions if description is None else (*KIT.descriptions[:2], description),
    )
    rules = Rulebook(make_input(business=make_business(**business), catalog=catalog))
    return [issue for issue in rules.brand_kit(kit) if issue.code != "E41"]


def codes(*texts, **changes):
    return [issue.code for issue in issues_of(*texts, **changes)]


@pytest.mark.parametrize(
    ("code", "fails", "passes"),
    [
        ("E01", "a" * 31, "a" * 30),
        ("E01", "茶" * 16, "茶" * 15),
        ("E01", "e\u0301" * 31, "e\u0301" * 30),
        ("E01", "{KeyWord:Trail Running Shoes} Sale Ends Soon", "{keyword:Trail Running Shoes} Sale"),
        ("E01", "a" * 100_000, f"  {'a' * 30}  "),
        ("E02", " ", "a"),
        ("E03", "leaf  HOUSE tea".lower(), "Leaf House Teas"),
        ("E04", "Order Today!", "Order Today?"),
        ("E04", "今すぐ注文！", "今すぐ注文"),
        ("W02", "FRESH Tea", "USA Tea, iPhone, PG"),
        ("W02", "Chá ÓTIMO", "LEAF HOUSE 茶葉店USB"),
        ("W24", "Or Pay Monthly", "Order and Pay Monthly"),
        ("W24", "Green Tea and", "Tea to Dream Of"),
    ],
    ids=lambda value: value[:20],
)
def test_a_headline(code, fails, passes):
    assert codes(fails) == [code]
    assert codes(passes) == []


def test_a_length_error_says_how_much_to_cut():
    (issue,) = issues_of("Loose Leaf Tea From Small Gardens.")
    assert issue.path == "headlines[10]"
    assert issue.message.startswith('34 chars, limit is 30: "Loose Leaf Tea From Small Gardens."')
    assert "at least 4 shorter" in issue.message


def test_the_kit_has_its_counts():
    rules = Rulebook(make_input())
    assert found(rules.brand_kit(BrandKit(KIT.headlines[:2], ()))) == [
        "E13 headlines",
        "E13 descriptions",
    ]
    assert rules.brand_kit(BrandKit(KIT.headlines[:3], KIT.descriptions[:1])) == []


@pytest.mark.parametrize(
    ("term", "fails", "passes"),
    [
        ("cheap", "The Cheapest Tea", "Dirtcheap Tea"),
        ("ale", "Pale Ales", "Stale Kale"),
        ("saúde", "Mais Saude", "Saudade"),
        ("low cost", "Low-Cost Tea", "Slow Cost"),
        ("key", "{KeyWord:Key Lime}", "{KeyWord:Lime}"),
        ("激安", "お茶が激安です", "お茶が安いです"),
        ("c++", "Learn C++", "Learn C"),
    ],
)
def test_an_avoided_term_is_caught_at_the_start_of_a_word(term, fails, passes):
    assert codes(fails, avoid=(term,)) == ["E05"]
    assert codes(passes, avoid=(term,)) == []


def test_a_competitors_name_warns_only_as_whole_words():
    for text in ("Better Than Tea Co", "Acme's Rival"):
        assert codes(text, competitors=("Tea Co.", "Acme")) == ["W01"]
    assert codes("Sencha Tea Cosy", competitors=("Tea Co.",)) == []


def test_an_acronym_of_the_advertisers_passes_and_a_shouted_word_does_not():
    highlights = ("NICEIC approved", "FREE delivery")
    assert [codes(text, highlights=highlights) for text in highlights] == [[], ["W02"]]


def test_capitals_pass_where_the_catalog_spells_them():
    assert codes("HEPA Filters", catalog=(make_item("HEPA filter"),)) == []
    assert codes("HEPA Filters", catalog=(make_item("Hepa filter"),)) == ["W02"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Tea 🍵",
            "Tea ❤️",
            "★ Tea",
            "Tea • Cups",
            "Tea → Cups",
            "✓ Tea",
            "1️⃣ Tea",
            "𝐁𝐨𝐥𝐝 tea",
            "ｵﾁｬ",
            "Tea 🫩",
        ),
        *("Two\nlines", "A\ttab", "Zero\u200bwidth", "Right\u202eleft", "Nul\x00", "Caf\ufffd", "Half\ud83c"),
        *(
            "Now!!",
            "Really?!",
            "Why??",
            "Wait...",
            "Wait…",
            "Tea.. yes",
            "Tea,, yes",
            "$$$ saved",
            "Tea -- yes",
        ),
        *(
            "<b>Tea</b>",
            "Tea<br>Cups",
            "Tea &amp; cups",
            "**Tea**",
            "*Fresh* tea",
            "[Tea](https://tea.example)",
        ),
        *("{KeyWord:Tea", "Tea}", "{name} tea", "{KeyWord}", "{KeyWord:}", "{KeyWord:{KeyWord:Tea}}"),
        *("=SUM(A1)", " =A1", "@tea"),
        *(
            "202-555-0100",
            "(202) 555-0100",
            "202.555.0100",
            "202 555 0100",
            "+1 202 555 0100",
            "+442079460000",
        ),
        *(
            "1-800-555-0199",
            "1-800-Teapots",
            "020 7946 0000",
            "0800 123 4567",
            "01 23 45 67 89",
            "030/1234567",
        ),
        *(
            "(11) 91234-5678",
            "11 91234-5678",
            "Call 555-0100",
            "Call us at 2025550100",
            "Llama al 912 345 678",
        ),
        *(
            "２０２－５５５－０１００",
            "お電話は０３ー１２３４ー５６７８まで",
            "اتصل ٠٥٠ ١٢٣ ٤٥٦٧",
            "۰۲۱-۸۸۸۸-۱۲۳۴",
        ),
        *("اتصل ٠٥٠١٢٣٤٥٦٧", "電話０３１２３４５６７８", "03ー1234ー5678", "Call 512–472–1234"),
        *("Alta qualitÃ", "Cer√°mica"),
        *("Brew at 90 Â°C", "CafÃ© au lait", "Caf\ufffd au lait"),
        *("Order on 2025550100", "Ring 202-555-0100.", "Phone:202-555-0100", "800-555-1000"),
    ],
    ids=ascii,
)
def test_what_google_refuses_is_an_editorial_fault(text):
    assert set(codes(description=text)) == {"E40"}


@pytest.mark.parametrize(
    "text",
    [
        *("#1 in tea", "$40 off", "-20% today", "Order now!", "Tea® and Cup™", "Brew at 80 °C", "Tea | Cups"),
        *(
            "Tea + cups & more",
            "C++ and A+++",
            "5* hotel",
            "Terms apply*",
            "Under <5 min",
            "Acme Inc., Austin",
        ),
        *(
            "¿Té? ¡Sí!",
            "Tea – fresh — yes",
            "“Tea” isn’t ‘cha’",
            "2 m² × ½ or 39 ㎡",
            "Col·lecció",
            "AT&T; R&D",
        ),
        *(
            "{KeyWord:Tea} online",
            "{CUSTOMIZER.price:a little}",
            "Mail tea@tea.example",
            "می\u200cخواهم",
            "お茶、コーヒー。",
        ),
        "Tubo Ø¾",
        *("1,000,000 cups", "+10.000.000 clientes", "10 000 000 tasses", "From 1998-2026", "Iso 9001:2015"),
        *(
            "Open 08:00-18:00",
            "Call 7.30-18.00",
            "Ends 2027-01-02",
            "Ends 02.01.2027",
            "Sizes 36 38 40 42 44",
        ),
        *(
            "Part 0986494524",
            "Isbn 978-3-16-148410-0",
            "250 500 1000 g",
            "Tyres 205/55 R16",
            "Zip 94103-1234",
        ),
    ],
    ids=ascii,
)
def test_ordinary_writing_is_no_editorial_fault(text):
    assert codes(description=text) == []


def test_what_can_be_dialled_at_home_is_a_phone_number_unless_it_names_an_item():
    assert codes(description="Ring 20 12 34 56", language="da-DK") == ["E40"]
    assert codes(description="Sæson 2026-2027", language="da-DK") == []
    assert (
        codes(description="Ring 20 12 34 56", language="da-DK", catalog=(make_item("Ring 20123456"),)) == []
    )


@pytest.mark.parametrize(
    ("name", "spelled", "overdone"),
    [
        ("Wow!! Tea", "Tea by wow!! today", "Wow!!! Tea"),
        ("Tea Co.", "Tea from Tea Co. Order today", "Tea from Tea Co.. Order today"),
        ("I ♥ Tea", "Shop at I ♥ Tea", "We ♥ you"),
        ("@Home", "@Home delivers", "@Work delivers"),
        ("1-800-Teapots", "Shop 1-800-Teapots", "Shop 1-800-Kettles"),
    ],
)
def test_the_brands_own_spelling_passes(name, spelled, overdone):
    assert codes(description=spelled, name=name) == []
    assert codes(description=spelled, brand_terms=(name.lower(),)) == []
    assert codes(description=overdone, name=name) == ["E40"]


def test_code_may_use_only_text_that_is_not_avoided_editorial_unfounded_shouted_or_a_rivals():
    catalog = (make_item("Sencha", notes="A cup costs $2."),)
    rules = Rulebook(
        make_input(business=make_business(avoid=("cheap",), competitors=("Acme",)), catalog=catalog)
    )
    texts = ("Cheap Tea", "Tea 🍵", "A Cup for $2", "FRESH Tea", "Acme Tea", "Tea Time")
    assert list(filter(rules.text_is_fit, texts)) == ["Tea Time"]
    assert rules.text_is_fit("A Cup for $2", ["sencha"])
