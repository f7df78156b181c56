import os
import re
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A background job ignores SIGINT, and so would every process that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

PROVIDER_VARIABLE = re.compile(
    r"(MADS|ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE|OPENROUTER|GROQ|DEEPSEEK|XAI|OLLAMA|GITHUB)_"
    r"|(HTTP|HTTPS|ALL)_PROXY",
    re.IGNORECASE,
)


@pytest.fixture(autouse=True)
def no_provider_variables(monkeypatch, tmp_path_factory):
    """No test can reach a real provider or Google Ads through the developer's environment."""
    for name in filter(PROVIDER_VARIABLE.match, list(os.environ)):
        monkeypatch.delenv(name)
    monkeypatch.setenv(
        "GOOGLE_ADS_CONFIGURATION_FILE_PATH", str(tmp_path_factory.getbasetemp() / "no-such.yaml")
    )


@pytest.fixture(params=["written", "real"])
def samples(request):
    """Files as Google's tools and shops write them. The real ones are other people's, so they live outside.

    To take only one kind: `parametrize("samples", ["real"], indirect=True)`.
    """
    if request.param == "written":
        return Path(__file__).parent / "fixtures" / "samples"
    folder = Path(__file__).parents[2] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("no folder of real sample files beside the checkout")
    return folder
