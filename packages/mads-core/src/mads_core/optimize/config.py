"""The options of an optimization."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from mads_core import defaults
from mads_core.agent.runner import AgentConfig
from mads_core.errors import InputError
from mads_core.support.tables import parse_number
from mads_core.support.text import quoted

OLD_AFTER_DAYS = 60
# From here on, a bare number may well be a percentage.
_DOUBTFUL_RETURN = 50


@dataclass(frozen=True, kw_only=True)
class OptimizeConfig(AgentConfig):
    """`out` holds the new run and the earlier ones: by default `out`, or the folder of the run that is given.

    `target_cpa` is what a conversion may cost, in the account's currency, and overrides the business's.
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
        text = str(self.target_roas).strip()
        is_percent = text.endswith("%")
        number = parse_number(text.rstrip("%x"), whole=is_percent)
        if not number:
            raise InputError(f"--target-roas: {quoted(text)} is no return above 0; write it like 4, or 400%")
        if not is_percent and number >= _DOUBTFUL_RETURN:
            raise InputError(f"--target-roas: {text} is ambiguous; write {text}% or {number * 100:f}%")
        return float(number / 100 if is_percent else number)

    @property
    def fresh_from(self) -> date:
        return date.min if self.allow_old_reports else self.today - timedelta(OLD_AFTER_DAYS)
