"""Drafting the input files from a website. Names load on first use, so that importing this is cheap."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mads_core.init.config import InitConfig
    from mads_core.init.port import Fetched, SiteFetch
    from mads_core.init.run import InitResult, run_init

__all__ = ["Fetched", "InitConfig", "InitResult", "SiteFetch", "run_init"]

CATALOG_LIMIT = 50

_HOMES = {
    "Fetched": "port",
    "SiteFetch": "port",
    "InitConfig": "config",
    "InitResult": "run",
    "run_init": "run",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
