"""The logo and the colours, which mads takes from the site without asking a model."""

import asyncio
import io
import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from PIL import Image, ImageColor, ImageOps

from mads_core.errors import FetchError
from mads_core.google.limits import LOGO_PIXELS, PICTURE_BYTES
from mads_core.images.pixels import MOST_PIXELS
from mads_core.init.page import WebPage
from mads_core.init.port import SiteFetch
from mads_core.input.logo import logo_problem

logger = logging.getLogger(__name__)

MOST_CANDIDATES = 8
MOST_COLORS = 4

Rgb = tuple[int, int, int]

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "ICO", "AVIF")
_SIDES = (1200, 800, 512, 320, LOGO_PIXELS)
_SMALLEST_SHARE = 0.04
_SAME_COLOR_WITHIN = 48


@dataclass(frozen=True, slots=True)
class Logo:
    png: bytes
    colors: list[str]


async def find_logo(site: SiteFetch, pages: Sequence[WebPage]) -> Logo | None:
    """The first candidate that Google would take. Earlier pages win among candidates of one rank."""
    ranked = sorted((candidate for page in pages for candidate in page.logos), key=lambda each: each[0])
    rasters = [url for _, url in ranked if not url.partition("?")[0].lower().endswith(".svg")]
    for url in list(dict.fromkeys(rasters))[:MOST_CANDIDATES]:
        try:
            if logo := await asyncio.to_thread(make_logo, await site.download(url, PICTURE_BYTES)):
                return logo
            logger.info("logo candidate %s: not a raster of %d px or more", url, LOGO_PIXELS)
        except FetchError as failure:
            logger.info("logo candidate %s: %s", url, failure)
    return None


def make_logo(content: bytes) -> Logo | None:
    """The picture as a square PNG within Google's limits; None if it is no raster, too small or blank."""
    picture = _open(content)
    if picture is None or max(picture.size) < LOGO_PIXELS or not picture.getbbox():
        return None
    picture.thumbnail((_SIDES[0], _SIDES[0]))
    fitting = (png for png in _ever_smaller(_squared(picture)) if logo_problem(png) is None)
    return next((Logo(png, _dominant_colors(picture)) for png in fitting), None)


def _open(content: bytes) -> Image.Image | None:
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                return None
            return ImageOps.exif_transpose(picture).convert("RGBA")
    except Exception:
        # Pillow's decoders fail on a broken file with errors of many kinds.
        return None


def _squared(picture: Image.Image) -> Image.Image:
    """Padded with its own background, which is transparent unless its corners agree on a colour."""
    (width, height), side = picture.size, max(picture.size)
    corners = {picture.getpixel((x, y)) for x in (0, width - 1) for y in (0, height - 1)}
    square = Image.new("RGBA", (side, side), corners.pop() if len(corners) == 1 else (255, 255, 255, 0))
    square.paste(picture, ((side - width) // 2, (side - height) // 2))
    return square


def _ever_smaller(square: Image.Image) -> Iterator[bytes]:
    for side in dict.fromkeys(min(side, square.width) for side in _SIDES):
        resized = square.resize((side, side), Image.Resampling.LANCZOS)
        yield _png(resized)
        yield _png(resized.quantize())


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _dominant_colors(picture: Image.Image) -> list[str]:
    """Most used first. White is a background, unless there is nothing else."""
    sample = picture.resize((96, 96), Image.Resampling.NEAREST)
    pixels = cast("list[tuple[int, tuple[int, int, int, int]]]", sample.getcolors(96 * 96))
    shares: dict[Rgb, int] = {}
    for count, (red, green, blue, alpha) in sorted(pixels, reverse=True):
        if alpha >= 128:
            color = (red, green, blue)
            alike = next((each for each in shares if math.dist(each, color) < _SAME_COLOR_WITHIN), color)
            shares[alike] = shares.get(alike, 0) + count
    inked = {color: count for color, count in shares.items() if min(color) < 235} or shares
    least = sum(inked.values()) * _SMALLEST_SHARE
    ranked = sorted(inked, key=lambda color: -inked[color])
    return [_hex(color) for color in ranked[:MOST_COLORS] if inked[color] >= least]


def theme_color(pages: Sequence[WebPage]) -> str:
    """The first theme colour that is a CSS colour, as a hex code; empty without one."""
    for page in pages:
        try:
            return _hex(ImageColor.getrgb(page.theme_color))
        except ValueError:
            continue
    return ""


def _hex(color: Sequence[int]) -> str:
    return "#" + "".join(f"{min(channel, 255):02X}" for channel in color[:3])
