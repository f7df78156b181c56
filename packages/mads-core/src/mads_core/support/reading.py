"""Reading a user's file, whatever program saved it."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from pathlib import Path

from mads_core.errors import InputError
from mads_core.support.code_pages import code_page_of, misread_word
from mads_core.support.text import quoted

MEGABYTE = 1024 * 1024
_HOW_TO_SAVE = 'check that text, and save the file again as UTF-8 (in a spreadsheet, "CSV UTF-8")'


def read_bytes(path: Path, most: int) -> bytes:
    """The content of a file of at most `most` bytes, unpacked if it is gzipped."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; name a file in it")
        if (size := path.stat().st_size) > most:
            raise InputError(
                f"{path.name}: larger than the {most // MEGABYTE} MB that mads reads of such a file"
            )
        with path.open("rb") as file:
            content = file.read(size or most)  # a pipe has no size
    except (FileNotFoundError, ValueError):
        raise InputError(f"{path}: no such file; check the path") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
    try:
        return unpacked(content, most)
    except ValueError as error:
        raise InputError(f"{path.name}: {error}") from error


def unpacked(content: bytes, most: int) -> bytes:
    """As it is, unless it is gzipped. A `ValueError` says why it cannot be had in `most` bytes."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            # Measured first, so that what is too large is never held.
            if (size := file.seek(most + 1)) > most:
                raise ValueError(f"larger than {most // MEGABYTE} MB when unpacked")
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"it is a broken gzip file: {error}") from error


def decode(
    content: bytes, name: str, language: str | None = None, place_after: Callable[[str], str] | None = None
) -> str:
    """The text of the file `name`: Unicode, or else the Windows code page of `language`.

    `place_after` names the place that follows a start of the file, by default as a line.
    """
    from charset_normalizer import from_bytes

    def refusal(before: str, fault: str) -> InputError:
        place = place_after(before) if place_after else f"line {len(f'{before}.'.splitlines())}"
        return InputError(f"{name} {place}: {fault}; {_HOW_TO_SAVE}")

    code_page = code_page_of(language)
    # Judging how text looks goes wrong on short files. With so small a sample, what decodes first wins.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=["utf_8", "utf_16", code_page],
        preemptive_behaviour=False,
        enable_fallback=False,
    ).best()
    if match is None:
        readable = content.decode("utf-8", "replace").partition("\ufffd")[0]
        raise refusal(readable, f"its encoding is neither UTF-8 nor {code_page}")
    if "\0" in (text := str(match)):
        raise InputError(f"{name}: holds NUL characters, so it is damaged or not text; {_HOW_TO_SAVE}")
    if not match.encoding.startswith("utf") and (found := misread_word(text, language)):
        raise refusal(text[: found.start()], f"its encoding is not UTF-8, and in {code_page} {_reads(found)}")
    return text.lstrip("\ufeff")


def _reads(found: re.Match[str]) -> str:
    odd = found.start() + next(index for index, char in enumerate(found[0]) if not char.isascii())
    return f"this reads {quoted(found.string[max(odd - 20, 0) : odd + 20])}"
