"""The limits of a run."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from mads_core import defaults
from mads_core.drivers import Drivers
from mads_core.mission import AgentConfig
from mads_core.workspace import Settings

_PLACES = ("out", "resume")


@dataclass(frozen=True, kw_only=True)
class RunConfig(AgentConfig):
    """`resume` is a run directory to go on with. With an earlier run, a limit not given is that run's."""

    out: str | Path = defaults.OUT
    resume: str | Path | None = None
    parallel: int = defaults.PARALLEL
    max_ad_groups: int = defaults.MAX_AD_GROUPS
    max_images: int = defaults.MAX_IMAGES
    skip_url_check: bool = False
    skip_dead_pages: bool = False

    def __new__(cls, **given: Any) -> Self:
        # A limit left out and one set to its default must be told apart, which the fields alone cannot do.
        config = super().__new__(cls)
        config.__dict__["_given"] = frozenset(given)
        return config

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(parallel=1, max_ad_groups=1, max_images=0)

    def gives(self, name: str) -> bool:
        return name in self.__dict__["_given"]

    def remembering(self, earlier: Settings) -> Self:
        limits: dict[str, Any] = earlier.limits
        return replace(
            self, **{name: limits[name] for name in self._limits() if name in limits and not self.gives(name)}
        )

    def settings(self, drivers: Drivers) -> Settings:
        return Settings(drivers.provider, drivers.model, dict(drivers.options), self._limits())

    def _limits(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name not in _PLACES}
