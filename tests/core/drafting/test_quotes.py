import pytest

from mads_core.drafting.quotes import Quotes
from tests.support.builders import make_business, make_item


def quotes_of(description="Leaf House is a tea shop.", categories=(), **changes):
    business = make_business(description=description, **changes)
    return Quotes(business, categories, lambda text, ids=(): "cheap" not in text)


def said(quotes):
    lines = quotes.shared
    return " | ".join((*lines.headlines, *lines.descriptions, *lines.callouts))


@pytest.mark.parametrize(
    "sentence",
    [
        "We do not offer free estimates.",
        "We used to ship for free.",
        "Free returns until May.",
        "Delivery costs $9.",
        "It ships the same day.",
        "Shipping is free. Only in town.",
        "Free tastings.*",
        "Do you want free tea?",
        "The van is blue.",
        "Free delivery of cheap tea.",
        "We offer free shipping on every order of loose leaf tea that is placed by a member of our tea club.",
    ],
)
def test_a_sentence_that_may_not_be_meant_for_an_ad_is_left_out_and_named(sentence):
    quotes = quotes_of(f"Leaf House is a loose leaf tea shop in Ohio. {sentence}")
    assert (said(quotes), quotes.left_out) == (
        "Leaf House is a loose leaf tea shop in Ohio.",
        [sentence.rstrip(".")],
    )


def test_a_sentence_is_never_cut_and_keeps_the_terms_that_follow_it():
    quotes = quotes_of("Free tin. Terms apply. 0% financing, subject to approval. Free shipping over $40.")
    assert quotes.shared.headlines == ("Free Shipping Over $40",)
    assert quotes.shared.descriptions == ("0% financing, subject to approval. Free shipping over $40.",)
    assert "Free tin. Terms apply." in said(
        quotes_of("Free shipping over $40 on all teas. We blend. Free tin. Terms apply.")
    )


@pytest.mark.parametrize(
    ("following", "is_quoted"),
    [
        ("Within 5 miles of the shop, with a paid repair.", False),
        ("New customers in spring.", False),
        ("We fix brakes.", True),
        ("Family owned since 2009.", True),
    ],
)
def test_an_offer_is_quoted_only_if_what_follows_is_surely_not_its_condition(following, is_quoted):
    assert (
        "Free Towing" in said(quotes_of(f"Leaf House is a garage. Free towing. {following}"))
    ) is is_quoted


def test_a_fact_that_names_an_offer_by_the_start_of_its_compound_stands_only_in_its_ad():
    quotes = quotes_of(
        language="de", offers=("Badsanierung", "Heizungswartung"), highlights=("Ihr neues Bad",)
    )
    assert (quotes.shared.headlines, quotes.about("Badsanierung").headlines) == ((), ("Ihr neues Bad",))


def test_highlights_are_all_that_is_quoted_and_need_no_telling_word():
    quotes = quotes_of("Free shipping over $40.", highlights=("No contracts, ever", "The van is blue."))
    assert (quotes.shared.headlines, "Free" in said(quotes)) == (
        ("No Contracts, Ever", "The Van Is Blue"),
        False,
    )


def test_a_fact_about_one_offer_stands_only_in_its_ad():
    quotes = quotes_of(
        highlights=("Teapots are hand thrown", "Free returns"), categories=("Teapots", "Kettles")
    )
    assert quotes.shared.headlines == ("Free Returns",)
    assert (quotes.about("Teapots").headlines, quotes.about("Kettles").headlines) == (
        ("Teapots Are Hand Thrown",),
        (),
    )


def test_callouts_come_in_pairs_and_repeat_no_headline():
    few = quotes_of(highlights=("One a", "Two b", "Three c")).shared
    more = quotes_of(highlights=("One x", "Two x", "Three x", "Four x")).shared
    assert (few.callouts, more.headlines, more.callouts) == ((), ("One X", "Two X"), ("Three X", "Four X"))


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("$12.95. Sencha. Made in Japan. Size: 4 cm. It is green.", ("Made in Japan",)),
        ("Harmful if swallowed. Wash by hand. Store in a cool, dry place.", ()),
        ("Soft cotton. Lorem ipsum dolor sit amet.", ()),
    ],
)
def test_an_items_notes_give_headlines_only_where_they_praise_it(notes, expected):
    assert quotes_of().of_item(make_item("Sencha", notes=notes)).headlines == expected


def test_a_fact_about_goods_is_not_said_of_their_accessories():
    quotes = quotes_of("Leaf House is a shop. Our sofas are handmade.", ("Sofas", "Sofa Covers", "Lamps"))
    items = (("Mabel", "Sofas"), ("Linen Sofa Cover", "Sofa Covers"), ("Oak Sofa - Blue", ""))
    assert [bool(quotes.of_item(make_item(it, category=on)).headlines) for it, on in items] == [
        True,
        False,
        True,
    ]
    assert quotes.of_brand.headlines == ("Our Sofas Are Handmade",)


def test_a_list_of_goods_stands_only_beside_those_goods():
    quotes = quotes_of("We sell teapots, kettles and strainers.", ("Teapots", "Kettles", "Aprons"))
    teapot, apron = (quotes.of_item(make_item("Mabel", category=it)) for it in ("Teapots", "Aprons"))
    assert (said(quotes), len(teapot.descriptions), apron.descriptions) == ("", 1, ())


def test_a_fact_does_not_go_to_a_sibling_of_its_category():
    shelves = ("Gold Rings", "Silver Rings", "Gold Necklaces", "Silver Necklaces")
    quotes = quotes_of(highlights=("Gold rings are solid 18k",), categories=shelves)
    assert [it for it in shelves if quotes.about(it).headlines] == ["Gold Rings"]


@pytest.mark.parametrize(
    ("sentence", "is_shared"),
    [("Family owned since 2009", True), ("Free delivery to your door", True), ("Handmade to order", False)],
)
def test_in_a_mixed_shop_only_a_sentence_on_its_dealings_is_shared(sentence, is_shared):
    quotes = quotes_of(f"Leaf House is a shop. {sentence}.", ("Family Games", "Lamps"))
    assert (sentence.lower() in said(quotes).lower()) is is_shared


def test_an_exception_is_not_kept_to_what_it_excepts():
    quotes = quotes_of(highlights=("Free delivery except kettles",), categories=("Teapots", "Kettles"))
    assert quotes.shared.headlines == ("Free Delivery Except Kettles",)
