"""Measure the named subjects, or all of them, and print one Markdown table."""

import argparse
import os
import pkgutil
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks.processes import compile_sources


def subjects():
    folder = Path(__file__).parent
    modules = (each.name for each in pkgutil.iter_modules([str(folder)]) if not each.ispkg)
    return [name for name in modules if b"\ndef measure(" in (folder / f"{name}.py").read_bytes()]


def machine():
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text(encoding="utf-8").splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"{next(names, platform.processor())}, {os.cpu_count()} cores, {platform.system()} "
        f"{platform.machine()}, Python {platform.python_version()}"
    )


def row(ratio):
    target = f"at {'most' if ratio.at_most else 'least'} {ratio.target:g}"
    cells = (ratio.work, f"{ratio.measured:.3g}", target, "yes" if ratio.met else "**no**", ratio.detail)
    return f"| {' | '.join(cells)} |"


def main():
    known = subjects()
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("subject", nargs="*", help=", ".join(known))
    chosen = parser.parse_args().subject or known
    if unknown := set(chosen) - set(known):
        parser.error(f"no subject {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    compile_sources()
    ratios = []
    for subject in chosen:
        print(f"Measuring {subject}", file=sys.stderr)
        # A process each, so that no subject pays for collecting another's garbage.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            ratios += process.submit(import_module(f"tests.benchmarks.{subject}").measure).result()
    print(f"{machine()}\n\n| Work | Measured | Target | Met | Detail |\n|---|---:|---|---|---|")
    print("\n".join(map(row, ratios)))
    return 0 if all(ratio.met for ratio in ratios) else 1


if __name__ == "__main__":
    sys.exit(main())
