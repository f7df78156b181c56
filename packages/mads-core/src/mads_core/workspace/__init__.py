"""The state of a run, and its home on disk."""

from mads_core.workspace.state import Origin, Settings, Work, Workspace
from mads_core.workspace.store import RunStore, read_exported, read_settings, read_workspace

__all__ = [
    "Origin",
    "RunStore",
    "Settings",
    "Work",
    "Workspace",
    "read_exported",
    "read_settings",
    "read_workspace",
]
