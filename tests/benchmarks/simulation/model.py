"""The simulated model. It knows what it wants, and learns the shop's items only from the conversation.

It takes a short cut only where the request's schemas offer one.
"""

import json
from itertools import pairwise

from mads_core.agent import ChatResponse, ToolCall, ToolResults, read_brief
from mads_core.missions.plan import LARGEST_PAGE
from tests.benchmarks.simulation import texts

FINISH = ("finish", {})


def written(name, arguments):
    """A call as the model spells it, for counting its tokens."""
    return json.dumps({"name": name, "input": arguments})


class SimulatedModel:
    def __init__(self, scenario, count_tokens):
        self._scenario = scenario
        self._count_tokens = count_tokens

    async def complete(self, request):
        past, schemas = _Past(request.messages), {tool.name: tool.input_schema for tool in request.tools}
        if "set_account_plan" in schemas:
            calls = self._plan(past, schemas["set_account_plan"])
        elif "report_texts" in schemas:
            calls = [_doubts(past.brief), FINISH]
        elif "replace_texts" in schemas:
            mended = [{"number": each["number"], "text": texts.MENDED} for each in past.brief["texts"]]
            calls = [("replace_texts", {"texts": mended}), FINISH]
        elif "set_short_names" in schemas:
            names = texts.short_names(past.brief["categories"], self._scenario.name_of)
            calls = [("set_short_names", names), FINISH]
        else:
            brief, writing = past.brief, schemas.get("upsert_ad_group")
            wanted = _campaign(brief, writing, self._scenario) if writing else _patterns(brief)
            calls = [*self._unsaved(wanted, past), FINISH]
        fitting = self._as_many_as_fit(calls, request.max_output_tokens)
        return ChatResponse(tool_calls=[ToolCall("", *call) for call in fitting])

    def _as_many_as_fit(self, calls, longest):
        """A call that is longer than a turn goes whole, or the baseline could not plan 1,000 groups."""
        room = longest
        for call in calls:
            size = self._count_tokens(written(*call))
            if room < size <= longest:
                return
            room -= size if size <= longest else 0
            yield call

    def _unsaved(self, calls, past):
        for name, wanted in calls:
            subject = _subject(wanted)
            saved = past.saved.get((name, subject))
            subject = self._scenario.name_of(subject)
            arguments = texts.with_an_invention(wanted) if subject in self._scenario.inventions else wanted
            if saved is None and subject in self._scenario.slips:
                yield name, texts.with_a_long_headline(arguments)
            elif not saved:
                yield name, arguments

    def _plan(self, past, schema):
        brief = past.brief
        kit, part = ("set_brand_kit", texts.KIT), brief.get("your_part")
        if part == "brand_kit":
            return [kit, FINISH]
        form = schema["properties"]["campaigns"]["items"]
        by_category = "catalog_groups" in form["properties"]
        items = [item for page in past.results("query_catalog") for item in page["items"]]
        if not items:
            items = [
                {"id": key, "name": name, "category": shelf["category"]}
                for shelf in brief["catalog"]
                for key, name in shelf["items"].items()
            ]
        valued = [item for item in items if item["name"] in self._scenario.valued]
        is_enough = by_category and len(valued) == len(self._scenario.valued)
        if len(items) < brief["catalog_size"] and not is_enough:
            read = len(past.results("query_catalog")) * LARGEST_PAGE
            offsets = range(read, brief["catalog_size"], LARGEST_PAGE)
            return [("query_catalog", {"offset": offset, "limit": LARGEST_PAGE}) for offset in offsets]
        campaigns = [
            _planned(each, valued if by_category else items, form, self._scenario)
            for each in self._scenario.campaigns
        ]
        return [*([] if part else [kit]), ("set_account_plan", {"campaigns": campaigns}), FINISH]


def _planned(campaign, items, form, scenario):
    groups = [
        {"name": name, "theme": f"Searches for {name.lower()}"} | ({"final_url": url} if url else {})
        for name, url in campaign.topics
    ]
    groups += [
        {"name": scenario.name_of(item["name"]), "entity_ids": [item["id"]]}
        for item in items
        if item["category"] in campaign.categories
    ]
    shelves = [{"category": each} for each in campaign.categories if "catalog_groups" in form["properties"]]
    return {
        "name": campaign.name,
        "intent": campaign.intent,
        "daily_budget": campaign.daily_budget,
        "rationale": texts.RATIONALE,
    } | {key: value for key, value in (("ad_groups", groups), ("catalog_groups", shelves)) if value}


def _campaign(brief, schema, scenario):
    items, campaign = {item["id"]: item for item in brief["entities"]}, brief["campaign"]
    for group in campaign["planned_ad_groups"]:
        if ids := group.get("entity_ids"):
            item = items[ids[0]]
            arguments = texts.item_group(group["name"], item, scenario.name_of(item["name"]))
            if "variants" not in schema["properties"]["keywords"].get("required", ()):
                del arguments["keywords"]["variants"]
            yield "upsert_ad_group", arguments
        else:
            yield "upsert_ad_group", texts.topic_group(group["name"], campaign["intent"])
    if brief.get("set_negatives_and_assets", True):
        yield "set_campaign_negatives", texts.negatives()
        yield "set_assets", texts.assets(brief["business"]["pages"])


def _patterns(brief):
    return [("set_group_pattern", texts.pattern(each["category"])) for each in brief["categories"]]


def _doubts(brief):
    why = "The facts mention no award or prize."
    unsupported = [
        {"number": int(number), "claim": "Award-Winning", "why": why}
        for ad in brief["ads"]
        for number, text in ad["texts"].items()
        if text == texts.INVENTED
    ]
    return "report_texts", {"unsupported": unsupported}


def _subject(arguments):
    return arguments.get("name") or arguments.get("category")


class _Past:
    """The conversation so far. `saved` says, for each tool and subject, whether the last call was taken."""

    def __init__(self, messages):
        self.brief = read_brief(messages[0].text)
        self._answers = [
            pair
            for asked, answered in pairwise(messages)
            if isinstance(answered, ToolResults)
            for pair in zip(asked.tool_calls, answered.results, strict=True)
        ]
        refused = self.brief.get("refused_calls", ())
        self.saved = {("upsert_ad_group", _subject(call["arguments"])): False for call in refused}
        self.saved |= {(call.name, _subject(call.arguments)): result.ok for call, result in self._answers}
        for call, result in self._answers:
            is_expected = call.name == "finish" or texts.TOO_LONG in str(call.arguments)
            assert result.ok or is_expected, f"{call} was refused: {result.content}"

    def results(self, tool):
        return [json.loads(result.content)["result"] for call, result in self._answers if call.name == tool]
