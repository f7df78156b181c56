"""A folder of runs, and the fake Google Ads that it is pushed to."""

from contextlib import asynccontextmanager

from mads_core.google.api import open_customer
from mads_core.google.changes import is_visible
from mads_core.images import SolidImageModel
from mads_core.input import load_input
from mads_core.run import Drivers, RunConfig, generate, plan_push, pull, push
from mads_providers import GoogleAdsClient
from tests.support.google_ads import CUSTOMER
from tests.support.inputs import as_csv, picture, write_business
from tests.support.scripts import offline

EVERY_KIND = ["search", "performance_max", "demand_gen", "app_installs"]


@asynccontextmanager
async def customer_of(google, number=CUSTOMER):
    async with GoogleAdsClient(google.settings) as api:
        yield await open_customer(api, number)


class Live:
    def __init__(self, google, out):
        self.google, self.account, self.out = google, google.account, out

    async def plan(self, run=None, **options):
        async with customer_of(self.google) as customer:
            return await plan_push(run or self.out, customer, **options)

    async def push(self, run=None, *, enable=False, alike=None, choose=None, expect="success", **options):
        """`sent` is then what went to Google."""
        before = len(self.google.operations)
        async with customer_of(self.google) as customer:
            self.last_plan = await plan_push(
                run or self.out, customer, enable=enable, alike=alike, choose=choose
            )
            result = await push(self.last_plan, **options)
        self.sent = self.google.operations[before:]
        assert expect in (None, result.status), (result.failure, result.issues)
        return result

    async def pull(self, **options):
        async with customer_of(self.google) as customer:
            return await pull(customer, into=self.out, **options)

    async def assert_in_step(self):
        """Nothing is left to send, and nothing to take in."""
        await self.push()
        assert (self.sent, self.last_plan.changes, self.last_plan.kept) == ([], (), ())
        outcome = await self.pull()
        assert (outcome.status, [*filter(is_visible, outcome.changes)]) == ("success", [])
        assert ([each for each in outcome.files if "changes" in each], outcome.steps) == ([], ())

    def group(self, name):
        return self.account.named("adGroup", name)

    def inside(self, kind, group):
        return self.account.all(kind, self.group(group))


def write_every_kind(folder, **business):
    teas = [
        (tea, f"https://tea.example/{n}", "Tea", f"{n + 4}.50")
        for n, tea in enumerate(("Sencha", "Assam Gold", "Earl Grey"))
    ]
    (folder / "catalog.csv").write_text(as_csv(("name", "url", "category", "price"), *teas), encoding="utf-8")
    if not (folder / "logo.png").exists():
        (folder / "logo.png").write_bytes(picture())
    write_business(
        folder,
        business={"conversion_tracking": True, "phone": "+1 512 555 0100"} | business,
        budget={"daily": 200},
        catalog={"file": "catalog.csv"},
        brand={"logo": "logo.png"},
        app={"store": "google_play", "id": "example.tea"},
        promotions=[
            {
                "target": "Tea",
                "percent_off": 15,
                "code": "LEAF15",
                "starts": "2020-01-01",
                "ends": "2099-12-31",
            },
            {"target": "Tins", "amount_off": 5, "orders_over": 40},
        ],
        google_ads={"tracking_template": "{lpurl}?c={mads_campaign}", "labels": ["mads", "Tea"]},
        campaigns={"formats": EVERY_KIND},
    )
    return folder / "business.toml"


def drawing():
    return Drivers(offline().campaign, image_model=SolidImageModel())


async def generated(business, out, **limits):
    outcome = await generate(load_input(business), drawing(), config=RunConfig(out=out, **limits))
    assert outcome.status == "success", outcome.issues
    return outcome
