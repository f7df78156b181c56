"""What programs may import. A name leaves this list only with an upgrade step in the changelog."""

from importlib import import_module
from importlib.metadata import requires, version
from importlib.resources import files

import pytest

from mads_core import __version__

PUBLIC = {
    "mads_core": "__version__",
    "mads_core.agent": "Attempt ChatError ChatModel ChatRequest ChatResponse Driver LoopDriver "
    "Message Mission ScriptedChatModel ScriptedDriver ToolCall ToolHost "
    "ToolOutput ToolResult ToolResults ToolSpec Usage UserMessage "
    "opening_message read_brief",
    "mads_core.check": "CheckResult check",
    "mads_core.errors": "ChatError FetchError GoogleAdsError HostError InputError MadsError MissionError "
    "StorageError WebSearchRefusedError",
    "mads_core.events": "AgentText ArtifactWritten Envelope Event EventSink MissionFinished "
    "MissionStarted Progress RunFinished RunStarted Step ToolCalled ToolFinished "
    "UrlChecked UsageReported Validation",
    "mads_core.google.api": "Candidate Customer GoogleAds Reply list_customers open_customer",
    "mads_core.images": "ImageModel PhotoImageModel SolidImageModel",
    "mads_core.init": "Fetched InitConfig InitResult SiteFetch run_init",
    "mads_core.input": "Input load_input",
    "mads_core.offline": "OfflineModel require_language",
    "mads_core.optimize": "Optimization OptimizeConfig optimize",
    "mads_core.rules": "RULES Claim Rulebook",
    "mads_core.run": "Drivers Lookup Outcome PushPlan PushResult RunConfig edit export_run generate "
    "plan_push pull push read_account revise update",
    "mads_core.web": "PageStatus Web",
    "mads_providers": "GoogleAdsClient ProviderSelection SiteClient WebClient build_drivers close_drivers "
    "require_known_price",
    "mads_cli": "",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_modules_public_names_are_pinned(name):
    module = import_module(name)
    assert sorted(module.__all__) == sorted(PUBLIC[name].split())
    assert all(hasattr(module, each) for each in module.__all__)


@pytest.mark.parametrize("package", ["mads_core", "mads_providers", "mads_cli"])
def test_each_package_is_typed_and_pins_the_others_to_one_version(package):
    assert (files(package) / "py.typed").is_file()
    assert version(package) == __version__
    assert all(each.endswith(f"=={__version__}") for each in requires(package) if each.startswith("mads"))
