"""Tool calls for the tea shop of `builders`, as a model would send them."""

from mads_core.agent import ChatResponse, LoopDriver, ScriptedDriver, ToolCall, Usage, read_brief
from mads_core.offline import OfflineModel
from mads_core.run import Drivers
from tests.support.builders import KIT, SITE

FINISH = ToolCall("finish", "finish", {})
SET_KIT = ToolCall(
    "kit", "set_brand_kit", {"headlines": list(KIT.headlines), "descriptions": list(KIT.descriptions)}
)


def call(tool, /, **arguments):
    return ToolCall(tool, tool, arguments)


def turn(*calls, tokens=0, cost=None, **fields):
    return ChatResponse(tool_calls=calls, usage=Usage(tokens, 0, 0, cost), **fields)


def campaign(name="Teas", budget=50, groups=("Green Tea",), **changes):
    return {
        "name": name,
        "intent": "generic",
        "daily_budget": budget,
        "bid_strategy": {"type": "manual_cpc"},
        "rationale": "People search for kinds of tea.",
        "ad_groups": [{"name": each, "theme": each} if isinstance(each, str) else each for each in groups],
    } | changes


def group(name="Green Tea", headline=None, **changes):
    return {
        "name": name,
        "default_cpc": 0.8,
        "keywords": {"variants": [name], "modifiers": ["online"]},
        "rsa": {
            "headlines": [headline or name, f"Buy {name}", f"{name} in Tins", f"Try {name}", f"Brew {name}"],
            "descriptions": [f"{name}, packed to order."],
        },
    } | changes


def assets(**changes):
    return {
        "sitelinks": [
            {"text": "Our Story", "url": f"{SITE}/story"},
            {"text": "Brewing", "url": f"{SITE}/brewing"},
        ],
        "callouts": ["Small Gardens", "Tins With Notes"],
    } | changes


def plan_turn(*campaigns, **fields):
    return turn(
        SET_KIT, call("set_account_plan", campaigns=list(campaigns or [campaign()])), FINISH, **fields
    )


def campaign_turn(*names, **fields):
    upserts = [call("upsert_ad_group", **group(name)) for name in names or ["Green Tea"]]
    return turn(*upserts, call("set_assets", **assets()), FINISH, **fields)


def scripted(**missions):
    """Drivers for `plan=[turns]` and, for each campaign, `slug=[turns]`."""
    return Drivers(
        ScriptedDriver(
            {key if key == "plan" else f"campaign:{key}": turns for key, turns in missions.items()}
        )
    )


def offline():
    return Drivers(LoopDriver(OfflineModel()))


class FunctionModel:
    """A model that answers with `answer(request, brief)`, and keeps the briefs that it was sent."""

    def __init__(self, answer):
        self._answer = answer
        self.briefs = []

    async def complete(self, request):
        self.briefs.append(read_brief(request.messages[0].text))
        return await self._answer(request, self.briefs[-1])


def doubting(*words):
    """An auditor's model that doubts each text with one of these words."""

    async def answer(request, brief):
        unsupported = [
            {"number": int(number), "claim": word, "why": "No fact says so."}
            for ad in brief["ads"]
            for number, text in ad["texts"].items()
            for word in words
            if word in text
        ]
        return turn(call("report_texts", unsupported=unsupported), FINISH)

    return FunctionModel(answer)


def is_a_reading(request):
    return any(tool.name == "report_texts" for tool in request.tools)


def thinking(answer, **options):
    return Drivers(LoopDriver(FunctionModel(answer), **options))


def import_files_of(run_dir):
    folder = run_dir / "google-ads"
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
