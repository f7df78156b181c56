"""How a rule-based drafter mends a refused call: whatever an error points at is taken out."""

import re
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

Arguments = dict[str, Any]

_STEP = re.compile(r"\[(\d+)\]|(\w+)")
_OPTIONAL = frozenset({"path1", "path2"})
_GONE = object()


def without_refused(arguments: Arguments, paths: Iterable[str]) -> Arguments | None:
    """The arguments without the list entries and display paths named; None if that would change nothing."""
    marked = deepcopy(arguments)
    for path in paths:
        _mark(marked, [int(index) if index else key for index, key in _STEP.findall(path)])
    mended: Arguments = _swept(marked)
    if "path1" not in (ad := mended.get("rsa", {})):
        ad.pop("path2", None)
    return None if mended == arguments else mended


def _mark(node: Any, steps: list[int | str]) -> None:
    """Mark the innermost part on the path that can be spared."""
    spared = None
    for step in steps:
        try:
            parent, node = node, node[step]
        except (LookupError, TypeError):
            break
        if isinstance(parent, list) or step in _OPTIONAL:
            spared = (parent, step)
    if spared:
        spared[0][spared[1]] = _GONE


def _swept(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _swept(value) for key, value in node.items() if value is not _GONE}
    if isinstance(node, list):
        return [_swept(value) for value in node if value is not _GONE]
    return node
