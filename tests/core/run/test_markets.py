"""Each market is an advertiser of its own, and those that differ only in place are written once."""

from contextlib import closing

import pytest

from mads_core.agent import ChatError, LoopDriver
from mads_core.check import check
from mads_core.editing import saving
from mads_core.editing.edited_run import EditedRun
from mads_core.editing.edits import Add, Drop
from mads_core.errors import InputError
from mads_core.events import EventLog
from mads_core.google.entity import Status
from mads_core.google.walk import serving, texts_of, walk
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import Drivers, RunConfig, export_run, generate, pull, revise, update
from tests.support.editor import ACCOUNT_FILE, CHANGES_FILE, edit_file, row_of
from tests.support.mugs import SITE, Shop
from tests.support.scripts import FINISH, FunctionModel, call, doubting, offline, turn

TOWNS = ["Austin", "Dallas", "San Antonio"]
MORE_TOWNS = ["Houston", "Waco", "Plano", "Laredo", "Lubbock", "Irving", "Amarillo", "Frisco", "Odessa"]


def office(town, daily=20, state="Texas", **more):
    return {"name": town, "locations": [f"{town}, {state}, United States"], "daily": daily} | more


class Chain(Shop):
    def __init__(self, folder, *markets):
        super().__init__(folder)
        self.markets = list(markets or map(office, TOWNS))

    def save(self):
        if self.markets:
            self.settings["daily"] = sum(each["daily"] for each in self.markets)
        path = super().save()
        tables = (
            "\n[[markets]]\n" + "".join(f"{key} = {value!r}\n" for key, value in each.items())
            for each in self.markets
        )
        path.write_text(path.read_text("utf-8") + "".join(tables), encoding="utf-8")
        return path

    def campaigns(self, market):
        return [each for each in serving(self.last.account).campaigns if each.name.endswith(f" - {market}")]

    def words(self, market):
        nodes = (node for campaign in self.campaigns(market) for node in walk(campaign))
        wanted = (node.entity for node in nodes if node.part not in ("negatives", "locations"))
        return " | ".join(text for each in wanted for text in (each.label, *texts_of(each))).lower()


class Team:
    """A model that writes as the offline drafter does, but for a local headline, and its auditor."""

    def __init__(self, doubts=()):
        self.writer, self.auditor, self.fails_in = FunctionModel(self._write), doubting(*doubts), None
        self.drivers = Drivers(LoopDriver(self.writer), auditor=LoopDriver(self.auditor))

    async def _write(self, request, brief):
        market = brief["business"].get("market", "")
        if market == self.fails_in:
            raise ChatError("down")
        if brief["mission"] == "rewrite":
            new = [
                {"number": each["number"], "text": f"Pots {each['number']} for {market}"}
                for each in brief["texts"]
            ]
            return turn(call("replace_texts", texts=new), FINISH)
        if brief["mission"] == "revise":
            (first, *_), is_meant = brief["present_campaigns"], market in brief["revision"]["instruction"]
            return turn(
                *[call("rename", campaign=first["name"], new_name=f"First - {market}")] * is_meant, FINISH
            )
        reply = await OfflineModel().complete(request)
        for each in (each for each in reply.tool_calls if each.name == "set_brand_kit"):
            each.arguments["headlines"] = [f"Loved in {market}", *each.arguments["headlines"][:-1]]
        return reply

    @property
    def markets(self):
        return {brief["business"].get("market") for brief in self.writer.briefs}


@pytest.fixture
async def chain(tmp_path):
    chain = Chain(tmp_path)
    await chain.generate(Team().drivers)
    return chain


def problems(chain):
    with pytest.raises(InputError) as raised:
        load_input(chain.save())
    return [each.partition(": ")[0] for each in raised.value.problems]


async def test_each_market_has_its_own_campaigns_and_names_no_other_town(tmp_path):
    own = {"url": f"{SITE}/dallas", "phone": "(214) 555-0100", "schedule": ["Mon 09:00-17:00"]}
    chain = Chain(tmp_path, office("Austin", 30), office("Dallas", 70, **own), office("San Antonio"))
    await chain.generate(Team().drivers)
    for town, daily in zip(TOWNS, (3000, 7000, 2000), strict=True):
        campaigns = chain.campaigns(town)
        assert sum(each.daily_budget for each in campaigns) == daily
        assert {place.name.split(",")[0] for each in campaigns for place in each.locations} == {town}
        assert [each for each in TOWNS if f"loved in {each.lower()}" in chain.words(town)] == [town]
        assert [each for each in TOWNS if each.lower() in chain.words(town)] == [town]
    brand = chain.campaigns("Dallas")[0]
    assert brand.ad_groups[0].ads[0].final_url == own["url"]
    assert own["phone"] in [each.label for each in brand.assets]
    assert (len(brand.schedule), chain.campaigns("Austin")[0].schedule) == (1, ())


async def test_twelve_offices_cost_what_one_does(tmp_path):
    requests = []
    for towns in (TOWNS[2:], TOWNS + MORE_TOWNS):
        (folder := tmp_path / str(len(towns))).mkdir()
        team, chain = Team(), Chain(folder, *map(office, towns))
        outcome = await chain.generate(team.drivers)
        assert (len(outcome.account.campaigns) % len(towns), outcome.audited.unread) == (0, 0)
        chain.add("Amber Mug")
        chain.settings["offer"] = "Free shipping over $50."
        await chain.update(team.drivers)
        assert all("amber mug" in chain.words(each) and "$40" not in chain.words(each) for each in towns)
        requests.append(len(team.writer.briefs) + len(team.auditor.briefs))
    assert requests[0] == requests[1]


@pytest.mark.parametrize(("offer", "largest"), [("", 2), ("Our Dallas shop gives 10% off.", 3)])
async def test_markets_that_are_written_apart_size_their_batches_to_a_share_of_the_slots(
    tmp_path, offer, largest
):
    team, chain = Team(), Chain(tmp_path)
    team.writer.caches_prompts, chain.settings["offer"] = True, offer
    await chain.generate(team.drivers, parallel=8)
    assert (
        max(len(each.get("campaign", {}).get("planned_ad_groups", ())) for each in team.writer.briefs)
        == largest
    )


async def test_what_one_auditor_sends_back_is_mended_in_every_town(tmp_path):
    chain = Chain(tmp_path)
    await chain.generate(Team().drivers)
    team = Team(doubts=["Loved"])
    chain.settings["offer"] += " Open since 2020."
    await chain.update(team.drivers)
    assert [("loved" in chain.words(each), f"for {each.lower()}" in chain.words(each)) for each in TOWNS] == [
        (False, True)
    ] * 3
    assert len(team.markets) == 1


async def test_a_fact_of_one_town_reaches_no_other(tmp_path):
    team, chain = Team(), Chain(tmp_path)
    chain.settings["offer"] = "We are in Austin, Dallas and San Antonio. Our Dallas shop gives 10% off."
    await chain.generate(team.drivers)
    told = {brief["business"]["market"]: brief["business"]["description"] for brief in team.writer.briefs}
    assert {market: "10%" in text for market, text in told.items()} == {"Dallas": True, "San Antonio": False}
    row = {"Campaign": chain.campaigns("Austin")[0].name}
    edit_file(
        chain.last.run_dir,
        lambda rows: rows.extend(row | {"Callout text": each} for each in ("10% Off", "Also in Dallas")),
    )
    refused = (await export_run(chain.out)).issues
    assert [(each.code, "another market" in each.message) for each in refused] == [
        ("E41", False),
        ("E05", True),
    ]
    found = await check(chain.last.run_dir / ACCOUNT_FILE, load_input(chain.save()))
    assert [each.code for each in found.errors] == ["E41", "E05"]


def test_all_that_is_said_of_one_town_stays_there(tmp_path):
    chain = Chain(tmp_path, office("Austin"), office("Dallas"))
    chain.settings["offer"] = r"Our Dallas shop has a kiln. It fires daily.\nWe ship."
    path = chain.save()
    more = 'offers = ["dallas classes", "glazing"]\n'
    more += '[[promotions]]\ntarget = "Dallas Mugs"\npercent_off = 20\n[budget]'
    path.write_text(path.read_text("utf-8").replace("[budget]", more), encoding="utf-8")
    advertiser = load_input(path)
    said = [
        (each.business.offers, len(each.sales), "fires" in each.business.description)
        for each in advertiser.markets
    ]
    assert said == [(("glazing",), 0, False), (("dallas classes", "glazing"), 1, True)]
    austin = advertiser.markets[0].business
    assert (austin.negatives, austin.description.endswith("We ship.")) == (("dallas",), True)
    assert '"It fires daily."' in "".join(advertiser.notes)


def test_a_market_on_another_site_gets_none_of_this_ones_pages(tmp_path):
    advertiser = load_input(
        Chain(tmp_path, office("Austin"), office("Dallas", url="https://kiln.example/")).save()
    )
    assert [len(each.catalog) for each in advertiser.markets] == [5, 0]
    assert "give it its own catalog" in "".join(advertiser.notes)


@pytest.mark.parametrize(("line", "more"), [("Licensed in Austin.", {}), ("Licensed.", {"language": "es"})])
def test_a_pinned_line_that_does_not_suit_a_market_is_refused(tmp_path, line, more):
    chain = Chain(tmp_path, office("Austin"), office("Dallas", **more))
    chain.settings["more"] = f'[[pinned]]\ntext = "{line}"\nposition = "description 1"'
    assert problems(chain) == ["markets[1].pinned"]
    chain.markets[1]["pinned"] = []
    assert [len(each.pinned) for each in load_input(chain.save()).markets] == [1, 0]


def test_a_markets_own_pinned_line_stands_beside_the_legal_one(tmp_path):
    chain = Chain(tmp_path, office("Austin"), office("Dallas"))
    chain.settings["more"] = '[[pinned]]\ntext = "Capital at risk."\nposition = "description 1"'
    own = '[[markets.pinned]]\ntext = "Open Late"\nposition = "headline 2"'
    (path := chain.save()).write_text(path.read_text("utf-8") + own, encoding="utf-8")
    assert [each.text for each in load_input(path).markets[1].pinned] == ["Capital at risk.", "Open Late"]


def test_a_fact_or_a_page_of_one_state_or_country_reaches_no_other(tmp_path):
    places = {"Dallas": "Dallas, Texas, United States", "Florida": "Florida, United States", "UK": "GB"}
    places["Texas"] = "Texas, United States"
    chain = Chain(tmp_path, *(office(name, locations=[place]) for name, place in places.items()))
    chain.settings["offer"] = "Licensed in Texas. Free UK shipping."
    page = f'pages = [{{name = "Repairs", url = "{SITE}/dallas/repairs"}}]\n[budget]'
    (path := chain.save()).write_text(path.read_text("utf-8").replace("[budget]", page), encoding="utf-8")
    told = (each.business for each in load_input(path).markets)
    found = [("Texas" in each.description, "UK" in each.description, len(each.pages)) for each in told]
    assert found == [(True, False, 1), (False, False, 0), (False, True, 0), (True, False, 0)]


async def test_a_town_that_is_called_as_its_state_is_swapped_for_a_town(tmp_path):
    chain = Chain(tmp_path, office("New York", state="New York"), office("Chicago", state="Illinois"))
    await chain.generate(Team().drivers)
    assert ("loved in chicago" in chain.words("Chicago"), "illinois" in chain.words("Chicago")) == (
        True,
        False,
    )


async def test_ads_follow_a_market_to_another_town_unless_a_fact_stays_behind(chain):
    chain.markets[0]["locations"] = office("Waco")["locations"]
    chain.settings["offer"] += " Serving Austin since 1998."
    with pytest.raises(InputError, match=r'"Serving Austin since 1998\." still names'):
        await chain.update(Team().drivers)
    chain.settings["offer"] = "Free shipping over $40."
    await chain.update(Team().drivers)
    assert "loved in waco" in chain.words("Austin")


async def test_a_town_that_a_market_has_lost_leaves_its_ads(tmp_path):
    both = office("Austin", locations=[*office("Austin")["locations"], *office("Waco")["locations"]])
    chain = Chain(tmp_path, both)
    await chain.generate(Team().drivers)
    both["locations"].pop(0)

    async def drop(request, brief):
        return turn(
            call("replace_texts", texts=[{"number": it["number"], "text": ""} for it in brief["texts"]]),
            FINISH,
        )

    await chain.update(Drivers(LoopDriver(FunctionModel(drop))))
    assert "loved in austin" not in chain.words("Austin")
    assert (await chain.update()).is_untouched


async def test_a_state_goes_with_its_town(tmp_path):
    async def write(request, brief):
        reply = await OfflineModel().complete(request)
        for each in (each for each in reply.tool_calls if each.name == "set_brand_kit"):
            each.arguments["headlines"] = [
                "Loved in Portland, OR",
                "Your OR Shop in Oregon",
                *each.arguments["headlines"][:-2],
            ]
        return reply

    chain = Chain(tmp_path, office("Portland", state="Oregon"), office("Austin"))
    await chain.generate(Drivers(LoopDriver(FunctionModel(write))))
    assert {"loved in austin, tx", "your tx shop in texas"} <= {*chain.words("Austin").split(" | ")}


async def test_a_market_with_its_own_catalog_and_language_is_written_for_itself(tmp_path):
    (tmp_path / "es.csv").write_text(f"name,url\nTaza Puerto,{SITE}/es/taza\n", encoding="utf-8")
    spanish = office("Laredo", language="es-US")
    chain = Chain(tmp_path, office("Austin"), spanish)
    with pytest.raises(InputError, match=r"markets\[1\].*its own description, catalog in es-US"):
        await chain.generate()
    spanish |= {"description": "Kiln Yard es una alfarería. Vendemos tazas.", "catalog.file": "es.csv"}
    outcome = await chain.generate()
    assert [
        ("taza puerto" in chain.words(each), "harbor" in chain.words(each)) for each in ("Austin", "Laredo")
    ] == [(False, True), (True, False)]
    assert (outcome.run_dir / "input" / "es.csv").is_file()
    assert (await chain.update()).is_untouched


async def test_overlapping_places_are_a_warning(tmp_path):
    chain = Chain(
        tmp_path, office("Austin"), {"name": "Texas", "locations": ["Texas, United States"], "daily": 20}
    )
    assert [
        each.message.split(" reach")[0] for each in (await chain.generate()).issues if each.code == "W26"
    ] == ['the markets "Austin" and "Texas"']


@pytest.mark.parametrize(
    ("second", "keys"),
    [
        (office("austin"), ["markets[1].name"]),
        (office("Dallas", 0.5), ["markets[1].daily"]),
        (office("Dallas", locations=[]), ["markets[1].locations"]),
        (office("Dallas", language="xx", goal="More"), ["markets[1].language", "markets[1].goal"]),
        (office("Dallas", phone="12"), ["markets[1].phone"]),
        (office("Dallas") | {"catalog.file": "none.csv"}, ["markets[1].catalog.file"]),
    ],
)
def test_a_bad_market_is_refused_with_its_key(tmp_path, second, keys):
    assert problems(Chain(tmp_path, office("Austin"), second)) == keys


def test_a_fault_of_the_business_is_named_once_and_budgets_must_add_up(tmp_path):
    chain = Chain(tmp_path)
    chain.settings["avoid"] = [5]
    path = chain.save()
    path.write_text(path.read_text("utf-8").replace("daily = 60", "daily = 61"), encoding="utf-8")
    with pytest.raises(InputError, match=r"add up to 60\.00") as raised:
        load_input(path)
    assert [each.partition(":")[0] for each in raised.value.problems] == ["business.avoid[0]", "budget.daily"]


async def test_an_edit_stays_in_its_market_through_a_new_budget(chain):
    name = chain.campaigns("Dallas")[1].name
    edit_file(
        chain.last.run_dir,
        lambda rows: row_of(rows, "", "Harbor Mug", Campaign=name).update({"Max CPC": "4.44"}),
    )
    chain.markets[0]["daily"] = 50
    await chain.update()
    bids = [
        max(group.max_cpc for each in chain.campaigns(town) for group in each.ad_groups) for town in TOWNS
    ]
    assert [each == 444 for each in bids] == [False, True, False]
    assert [sum(each.daily_budget for each in chain.campaigns(town)) for town in TOWNS] == [5000, 2000, 2000]
    assert (await chain.update()).is_untouched
    assert CHANGES_FILE not in (await chain.pull()).files


async def test_markets_come_go_and_are_renamed(chain):
    team, ids = Team(), [each.id for each in chain.campaigns("Austin")]
    chain.markets = [office("Austin", name="Capital"), office("San Antonio"), office("Waco")]
    outcome = await chain.update(team.drivers)
    assert ([each.id for each in chain.campaigns("Capital")], chain.campaigns("Dallas")) == (ids, [])
    assert ("loved in waco" in chain.words("Waco"), team.writer.briefs) == (True, [])
    assert "campaigns of Dallas, so they stop" in outcome.cautions[0]
    chain.markets.append(office("Dallas"))
    await chain.update(team.drivers)
    assert len(chain.campaigns("Dallas")) == len(ids)
    chain.markets = []
    with pytest.raises(InputError, match="keep at least one"):
        await chain.update()


async def test_an_undivided_account_becomes_its_first_market(tmp_path):
    chain = Chain(tmp_path)
    chain.markets = []
    ids = [each.id for each in (await chain.generate()).account.campaigns]
    chain.markets = [office("Austin"), office("Dallas")]
    await chain.update()
    assert ([each.id for each in chain.campaigns("Austin")], len(chain.campaigns("Dallas"))) == (
        ids,
        len(ids),
    )


async def test_a_sold_out_item_pauses_everywhere_with_no_writer(chain):
    chain.items["harbor-mug"]["availability"] = "out of stock"
    outcome = await export_run(chain.out, advertiser=load_input(chain.save()))
    groups = [
        group for each in outcome.account.campaigns for group in each.ad_groups if group.name == "Harbor Mug"
    ]
    assert [each.status for each in groups] == [Status.PAUSED] * 3


async def test_a_plan_and_a_failed_run_are_resumed(tmp_path):
    team, chain = Team(), Chain(tmp_path)
    planned = await chain.generate(team.drivers, plan_only=True)
    assert (planned.status, len(team.writer.briefs), len(planned.account.campaigns) % 3) == ("planned", 1, 0)
    team.fails_in, resume = "San Antonio", RunConfig(resume=planned.run_dir, mission_retries=0)
    assert (await generate(None, team.drivers, None, resume)).status == "incomplete"
    team.fails_in = None
    chain.followed(await generate(None, team.drivers, None, resume))
    assert ("loved in dallas" in chain.words("Dallas"), team.markets) == (True, {"San Antonio"})


async def test_each_markets_planner_reads_an_instruction(chain):
    outcome = await revise(chain.out, "Rename the first campaign in Dallas", Team().drivers)
    assert [each.after.name for each in outcome.changes] == ["First - Dallas"]


async def test_an_adopted_campaign_joins_the_market_that_it_is_named_for(chain, tmp_path):
    export, out = chain.google.export(tmp_path / "export.csv"), tmp_path / "adopted"
    for row in (row for row in chain.google.rows if "Campaign Status" in row):
        row["Campaign Status"] = "Enabled"
    await pull(chain.google.export(export), load_input(chain.save()), config=RunConfig(out=out))
    chain.markets[1]["daily"] = 40
    chain.save()
    chain.last = await update(out, offline())
    assert [sum(each.daily_budget for each in chain.campaigns(town)) for town in TOWNS] == [2000, 4000, 2000]


async def edited_in_the_browser(chain, *edits):
    with closing(await EditedRun.open(chain.out)) as edited_run:
        for each in edits:
            edited_run.add(each)
        assert edited_run.faults == []
        return await saving.save(
            edited_run.opened, edited_run.stage, None, RunConfig(), EventLog(None), replaces=False
        )


async def test_a_group_that_is_added_in_the_browser_has_its_own_markets_lines_and_page(tmp_path):
    chain = Chain(tmp_path, office("Austin"), office("Dallas", url=f"{SITE}/dallas"))
    await chain.generate(Team().drivers)
    added = Add((chain.campaigns("Dallas")[1].id, "ad_groups"), "group", {"name": "Big Bowls"})
    chain.followed(await edited_in_the_browser(chain, added))
    ad = chain.group("Big Bowls").ads[0]
    assert (ad.final_url, "Loved in Dallas" in ad.headlines) == (f"{SITE}/dallas", True)


async def test_one_markets_plan_is_corrected_before_the_writing(tmp_path):
    chain = Chain(tmp_path)
    planned = await chain.generate(plan_only=True)
    await edited_in_the_browser(chain, Drop(("kiln-yard-catalog-dallas", "groups", "ember-cup")))
    chain.followed(await generate(None, offline(), None, RunConfig(resume=planned.run_dir)))
    groups = [[group.name for each in chain.campaigns(town) for group in each.groups] for town in TOWNS]
    assert ["Ember Cup" in each for each in groups] == [True, False, True]
