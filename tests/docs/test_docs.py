"""The manual says only what the code does."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import click
import pytest

from mads_cli.main import main
from tests.docs import reference
from tests.support.builders import COFFEE, EXAMPLES, ROOT
from tests.support.command import mads

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        )
    ]


def commands_in(text):
    text = text.replace("\\\n", " ").replace(" && ", "\n")
    lines = re.findall(r"(?:^|run: )(?:uv run )?mads (.*)", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "docs" / "examples")
    return tmp_path


def test_the_reference_pages_are_current():
    for path, text in reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, "run python -m tests.docs.reference"


@pytest.mark.parametrize("code", blocks("python"))
def test_each_python_example_runs(clone, code):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=clone, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_each_command_shown_has_real_options():
    scripts = [block.values[0] for block in blocks("sh")]
    scripts.append((EXAMPLES / "github-actions.yml").read_text(encoding="utf-8"))
    commands = commands_in("\n".join(scripts))
    assert len(commands) > 15
    for name, *arguments in commands:
        with click.Context(main) as root:
            main.get_command(root, name).make_context(name, arguments, root)


def test_the_readmes_first_command_writes_an_account(clone):
    first = commands_in((ROOT / "README.md").read_text(encoding="utf-8").partition("```sh\n")[2])[0]
    assert mads(*first, cwd=clone).returncode == 0
    assert list(clone.glob("out/*/google-ads/editor/account.csv"))


def test_a_program_with_its_own_model_needs_nothing_but_core(tmp_path):
    blocked = ["mads_providers", "mads_cli", "aiohttp", "anthropic", "openai", "click", "rich"]
    program = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({blocked})); "
        "del sys.argv[0]; runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, EXAMPLES / "own_model.py", COFFEE],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout.split()[0]) == (0, "success")
    assert list(tmp_path.glob("out/*/google-ads/editor/account.csv"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [it for it in targets if not it[0].exists() or (it[1] and it[1] not in anchors_in(it[0]))] == []


def test_the_architecture_page_has_the_layers_that_are_enforced():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    rows = re.findall(r"^\| (`\w+`(?:, `\w+`)*) \|", page, re.MULTILINE)
    assert [row.replace("`", "").replace(", ", " | ") for row in rows] == contracts[-1]["layers"]
    core = ROOT / "packages" / "mads-core" / "src" / "mads_core"
    assert [name for name in re.findall(r"`([\w/]+\.(?:py|html))`", page) if not (core / name).exists()] == []
