"""Titles as shops really list them: with capitals, codes, sizes, slogans and more than a headline holds."""

import csv
import random

from mads_core.google import limits
from tests.support.inputs import as_csv

GRADES = ("", "", "", "", "No. 4", "FTGFOP1", "First Flush", "Reserve II", "Old Tree AAA")
FORMS = (
    "{name}",
    "{name}",
    "{name}",
    "{name} Tea",
    "{NAME} TEA ({year})",
    "{NAME} LOOSE LEAF TIN",
    "NEW! {name} {year}",
    "{name} #{code}",
    "{name} - 100 g Tin | SKU {code}",
    "{name}™ Loose Leaf [CLEARANCE]",
    "{name}® (Strainer Not Included)",
    "{name} (Whole Leaf) - Black/Gold Tin, Size 3.5 oz",
    "{name} w/ Scoop - Red",
    "{name} - Dented Tin",
    "{name} Loose Tea, Hand Picked & Fragrant for Teapots",
)


def mess_up(catalog, seed):
    """Rewrite a catalog of the shop's with such titles and no aliases. Give each title's proper name."""
    chance, names = random.Random(seed), {}
    with catalog.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    for row in rows:
        first, second, kind = row[0].split(maxsplit=2)
        name = " ".join(filter(None, (first, second, chance.choice(GRADES), kind)))
        title = chance.choice(FORMS).format(
            name=name,
            NAME=name.upper(),
            year=chance.choice((2025, 2026)),
            code=chance.randrange(10_000, 99_999),
        )
        names[title] = name if len(name) <= limits.HEADLINE else row[0]
        row[0], row[header.index("aliases")] = title, ""
    catalog.write_text(as_csv(header, *rows), encoding="utf-8", newline="")
    return names
