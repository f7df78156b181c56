import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from mads_core.report import markdown as md
from mads_core.report import render_reports
from mads_core.report.figures import Figures
from mads_core.report.wording import Table
from tests.support.outcomes import HOSTILE_TEXTS, hostile_outcome

FIGURES = Figures("en", "USD")
PIECES = [*"\\`*_[]()<>|~&#+-=:!$.) \n\r\ta1é", "amp;", "<b>", "---", "::error::"]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip)


def rendered(markdown):
    return LexborHTMLParser(MarkdownIt().enable(["table", "strikethrough"]).render(markdown)).body


def tags(node):
    return [each.tag for each in node.traverse()]


@given(MARKUP)
@example("1. a")
@example("a #")
@example("__a__")
@example("a\\|b")
def test_any_text_shows_as_it_is_in_every_kind_of_block(text):
    def blocks(content):
        table = md.table(Table(("A",), ((content,),)), FIGURES)
        parts = [md.escape(content), md.heading(2, content), md.bullets([content], FIGURES), table]
        return rendered(md.document([*parts, md.code(content)]).decode())

    page = blocks(text)
    assert tags(page) == tags(blocks("plain"))
    assert {page.css_first(tag).text() for tag in ("p", "h2", "li", "td", "code")} == {" ".join(text.split())}


def test_ordinary_text_is_left_readable():
    text = "max_cpc is $1.20 (Brand > Tea & Co.) at https://tea.example/a_b?x=1&y=2"
    assert md.escape(text) == text


def test_a_tag_after_a_bare_url_cannot_lose_its_escape_to_the_link():
    assert "<" not in md.escape("https://tea.example/<img src=x>")


@pytest.mark.parametrize("text", HOSTILE_TEXTS)
def test_hostile_text_changes_nothing_in_the_report_but_its_words(text):
    markdown, harmless = (render_reports(hostile_outcome(each))["report.md"].decode() for each in (text, "x"))
    assert tags(rendered(markdown)) == tags(rendered(harmless))
    assert rendered(markdown).css_first("h1").text().endswith(" ".join(text.split()))
    assert "::" not in markdown


def test_half_a_character_from_a_model_does_not_cost_the_reports():
    assert all(b"broken ?" in report for report in render_reports(hostile_outcome("broken \ud83d")).values())
