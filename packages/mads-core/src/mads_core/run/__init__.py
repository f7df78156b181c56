"""Whole runs: generate an account, and make each later version of it."""

from typing import TYPE_CHECKING

from mads_core.missions.drivers import Drivers
from mads_core.run.commands import edit, export_run, generate, read_account
from mads_core.run.config import RunConfig
from mads_core.run.lookup import Lookup
from mads_core.run.revision import revise
from mads_core.run.updating import update
from mads_core.support.lazy import lazy_names
from mads_core.workspace.outcome import Outcome

if TYPE_CHECKING:
    from mads_core.run.pulling import pull
    from mads_core.run.push_plan import PushPlan, plan_push
    from mads_core.run.pushing import push
    from mads_core.run.sending import PushResult

__all__ = [
    "Drivers",
    "Lookup",
    "Outcome",
    "PushPlan",
    "PushResult",
    "RunConfig",
    "edit",
    "export_run",
    "generate",
    "plan_push",
    "pull",
    "push",
    "read_account",
    "revise",
    "update",
]

# These load the whole mapping to the API, which no other command needs.
__getattr__ = lazy_names(
    __name__,
    {
        "pull": "pulling",
        "PushPlan": "push_plan",
        "plan_push": "push_plan",
        "PushResult": "sending",
        "push": "pushing",
    },
)
