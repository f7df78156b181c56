"""How long the commands that do no work take to start."""

from tests.benchmarks.processes import MADS, PYTHON, fastest, run
from tests.benchmarks.ratio import Ratio

TARGETS = {"--help": 1.5, "providers": 5}


def measure() -> list[Ratio]:
    ratios = []
    for argument, target in TARGETS.items():
        ours, floor = fastest(
            lambda argument=argument: run(MADS, argument).seconds,
            lambda: run(PYTHON, "-c", "import click").seconds,
            trials=20,
        )
        detail = f"{ours * 1000:.0f} ms against {floor * 1000:.0f} ms"
        ratios.append(
            Ratio(f"`mads {argument}`, against importing click", ours / floor, target, True, detail)
        )
    return ratios
