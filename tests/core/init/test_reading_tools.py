import gzip
import itertools

import pytest

from mads_core.init import sitemap
from mads_core.init.tools import TOOLS
from tests.support.sites import Reply, redirect
from tests.support.websites import sitemap_index, urlset

ENTITY_BOMB = (
    '<?xml version="1.0"?><!DOCTYPE urlset [<!ENTITY e0 "tea">'
    + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    + "]><urlset><url><loc>&e9;</loc></url></urlset>"
)


def page(site, path):
    return ("fetch_page", {"url": site.url(path)})


def test_the_mission_has_eight_tools():
    assert [tool.name for tool in TOOLS] == [
        *("fetch_page", "fetch_sitemap", "search_site", "write_business"),
        *("write_research", "write_design", "add_catalog_items", "finish"),
    ]


async def test_a_page_comes_with_its_facts(shop, play):
    found = (await play(page(shop, "/products/earl-grey"))).outputs[0]["result"]
    assert (found["status"], found["title"], found["language"]) == (200, "Earl Grey – Fernleaf Tea", "en")
    assert found["organization"] == {"name": "Fernleaf Tea"}
    assert found["products"][0]["price"] == "14.00 USD"
    assert found["theme_color"] == "#2e7d32"
    assert shop.url("/pages/about") in found["links"]
    assert "image" not in found


async def test_pages_of_one_turn_are_fetched_side_by_side_and_thirty_at_most(shop, play):
    shop.default = Reply(b"<p>tea</p>", headers={"Content-Type": "text/html"}, delay=0.02)
    played = await play(*(page(shop, f"/{n}") for n in range(31)), page(shop, "/0#again"))
    assert [output["ok"] for output in played.outputs] == [True] * 30 + [False, True]
    assert played.errors(30) == [("LIMIT", "url")]
    assert 1 < shop.most_at_once <= 4


@pytest.mark.parametrize("host", ["other.example", "blog.fernleaf.example", "fernleaf.example.other.example"])
async def test_only_the_host_and_its_www_sibling_are_reached(shop, play, host):
    urls = (shop.url("/", host), shop.url("/", "www.fernleaf.example"))
    played = await play(*(("fetch_page", {"url": url}) for url in urls), ("fetch_sitemap", {"url": urls[0]}))
    assert [played.errors(n) for n in range(3)] == [[("HOST", "url")], [], [("HOST", "url")]]
    assert host not in shop.hosts


@pytest.mark.parametrize(
    ("route", "code", "cause"),
    [
        (lambda site: redirect(site.url("/", "other.example")), "HOST", "another site"),
        (lambda site: redirect("/cart"), "FETCH", "robots.txt"),
        (lambda site: redirect("/trap"), "FETCH", "redirects"),
        (lambda site: Reply(itertools.repeat(b"<p>" * 50_000)), "FETCH", "larger than"),
        (
            lambda site: Reply(gzip.compress(bytes(20_000_000)), 200, {"Content-Encoding": "gzip"}),
            "FETCH",
            "larger",
        ),
        (lambda site: Reply(b"%PDF", 200, {"Content-Type": "application/pdf"}), "FETCH", "not a web page"),
        (lambda site: 404, "FETCH", "HTTP 404"),
    ],
)
async def test_a_bad_page_is_a_tool_error_and_the_mission_goes_on(shop, play, ending, route, code, cause):
    shop.routes["/trap"] = route(shop)
    played = await play(page(shop, "/trap"), *ending)
    assert played.errors() == [(code, "url")]
    assert cause in played.outputs[0]["errors"][0]["message"]
    assert played.result.exit_code == 0
    assert shop.hosts == {"fernleaf.example"}
    assert "/cart" not in shop.requests


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (lambda site: ENTITY_BOMB, "entities"),
        (lambda site: gzip.compress(bytes(5_000_000)), "when unpacked"),
        (lambda site: gzip.compress(b"<urlset>" * 100)[:20], "broken gzip"),
        (lambda site: sitemap_index([site.url("/sitemap.xml")]), "listed again"),
        (lambda site: urlset([site.url("/", "other.example")]), "another site"),
        (lambda site: "<html>Not found</html>", "not a sitemap"),
    ],
)
async def test_a_bad_sitemap_is_a_tool_error_and_the_mission_goes_on(
    shop, play, ending, monkeypatch, route, cause
):
    monkeypatch.setattr(sitemap, "LARGEST_FILE", 1_000_000)
    shop.routes["/sitemap.xml"] = route(shop)
    played = await play(("fetch_sitemap", {}), *ending)
    assert played.errors() == [("FETCH", "")]
    assert cause in played.outputs[0]["errors"][0]["message"]
    assert played.result.exit_code == 0


async def test_the_sitemap_is_read_once_then_filtered_and_paged(shop, play):
    played = await play(
        ("fetch_sitemap", {"limit": 0}),
        ("fetch_sitemap", {"contains": "/PRODUCTS/", "offset": 4, "limit": 999}),
        ("search_site", {"names": ["Éarl GREY", "tea", "Nope"], "limit": 1}),
    )
    everything, products, searched = (output["result"] for output in played.outputs)
    assert (everything["total"], len(everything["urls"])) == (13, 1)
    last = [shop.url("/products/earl-grey"), shop.url("/products/kobo-cast-iron-teapot")]
    assert products == {"total": 6, "offset": 4, "urls": last, "skipped": []}
    assert (searched["checked"], searched["found"]) == (3, 2)
    assert [(each["total"], len(each["urls"])) for each in searched["results"]] == [(1, 1), (2, 1), (0, 0)]
    assert shop.requests.count("/sitemap.xml") == 1


async def test_long_urls_end_the_reading_before_they_fill_the_memory(shop, play, monkeypatch):
    monkeypatch.setattr(sitemap, "MOST_CHARACTERS", 5_000)
    files = {f"/{n}.xml": urlset([shop.url(f"/{n}/{m}?{'f' * 900}") for m in range(3)]) for n in range(9)}
    shop.routes |= files | {"/sitemap.xml": sitemap_index([*map(shop.url, files)])}
    found = (await play(("fetch_sitemap", {}))).outputs[0]["result"]
    assert (found["total"], "5,000 characters" in found["skipped"][0]) == (6, True)
    assert "/8.xml" not in shop.requests


@pytest.mark.parametrize("content", [b"<urlset>" + b"<loc>a</loc>" * 99, b"https://a.example " * 99])
def test_a_file_gives_hardly_more_urls_than_are_kept(monkeypatch, content):
    monkeypatch.setattr(sitemap, "MOST_URLS", 5)
    assert len(sitemap.parse_sitemap(content).locations) == 6


async def test_unreadable_parts_of_an_index_are_named(shop, play):
    shop.routes |= {f"/{n}.xml": sitemap_index([shop.url(f"/{n + 1}.xml")]) for n in (1, 2)}
    children = ["/sitemap_pages_1.xml.gz", "/gone.xml", "/sitemap.xml", "/1.xml"]
    shop.routes["/sitemap.xml"] = sitemap_index(
        [*map(shop.url, children), shop.url("/a.xml", "other.example")]
    )
    found = (await play(("fetch_sitemap", {}))).outputs[0]["result"]
    assert found["total"] == 7
    assert sorted(line.partition(": ")[2] for line in found["skipped"]) == [
        "HTTP 404",
        "listed again, by itself or by another index",
        "on another site",
        "under more than 2 levels of indexes",
    ]


async def test_fifty_child_sitemaps_are_read(shop, play):
    shop.routes["/sitemap.xml"] = sitemap_index(shop.url(f"/{n}.xml") for n in range(60))
    shop.default = lambda path: urlset([shop.url(path.removesuffix(".xml"))])
    found = (await play(("fetch_sitemap", {}))).outputs[0]["result"]
    assert found["total"] == 50
    assert "9 more" in found["skipped"][0]


async def test_the_usual_sitemap_is_tried_when_the_listed_one_is_gone(shop, play):
    shop.routes["/robots.txt"] = f"Sitemap: {shop.url('/old.xml')}"
    found = (await play(("fetch_sitemap", {}))).outputs[0]["result"]
    assert (found["total"], found["skipped"]) == (13, [f"{shop.url('/old.xml')}: HTTP 404"])


@pytest.mark.parametrize(
    ("names", "path"),
    [([], "names"), (["tea"] * 51, "names"), (["tea", " - "], "names[1]"), (["🍵"], "names[0]")],
)
async def test_a_search_needs_one_to_fifty_real_names(shop, play, names, path):
    assert (await play(("search_site", {"names": names}))).errors() == [("QUERY", path)]
