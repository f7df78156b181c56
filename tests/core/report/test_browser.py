"""report.html in real Chromium. Every test also fails on a console message, a dialog or a request."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from mads_core.report import render_reports
from tests.support.browser import CHROMIUM, NO_CHROMIUM, chromium
from tests.support.builders import KIT
from tests.support.outcomes import (
    HOSTILE_TEXTS,
    hostile_outcome,
    image_campaign,
    large_outcome,
    make_group,
    make_outcome,
    revised,
    search_campaign,
    warning_at,
)

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason=NO_CHROMIUM)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    path, trouble = tmp_path / "report.html", []

    def note(happening):
        trouble.append(happening)

    def open_report(outcome, **options):
        path.write_bytes(render_reports(outcome)["report.html"])
        page = pages.enter_context(browser.new_page(offline=True, **options))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, note)
        page.on("request", lambda request: request.url == path.as_uri() or note(request))
        page.goto(path.as_uri())
        return page

    with ExitStack() as pages:
        yield open_report
    assert trouble == []


def groups(page):
    return page.locator(".group h4:visible").all_text_contents()


def filtered(page, query):
    page.get_by_role("searchbox").fill(query)
    return groups(page)


def test_the_filter_finds_groups_by_name_keyword_ad_text_or_campaign(show):
    page = show(make_outcome())
    assert filtered(page, "SÉNCHA") == ["Sencha"]
    assert page.get_by_role("heading", name="Budget").is_hidden()
    assert page.get_by_role("heading", name="Black").is_hidden()
    assert filtered(page, '"dragon well tea tin"') == ["Dragon Well"]
    assert filtered(page, "fresh assam") == ["Assam Gold"]
    assert filtered(page, "") == ["Sencha", "Dragon Well", "Assam Gold"]
    assert page.get_by_role("heading", name="Budget").is_visible()
    outcome = make_outcome(search_campaign("Spring", [make_group("Sencha"), make_group("Matcha")]))
    assert filtered(show(outcome), "spring matcha") == ["Matcha"]


def test_the_filter_ignores_labels_and_markup(show):
    page = show(make_outcome())
    for query in ("keywords", "sponsored", "article"):
        assert filtered(page, query) == []
        assert page.locator("#matches").text_content() == f"No matches for “{query}”"


def test_the_filter_finds_issues_too(show):
    page = show(make_outcome(issues=(warning_at("Green", "Sencha", "W04", "too few"),)))
    assert filtered(page, "w04") == ["Sencha"]
    assert page.get_by_role("cell", name="too few").is_visible()


def test_the_filter_puts_names_first_unfolds_its_matches_and_gives_the_place_back(show):
    blends = [make_group("Assam", headlines=("One", "Two", "Three", "Like Matcha")), make_group("Matcha")]
    page = show(make_outcome(search_campaign("Teas", blends)))
    page.get_by_role("heading", name="How to import").scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert filtered(page, "matcha") == ["Matcha", "Assam"]
    assert page.get_by_text("Like Matcha").is_visible()
    assert page.evaluate("CSS.highlights.get('match').size") > 2
    filtered(page, "")
    assert page.evaluate("[Math.round(scrollY), document.activeElement.id]") == [
        pytest.approx(place, abs=2),
        "filter",
    ]


def test_a_warning_and_a_change_lead_to_their_ad_and_back(show):
    before = large_outcome(60)
    blends = [make_group(f"Blend {number}", default_cpc=120 + (number == 57)) for number in range(60)]
    warning = warning_at("Teas", "Blend 59", "W01", "a trademark", "Fresh Blend 59")
    outcome = make_outcome(search_campaign("Teas", blends, daily_budget=5000), issues=(warning,))
    page = show(revised(outcome, before.account))
    for section, name in (("#issues", "Blend 59"), ("#changes", "Blend 57")):
        link = page.locator(section).get_by_role("link", name=name)
        link.click()
        expect(page.get_by_role("heading", name=name)).to_be_in_viewport()
        page.get_by_role("button", name="Back to").click()
        expect(link).to_be_focused()
        expect(link).to_be_in_viewport()


def test_print_is_at_least_nine_points(show):
    page = show(make_outcome())
    page.emulate_media(media="print")
    sizes = "nodes => nodes.map(node => parseFloat(getComputedStyle(node).fontSize))"
    assert min(page.locator("body :not(script)").evaluate_all(sizes)) >= 9 * 96 / 72


def test_a_link_to_a_section_that_the_filter_hides_clears_the_filter(show):
    page = show(make_outcome())
    filtered(page, "sencha")
    page.get_by_role("link", name="Import").click()
    assert page.get_by_role("heading", name="How to import").is_visible()


def test_a_long_list_comes_in_pages_and_the_filter_searches_all_of_it(show):
    page = show(large_outcome(120))
    assert len(groups(page)) == 50
    page.get_by_role("button", name="Showing 50 of 120").click()
    assert groups(page) == [f"Blend {number}" for number in range(100)]
    assert filtered(page, "blend 119") == ["Blend 119"]
    page.get_by_role("button", name="Next combination").click()
    assert page.locator(".headline").text_content().startswith("Try Blend 119 | Fresh Blend 119")


def test_without_scripts_every_group_is_there_and_no_dead_control(show):
    page = show(large_outcome(60), java_script_enabled=False)
    assert len(groups(page)) == 60
    assert page.locator("button:visible, input:visible").count() == 0


def test_a_preview_shows_every_headline_in_a_few_steps_and_wraps_around(show):
    own = ("One", "Two", "Three", "{KeyWord:Green Tea} Here", "Five")
    page = show(make_outcome(search_campaign("Green", [make_group("Sencha", headlines=own)])))
    assert "Packed to Order" in page.locator(".result").inner_text()
    assert page.locator(".sitelinks span").all_text_contents() == ["Our Story", "Brewing Guide"]
    seen = []
    for _ in range(5):
        seen += page.locator(".headline").text_content().split(" | ")
        page.get_by_role("button", name="Next combination").press("Enter")
    assert seen == ["One", "Two", "Three", "Green Tea Here", "Five", *KIT.headlines]
    for _ in range(6):
        page.get_by_role("button", name="Previous combination").press("Space")
    assert page.locator("output").text_content() == "Combination 455 of 455"


def test_the_keyboard_reaches_and_clears_the_filter(show):
    page = show(make_outcome())
    page.keyboard.type("/assam")
    assert groups(page) == ["Assam Gold"]
    page.keyboard.press("Escape")
    assert len(groups(page)) == 3


def test_pictures_travel_inside_the_file_downsized_and_step_with_the_ad(show, tmp_path):
    page = show(make_outcome(image_campaign(tmp_path), run_dir=tmp_path))
    sizes = "images => images.map(image => [image.naturalWidth, image.naturalHeight])"
    assert page.locator(".gallery img").evaluate_all(sizes) == [[600, 314], [600, 600]]
    page.get_by_role("button", name="Next combination").click()
    assert page.locator(".headline").text_content() == KIT.headlines[1]
    square = page.locator(".gallery img").last.get_attribute("src")
    assert page.locator(".display img").get_attribute("src") == square


def test_nothing_overflows_a_small_phone(show, tmp_path):
    for outcome in (hostile_outcome("long" * 40), make_outcome(image_campaign(tmp_path), run_dir=tmp_path)):
        page = show(outcome, viewport={"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_dark_mode_is_dark_on_screen_and_white_in_print(show):
    page = show(make_outcome(), color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)"
    assert max(page.evaluate(background)) < 40
    page.emulate_media(media="print")
    assert page.evaluate(background) == [255, 255, 255]
    assert page.locator("button:visible, input:visible").count() == 0


def test_printing_unfolds_every_group_and_headline(show):
    page = show(large_outcome(51))
    count = "self.folded = document.querySelectorAll('details:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => {count})")
    page.pdf()
    assert page.evaluate("folded") == 0
    assert len(groups(page)) == 51
    assert page.locator("details[open]").count() == 0


def test_hostile_text_stays_text(show):
    outline = "Array.from(document.querySelectorAll('*'), node => [node.localName, node.getAttributeNames()])"
    harmless = show(hostile_outcome("x")).evaluate(outline)
    text = " ".join(HOSTILE_TEXTS)
    for each in (text, "javascript:alert()"):
        page = show(hostile_outcome(each))
        assert page.evaluate(outline) == harmless
        assert page.locator("h1").text_content() == each.replace("\r\n", "\n")
        assert page.locator("main a:not([href^='#'])").count() == 0


def test_hostile_text_past_the_first_page_stays_text_and_can_be_found(show):
    name = "</noscript><img src=x> & 'more'"
    many = [*(make_group(f"Blend {number}") for number in range(50)), make_group(name)]
    page = show(make_outcome(search_campaign("Teas", many)))
    assert filtered(page, name) == [name]
    assert page.locator("img").count() == 0


def test_the_policy_refuses_a_script_that_got_in(browser):
    html = render_reports(make_outcome())["report.html"].decode()
    with browser.new_page(offline=True) as page:
        page.set_content(html.replace("<h1>", "<script>document.title = 'run'</script><h1>"))
        assert page.title() == "Leaf House: Google Ads account"
