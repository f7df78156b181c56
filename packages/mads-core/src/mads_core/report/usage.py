"""What the models did and cost, for any command that runs missions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mads_core.agent.runner import MissionState
from mads_core.report.figures import Figures
from mads_core.report.wording import Table
from mads_core.usage import Totals


@dataclass(frozen=True, slots=True)
class UsageSummary:
    """`missions` lists the unfinished ones first."""

    totals: Sequence[tuple[str, str]]
    missions: Table
    has_unfinished: bool


def summarize_usage(
    provider: str,
    model: str | None,
    missions: Mapping[str, MissionState],
    totals: Totals,
    figures: Figures,
    *,
    is_rule_based: bool,
) -> UsageSummary:
    def cost(dollars: float | None) -> str:
        if dollars is None:
            return "none" if is_rule_based or not missions else "not known"
        return figures.dollars(dollars)

    failed = f" ({figures.number(totals.failed_missions)} failed)" if totals.failed_missions else ""
    cached = sum(state.usage.cached_tokens for state in missions.values())
    of_which = f" ({figures.number(cached)} cached)" if cached else ""
    rows = tuple(
        (
            task_in_words(name),
            f"{state.status}: {state.reason}" if state.reason else state.status,
            *map(figures.number, (state.attempts, state.usage.input_tokens, state.usage.output_tokens)),
            cost(state.usage.cost_usd),
        )
        for name, state in sorted(missions.items(), key=lambda entry: entry[1].status == "finished")
    )
    return UsageSummary(
        totals=(
            ("Provider", f"{provider}, {model}" if model else provider),
            ("Tasks", figures.number(totals.missions) + failed),
            ("Input tokens", figures.number(totals.input_tokens) + of_which),
            ("Output tokens", figures.number(totals.output_tokens)),
            ("Text model cost", cost(totals.cost_usd)),
        ),
        missions=Table(("Task", "Result", "Attempts", "Input", "Output", "Cost"), rows, (2, 3, 4, 5)),
        has_unfinished=any(state.status != "finished" for state in missions.values()),
    )


def task_in_words(mission: str) -> str:
    """`Campaign green tea, part 2` for `campaign:green-tea:2`."""
    words = (f", part {each}" if each.isdigit() else f" {each}" for each in mission.split(":"))
    return "".join(words).replace("-", " ").strip().capitalize()
