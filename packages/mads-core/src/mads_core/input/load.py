"""Reading business.toml and the files that it names."""

import re
import tomllib
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from mads_core.errors import InputError
from mads_core.google.languages import language_tag
from mads_core.input import limits, values
from mads_core.input.business import read_business, read_focus
from mads_core.input.catalog import read_catalog
from mads_core.input.feasibility import cautions, conflicts
from mads_core.input.feeds.products import Shop
from mads_core.input.google_ads import read_google_ads
from mads_core.input.logo import logo_problem
from mads_core.input.markets import Markets
from mads_core.input.model import BUSINESS_FILE, Business, CatalogItem, Input
from mads_core.input.pinned import read_pinned
from mads_core.input.planner import read_planner
from mads_core.input.promotions import Promotions, local_date
from mads_core.input.section import Section
from mads_core.input.settings import read_apps, read_budget, read_campaigns, read_export, read_merchant
from mads_core.input.shelves import Division
from mads_core.input.strategy import read_strategy
from mads_core.input.tracking import without_doubled_tags
from mads_core.support.reading import MEGABYTE, decode, read_bytes

P = ParamSpec("P")
T = TypeVar("T")

_LARGEST_PICTURE = 50 * MEGABYTE
# A file that is not Unicode is in the code page of its language, which is needed before it can be parsed.
_LANGUAGE_LINE = re.compile(rb"""language *= *["']([A-Za-z]{2,3}(?:[-_](?:[A-Za-z]{4}|[A-Za-z]{2}))?)\b""")
_UP_TO_A_MARK = re.compile(r"[^=,\]\n]+[=\]]?")
_DEEPEST_KEY = 100
_STAND_IN_URL = "https://shop.example/"


def load_input(path: str | Path, *, today: date | None = None) -> Input:
    """Read and check business.toml with the files that it names. An InputError holds every problem.

    Promotions and sale prices are taken as they stand `today`, by default on this machine's date.
    """
    path, today = Path(path), today or local_date()
    root = Section(_read_toml(path))
    budget = read_budget(root.section("budget"))
    markets = Markets(root, table := root.section("business"), budget.currency)
    business = read_business(table, budget.currency, markets.locations)
    campaigns = read_campaigns(root.section("campaigns"))
    focus, merchant = root.section("focus"), root.section("merchant")
    language = business.language
    files, catalog_notes, sold_out = _NamedFiles(root, path), list[str](), list[CatalogItem]()

    read: list[tuple[CatalogItem, ...] | None] = []

    def catalog_of(holder: Section, seller: Business) -> tuple[CatalogItem, ...] | None:
        # A bad business.url is reported once, not again for each product that is linked from it.
        shop = Shop(seller.url or _STAND_IN_URL, seller.language, budget.currency, today)
        items, notes, unsold = files.within(holder).read("catalog.file", read_catalog, shop) or (None, (), ())
        read.append(items)
        sold_out.extend(unsold)
        catalog_notes.extend(notes)
        return items

    catalog = catalog_of(root, business) or ()
    stats, planner_notes = files.read("keywords.file", read_planner, budget.currency, language) or ((), ())
    promotions = Promotions(root, business, budget.currency, today)
    google_ads, unused = read_google_ads(root.section("google_ads"))
    strategy = root.section("strategy")
    brief = files.read("strategy.file", _read_markdown, limits.STRATEGY_NOTES, language) or ""
    advertiser = Input(
        business=business,
        budget=budget,
        export=read_export(root.section("export"), language, google_ads.tracking_template),
        google_ads=google_ads,
        catalog=catalog,
        research=files.read("research.file", _read_markdown, limits.RESEARCH, language) or "",
        design=files.read("design.file", _read_markdown, limits.DESIGN, language) or "",
        logo=files.read("brand.logo", _read_logo),
        apps=read_apps(root),
        focus=None if focus.is_empty else read_focus(focus),
        strategy=None if strategy.is_empty else read_strategy(strategy, brief),
        formats=campaigns.formats,
        search_bidding=campaigns.search_bidding,
        schedule=campaigns.schedule,
        pin_subject=campaigns.pin_subject,
        pinned=read_pinned(root, business),
        sales=promotions.sales,
        prepared_for=today if today > local_date() else None,
        price_assets=campaigns.price_assets,
        broad_match=campaigns.broad_match,
        keyword_stats=stats,
        merchant=None if merchant.is_empty else read_merchant(merchant),
        division=merchant.optional("listing_groups", values.one_of(Division)),
        files=files.sources,
    )
    advertiser = without_doubled_tags(
        promotions.without_stale(markets.of(advertiser, catalog_of, promotions))
    )
    for index, each in enumerate(advertiser.sellers):
        for key, message in conflicts(each, root.is_set):
            root.refuse(f"markets[{index}].daily" if each.market and key == "budget.daily" else key, message)
    root.finish()
    notes = (
        *dict.fromkeys(catalog_notes),
        *planner_notes,
        *unused,
        *dict.fromkeys(promotions.notes),
        *markets.notes,
        *cautions(advertiser),
    )
    return replace(_with_sold_out(advertiser, tuple(dict.fromkeys(sold_out)), () in read), notes=notes)


def _with_sold_out(advertiser: Input, items: tuple[CatalogItem, ...], is_any_empty: bool) -> Input:
    if advertiser.markets:
        markets = tuple(_with_sold_out(each, items, is_any_empty) for each in advertiser.markets)
        return replace(advertiser, markets=markets)
    is_empty = is_any_empty and not advertiser.catalog
    return replace(advertiser, sold_out=items, has_empty_catalog=is_empty)


class _NamedFiles:
    """The files that business.toml names, and where a copy of each belongs in a run's `input/`."""

    def __init__(self, root: Section, business_file: Path) -> None:
        self.sources = {BUSINESS_FILE: business_file.absolute()}
        self._root = root
        self._folder = business_file.absolute().parent

    def within(self, table: Section) -> "_NamedFiles":
        """For the settings under this table, such as a market's."""
        inner = copy(self)
        inner._root = table
        return inner

    def read(
        self, setting: str, reader: Callable[Concatenate[Path, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        table, _, key = setting.partition(".")
        section = self._root.section(table)
        relative = section.optional(key, _file_path)
        if relative is None:
            return None
        path = self._folder / relative
        try:
            content = reader(path, *args, **kwargs)
        except InputError as error:
            for problem in error.problems:
                section.refuse(key, problem)
            return None
        # A copy keeps its place when it can, so that the copied business.toml still finds it.
        name = path.name if relative.anchor or ".." in relative.parts else relative.as_posix()
        while self.sources.setdefault(name, path) != path:
            name = f"{table}-{Path(name).name}"
        return content


def _file_path(value: object) -> Path:
    """Backslashes separate folders everywhere, so that a file written on Windows travels."""
    text = values.string(value).strip().replace("\\", "/")
    if not text or any(char < " " for char in text):
        raise ValueError("must be a file's path, with / between folders")
    return Path(text)


def _read_toml(path: Path) -> dict[str, Any]:
    content = read_bytes(path, limits.SMALL_FILE_BYTES)
    language = _LANGUAGE_LINE.search(content)
    text = decode(content, path.name, language_tag(language[1].decode("ascii")) if language else None)
    # tomllib takes quadratic time over the parts of a key.
    if any(piece[-1] in "=]" and piece.count(".") > _DEEPEST_KEY for piece in _UP_TO_A_MARK.findall(text)):
        raise InputError(
            f"{path.name}: a key has more than {_DEEPEST_KEY} parts; settings have at most three"
        )
    try:
        return tomllib.loads(re.sub("\r\n?", "\n", text).replace("\xa0", " "), parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(
            f"{path.name}: not valid TOML: {error}. Put text in straight quotes, write numbers as in 49.90, "
            "and use / in paths"
        ) from error


def _read_markdown(path: Path, most: int, language: str) -> str:
    text = "\n".join(
        decode(read_bytes(path, limits.SMALL_FILE_BYTES), path.name, language).splitlines()
    ).strip()
    if len(text) > most:
        raise InputError(f"{path.name} has {len(text):,} characters; shorten it to {most:,}")
    return text


def _read_logo(path: Path) -> bytes:
    content = read_bytes(path, _LARGEST_PICTURE)
    if problem := logo_problem(content):
        raise InputError(problem)
    return content
