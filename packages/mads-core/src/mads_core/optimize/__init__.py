"""From a live account's reports to a small change file.

reports -> live account -> evidence -> digest -> one mission -> guarded proposal -> change file, report
"""

from typing import TYPE_CHECKING

from mads_core.lazy import lazy_names

if TYPE_CHECKING:
    from mads_core.optimize.run import Optimization, OptimizeConfig, optimize

__all__ = ["Optimization", "OptimizeConfig", "optimize"]

# The offline drafter lives in this package too, and must not pay for loading the rest.
__getattr__ = lazy_names(__name__, dict.fromkeys(__all__, "run"))
