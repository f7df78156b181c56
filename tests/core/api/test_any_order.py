"""Updates, people, pushes, faults and undoing, in random order."""

from random import Random

import pytest

from tests.support.editor import edit_file, kind_of
from tests.support.google_ads.views import contents, texts_of
from tests.support.mugs import SITE

NAMES = [
    "Lantern Mug",
    "Orchard Cup",
    "Quay Mug",
    "Birch Cup",
    "Cedar Mug",
    "Dune Mug",
    "Fern Cup",
    "Moss Mug",
]


class World:
    """`promises` hold for as long as nobody but mads acts."""

    def __init__(self, shop, live, chance):
        self.shop, self.live, self.account, self.chance = shop, live, live.account, chance
        self.promises, self.names = {}, [*NAMES]

    async def change_input(self):
        shop, chance = self.shop, self.chance
        item = chance.choice([*shop.items.values()])
        match chance.randrange(6):
            case 0:
                item["availability"] = chance.choice(["in stock", "out of stock"])
            case 1 if self.names:
                shop.add(self.names.pop())
            case 2 if self.names:
                item["title"] = self.names.pop()
            case 3:
                shop.settings["offer"] = f"Free shipping over ${chance.randint(41, 99)}."
            case 4:
                shop.settings |= {"daily": chance.randint(50, 90), "negatives": chance.choice([[], ["free"]])}
            case _:
                item["link"] = f"{SITE}/{item['id']}-{chance.randint(1, 99)}"
        assert (await shop.update(confirmed=True)).status == "success"

    async def edit_the_file(self):
        def change(rows):
            assets = [row for row in rows if kind_of(row) in ("Callout text", "Link Text")]
            rows.remove(self.chance.choice(assets))

        edit_file(self.shop.runs[-1], change)

    async def act_in_google_ads(self):
        account, chance = self.account, self.chance
        group = chance.choice(account.all("adGroup"))
        name, (ad,) = group["resourceName"], account.all("adGroupAd", group)
        match chance.randrange(5):
            case 4:
                account.update(account.get(campaign := group["campaign"]), status="PAUSED")
                self.promises[campaign] = lambda: account.get(campaign)["status"] == "PAUSED"
            case 0:
                account.update(group, cpcBidMicros=(bid := f"{chance.randint(301, 499)}0000"))
                self.promises["bid", name] = lambda: account.get(name)["cpcBidMicros"] == bid
            case 1 if group["status"] == "ENABLED":
                account.update(group, status="PAUSED")
                self.promises["pause", name] = lambda: account.get(name)["status"] == "PAUSED"
            case 2 if (keywords := account.all("adGroupCriterion", group))[1:]:
                account.remove(gone := chance.choice(keywords))
                self.promises[gone["resourceName"]] = lambda: (
                    account.get(gone["resourceName"])["status"] == "REMOVED"
                )
            case _:
                text = f"Our Own Line {chance.choice('ABCDEFG')}"
                texts = [text, *(each for each in texts_of(ad)[:-1] if not each.startswith("Our Own"))]
                account.update(ad["ad"], responsiveSearchAd__headlines=[{"text": each} for each in texts])
                self.promises["text", name] = lambda: text in texts_of(account.get(ad["resourceName"]))

    async def push(self):
        await self.live.push()
        await self.live.push()
        assert (self.live.sent, self.live.last_plan.kept) == ([], ())

    async def undo(self):
        run = self.chance.choice(self.shop.runs)
        await self.live.push(run)
        await self.live.push(run)
        assert self.live.sent == []

    async def push_and_lose_the_reply(self):
        fault = self.chance.choice(["lose reply", "lose request"])
        faults = iter([*[None] * self.chance.randrange(3), fault])
        self.live.google.fault = lambda method, body: next(faults) if method == "mutate" else None
        await self.live.push(expect=None)
        self.live.google.fault = lambda method, body: None

    async def pull(self):
        assert (await self.live.pull()).status == "success"


@pytest.mark.parametrize("seed", range(3))
async def test_nothing_is_doubled_and_no_persons_change_is_lost(running, live, seed):
    live.google.checks_replies = False
    world = World(running, live, chance := Random(seed))
    steps = [world.change_input, world.act_in_google_ads] * 2
    steps += [world.edit_the_file, world.push, world.undo, world.push_and_lose_the_reply, world.pull]
    for step in [*chance.choices(steps, k=16), world.push]:
        await step()
        assert [name for name, holds in world.promises.items() if not holds()] == []
    for campaign in contents(live.account).values():
        assets = [str(each["asset"]) for each in campaign["campaignAsset"]]
        assert len(set(assets)) == len(assets)
        assert {len(each["adGroupAd"]) for each in campaign["adGroup"]} == {1}
