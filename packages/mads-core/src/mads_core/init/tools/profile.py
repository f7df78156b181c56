"""The tools that draft business.toml and catalog.csv, under the checks that will later load them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, TypeVar
from urllib.parse import urljoin

from pydantic import Field

from mads_core.agent.tools import Arguments, Reply, refuse_errors, tool
from mads_core.errors import InputError
from mads_core.init.context import InitContext
from mads_core.input import limits
from mads_core.input.business import read_business, read_focus
from mads_core.input.catalog import item_problems
from mads_core.input.feeds.prices import price
from mads_core.input.model import CatalogItem, Focus
from mads_core.input.section import read_alone
from mads_core.input.settings import read_campaigns
from mads_core.issues import Issue, error, warning
from mads_core.support.text import clean, counted, shorten
from mads_core.support.urls import normalize_url

T = TypeVar("T")

Restricted = Annotated[str, Field(json_schema_extra={"enum": [*limits.RESTRICTED]})]


class NamedPage(Arguments):
    name: str
    url: str


class FocusArguments(Arguments):
    name: str = Field(default="", description="The offer's name")
    urls: list[str] = Field(
        default=[], description=f"{limits.FOCUS_URLS} pages of the offer, the start URL first"
    )
    terms: list[list[str]] = Field(
        default=[],
        description=f"Up to {limits.FOCUS_TERM_GROUPS.most} groups of {limits.FOCUS_TERMS} synonyms. "
        "Every keyword will need one term from each group",
    )


class BusinessArguments(Arguments):
    name: str = Field(description=f"As customers know it; {limits.NAME} characters")
    url: str = Field(description="The home page")
    language: str = Field(description="Of the ads, as a BCP 47 tag such as en-US or pt-BR")
    locations: list[str] = Field(
        description=f"{limits.LOCATIONS}, each a country, a place such as `Austin,Texas,United States`, "
        "or a radius such as `25 mi around Austin, Texas` or `25 mi around 30.267,-97.743`"
    )
    goal: str = Field(description=f"What a click should lead to; {limits.GOAL} characters")
    description: str = Field(description=f"The facts that ads may state; {limits.DESCRIPTION} characters")
    offers: list[str] = Field(
        [], description="Services and kinds of product that are no catalog item, as people search for them"
    )
    phone: str = Field("", description="For call assets, with its country code")
    conversion_tracking: bool = False
    brand_terms: list[str] = Field([], description="How people type the business's name")
    competitors: list[str] = Field([], description="Rivals' names")
    avoid: list[str] = Field([], description="Words that ads must never use")
    negatives: list[str] = Field([], description="Searches never to pay for")
    schedule: list[str] = Field(
        [], description="When ads run, as in `mon-fri 07:00-19:00`. Empty means always"
    )
    restricted: list[Restricted] = Field([], description="Google's restricted categories that apply")
    pages: list[NamedPage] = Field([], description=f"{limits.PAGES} sitelink candidates")
    focus: FocusArguments = Field(default_factory=FocusArguments, description="Only if the brief has `focus`")


class ItemArguments(Arguments):
    name: str = Field(description=f"At most {limits.ITEM_NAME} characters")
    url: str
    category: str = ""
    aliases: list[str] = Field([], description="Other spellings that people type")
    third_party: bool = Field(False, description="The name is someone else's trademark")
    notes: str = Field("", description=f"Facts that ads may use; at most {limits.ITEM_NOTES} characters")
    image: str = Field("", description="The item's `image`, as fetch_page returned it")
    price: str = Field("", description="As in `18.00 USD`, if its page shows one and `products` does not")


class CatalogArguments(Arguments):
    items: list[ItemArguments]


def business_issues(table: Mapping[str, Any], currency: str) -> list[Issue]:
    """What `load_input` would say of this `[business]` table, with paths into the table."""
    read = partial(read_business, currency=currency)
    return _parsed(lambda: read_alone(table, "business", read), "business.")[1]


def _parsed(parse: Callable[[], T], prefix: str = "") -> tuple[T | None, list[Issue]]:
    try:
        return parse(), []
    except InputError as failure:
        return None, [_input_issue(problem.removeprefix(prefix)) for problem in failure.problems]


def _input_issue(problem: str) -> Issue:
    path, _, message = problem.partition(": ")
    return error("INPUT", path, message)


@tool("Save the business's profile, replacing any earlier one. Its URLs must have been seen.", writes=True)
def write_business(context: InitContext, args: BusinessArguments) -> Reply:
    table = args.model_dump(exclude={"focus", "schedule"})
    table["url"] = args.url.strip().partition("#")[0]
    table["pages"] = [{"name": page.name, "url": context.spelling(page.url)} for page in args.pages]
    focus, focus_issues = _focus(context, args.focus)
    issues = [*business_issues(table, context.config.budget.currency), *focus_issues]
    hours = {"schedule": args.schedule}
    issues += _parsed(lambda: read_alone(hours, "campaigns", read_campaigns), "campaigns.")[1]
    if normalize_url(args.url) not in _home_pages(context):
        issues += context.unseen(args.url, "url")
    for index, page in enumerate(args.pages):
        issues += context.unseen(page.url, f"pages[{index}].url")
    refuse_errors([*issues, *context.foreign_links(args.model_dump(), "")])

    draft = context.draft
    draft.business, draft.focus, draft.schedule = table, focus, args.schedule
    outside = [url for url in draft.items if not _in_focus(url, focus)]
    for url in outside:
        del draft.items[url]
    dropped = warning("E22", "focus.urls", f"{counted(len(outside), 'catalog item')} outside it removed")
    summary = f"{shorten(args.name)}: {counted(len(args.pages), 'page')}"
    return Reply({"saved": True}, summary, [dropped] if outside else [])


def _home_pages(context: InitContext) -> set[str]:
    return {urljoin(url, "/") for url in (context.website.start_url, context.start.url)}


def _focus(context: InitContext, args: FocusArguments) -> tuple[Focus | None, list[Issue]]:
    focus, issues = None, list[Issue]()
    if args.name or args.urls or args.terms:
        focus, issues = _parsed(lambda: read_alone(args.model_dump(), "focus", read_focus))
    for index, url in enumerate(args.urls):
        issues += context.unseen(url, f"focus.urls[{index}]")
    if context.config.focus:
        starts = {context.website.start_url, normalize_url(context.start.url)}
        if not args.name.strip() or starts.isdisjoint(map(normalize_url, args.urls)):
            issues.append(error("E22", "focus", f"needs a name, and {context.start.url} among its urls"))
        if not args.terms:
            issues.append(error("E23", "focus.terms", "give the words that searches for this offer hold"))
    return focus and replace(focus, urls=tuple(dict.fromkeys(map(context.spelling, focus.urls)))), issues


def _in_focus(url: str, focus: Focus | None) -> bool:
    return focus is None or focus.covers(url)


@tool(
    "Add items to the catalog, up to `catalog_limit` in all. Their URLs must have been seen. "
    "An item whose URL is there already is skipped.",
    writes=True,
)
def add_catalog_items(context: InitContext, args: CatalogArguments) -> Reply:
    items, limit = context.draft.items, context.config.catalog_limit
    new: dict[str, CatalogItem] = {}
    issues: list[Issue] = []
    for index, given in enumerate(args.items):
        item = _item(context, given)
        issues += (replace(each, path=f"items[{index}].{each.path}") for each in _item_issues(context, item))
        if (url := normalize_url(item.url) or item.url) not in items:
            new.setdefault(url, item)
    if len(items) + len(new) > limit:
        advice = f"{len(items)} are saved, so send the best {limit - len(items)} of these {len(new)}"
        issues.append(error("E13", "items", f"the catalog takes {counted(limit, 'item')}; {advice}"))
    refuse_errors([*issues, *context.foreign_links(args.model_dump(), "")])
    items |= new
    result = {"added": len(new), "skipped": len(args.items) - len(new), "total": len(items)}
    return Reply(result, f"{len(new)} added, {len(items)} in all")


def _item(context: InitContext, args: ItemArguments) -> CatalogItem:
    """Its id is left to the catalog's reader."""
    aliases = (clean(part) for alias in args.aliases for part in alias.split("|"))
    stated = context.prices.get(normalize_url(args.url) or "")
    return CatalogItem(
        id="",
        name=clean(args.name),
        url=clean(context.spelling(args.url)),
        category=clean(args.category),
        aliases=tuple(dict.fromkeys(filter(None, aliases))),
        third_party=args.third_party,
        notes=clean(args.notes),
        image=normalize_url(args.image) or args.image.strip(),
        price=price(stated or args.price, context.config.budget.currency)[0],
    )


def _item_issues(context: InitContext, item: CatalogItem) -> Iterator[Issue]:
    yield from map(_input_issue, item_problems(item))
    yield from context.unseen(item.url, "url")
    if not _in_focus(item.url, context.draft.focus):
        yield error("E22", "url", "is not among the focus URLs; leave the item out")
    if item.image and item.image not in context.photos:
        yield error("E07", "image", "is not an `image` that fetch_page returned; use one, or leave it empty")
