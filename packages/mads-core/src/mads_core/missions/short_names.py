"""The names mission: what people type for the items whose titles code cannot be sure of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, RefusalError, Reply, one_of, tool
from mads_core.drafting.drafts import Role, ShortName
from mads_core.drafting.language import language_of
from mads_core.drafting.placeholders import keyword_fits
from mads_core.drafting.short_names import ROOM_FOR_A_WORD, ShortNames
from mads_core.google import limits
from mads_core.google.keywords import as_keyword
from mads_core.input.model import CatalogItem
from mads_core.issues import Issue, error, errors_in
from mads_core.missions import briefs
from mads_core.missions.briefs import Brief
from mads_core.missions.contexts import RunContext
from mads_core.rules.proofreader import HEADLINE
from mads_core.support.text import counted, length, normalize, quoted, shorten, trim
from mads_core.workspace.journal import PutNames

# Enough of an item's notes to tell what it is.
NOTES_SHOWN = 160


@dataclass(frozen=True)
class NamesContext:
    """All of a run's missions share `titles`, which has the title of the item that each search is for."""

    run: RunContext
    items: Sequence[CatalogItem]
    names: ShortNames
    titles: dict[str, str]

    @cached_property
    def suggested(self) -> list[ShortName]:
        return [self.run.drafts.names[item.id] for item in self.items]


def _brief(context: NamesContext) -> Brief:
    advertiser = context.run.input
    categories: dict[str, list[Brief]] = {}
    for number, (item, name) in enumerate(zip(context.items, context.suggested, strict=True)):
        is_bare = name.text.count(" ") < (1 if item.third_party else 3)
        row = {
            "title": item.name if item.name != name.text else None,
            "name": name.text,
            "too_long": length(name.text) > limits.HEADLINE,
            "shorter": name.shorter[-1] if name.shorter else None,
            "search": name.search,
            "role": name.role if name.role is not Role.PRODUCT else None,
            "third_party": item.third_party
            and (name.text.count(" ") < 3 or length(name.text) > ROOM_FOR_A_WORD),
            "aliases": item.aliases if is_bare else None,
            "notes": shorten(item.notes, NOTES_SHOWN) if is_bare else None,
        }
        categories.setdefault(item.category, []).append({"number": number} | briefs.without_empty(row))
    return {
        "mission": "names",
        "business": briefs.business_brief(advertiser),
        "budget": briefs.budget_brief(advertiser),
        "catalog_categories": advertiser.main_categories,
        "categories": [{"category": category, "items": rows} for category, rows in categories.items()],
    }


class NameArguments(Arguments):
    number: int
    name: str = Field(
        "", description=f"At most {limits.HEADLINE} characters. Leave it out to keep the brief's"
    )
    shorter: str = Field(
        "", description=f"For a name of over {ROOM_FOR_A_WORD} characters, a form within that"
    )
    search: str = Field("", description="What people type, only if that is more than the name holds")
    role: Annotated[str, one_of(Role)] = Role.PRODUCT.value


class NamesArguments(Arguments):
    items: list[NameArguments] = Field(description="Only those to change or to mark")


@tool("Corrects names and marks items. Entries without an error are saved even if others fail.", writes=True)
def set_short_names(context: NamesContext, args: NamesArguments) -> Reply:
    stored, named, issues = context.run.drafts.names, dict[str, ShortName](), list[Issue]()
    titles = context.titles
    for index, each in enumerate(args.items):
        if each.number not in range(len(context.items)):
            issues.append(error("E12", f"items[{index}].number", "is not one of your items"))
            continue
        item, name = context.items[each.number], _name(context, each)
        found = list(_issues(context, f"items[{index}]", item, name, each))
        # Two items with one title cannot be told apart.
        holder = titles.get(normalize(name.typed), item.name)
        if holder != item.name and normalize(name.typed) != normalize(stored[item.id].typed):
            message = f"{quoted(holder)} has this name too: keep what tells them apart, if only in search"
            found.append(error("E03", f"items[{index}]", message))
        if not found:
            named[item.id], titles[normalize(name.typed)] = name, item.name
        issues += found
    context.run.store.commit(PutNames(named))
    if issues:
        raise RefusalError(*issues)
    return Reply({"saved": len(named)}, counted(len(named), "name"))


def _name(context: NamesContext, args: NameArguments) -> ShortName:
    suggested = context.suggested[args.number]
    text, shorter, search = (context.names.calmed(trim(it)) for it in (args.name, args.shorter, args.search))
    name = context.names.given(text, search, shorter) if text else suggested
    if not text:
        name = replace(name, shorter=(shorter,) if shorter else name.shorter, search=search or name.search)
    return replace(name, role=Role(args.role), is_settled=True)


def _issues(
    context: NamesContext, path: str, item: CatalogItem, name: ShortName, args: NameArguments
) -> Iterator[Issue]:
    roots = language_of(context.run.input.business.language).roots
    if args.name and length(name.text) > limits.HEADLINE:
        yield error(
            "E01", f"{path}.name", f"{length(args.name)} chars, limit is {limits.HEADLINE}: drop a word"
        )
        return
    if args.name and roots(name.text).isdisjoint(roots(" ".join((item.name, *item.aliases)))):
        yield error("E12", f"{path}.name", f"shares no word with {quoted(item.name)}: check the number")
    for text in name.forms if args.name else name.shorter if args.shorter else ():
        yield from errors_in(context.run.rules.text(f"{path}.name", text, HEADLINE, (item.id,)))
    if args.search and not keyword_fits(as_keyword(args.search)):
        yield error("E08", f"{path}.search", f"use at most {limits.KEYWORD_WORDS} words")


@tool("Ends the mission; the other items keep the brief's names. Send it last, in the same turn.")
def finish(context: NamesContext, args: Arguments) -> Reply:
    return Reply({"items": len(context.items)}, counted(len(context.items), "item"))


TOOLS = (set_short_names, finish)


def assignment(context: NamesContext, max_calls: int) -> Assignment:
    return Assignment(
        prompt("names"), opening_message(_brief(context)), MissionTools(TOOLS, context, max_calls)
    )
