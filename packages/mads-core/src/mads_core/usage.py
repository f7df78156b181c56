"""What model calls have cost."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Usage:
    """`input_tokens` includes `cached_tokens`. `cost_usd` is None where no price is known."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost_usd: float | None = None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost_usd, other.cost_usd) if cost is not None]
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
            round(sum(costs), 8) if costs else None,
        )


@dataclass(frozen=True, slots=True)
class Totals:
    """A whole run, across its resumes."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    missions: int = 0
    failed_missions: int = 0
