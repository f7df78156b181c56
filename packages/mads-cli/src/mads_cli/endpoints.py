"""A run directory may come from someone else, so it must not choose where this user's key is sent."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mads_core.errors import InputError
from mads_core.remedies import Remedy, RepairByModel, Resume, UpdateAgain, command_for
from mads_core.support.urls import is_loopback


def require_local(remembered: str) -> None:
    if not is_loopback(remembered):
        raise InputError(
            f"--base-url: this run used {remembered}; give it again if your key may be sent there"
        )


def next_command(remedy: Remedy, failed: Sequence[str], base_url: str | None) -> str:
    """With the endpoint that a run will not hand on, unless that holds a password or a key."""
    if base_url and not is_loopback(base_url) and isinstance(remedy, Resume | RepairByModel | UpdateAgain):
        remedy = replace(remedy, options={**remedy.options, "base_url": base_url})
    return re.sub(r"(--base-url[= ])\S*[@?]\S*", r"\1URL", command_for(remedy, failed))
