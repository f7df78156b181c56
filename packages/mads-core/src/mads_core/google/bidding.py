"""How a campaign bids. Each strategy holds only its own amounts."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from mads_core.google import limits
from mads_core.support.money import Cents
from mads_core.support.numbers import parse_number
from mads_core.support.text import quoted

# From here on, a bare number may well be a percentage.
DOUBTFUL_RETURN = 50
RETURN_DECIMALS = 4


class Strategy(StrEnum):
    MANUAL_CPC = "manual_cpc"
    MAXIMIZE_CLICKS = "maximize_clicks"
    MAXIMIZE_CONVERSIONS = "maximize_conversions"
    MAXIMIZE_CONVERSION_VALUE = "maximize_conversion_value"
    OTHER = "other"

    @property
    def needs_tracking(self) -> bool:
        return self in (Strategy.MAXIMIZE_CONVERSIONS, Strategy.MAXIMIZE_CONVERSION_VALUE)


@dataclass(frozen=True, slots=True)
class ManualCpc:
    title = "Manual CPC"

    strategy: Literal[Strategy.MANUAL_CPC] = Strategy.MANUAL_CPC


@dataclass(frozen=True, slots=True)
class MaximizeClicks:
    title = "Maximize clicks"

    cap: Cents | None = None
    strategy: Literal[Strategy.MAXIMIZE_CLICKS] = Strategy.MAXIMIZE_CLICKS


@dataclass(frozen=True, slots=True)
class MaximizeConversions:
    title = "Maximize conversions"

    target_cpa: Cents | None = None
    strategy: Literal[Strategy.MAXIMIZE_CONVERSIONS] = Strategy.MAXIMIZE_CONVERSIONS


@dataclass(frozen=True, slots=True)
class MaximizeConversionValue:
    """`target_roas` is the value that each unit spent should bring back: 4 for 400%."""

    title = "Maximize conversion value"

    target_roas: float | None = None
    strategy: Literal[Strategy.MAXIMIZE_CONVERSION_VALUE] = Strategy.MAXIMIZE_CONVERSION_VALUE


@dataclass(frozen=True, slots=True)
class OtherBidding:
    """A strategy that mads does not model, by Google's name for it. Without one, the strategy is unknown."""

    title: str = ""
    strategy: Literal[Strategy.OTHER] = Strategy.OTHER


Bidding = ManualCpc | MaximizeClicks | MaximizeConversions | MaximizeConversionValue | OtherBidding


def parse_return(text: str) -> float:
    """`4`, `4x` or `400%`, as a ratio. A `ValueError` says what to write."""
    is_percent = text.endswith("%")
    number = parse_number(text.rstrip("%x "), whole=is_percent)
    if not number:
        raise ValueError(f"{quoted(text)} is no return above 0; write it like 4, or 400%")
    if not is_percent and number >= DOUBTFUL_RETURN:
        raise ValueError(f"{text} is ambiguous; write {text}% or {number * 100:f}%")
    percent = number if is_percent else number * 100
    if not limits.RETURN_PERCENT.least <= percent <= limits.RETURN_PERCENT.most:
        raise ValueError(f"{percent:f}% is no return that Google takes; write {limits.RETURN_PERCENT}%")
    return round(float(percent / 100), RETURN_DECIMALS)
