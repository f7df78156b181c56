"""The example shop, in a folder where a test may change it."""

import shutil

import tomlkit

from mads_core.input import load_input
from mads_core.run import RunConfig, generate, update
from tests.support.builders import EXAMPLES
from tests.support.inputs import picture
from tests.support.live import drawing

BOTH = ["shopping", "performance_max"]


class Shop:
    def __init__(self, folder):
        self.folder, self.out = folder / "shop", folder / "out"
        self.business, self.feed = self.folder / "business.toml", self.folder / "feed.tsv"
        shutil.copytree(EXAMPLES / "shop", self.folder)
        (self.folder / "logo.png").write_bytes(picture())
        self.set(brand={"logo": "logo.png"})

    def set(self, **tables):
        """None takes a key or a table out."""
        settings = tomlkit.parse(self.business.read_text(encoding="utf-8")).unwrap()
        for name, keys in tables.items():
            table = settings.pop(name, {}) | (keys or {})
            settings |= {name: {key: it for key, it in table.items() if it is not None}} if keys else {}
        self.business.write_text(tomlkit.dumps(settings), encoding="utf-8")

    def add(self, product_type, *titles):
        with self.feed.open("a", encoding="utf-8") as feed:
            for title in titles:
                page = f"https://copperlane.example/products/{title.replace(' ', '-')}"
                feed.write(f"{title}\t{title}\t\t{page}\t\tin_stock\t20.00 USD\tTarnwell\t{product_type}\n")

    def stock(self, product_type, availability):
        rows = [line.split("\t") for line in self.feed.read_text(encoding="utf-8").splitlines()]
        rows = [[*row[:5], availability, *row[6:]] if product_type in row[-1] else row for row in rows]
        self.feed.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")

    async def generate(self, drivers=None, **limits):
        config = RunConfig(out=self.out, **limits)
        outcome = await generate(load_input(self.business), drivers or drawing(), config=config)
        assert outcome.status == "success", (outcome.failure, outcome.issues)
        return outcome

    async def update(self, drivers=None, **limits):
        outcome = await update(self.out, drivers or drawing(), config=RunConfig(**limits), confirmed=True)
        assert outcome.status == "success", (outcome.failure, outcome.issues)
        return outcome


def campaign_of(outcome, kind):
    return next(each for each in outcome.account.campaigns if each.kind == kind)


def advertised(outcome, kind):
    """By running group, the listing groups that it includes."""
    return {
        group.name: [leaf.name for leaf in group.listings if not leaf.is_excluded]
        for group in campaign_of(outcome, kind).groups
        if group.may_spend
    }
