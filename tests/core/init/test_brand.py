import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mads_core.init.brand import make_logo
from mads_core.input.logo import logo_problem
from tests.support.websites import GOLD, GREEN, json_ld, picture


def saved(image):
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def test_a_wide_logo_is_padded_with_its_own_background():
    logo = make_logo(picture(400, 100, background="navy"))
    with Image.open(io.BytesIO(logo.png)) as square:
        assert (square.format, square.size) == ("PNG", (400, 400))
        assert square.getpixel((0, 0)) == (0, 0, 128, 255)


def test_the_colours_are_the_ink_most_used_first():
    assert make_logo(picture(200, 200)).colors == [GREEN, GOLD]


@pytest.mark.parametrize("file_format", ["JPEG", "WEBP", "GIF", "ICO"])
def test_any_raster_becomes_a_logo_that_google_takes(file_format):
    assert logo_problem(make_logo(picture(256, 256, file_format)).png) is None


def test_a_heavy_picture_is_shrunk_to_fit():
    noise = Image.frombytes("RGB", (520, 520), random.Random(1).randbytes(520 * 520 * 3))
    assert logo_problem(make_logo(saved(noise)).png) is None


def test_what_is_small_blank_huge_or_no_raster_is_no_logo():
    blank, huge = Image.new("RGBA", (200, 200)), Image.new("1", (6_000, 6_000))
    unfit = [picture(143, 143), saved(blank), saved(huge), b"<svg/>", picture(200, 200)[:90]]
    assert [make_logo(content) for content in unfit] == [None] * 5


@given(st.integers(0, 300), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_is_a_valid_logo_or_none(position, junk):
    content = picture(150, 150, "GIF")
    logo = make_logo(content[:position] + junk + content[position + len(junk) :])
    assert logo is None or logo_problem(logo.png) is None


async def test_the_first_fit_candidate_wins_even_on_another_host(site, play, ending, tmp_path):
    site.routes |= {
        "/": json_ld({"@type": "Organization", "logo": "/gone.png"})
        + '<link rel="apple-touch-icon" href="/small.png"><img src="/logo.png">'
        + f'<meta property="og:logo" content="{site.url("/fit.png", "cdn.example")}">',
        "/small.png": picture(120, 120),
        "/fit.png": picture(150, 150),
        "/logo.png": picture(300, 300),
    }
    await play(*ending)
    with Image.open(tmp_path / "brand/logo.png") as logo:
        assert logo.size == (150, 150)
