"""One HTML file that holds all it needs and is allowed to fetch nothing."""

import base64
import hashlib
import html
import io
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from mads_core import __version__
from mads_core.google import limits
from mads_core.google.account import Match
from mads_core.google.pins import shown_first
from mads_core.report.fields import ASSET_TYPES, fields_of, values_of
from mads_core.report.figures import Figures
from mads_core.report.flags import Flags
from mads_core.report.lines import as_extensions, pins_of
from mads_core.report.wording import (
    Cell,
    anchor,
    as_typed,
    extras_anchor,
    plainly,
    status_in_words,
    with_matches,
)
from mads_core.support.text import as_shown, length
from mads_core.support.urls import normalize_url, site_of

if TYPE_CHECKING:
    from jinja2 import Environment
    from markupsafe import Markup


# An editor's styles and scripts, which follow the page's own.
_OF_AN_EDITOR = ("morph", "editor", "fields")


def render_page(name: str, figures: Figures, /, editor: object = None, **context: object) -> bytes:
    """Fill `templates/<name>.html`, which extends `base.html`. With an `editor` it may ask its own server.

    `<name>.css` and `<name>.js`, where they exist, follow the base's. No other style or script can run:
    the policy refuses even a `style` attribute.
    """
    stems = ("base", name, *(_OF_AN_EDITOR if editor else ()))
    style, script = _bundle(stems, "css"), _bundle(stems, "js")
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if editor else "")
    )
    template = _environment().get_template(f"{name}.html")
    context.update(figures=figures, editor=editor, style=style, script=script, policy=policy)
    page = io.BytesIO()
    page.writelines(text.encode("utf-8", "replace") for text in template.generate(context))
    return page.getvalue()


def macros_of(name: str, figures: Figures, /, **context: object) -> Any:
    """The macros of `templates/<name>.html`, to render a part of a page again."""
    return _environment().get_template(f"{name}.html").make_module({**context, "figures": figures})


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("mads_core.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,
    )
    for each in (as_extensions, as_shown, as_typed, fields_of, pins_of, plainly, shown_first, values_of):
        environment.filters[each.__name__] = each
    environment.filters.update(
        google_length=length,
        list_items=_list_items,
        site=site_of,
        status_in_words=status_in_words,
        with_matches=with_matches,
    )
    environment.tests.update(
        linked=lambda text: isinstance(text, Cell), web_address=lambda url: normalize_url(url) is not None
    )
    environment.globals.update(
        anchor=anchor,
        asset_types=ASSET_TYPES,
        extras_anchor=extras_anchor,
        matches=tuple(Match),
        no_flags=Flags(),
        pin_positions=limits.PIN_POSITIONS,
        version=__version__,
    )
    return environment


def _list_items(texts: Sequence[str], pins: Mapping[str, int] | None = None) -> "Markup":
    """An `<li>` for each text. A large account has 200,000, and most are the same few shared lines."""
    from markupsafe import Markup

    return Markup("".join(map(_list_item, texts, map((pins or {}).get, texts))))


@lru_cache(maxsize=256)
def _list_item(text: str, pin: int | None) -> str:
    return f'<li data-pin="{pin}">{html.escape(text)}</li>' if pin else f"<li>{html.escape(text)}</li>"


@cache
def _bundle(stems: tuple[str, ...], suffix: str) -> str:
    from importlib.resources import files

    folder = files("mads_core.report") / "templates"
    parts = (folder / f"{stem}.{suffix}" for stem in stems)
    return "\n".join(part.read_text(encoding="utf-8") for part in parts if part.is_file())


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode('utf-8')).digest()).decode('ascii')}'"
