"""The options of an optimization."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from mads_core import defaults
from mads_core.agent.runner import AgentConfig
from mads_core.errors import InputError
from mads_core.google.bidding import parse_return

OLD_AFTER_DAYS = 60


@dataclass(frozen=True, kw_only=True)
class OptimizeConfig(AgentConfig):
    """`out` holds the new run and the earlier ones: by default `out`, or the folder of the run that is given.

    `target_cpa` is what a conversion may cost, in the account's currency. Both override the business's.
    `target_roas` is the value that each unit spent should bring back: 4, or "400%".
    `days` is how many are read from a customer's account.
    `today` is the day of the run. Only a simulation needs another.
    """

    out: str | Path | None = None
    target_cpa: float | str | None = None
    target_roas: float | str | None = None
    allow_old_reports: bool = False
    days: int = defaults.DAYS_OF_RESULTS
    today: date = field(default_factory=lambda: datetime.now(UTC).date())

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(days=1)

    @property
    def roas(self) -> float | None:
        if self.target_roas is None:
            return None
        try:
            return parse_return(str(self.target_roas).strip())
        except ValueError as problem:
            raise InputError(f"--target-roas: {problem}") from None

    @property
    def fresh_from(self) -> date:
        return date.min if self.allow_old_reports else self.today - timedelta(OLD_AFTER_DAYS)
