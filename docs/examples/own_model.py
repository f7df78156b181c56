"""Generate an account with a model of your own. Needs only mads-core.

python own_model.py business.toml
"""

import asyncio
import sys

from mads_core.agent import ChatRequest, ChatResponse, LoopDriver, ToolCall, read_brief
from mads_core.input import load_input
from mads_core.run import Drivers, RunConfig, generate


class BrandOnlyModel:
    """Stands where a language model would: it reads the brief and answers with tool calls.

    A real one sends `request.system`, `request.messages` and `request.tools` to its service.
    """

    async def complete(self, request: ChatRequest) -> ChatResponse:
        brief = read_brief(request.messages[0].text)
        is_plan = any(tool.name == "set_account_plan" for tool in request.tools)
        calls = {**(plan(brief) if is_plan else campaign(brief)), "finish": {}}
        return ChatResponse(tool_calls=[ToolCall(name, name, arguments) for name, arguments in calls.items()])


def plan(brief):
    name = brief["business"]["name"]
    headlines = [
        f"{verb} {name}" for verb in ("Shop", "Visit", "Explore", "Discover", "Try", "Meet", "Choose", "See")
    ]
    brand = {
        "name": "Brand",
        "intent": "brand",
        "daily_budget": brief["budget"]["daily"],
        "bid_strategy": {"type": "manual_cpc"},
        "rationale": "People who search for us by name.",
        "ad_groups": [{"name": name, "theme": "our name"}],
    }
    return {
        "set_brand_kit": {"headlines": headlines, "descriptions": ["Browse the range.", "Order online."]},
        "set_account_plan": {"campaigns": [brand]},
    }


def campaign(brief):
    business = brief["business"]
    name = business["name"]
    ad = {"headlines": [name, "Official Site", "Order Online"], "descriptions": [f"The home of {name}."]}
    return {
        "upsert_ad_group": {"name": name, "default_cpc": 0.5, "keywords": {"variants": [name]}, "rsa": ad},
        "set_assets": {
            "sitelinks": [{"text": page["name"], "url": page["url"]} for page in business["pages"][:4]],
            "callouts": ["Online Orders", "Official Store"],
        },
    }


async def main(path: str) -> int:
    drivers = Drivers(LoopDriver(BrandOnlyModel()))
    result = await generate(load_input(path), drivers, config=RunConfig(out="out"))
    print(result.status, result.run_dir, [each.name for each in result.account.campaigns])
    return result.exit_code


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1])))
