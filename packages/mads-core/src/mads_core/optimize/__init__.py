"""From a live account's reports to a small change file.

reports -> live account -> evidence -> digest -> one mission -> guarded proposal -> change file, report
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mads_core.optimize.run import Optimization, OptimizeConfig, optimize

__all__ = ["Optimization", "OptimizeConfig", "optimize"]


def __getattr__(name: str) -> object:
    """The offline drafter lives in this package too, and must not pay for loading the rest."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mads_core.optimize import run

    return getattr(run, name)
