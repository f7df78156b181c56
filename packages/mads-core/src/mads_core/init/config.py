"""What `init` is asked to do."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from mads_core.agent.runner import AgentConfig
from mads_core.defaults import CATALOG_LIMIT
from mads_core.errors import InputError
from mads_core.google.limits import SMALLEST_BUDGET
from mads_core.input import limits
from mads_core.input.model import Budget
from mads_core.input.section import read_alone
from mads_core.input.settings import read_budget
from mads_core.support.money import format_cents
from mads_core.support.text import clean, quoted
from mads_core.support.urls import normalize_url

_OPTION_OF = {"budget.daily": "--daily-budget", "budget.currency": "--currency"}


@dataclass(frozen=True, kw_only=True)
class InitConfig(AgentConfig):
    """A `from_url` without a scheme means https. With `focus`, only the offer on that page is advertised."""

    from_url: str
    daily_budget: str | float | Decimal
    currency: str
    out_dir: str | Path = "."
    catalog_limit: int = CATALOG_LIMIT
    focus: bool = False
    force: bool = False
    web_search: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        problems = []
        if not self.start_url:
            problems.append(f"--from-url: {quoted(self.from_url)} is no web address, such as shop.example")
        if not 0 <= self.catalog_limit <= limits.CATALOG_ITEMS:
            problems.append(f"--catalog-limit: must be 0 to {limits.CATALOG_ITEMS:,}")
        try:
            if self.budget.daily < SMALLEST_BUDGET:
                problems.append(f"--daily-budget: must be at least {format_cents(SMALLEST_BUDGET)}")
        except InputError as failure:
            for key, _, message in (problem.partition(": ") for problem in failure.problems):
                problems.append(f"{_OPTION_OF[key]}: {message}")
        if problems:
            raise InputError(*problems)

    @property
    def start_url(self) -> str:
        typed = clean(self.from_url)
        has_scheme = "://" in typed.partition("?")[0]
        return normalize_url(typed if has_scheme else f"https://{typed.removeprefix('//')}") or ""

    @property
    def budget(self) -> Budget:
        return read_alone({"daily": self.daily_budget, "currency": self.currency}, "budget", read_budget)
