"""A small shop whose files change, and the commands that a specialist runs on it."""

import csv

from mads_core.input import load_input
from mads_core.run import RunConfig, export_run, generate, pull, update
from tests.support.editor import GoogleAds
from tests.support.scripts import offline

SITE = "https://mugs.example"
BUSINESS = """
[business]
name = "Kiln Yard"
url = "{site}/"
language = "en-US"
locations = {locations}
goal = "Sell online"
description = "Kiln Yard is a pottery shop. We sell coffee mugs and tea cups. {offer}"
avoid = {avoid}
negatives = {negatives}

[budget]
daily = {daily}
currency = "USD"
max_cpc = {max_cpc}

[catalog]
file = "feed.tsv"
{more}"""


class Shop:
    """`items` are a Merchant Center feed's rows by id. `google` gets what each command writes."""

    def __init__(self, folder, names=("Harbor Mug", "Meadow Mug", "Summit Mug", "Willow Cup", "Ember Cup")):
        self.folder, self.out, self.items = folder, folder / "out", {}
        self.settings = {
            "locations": ["United States"],
            "offer": "Free shipping over $40.",
            "avoid": [],
            "negatives": [],
            "daily": 60,
            "max_cpc": 5,
            "more": "",
        }
        self.google = GoogleAds()
        for name in names:
            self.add(name)

    def add(self, name):
        key = name.lower().replace(" ", "-")
        self.items[key] = {
            "id": key,
            "title": name,
            "link": f"{SITE}/{key}",
            "description": "Thrown by hand in stoneware. Holds 12 oz.",
            "price": "18.00 USD",
            "availability": "in stock",
            "product_type": "Tea Cups" if "Cup" in name else "Coffee Mugs",
        }

    def save(self):
        with (self.folder / "feed.tsv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*next(iter(self.items.values()))], delimiter="\t")
            writer.writeheader()
            writer.writerows(self.items.values())
        path = self.folder / "business.toml"
        path.write_text(BUSINESS.format(site=SITE, **self.settings), encoding="utf-8")
        return path

    async def generate(self, drivers=None, **limits):
        config = RunConfig(out=self.out, **limits)
        return self.followed(await generate(load_input(self.save()), drivers or offline(), None, config))

    async def update(self, drivers=None, web=None, confirmed=False, today=None, **limits):
        self.save()
        return self.followed(
            await update(
                self.out, drivers or offline(), web, RunConfig(**limits), confirmed=confirmed, today=today
            )
        )

    async def export(self):
        outcome = await export_run(self.out)
        return outcome if outcome.run_dir == self.last.run_dir else self.followed(outcome)

    async def pull(self, **options):
        return self.followed(
            await pull(self.google.export(self.folder / "export.csv"), into=self.out, **options)
        )

    def followed(self, outcome):
        if outcome.status == "success" and not outcome.is_untouched:
            self.google.follow(outcome)
            assert self.google.differences(outcome.run_dir) == []
            self.last = outcome
        return outcome

    def group(self, name):
        return next(
            each
            for campaign in self.last.account.campaigns
            for each in campaign.ad_groups
            if each.name == name
        )

    def campaign(self, intent):
        return next(each for each in self.last.account.campaigns if each.id == f"kiln-yard-{intent}")

    @property
    def runs(self):
        return sorted(self.out.glob("2*"))
