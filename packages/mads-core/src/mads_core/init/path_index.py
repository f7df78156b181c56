"""Finding a name's page among a site's URLs."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from operator import and_
from urllib.parse import unquote

from mads_core.support.text import slugify


def path_of(url: str) -> str:
    """The decoded path of an absolute URL without its first slash, at a fraction of `urlsplit`'s cost."""
    parts = url.partition("#")[0].partition("?")[0].split("/", 3)
    return unquote(parts[3]) if len(parts) > 3 else ""


class PathIndex:
    """Finds the URLs whose path holds every word of a name, shortest path first."""

    def __init__(self, urls: Iterable[str]) -> None:
        ranked = sorted(((slugify(path_of(url)), url) for url in urls), key=lambda pair: len(pair[0]))
        self._urls = [url for _, url in ranked]
        self._ranks_with = defaultdict[str, list[int]](list)
        for rank, (slug, _) in enumerate(ranked):
            for word in slug.split("-"):
                self._ranks_with[word].append(rank)

    def search(self, names: Iterable[str], most: int) -> list[tuple[int, list[str]]]:
        """For each name, how many URLs match and the best of them."""
        # As bit sets, words that are in nearly every path cost no more to intersect than rare ones.
        bits_of = cache(self._bits)
        matches = (reduce(and_, map(bits_of, slugify(name).split("-"))) for name in names)
        return [(bits.bit_count(), self._first(bits, most)) for bits in matches]

    def _bits(self, word: str) -> int:
        bits = bytearray(len(self._urls) // 8 + 1)
        for rank in self._ranks_with.get(word, ()):
            bits[rank >> 3] |= 1 << (rank & 7)
        return int.from_bytes(bits, "little")

    def _first(self, bits: int, most: int) -> list[str]:
        urls: list[str] = []
        while bits and len(urls) < most:
            lowest = bits & -bits
            urls.append(self._urls[lowest.bit_length() - 1])
            bits ^= lowest
        return urls
