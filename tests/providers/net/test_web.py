import asyncio
import gzip
import itertools
import time
import tracemalloc

import pytest

from mads_core.errors import FetchError
from mads_core.web import PageStatus
from mads_providers.net.http import AT_ONCE_PER_HOST
from mads_providers.net.web import WebClient
from tests.support.sites import Reply, Site, in_turn, redirect, to_loopback


def client(**options):
    return WebClient(**{"allow_private_hosts": True, "resolve": to_loopback, "retry_wait": 0} | options)


@pytest.fixture
def site():
    with Site({"/": "home"}, host="shop.example") as site:
        yield site


@pytest.fixture
async def web():
    async with client() as web:
        yield web


@pytest.mark.parametrize("status", [200, 403, 404, 410])
async def test_a_settled_status_is_asked_for_once(site, web, status):
    site.routes["/a"] = status
    assert await web.check(site.url("/a")) == PageStatus(status, site.url("/a"))
    assert site.requests == ["/a"]


@pytest.mark.parametrize("hiccup", [503, 429, 0])
async def test_a_hiccup_is_tried_again(site, web, hiccup):
    site.routes["/a"] = in_turn(hiccup, 200)
    assert (await web.check(site.url("/a"))).status == 200


async def test_there_is_one_retry_only(site, web):
    site.routes["/a"] = 500
    assert (await web.check(site.url("/a"))).status == 500
    assert len(site.requests) == 2


async def test_five_redirects_are_followed_and_six_are_not(site, web):
    site.routes |= {f"/{n}": redirect(f"/{n - 1}") for n in range(1, 7)} | {"/0": "here"}
    assert await web.check(site.url("/5")) == PageStatus(200, site.url("/0"))
    assert await web.check(site.url("/6")) == PageStatus(None, error="more than 5 redirects")


async def test_a_redirect_to_a_subdomain_is_followed(site, web):
    site.routes["/a"] = redirect(site.url("/", "www.shop.example"))
    assert await web.check(site.url("/a")) == PageStatus(200, site.url("/", "www.shop.example"))


async def test_a_redirect_within_an_international_domain_is_followed(site, web):
    site.routes["/a"] = redirect(site.url("/", "www.xn--caf-dma.example"))
    assert await web.check(site.url("/a", "café.example")) == PageStatus(
        200, site.url("/", "www.café.example")
    )


async def test_a_redirect_to_another_site_is_reported_and_not_followed(site, web):
    site.routes["/a"] = redirect(site.url("/", "other.example"), 302)
    assert await web.check(site.url("/a")) == PageStatus(302, site.url("/", "other.example"))
    assert site.hosts == {"shop.example"}


async def test_a_download_may_move_to_another_host(site, web):
    site.routes |= {"/a.png": redirect(site.url("/b.png", "cdn.example")), "/b.png": b"photo"}
    assert await web.download(site.url("/a.png"), 5) == b"photo"


async def test_a_missing_download_names_its_status(site, web):
    with pytest.raises(FetchError, match="HTTP 404"):
        await web.download(site.url("/a.png"), 5)


@pytest.mark.parametrize("url", ["", "ftp://shop.example/", "http://", "http://[", "http://shop.example:x/"])
async def test_a_malformed_url_is_an_answer(web, url):
    found = await web.check(url)
    assert found.status is None
    assert "URL" in found.error


async def test_an_unknown_host_is_named():
    async def nowhere(host):
        raise OSError

    async with client(resolve=nowhere) as web:
        assert (await web.check("http://gone.example/")).error == "no host named gone.example was found"


async def test_waiting_for_a_turn_does_not_count_against_the_timeout(site):
    site.default = Reply(delay=0.05)
    async with client(timeout=1) as web:
        found = await asyncio.gather(*(web.check(site.url(f"/{n}")) for n in range(100)))
    assert {each.status for each in found} == {200}
    assert len(site.requests) == 100
    assert 1 < site.most_at_once <= AT_ONCE_PER_HOST


async def test_a_body_that_drips_times_out(site):
    site.routes["/a"] = lambda path: Reply(time.sleep(0.02) or b"x" for _ in itertools.count())
    async with client(timeout=0.1) as web:
        with pytest.raises(FetchError, match="no whole answer"):
            await web.download(site.url("/a"), 1_000_000)


async def test_an_endless_body_is_cut_off_and_does_not_fail_a_check(site, web):
    site.routes["/a"] = Reply(itertools.repeat(b"x" * 65_536))
    assert (await web.check(site.url("/a"))).status == 200
    with pytest.raises(FetchError, match="larger than 100,000 bytes"):
        await web.download(site.url("/a"), 100_000)


async def test_a_compressed_body_is_capped_as_it_unpacks(site, web):
    site.routes["/a"] = Reply(gzip.compress(bytes(60_000_000)), headers={"Content-Encoding": "gzip"})
    await web.check(site.url())
    tracemalloc.start()
    with pytest.raises(FetchError, match="larger than"):
        await web.download(site.url("/a"), 100_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000
