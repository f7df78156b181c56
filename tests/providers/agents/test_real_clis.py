"""Runs real_clis.py for each CLI, with an empty environment, in a loopback-only network namespace."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mads_providers.agents.programs import PROGRAMS
from tests.support.agent_clis import installed
from tests.support.builders import ROOT

# Looked up on import, before a fixture empties PATH.
NODE, UNSHARE = shutil.which("node"), shutil.which("unshare")
WITHOUT_NETWORK = [UNSHARE, "--user", "--map-root-user", "--net"]


@pytest.mark.parametrize("provider", PROGRAMS)
def test_the_real_cli(provider, tmp_path):
    if not (installed(provider).exists() and NODE):
        pytest.skip("the pinned agent CLIs are not installed: run .ci/install-agent-clis")
    if (
        not UNSHARE
        or subprocess.run([*WITHOUT_NETWORK, NODE, "-v"], capture_output=True, check=False).returncode
    ):
        pytest.skip("this system does not let us make a network namespace")

    tests = [Path(__file__).with_name("real_clis.py"), "-k", provider, f"--basetemp={tmp_path / 'inside'}"]
    run = subprocess.run(
        [*WITHOUT_NETWORK, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests],
        cwd=ROOT,
        env={"HOME": str(Path.home()), "ISOLATED_NODE": NODE},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )

    assert run.returncode == 0, run.stdout + run.stderr
