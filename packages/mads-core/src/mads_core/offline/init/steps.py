"""One turn of the init mission, worked out from the conversation alone."""

from collections.abc import Iterator, Sequence

from mads_core.errors import ChatError
from mads_core.google.limits import KEYWORD
from mads_core.init.tools.research import QUESTIONS, SEARCHES
from mads_core.offline.conversation import Conversation, Json, Step
from mads_core.offline.init.business import SiteProfile
from mads_core.offline.init.survey import Survey
from mads_core.offline.repair import FINISH
from mads_core.support.text import counted, normalize, shorten

_MOST_CATEGORIES = 6
_NOT_MEASURED = "Demand and competition were not measured."


def init_steps(conversation: Conversation) -> list[Step]:
    """Read until nothing new is worth reading, then write everything and finish."""
    survey = Survey(conversation.brief, conversation.exchanges)
    if any(each.tool == "finish" for each in survey.exchanges):
        # The same site would give the same draft, so there is nothing to try again.
        refusals = (issue for each in survey.exchanges[::-1] for issue in each.output.get("errors", ()))
        cause = next((f"{it['path']}: {it['message']}" for it in refusals if it["code"] != "E12"), "")
        raise ChatError(f"the offline drafter cannot draft this site ({cause}); use a model", ends_run=True)
    return survey.next_reads() or list(_writes(SiteProfile(survey)))


def _writes(profile: SiteProfile) -> Iterator[Step]:
    yield "write_business", profile.arguments
    if profile.catalog.items:
        yield "add_catalog_items", {"items": profile.catalog.items}
    yield "write_research", _research(profile)
    yield FINISH


def _research(profile: SiteProfile) -> Json:
    survey = profile.survey
    summary = (
        f"{profile.description.splitlines()[0]}\n\n"
        f"Drafted by rules, without a model or a web search, from {counted(len(survey.pages), 'page')} "
        f"of the site. The opportunities are ranked by how much of the site each takes up. {_NOT_MEASURED}"
    )
    return {
        "summary": summary,
        "opportunities": list(_opportunities(profile)),
        "open_questions": list(profile.questions())[: QUESTIONS.count.most],
    }


def _opportunities(profile: SiteProfile) -> Iterator[Json]:
    catalog = profile.catalog
    for category in [*catalog.categories[:_MOST_CATEGORIES], ""]:
        if items := [item for item in catalog.items if item["category"] == category]:
            name = category or ("Products by name" if catalog.is_shop else "Services by name")
            searches = [*filter(None, [category]), *(item["name"] for item in items)]
            evidence = f"The site has {counted(len(items), 'page')} for these."
            yield _opportunity(name, "catalog", searches, evidence, [item["url"] for item in items[:3]])
    evidence = "People who search for the name already know the business."
    yield _opportunity(profile.name, "brand", [profile.name], evidence, [profile.home["url"]])


def _opportunity(name: str, intent: str, searches: Sequence[str], evidence: str, sources: list[str]) -> Json:
    level = "low" if intent == "brand" else "medium"
    return {
        "name": name,
        "intent": intent,
        "searches": [shorten(normalize(search), KEYWORD) for search in searches[: SEARCHES.count.most]],
        "demand": level,
        "competition": level,
        "evidence": f"{evidence} {_NOT_MEASURED}",
        "sources": sources,
    }
