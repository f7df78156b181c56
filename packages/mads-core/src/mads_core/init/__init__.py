"""Drafting the input files from a website. Names load on first use, so that importing this is cheap."""

from typing import TYPE_CHECKING

from mads_core.support.lazy import lazy_names

if TYPE_CHECKING:
    from mads_core.init.config import InitConfig
    from mads_core.init.port import Fetched, SiteFetch
    from mads_core.init.run import InitResult, run_init

__all__ = ["Fetched", "InitConfig", "InitResult", "SiteFetch", "run_init"]


__getattr__ = lazy_names(
    __name__,
    {
        "Fetched": "port",
        "SiteFetch": "port",
        "InitConfig": "config",
        "InitResult": "run",
        "run_init": "run",
    },
)
