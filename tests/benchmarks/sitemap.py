"""Reading a sitemap against advertools, and searching a large one."""

import asyncio
import logging
import random
import time

from mads_core.init.context import Website
from mads_core.init.path_index import PathIndex
from mads_providers.net.site import SiteClient
from tests.benchmarks.ratio import Ratio
from tests.support.sites import Site
from tests.support.websites import urlset

READ_URLS = 50_000
SEARCHED_URLS = 500_000


def product_paths(count):
    """Like a shop's: a word in every path, a few in many, and most in few."""
    chance = random.Random(4)
    kinds = ["malbec", "merlot", "ros%C3%A9", "reserva", "brut"]
    return [
        f"/products/wine/estate{chance.randrange(count // 20)}-{chance.choice(kinds)}-{1990 + n % 35}-{n}"
        for n in range(count)
    ]


def timed(work, times=3):
    """The least CPU time of a few runs, and the result."""
    seconds = []
    for _ in range(times):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return min(seconds), result


async def read_with_mads(site):
    async with SiteClient(allow_private_hosts=True) as client:
        return (await Website(client, site.url()).sitemap()).urls


def reading():
    import advertools

    logging.getLogger().setLevel(logging.WARNING)  # advertools turns on INFO when imported
    with Site() as site:
        site.routes["/sitemap.xml"] = urlset(map(site.url, product_paths(READ_URLS))).encode()
        ours, urls = timed(lambda: asyncio.run(read_with_mads(site)))
        theirs, frame = timed(lambda: advertools.sitemap_to_df(site.url("/sitemap.xml")))
    assert urls == list(frame["loc"])
    detail = f"{ours:.3f} s against {theirs:.3f} s of CPU"
    return Ratio(
        f"reading a {READ_URLS:,}-URL sitemap: speed over advertools", theirs / ours, 2, False, detail
    )


def searching():
    urls = [f"https://shop.example{path}" for path in product_paths(SEARCHED_URLS)]
    names = [f"Estate{n} Malbec" for n in range(15)] + [f"Wine Rosé {1990 + n}" for n in range(35)]
    indexing, index = timed(lambda: PathIndex(urls), times=1)
    seconds, found = timed(lambda: index.search(names, 20))
    assert all(total for total, _ in found[15:])
    detail = f"after {indexing:.1f} s of indexing"
    return Ratio(
        f"searching {SEARCHED_URLS:,} URLs for {len(names)} names: seconds", seconds, 1, True, detail
    )


def measure() -> list[Ratio]:
    return [reading(), searching()]
