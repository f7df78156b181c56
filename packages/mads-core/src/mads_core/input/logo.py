"""Whether Google will take a logo."""

import io

from mads_core.google.limits import LOGO_BYTES, LOGO_MOST_PIXELS, LOGO_PIXELS, LOGO_SQUARE_WITHIN


def logo_problem(content: bytes) -> str | None:
    """What is wrong with this file as a logo, and what to do; None when nothing is."""
    if len(content) > LOGO_BYTES:
        return f"the logo has {-(-len(content) // 1024):,} KB; save it at {LOGO_BYTES // 1024} KB or less"

    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG")) as image:
            if problem := _size_problem(*image.size):
                return problem
            image.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return "the logo is not a whole PNG or JPEG picture; save it again as one of them"
    return None


def _size_problem(width: int, height: int) -> str | None:
    shorter, longer = sorted((width, height))
    advice = []
    if longer - shorter > longer * LOGO_SQUARE_WITHIN:
        advice.append("square")
    if shorter < LOGO_PIXELS or longer > LOGO_MOST_PIXELS:
        advice.append(f"{LOGO_PIXELS} to {LOGO_MOST_PIXELS} px wide")
    return f"the logo is {width}x{height} px; make it {' and '.join(advice)}" if advice else None
