"""Markdown in which other people's text stays text. Every function takes plain text and gives Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mads_core.report.figures import Figures
from mads_core.report.wording import Conclusion, Point, Table

# Keeps a large account's report readable, and inside the megabyte that a GitHub job summary may take.
MOST_ROWS = 100

_BLANK = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# Only what could become markup, so that the file also reads well unrendered.
_MARKUP = re.compile(
    r"""[\\`*\[\]|~]
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore inside a word is no emphasis
    | &(?=\#?\w+;)                  # an entity
    | \$(?=[^\d\s.,)])             # a formula, but not a price
    | :(?=:) | (?<=:):              # a workflow command
    | ^[#>+=-] | \#$                # a block's marker, a heading's closing mark
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    """One line that shows as it is, in a paragraph, a heading, a list or a table."""
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", _one_line(text)))
    # Not a backslash: after a bare URL, GitHub takes that into the link and leaves the tag live.
    return escaped.replace("<", "&lt;")


def code(text: str) -> str:
    """A code span, for use outside tables."""
    line = _one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def _one_line(text: str) -> str:
    return _BLANK.sub(" ", text).strip()


def heading(level: int, text: str) -> str:
    return f"{'#' * level} {escape(text)}"


def labelled(label: str, text: str) -> str:
    return f"**{escape(label)}** {escape(text)}".rstrip()


def bullets(items: Sequence[str], figures: Figures) -> str:
    lines = [f"- {escape(item)}" for item in items[:MOST_ROWS]]
    if rest := left_out(len(items), figures):
        lines.append(f"- {rest}")
    return "\n".join(lines)


def facts(pairs: Iterable[tuple[str, str]], figures: Figures) -> str:
    return bullets([f"{label}: {value}" for label, value in pairs], figures)


def table(content: Table, figures: Figures, total: int = 0) -> str:
    """Empty without rows. `total` counts the rows when the caller has made only the first `MOST_ROWS`."""
    if not content.rows:
        return ""
    rule = ["--:" if column in content.numeric else "---" for column in range(len(content.header))]
    lines = (map(escape, content.header), rule, *(map(escape, row) for row in content.rows[:MOST_ROWS]))
    drawn = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return f"{drawn}\n\n{left_out(total or len(content.rows), figures)}".rstrip()


def left_out(total: int, figures: Figures) -> str:
    return f"And {figures.number(total - MOST_ROWS)} more, in report.html." if total > MOST_ROWS else ""


def verdict(content: Conclusion) -> Iterator[str]:
    for caution in content.cautions:
        yield labelled(f"{caution.title}.", caution.text)
        yield "\n".join(f"- {escape(item)}" for item in caution.items)
    yield labelled(f"{content.title}.", content.text)
    yield "\n".join(f"- {escape(link.text)}" for link in content.to_do)
    yield labelled("Next step:", content.next_step)
    yield "\n".join(f"- {escape(case)}: {code(file)}" for case, file in content.files)
    if content.command:
        yield code(content.command)


def points(content: Iterable[Point], figures: Figures, *, numbered: bool = False) -> str:
    lines = []
    for number, point in enumerate(content, 1):
        marker = f"{number}. " if numbered else "- "
        lines.append(marker + labelled(f"{point.title}.", point.text))
        nested = [*(f"- {code(file)}" for file in point.files), *bullets(point.items, figures).splitlines()]
        lines += [" " * len(marker) + line for line in nested]
    return "\n".join(lines)


def document(blocks: Iterable[str]) -> bytes:
    """The file that holds these blocks of Markdown. Empty ones are left out."""
    return ("\n\n".join(filter(None, blocks)) + "\n").encode("utf-8", "replace")
