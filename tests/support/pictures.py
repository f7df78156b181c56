"""Made-up product photos, and ways to look at what became of them."""

import io
import struct
import zlib

from PIL import Image, ImageDraw

BODY, LID = (200, 30, 30), (20, 60, 200)


def encoded(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))


def tin(size=(600, 900), backdrop="white"):
    """A red tin with a blue lid, half as wide as it is high, filling most of the photo's height."""
    photo = Image.new("RGBA", size, backdrop)
    middle, unit = size[0] / 2, size[1] / 10
    draw = ImageDraw.Draw(photo)
    draw.rectangle((middle - 2 * unit, unit, middle + 2 * unit, 9 * unit), BODY)
    draw.rectangle((middle - 2 * unit, unit, middle + 2 * unit, 2 * unit), LID)
    return photo


def photo_files():
    """The same tin as shops and cameras save it."""
    sideways = Image.Exif()
    sideways[0x0112] = 6
    flat = tin().convert("RGB")
    return {
        "transparent.png": encoded(tin(backdrop=(0, 0, 0, 0))),
        "plain.webp": encoded(flat, "WEBP", lossless=True),
        "rotated.jpg": encoded(flat.rotate(90, expand=True), "JPEG", exif=sideways, quality=95),
        "print.jpg": encoded(flat.convert("CMYK"), "JPEG", quality=95),
        "palette.gif": encoded(flat, "GIF"),
    }


def box_of(picture, color):
    """The bounds of the pixels near this colour."""
    mask = Image.new("1", picture.size, 1)
    for band, level in zip(picture.convert("RGB").split(), color, strict=True):
        mask.paste(0, mask=band.point(lambda value, level=level: 255 * (abs(value - level) > 30)))
    return mask.getbbox()


def png_claiming(width, height):
    """A few bytes that announce a picture of this size."""
    small = encoded(Image.new("RGB", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
