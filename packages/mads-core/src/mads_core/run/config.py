"""The limits of a run."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from mads_core import defaults
from mads_core.agent.runner import AgentConfig
from mads_core.missions.drivers import Drivers
from mads_core.workspace.state import Settings

_NOT_LIMITS = ("out", "resume", "keep_limits", "plan_only")


@dataclass(frozen=True, kw_only=True)
class RunConfig(AgentConfig):
    """`out` holds new run directories: by default `out`, or for a revision the folder of the run it revises.

    `resume` is a run directory to go on with, and `plan_only` stops a new one after its plan.
    Without `parallel`, as many missions run at a time as the drivers take.
    With an earlier run, each limit left at its default takes that run's value, unless `keep_limits` is false.
    """

    out: str | Path | None = None
    resume: str | Path | None = None
    keep_limits: bool = True
    parallel: int | None = None
    max_ad_groups: int = defaults.MAX_AD_GROUPS
    max_images: int = defaults.MAX_IMAGES
    skip_url_check: bool = False
    skip_dead_pages: bool = False
    plan_only: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(parallel=1, max_ad_groups=1, max_images=0)

    def remembering(self, earlier: Settings) -> Self:
        if not self.keep_limits:
            return self
        unset = RunConfig()._limits().items() & self._limits().items()
        kept: dict[str, Any] = {name: earlier.limits[name] for name, _ in unset if name in earlier.limits}
        if self.resume is None:
            # Pages go unchecked only in the one run for which that was asked.
            kept.pop("skip_url_check", None)
        return replace(self, **kept)

    def settings(self, drivers: Drivers | None, earlier: Settings | None = None) -> Settings:
        """Without drivers, the `earlier` run's provider stays for the next command to use."""
        if drivers is None:
            return replace(earlier or Settings("none"), limits=self._limits())
        options = dict(drivers.options)
        return Settings(drivers.provider, drivers.model, options, self._limits(), drivers.is_rule_based)

    def _limits(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name not in _NOT_LIMITS}
