from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.drafting.drafts import GroupDraft, Intent, KeywordSpec, ShortName
from mads_core.drafting.groups import expand_keywords
from mads_core.drafting.patterns import fill_pattern, pattern_problems
from mads_core.google import limits
from mads_core.google.account import Keyword, Match
from mads_core.google.keywords import refused_characters
from mads_core.support.sentences import sentences
from mads_core.support.text import length
from tests.support.builders import make_item

PATTERN = GroupDraft(
    default_cpc=80,
    keywords=KeywordSpec(("{name} tea",), ("online",)),
    headlines=("{name} Tea || {name}", "Buy {name} Online || Buy {name}", "Packed to Order", "Browse Teas"),
    descriptions=("{notes}. Order today. || Order {name} today.",),
    path1="Tea",
    path2="{name}",
)


def fill(name, pattern=PATTERN, **changes):
    """As for a group that is older than short names."""
    group = fill_pattern(pattern, make_item(name, **changes), None, "en")
    return group if isinstance(group, GroupDraft) else None


def test_a_pattern_becomes_a_group_for_the_item():
    group = fill("Dragon Well")
    assert (group.default_cpc, group.from_pattern) == (80, True)
    assert group.keywords == KeywordSpec(("dragon well tea",), ("online",))
    assert group.headlines[:2] == ("Dragon Well Tea", "Buy Dragon Well Online")
    assert group.descriptions == ("Order Dragon Well today.",)
    assert (group.path1, group.path2) == ("Tea", "Dragon-Well")


def test_the_first_alternative_that_fits_is_used_and_a_text_with_none_is_left_out():
    assert fill("Jasmine Silver Needle").headlines[1] == "Buy Jasmine Silver Needle"
    longest = fill("Jasmine Silver Needle Reserve")
    assert longest.headlines == ("Jasmine Silver Needle Reserve", "Packed to Order", "Browse Teas")
    assert longest.path2 == ""


def test_a_word_that_the_name_holds_is_not_added_again():
    group = fill("Mint Tea")
    assert group.headlines[0] == "Mint Tea"
    assert group.keywords.variants == ("mint tea",)
    assert fill("Online Tea Class").keywords.modifiers == ()


def test_notes_give_their_first_sentence():
    group = fill("Sencha", notes="grown near Mt. Fuji, approx. 3 hours from Tokyo. Steamed.")
    assert group.descriptions == ("Grown near Mt. Fuji, approx. 3 hours from Tokyo. Order today.",)


def test_keywords_take_every_alias_and_lose_refused_characters():
    group = fill("Bolt (10x)", aliases=("Hex Bolt",))
    assert group.keywords.variants == ("bolt 10x tea", "hex bolt tea")


def test_an_alias_stands_in_for_a_name_too_long_for_a_headline():
    name = "First Flush Darjeeling From the High Gardens"
    assert fill(name) is None
    assert fill(name, aliases=("Darjeeling",)).headlines[0] == "Darjeeling Tea"


@pytest.mark.parametrize("name", ["***", "a b c d e f g h i j k"])
def test_a_name_that_makes_no_keyword_does_not_fit(name):
    assert fill(name) is None


def test_an_item_does_not_fit_when_no_headline_would_hold_its_name():
    pattern = replace(PATTERN, headlines=("Order {name} Online Today", "One", "Two", "Three"))
    assert fill("Sencha", pattern)
    assert fill("Jasmine Silver Needle", pattern) is None


def test_a_name_is_text_and_never_a_pattern():
    assert fill("A || {notes}", notes="Secret").headlines[0] == "A || {notes} Tea"


def test_extra_keywords_and_negatives_take_the_name():
    pattern = replace(
        PATTERN,
        keywords=KeywordSpec(("{name}",), extra=(Keyword("buy {name}", Match.EXACT),)),
        negatives=(Keyword("{name} plant", Match.PHRASE),),
    )
    group = fill("Sencha", pattern)
    assert group.keywords.extra == (Keyword("buy sencha", Match.EXACT),)
    assert group.negatives == (Keyword("sencha plant", Match.PHRASE),)


@given(st.text(max_size=60), st.lists(st.text(max_size=30), max_size=8), st.text(max_size=120))
def test_whatever_is_filled_keeps_to_the_limits(name, aliases, notes):
    pattern = replace(PATTERN, keywords=KeywordSpec(("{name}", "buy {name}"), tuple("abcdefghij")))
    if group := fill(name, pattern, aliases=tuple(aliases), notes=notes):
        keywords = expand_keywords(group.keywords, Intent.CATALOG)
        assert len(keywords) in limits.GROUP_KEYWORDS
        assert not any(refused_characters(keyword.text) for keyword in keywords)
        assert max(map(length, group.headlines)) <= limits.HEADLINE
        assert max(map(length, group.descriptions)) <= limits.DESCRIPTION


def test_the_short_name_the_price_and_each_sound_sentence_of_the_notes_fill_a_pattern():
    pattern = replace(PATTERN, headlines=("{name}", "{name} for {price}", "{notes}", "{notes}", "{notes}"))
    item = make_item(
        "SENCHA 250 G", price="1200.00 EUR", notes="Steamed in spring. Keep it dry. Picked by hand."
    )
    name = ShortName("Sencha", search="sencha tea", is_settled=True)
    group = fill_pattern(pattern, item, name, "en")
    assert group.headlines == ("Sencha", "Sencha for €1,200", "Steamed in Spring", "Picked by Hand")
    assert group.descriptions == ("Steamed in spring. Picked by hand. Order today.",)
    assert group.keywords.variants == ("sencha tea",)
    assert fill_pattern(pattern, item, name, "de-DE").headlines[1] == "Sencha for 1.200 €"


def test_a_shorter_form_takes_no_price_and_praise_is_never_a_warning():
    pattern = replace(
        PATTERN, headlines=("{name}", "{name} for {price}", "{praise}"), descriptions=("{name}.",)
    )
    item = make_item("Tea", price="9.00 USD", notes="Harmful if swallowed. Made in Japan.")
    name = ShortName("Early Spring Mountain Green Tea", ("Green Tea",), is_settled=True)
    group = fill_pattern(pattern, item, name, "en")
    assert (group.headlines, group.descriptions) == (("Green Tea", "Made in Japan"), (f"{name.text}.",))


def test_a_misfit_says_what_would_help():
    pattern = replace(PATTERN, headlines=("Order {name} Online Today", "One", "Two"))
    name = ShortName("Jasmine Silver Needle", is_settled=True)
    issue = fill_pattern(pattern, make_item("Jasmine"), name, "en")
    assert (issue.path, issue.message.endswith("end one in `|| {name}`")) == ("rsa.headlines", True)
    assert fill_pattern(PATTERN, make_item("***"), ShortName(""), "en").path == ""


def test_a_sound_pattern_has_no_problems():
    assert pattern_problems(PATTERN) == []


@pytest.mark.parametrize(
    ("changes", "code", "path"),
    [
        ({"keywords": KeywordSpec(("green tea",))}, "E12", "keywords.variants"),
        ({"keywords": KeywordSpec(("{name}",), ("{name}",))}, "E40", "keywords.modifiers[0]"),
        ({"headlines": ("One", "Two", "Three")}, "E12", "rsa.headlines"),
        ({"headlines": ("{name}", "Two")}, "E13", "rsa.headlines"),
        ({"headlines": ("{name}", "Two", "{size} Each")}, "E40", "rsa.headlines[2]"),
        ({"headlines": ("{name}", "Two", "Three ||")}, "E02", "rsa.headlines[2]"),
        ({"path1": "loose-leaf-teas-{name}"}, "E01", "rsa.path1"),
    ],
)
def test_a_fault_of_the_pattern_itself_is_named_with_its_path(changes, code, path):
    assert [(issue.code, issue.path) for issue in pattern_problems(replace(PATTERN, **changes))] == [
        (code, path)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ships in 48 hours. 12 oz bag. $21 each!", ["Ships in 48 hours.", "12 oz bag.", "$21 each!"]),
        ("Run by Dr. J. Vale in St. Louis.", ["Run by Dr. J. Vale in St. Louis."]),
        ("Hand made\nShips fast\n\nGift wrap", ["Hand made", "Ships fast", "Gift wrap"]),
        ("Shipping is free\non orders over $40.", ["Shipping is free on orders over $40."]),
        (f"{'Tea ' * 15}ships free in\nOregon only.", [f"{'Tea ' * 15}ships free in Oregon only."]),
    ],
)
def test_sentences_end_at_stops_and_line_breaks_but_not_at_abbreviations_or_wrapping(text, expected):
    assert sentences(text) == expected
