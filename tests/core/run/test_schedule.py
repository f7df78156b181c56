"""Which missions run beside which. A test that waits at a barrier passes only if all reach it together."""

import asyncio

import pytest

from mads_core.agent import ChatError, LoopDriver
from mads_core.google.walk import texts_of, walk
from mads_core.run import Drivers, RunConfig, generate
from tests.support.builders import KIT, make_input, make_item
from tests.support.scripts import (
    FINISH,
    SET_KIT,
    FunctionModel,
    assets,
    call,
    campaign,
    doubting,
    group,
    turn,
)

TEAS = [f"{first} {kind}" for first in ("Hill", "Lake", "Moon", "Pine") for kind in ("Assam", "Mint", "Chai")]
TEAS += ["Sencha Tea", "Oolong Tea", "Puerh Tea", "Wholesale Tea"]
SET_PLAN = call("set_account_plan", campaigns=[campaign(groups=TEAS)])
NEGATIVES = [{"text": text, "match": "phrase"} for text in ("jobs", "wholesale")]


def owned(brief):
    return [each["name"] for each in brief.get("campaign", {}).get("planned_ad_groups", ())]


def closes(brief):
    return brief.get("set_negatives_and_assets", False)


def plain_turn(brief):
    if brief["mission"] == "plan":
        parts = {"brand_kit": [SET_KIT], "campaigns": [SET_PLAN], None: [SET_KIT, SET_PLAN]}
        return turn(*parts[brief.get("your_part")], FINISH)
    groups = [call("upsert_ad_group", **group(name)) for name in owned(brief)]
    return turn(*groups, *([call("set_assets", **assets())] if closes(brief) else ()), FINISH)


class Hosted(FunctionModel):
    """`before` may wait, raise, or give a reply in place of the plain one."""

    parallel, caches_prompts = 100, True

    def __init__(self, before=None):
        super().__init__(self._reply)
        self._before, self._now, self.most_at_once = before, 0, 0

    async def _reply(self, request, brief):
        self._now += 1
        self.most_at_once = max(self.most_at_once, self._now)
        try:
            await asyncio.sleep(0)
            return (self._before and await self._before(brief)) or plain_turn(brief)
        finally:
            self._now -= 1

    @property
    def shares(self):
        return [len(owned(each)) for each in self.briefs if owned(each)]


class Local(Hosted):
    parallel, caches_prompts = 8, False


async def run(model, out, auditor=None, advertiser=None, **config):
    drivers = Drivers(LoopDriver(model), auditor=auditor and LoopDriver(auditor))
    advertiser = None if "resume" in config else advertiser or make_input()
    config = RunConfig(out=out, mission_retries=0, mission_timeout=30, **config)
    return await generate(advertiser, drivers, None, config)


async def test_the_kit_is_written_beside_the_plan_and_before_any_group(tmp_path):
    both = asyncio.Barrier(2)

    async def meet(brief):
        if brief["mission"] == "plan":
            await both.wait()

    model = Hosted(meet)
    assert (await run(model, tmp_path)).exit_code == 0
    assert {tuple(each["brand_kit"]["headlines"]) for each in model.briefs[2:]} == {KIT.headlines}


async def test_the_kits_writer_cannot_replace_the_plan(tmp_path):
    replies = iter([turn(SET_KIT, call("set_account_plan", campaigns=[campaign("Other")]), FINISH)])

    async def overreach(brief):
        return next(replies, None) if brief.get("your_part") == "brand_kit" else None

    result = await run(Hosted(overreach), tmp_path)
    assert [each.name for each in result.account.campaigns] == ["Teas"]


async def test_all_groups_and_the_assets_are_written_at_once(tmp_path):
    everyone = asyncio.Barrier(9)

    async def meet(brief):
        if brief["mission"] == "campaign":
            await everyone.wait()

    model = Hosted(meet)
    assert (await run(model, tmp_path)).exit_code == 0
    assert model.shares == [2] * 8
    for brief in model.briefs[2:]:
        assert sorted(owned(brief) + brief["other_ad_groups"]) == sorted(TEAS)


@pytest.mark.parametrize(("parallel", "shares"), [(1, [6, 5, 5]), (5, [4] * 4)])
async def test_a_users_limit_is_a_cap_that_batches_grow_to_fit(tmp_path, parallel, shares):
    model = Hosted()
    assert (await run(model, tmp_path, parallel=parallel)).exit_code == 0
    assert (model.most_at_once, model.shares) == (parallel, shares)


@pytest.mark.parametrize(("shelves", "patterns"), [(4, [2, 2]), (60, [4] * 15)])
async def test_patterns_and_their_misfits_make_no_more_small_missions_than_slots(tmp_path, shelves, patterns):
    catalog = tuple(make_item(f"Sencha {n}", category=f"Shelf {n % shelves}") for n in range(60))
    ad = {"headlines": ["{name}", "Buy {name}", "Now 20% Off"], "descriptions": ["Fresh tea."]}

    async def fit_nothing(brief):
        if brief.get("your_part") == "campaigns":
            return turn(
                call("set_account_plan", campaigns=[campaign(groups=[], catalog_groups=[{}])]), FINISH
            )
        pattern = {"default_cpc": 0.5, "keywords": {"variants": ["{name} tea"]}, "rsa": ad}
        calls = [
            call("set_group_pattern", category=each["category"], **pattern)
            for each in brief.get("categories", ())
            if brief["mission"] == "patterns"
        ]
        # A pattern that fits so few is questioned once.
        return calls and turn(*calls, *calls, FINISH)

    model = Hosted(fit_nothing)
    result = await run(model, tmp_path, None, make_input(catalog=catalog), max_ad_groups=60, parallel=16)
    assert result.exit_code == 0, result.failure
    sizes = [len(each["categories"]) for each in model.briefs if each["mission"] == "patterns"]
    assert (sizes, model.shares) == (patterns, [6] * 10)


async def test_a_model_that_may_not_cache_gets_few_missions(tmp_path):
    result = await run(model := Local(), tmp_path, parallel=50)
    assert (result.exit_code, "kit" in result.missions, model.shares) == (0, False, [6, 5, 5])


async def test_a_negative_gives_way_to_a_group_that_is_written_after_it(tmp_path):
    are_set = asyncio.Event()

    async def negatives_first(brief):
        if closes(brief):
            assert "wholesale" in brief["words_in_keywords"]
            are_set.set()
            return turn(call("set_campaign_negatives", negatives=NEGATIVES), *plain_turn(brief).tool_calls)
        return owned(brief) and not await are_set.wait()

    (teas,) = (await run(Hosted(negatives_first), tmp_path)).account.campaigns
    assert len(teas.ad_groups) == len(TEAS)
    assert {each.text for each in teas.negatives} & {"jobs", "wholesale"} == {"jobs"}


@pytest.mark.parametrize(
    ("first", "second", "fails"),
    [
        (Hosted, Local, lambda brief: brief.get("your_part") == "brand_kit"),
        (Hosted, Local, lambda brief: brief.get("your_part") == "campaigns"),
        (Hosted, Local, lambda brief: TEAS[4] in owned(brief)),
        (Local, Hosted, lambda brief: TEAS[7] in owned(brief)),
    ],
)
async def test_a_resume_with_other_drivers_writes_just_what_is_left(tmp_path, first, second, fails):
    async def fail(brief):
        if fails(brief):
            raise ChatError("no")

    stopped = await run(before := first(fail), tmp_path)
    resumed = await run(after := second(), tmp_path, resume=stopped.run_dir)
    assert (stopped.exit_code, resumed.exit_code, resumed.totals.failed_missions) == (1, 0, 0)
    briefs = [*(each for each in before.briefs if not fails(each)), *after.briefs]
    assert sorted(name for each in briefs for name in owned(each)) == sorted(TEAS)


async def test_fewer_go_at_once_when_the_vendor_pushes_back(tmp_path):
    at_work, refused = [], []

    async def two_at_a_time(brief):
        if len(at_work) == 2:
            refused.append(brief)
            raise ChatError.from_status(429, "slow down", 0.001)
        at_work.append(brief)
        await asyncio.sleep(0.05)
        at_work.remove(brief)

    assert (await run(Hosted(two_at_a_time), tmp_path)).exit_code == 0
    # Asking again at each chance would be refused hundreds of times.
    assert 7 <= len(refused) < 40


async def test_the_auditor_reads_a_refused_group_while_it_is_repaired(tmp_path):
    is_read, is_sent_back = asyncio.Event(), asyncio.Event()
    headlines = [*group(TEAS[0])["rsa"]["headlines"][:3], "Award-Winning Tea"]

    def first_group(last_headline):
        rsa = group(TEAS[0])["rsa"] | {"headlines": [*headlines, last_headline]}
        return call("upsert_ad_group", **group(TEAS[0], rsa=rsa))

    async def write(brief):
        if "refused_calls" in brief:
            await is_read.wait()
            return turn(first_group("Award Tins"), FINISH)
        if TEAS[0] in owned(brief):
            too_long = first_group("A Headline That Is Far Too Long for Google")
            return turn(too_long, *plain_turn(brief).tool_calls[1:])
        if brief["mission"] == "rewrite":
            is_sent_back.set()
            new = [
                {"number": it["number"], "text": it["text"].replace("Award", "Heart")}
                for it in brief["texts"]
            ]
            return turn(call("replace_texts", texts=new), FINISH)
        return None

    async def read(request, brief):
        if "Award Tins" in str(brief):
            await is_sent_back.wait()
        if "Award-Winning" in str(brief):
            is_read.set()
        return await doubting("Award").complete(request)

    result = await run(Hosted(write), tmp_path, FunctionModel(read))
    texts = {text for node in walk(result.account) for text in texts_of(node.entity)}
    assert (result.exit_code, result.audited.unread) == (0, 0)
    assert texts >= {"Heart-Winning Tea", "Heart Tins"}
