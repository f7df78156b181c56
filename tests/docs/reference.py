"""Writes docs/reference/ from the code: `python -m tests.docs.reference`."""

from dataclasses import fields

from mads_cli.main import COMMANDS, main
from mads_core import events
from mads_core.init import tools as init_tools
from mads_core.missions import auditor, campaign, image_campaign, patterns, plan, revision, rewrite, shopping
from mads_core.optimize import tools as optimize_tools
from mads_core.rules import RULES
from tests.support.builders import ROOT
from tests.support.command import mads

FOLDER = ROOT / "docs" / "reference"
NOTICE = "<!-- Generated from the code by `python -m tests.docs.reference`. -->\n"
TOOLSETS = {
    "Plan": plan.TOOLS,
    "Search campaign": campaign.TOOLS,
    "Patterns": patterns.TOOLS,
    "Shopping campaign": shopping.TOOLS,
    "Image campaign": image_campaign.TOOLS,
    "Plan of a revision": revision.TOOLS,
    "Search campaign of a revision": campaign.REVISION_TOOLS,
    "Auditor": auditor.TOOLS,
    "Rewriting outdated texts": rewrite.TOOLS,
    "Init": init_tools.TOOLS,
    "Optimize": optimize_tools.TOOLS,
}
TOOL_CODES = {
    "ARGS": "The arguments are not JSON, or do not match the schema",
    "UNKNOWN_TOOL": "The tool is not one of this mission's",
    "LIMIT": "The mission has used its calls, four for each of `--max-turns`, or init its pages",
    "UNSUPPORTED": "This run or mission cannot do what the call asks",
    "CONFIRM": "A pattern fits few of its items. Sending it again accepts that",
    "NO_IMAGE_REASON": "A plan that could have an image campaign has none, and does not say why",
    "PERSIST": "The change could not be saved",
    "HOST": "The address is not on the business's site, or is private",
    "FETCH": "The page or sitemap could not be read",
    "QUERY": "The names to search for are unusable",
    "INPUT": "A draft breaks a rule of the input files",
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def help_of(*command):
    # In a process of its own, since click keeps what an earlier use of a command made of its help option.
    return f"```text\n{mads(*command, '--help', cwd=ROOT, env={'COLUMNS': '80'}).stdout}```"


def cli_page():
    yield f"# Commands\n\n{help_of()}"
    variables = {}
    for name in COMMANDS:
        yield f"## {name}\n\n{help_of(name)}"
        variables |= {
            each.envvar: each.opts[0] for each in main.get_command(None, name).params if each.envvar
        }
    yield "## Variables that stand in for options"
    yield table(
        ["Variable", "Option"], [[f"`{name}`", f"`{flag}`"] for name, flag in sorted(variables.items())]
    )


def rules_page():
    yield "# Rules"
    yield (
        "The same rules serve the tools, the final check and [`mads check`](../check.md). Length is counted "
        "as Google does: a wide East Asian character counts 2, and `{KeyWord:default}` counts as its default."
    )
    for title, letter in (("Errors, which block the export", "E"), ("Warnings", "W")):
        yield f"## {title}"
        yield table(
            ["Code", "When"], [[f"`{code}`", text] for code, text in RULES.items() if code[0] == letter]
        )


def argument_rows(schema, prefix=""):
    for name, field in schema.get("properties", {}).items():
        inner = field.get("items", field)
        kind = ", ".join(f"`{each}`" for each in inner["enum"]) if "enum" in inner else inner["type"]
        path = f"{prefix}{name}{'[]' if 'items' in field else ''}"
        yield [
            f"`{path}`",
            kind,
            "yes" if name in schema.get("required", ()) else "",
            field.get("description", ""),
        ]
        yield from argument_rows(inner, f"{path}.")


def tools_page():
    yield "# Tools"
    yield (
        'A call answers `{"ok": true, "result", "warnings"}`, or `{"ok": false, "errors", "warnings"}` and '
        "then changes nothing. An issue has `code`, `severity`, `path` and `message`. Its code is a "
        "[rule](rules.md) or one of these:"
    )
    yield table(["Code", "When"], [[f"`{code}`", text] for code, text in TOOL_CODES.items()])
    described = set()
    for title, tools in TOOLSETS.items():
        yield f"## {title}"
        yield ", ".join(f"`{tool.name}`" for tool in tools) + "."
        for tool in (each for each in tools if each not in described):
            described.add(tool)
            rows = list(argument_rows(tool.spec.input_schema))
            yield f"**`{tool.name}`**: {tool.description}"
            yield from [table(["Argument", "Type", "Required", "Meaning"], rows)] if rows else []


def events_page():
    yield "# Events"
    yield 'Each line is `{"seq", "ts", "event": {"type", ...}}`. `seq` keeps rising across resumes.'
    rows = [
        [
            f"`{kind.type}`",
            f"`{kind.__name__}`",
            ", ".join(f"`{f.name}`" for f in fields(kind) if f.name != "progress"),
        ]
        for kind in events.Event.__subclasses__()
    ]
    yield table(["`type`", "Class in `mads_core.events`", "Fields"], rows)


def pages():
    parts = {"cli": cli_page(), "rules": rules_page(), "tools": tools_page(), "events": events_page()}
    return {FOLDER / f"{name}.md": NOTICE + "\n\n".join(blocks) + "\n" for name, blocks in parts.items()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
