"""Loading a catalog takes time in proportion to its size."""

import tempfile
import time
from pathlib import Path

from mads_core.input import limits, load_input
from tests.benchmarks.ratio import Ratio, against_a_tenth
from tests.support.inputs import write_business

# Names repeat on purpose: numbering their ids is where a loader turns quadratic.
FORMATS = {
    "catalog.csv": (
        "name,url,category,aliases,notes",
        'Chá Verde {name},https://tea.example/p/{index},Shelf {name},cha {index}|tea,"Mild, sweet leaf."',
    ),
    "Shopify export": (
        "Handle,Title,Body (HTML),Type,Published,Variant Price",
        'tea-{index},Chá Verde {name},"<p>Mild, sweet leaf.</p>",Shelf {name},true,4.50',
    ),
}


def seconds_to_load(header: str, row: str, items: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = (row.format(index=index, name=index % 50) for index in range(items))
        (folder / "catalog.csv").write_text("\n".join((header, *rows)), encoding="utf-8")
        business = write_business(folder, catalog={"file": "catalog.csv"})
        timings = []
        for _ in range(3):
            started = time.process_time()
            loaded = len(load_input(business).catalog)
            timings.append(time.process_time() - started)
        assert loaded == items
        return min(timings)


def measure() -> list[Ratio]:
    most = limits.CATALOG_ITEMS
    ratios = []
    for name, (header, row) in FORMATS.items():
        tenth, whole = (seconds_to_load(header, row, items) for items in (most // 10, most))
        ratios.append(against_a_tenth(f"Load a {name} of {most:,} items (CPU)", whole, tenth))
    return ratios
