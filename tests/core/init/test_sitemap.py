import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.errors import FetchError
from mads_core.init.path_index import PathIndex
from mads_core.init.scope import site_matcher
from mads_core.init.sitemap import parse_sitemap

URL = "https://shop.example/chá?a=1&copy=2"


@pytest.mark.parametrize(
    "text",
    [
        f"<urlset><url><loc>{URL.replace('&', '&amp;').replace('á', '&#225;')}</loc></url></urlset>",
        f"\ufeff\n<?xml version='1.0'?><urlset>\r\n<url><loc>\n {URL}\n</loc></url>",
        f"<urlset><url><loc>\n<![CDATA[ {URL} ]]>\n</loc><image:loc>https://shop.example/a.jpg</image:loc>",
        f"<s:urlset xmlns:s='x'><!-- <s:loc>https://shop.example/old</s:loc> --><s:loc>{URL}</s:loc>",
        f"{URL}\r\n",
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_sitemap_reads_the_same_however_it_is_written(text, pack):
    assert parse_sitemap(pack(text.encode())).locations == [URL]


@given(st.sampled_from([b"", b"\x1f\x8b", b"<urlset><loc>&#", b"<sitemapindex><!--"]), st.binary())
def test_any_bytes_are_a_sitemap_or_a_fetch_error(start, rest):
    with suppress(FetchError):
        assert all(isinstance(url, str) for url in parse_sitemap(start + rest).locations)


def test_a_name_matches_whole_words_of_the_path_shortest_first():
    paths = ["wine/alamos-malbec-2022", "wine/Malbec_Alamos", "wine/alamos-malbecs", "ros%C3%A9", "x?q=rose"]
    urls = [f"https://alamos.example/{path}" for path in paths]
    found = PathIndex(urls).search(["Alamos Malbec", "ROSÉ", "example"], 5)
    assert found == [(2, [urls[1], urls[0]]), (1, [urls[3]]), (0, [])]


WORDS = st.lists(st.sampled_from(["tea", "pot", "green", "red"]), min_size=1, max_size=3)


@given(st.lists(WORDS, max_size=30), WORDS)
def test_the_index_agrees_with_a_plain_scan(paths, name):
    urls = [f"https://shop.example/{'-'.join(path)}" for path in paths]
    matching = sorted((url for url, path in zip(urls, paths, strict=True) if set(name) <= set(path)), key=len)
    assert PathIndex(urls).search([" ".join(name)], 4) == [(len(matching), matching[:4])]


def test_an_international_host_is_the_same_in_both_spellings():
    assert site_matcher("https://café.example/")("http://www.xn--caf-dma.example/menu")
    assert site_matcher("https://xn--caf-dma.example/")("https://café.example")
