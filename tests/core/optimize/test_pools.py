"""What belongs together is pooled, and each part is held to its own like."""

import pytest

from tests.support.reports import done, keyword, optimized, page_of, results, save_all, search

SOUND = [keyword(f"tea {n}", 200, 9 + n % 3, group=f"G{n % 6}") for n in range(18)]
SEARCHES = [search(f"tea {n}", 200, 9 + n % 3, group=f"G{n % 6}") for n in range(18)]


@pytest.fixture
def run(tmp_path):
    return lambda files, **options: optimized(save_all(tmp_path / "r", files), tmp_path / "out", **options)


def on_page(url, rows):
    return [row | {"Final URL": f"https://tea.example/{url}"} for row in rows]


@pytest.mark.parametrize(("towns", "clicks"), [(8, 8), (8, 17), (16, 12)])
async def test_a_junk_word_is_not_excused_by_the_words_typed_with_it(run, towns, clicks):
    junk = [search(f"tea {n} jobs town{m}", clicks, 0, group=f"G{n}") for n in range(6) for m in range(towns)]
    assert done((await run({"k.csv": SOUND, "s.csv": SEARCHES + junk})).changes) == {("Add negative", "jobs")}


async def test_nor_are_several(run):
    texts = [(n, f"tea {n} {word} town{m}") for n in range(6) for word in ("jobs", "pay") for m in range(8)]
    junk = [search(text, 8, 0, group=f"G{n}") for n, text in texts]
    result = await run({"k.csv": SOUND, "s.csv": SEARCHES + junk})
    assert done(result.changes) == {("Add negative", "jobs"), ("Add negative", "pay")}


@pytest.mark.parametrize(
    ("query", "is_one_page"),
    [("?utm_content=", True), ("?id=1&gclid=", True), ("{ignore}?UTM_term=", True), ("?id=", False)],
)
async def test_tracking_parameters_make_no_other_page(run, query, is_one_page):
    offers = [on_page(f"offer{query}{n}", [keyword(f"offer {n}", 60, 0, group=f"G{n}")])[0] for n in range(6)]
    result = await run({"k.csv": on_page("", SOUND) + offers})
    assert done(result.changes) == {("Pause keyword", f"offer {n}") for n in range(6) if is_one_page}


async def test_nor_do_they_in_a_report_of_landing_pages(run):
    pages = [(f"offer?utm_content={n}", 60, 0) for n in range(6)] + [(f"p{n}", 200, 10) for n in range(18)]
    rows = [
        {"Landing page": f"https://tea.example/{u}", "Campaign": "Tea"} | results(*it) for u, *it in pages
    ]
    result = await run({"p.csv": rows})
    assert [each.evidence.name for each in result.left_alone] == ["https://tea.example/offer"]


async def test_a_page_that_the_brand_shares_is_not_held_to_the_brands_cost(run):
    brand = [keyword("acme", 300, 90, campaign="Brand", cpc=0.2)]
    result = await run({"k.csv": on_page("", brand + SOUND)})
    assert result.tests
    assert result.under_review == ()


async def test_the_page_says_when_the_test_for_waste_has_grown_stricter(tmp_path):
    for month in (1, 2, 3):
        dates = f"2025-0{month}-01 - 2025-0{month}-28"
        result = await optimized(save_all(tmp_path / "r", {f"{month}.csv": SOUND}, dates), tmp_path / "out")
        assert ("test for waste was stricter" in page_of(result)) == (month > 1)
    assert "looked in 2 months" in page_of(result)
