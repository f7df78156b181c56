"""The init mission: its brief and its tools."""

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, Reply, refuse_errors, tool
from mads_core.init.context import InitContext
from mads_core.init.tools.design import write_design
from mads_core.init.tools.profile import add_catalog_items, write_business
from mads_core.init.tools.reading import MOST_PAGES, SITEMAP_PAGE, fetch_page, fetch_sitemap, search_site
from mads_core.init.tools.research import write_research
from mads_core.issues import error
from mads_core.support.money import to_units
from mads_core.support.text import counted


@tool("End the mission, once the business and the research are saved. mads then writes the files.")
def finish(context: InitContext, args: Arguments) -> Reply:
    saved = {"business": context.draft.business, "research": context.draft.research}
    refuse_errors(error("E12", part, f"call write_{part} first") for part in saved if not saved[part])
    items = len(context.draft.items)
    return Reply({"catalog_items": items}, counted(items, "catalog item"))


TOOLS = (
    *(fetch_page, fetch_sitemap, search_site),
    *(write_business, write_research, write_design, add_catalog_items, finish),
)


def assignment(context: InitContext) -> Assignment:
    config, budget = context.config, context.config.budget
    brief = {
        "mission": "init",
        "start_url": config.start_url,
        "budget": {"daily": to_units(budget.daily), "currency": budget.currency},
        "catalog_limit": config.catalog_limit,
        "page_limit": MOST_PAGES,
        "focus": config.focus,
        "web_search": context.attempt.web_search,
        "start_page": context.start.for_agent(with_menu=True),
    }
    # To page through a large catalog's sitemap leaves the usual calls for the rest.
    max_calls = config.max_calls + config.catalog_limit // SITEMAP_PAGE.most
    return Assignment(prompt("init"), opening_message(brief), MissionTools(TOOLS, context, max_calls))
