"""The four output formats."""

import os
import sys

from mads_cli.render.summary import Renderer, Summary

__all__ = ["Renderer", "Summary", "renderer_for"]


def renderer_for(name: str) -> Renderer:
    if name == "auto":
        on_terminal = sys.stdout is not None and sys.stdout.isatty()
        name = (
            "github" if os.environ.get("GITHUB_ACTIONS") == "true" else "pretty" if on_terminal else "plain"
        )
    if name == "pretty":
        from mads_cli.render.pretty import PrettyRenderer

        return PrettyRenderer()
    from mads_cli.render.lines import GithubRenderer, JsonRenderer, PlainRenderer

    return JsonRenderer() if name == "json" else GithubRenderer() if name == "github" else PlainRenderer()
