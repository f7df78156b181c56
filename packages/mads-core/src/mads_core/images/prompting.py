"""What an image model is told: the brief, and what holds for every picture of the advertiser."""

import re

from mads_core.google.account import Picture

MOST_COLORS = 4

_HEX_COLOR = re.compile(r"(?<![\w/&])#(?:[0-9a-f]{6}|(?=\d*[a-f])[0-9a-f]{3})\b", re.IGNORECASE)
_RULED_OUT = re.compile(r"\b(?:avoid|never|not|no|don['’]t)\b[^.;\n]*", re.IGNORECASE)


def brand_colors(design: str) -> list[str]:
    """The first hex codes of a design file, but for those that it says to keep away from."""
    codes = _HEX_COLOR.findall(_RULED_OUT.sub("", design))
    return list(dict.fromkeys(map(str.upper, codes)))[:MOST_COLORS]


def full_prompt(picture: Picture, design: str) -> str:
    lines = [picture.prompt]
    if picture.reference:
        lines.append("Show the product of the attached photo exactly as it is: shape, colours and label.")
    if colors := brand_colors(design):
        lines.append(f"Brand colours, as accents in the setting and props: {', '.join(colors)}.")
    lines.append(
        "This is a picture for an ad. Keep the subject within the middle 80% of the frame. "
        "Add no text, logo, watermark, button, border or collage."
    )
    return "\n\n".join(lines)
