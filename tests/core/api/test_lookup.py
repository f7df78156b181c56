"""Places and keyword figures from Google."""

import pytest

from mads_core.errors import InputError
from mads_core.google.account import Place
from mads_core.google.api import ideas
from mads_core.google.entity import Hold
from mads_core.input import load_input
from mads_core.run import Lookup, RunConfig, generate, read_account, update
from tests.support.google_ads.views import contents
from tests.support.live import customer_of
from tests.support.mugs import Shop
from tests.support.scripts import offline

SPRINGFIELD = "Springfield,Illinois,United States"
FIGURES = {
    "avgMonthlySearches": "880",
    "lowTopOfPageBidMicros": "412345",
    "highTopOfPageBidMicros": "1900000",
}


@pytest.fixture
def unbuilt(tmp_path, monkeypatch):
    monkeypatch.setattr(ideas, "PAUSE", 0)
    shop = Shop(tmp_path)
    shop.followed = lambda outcome: outcome
    return shop


async def looked_up(shop, google, *, figures=False, choose=None):
    async with customer_of(google) as customer:
        lookup = Lookup(customer.api, customer if figures else None, choose)
        if shop.runs:
            shop.save()
            return await update(shop.out, offline(), lookup=lookup)
        return await generate(
            load_input(shop.save()), offline(), config=RunConfig(out=shop.out), lookup=lookup
        )


def places(outcome):
    return {place.id for each in outcome.account.campaigns for place in each.locations}


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("Austin,Texas,United States", 1500001),
        ("austin, MN, USA", 1500002),
        ("Round Rock,United States", 1500003),
        ("postal code 78701, United States", 9500001),
        ("Austin,United States", None),
        ("Austin,Ohio,United States", None),
        ("Aust,Texas,United States", None),
        ("Nowhere,United States", None),
        (SPRINGFIELD, None),
    ],
)
async def test_only_a_place_that_has_one_meaning_is_taken_unasked(unbuilt, google, name, number):
    unbuilt.settings["locations"] = [name]
    outcome = await looked_up(unbuilt, google)
    is_held = Hold.UNVERIFIED_PLACE in outcome.account.campaigns[0].holds
    assert (places(outcome), is_held, bool(outcome.input.notes)) == ({number}, not number, not number)


async def test_an_answer_lasts_without_credentials_and_without_a_second_question(unbuilt, google):
    unbuilt.settings["locations"] = [SPRINGFIELD]
    outcome = await looked_up(unbuilt, google, choose=lambda name, choices: choices[1])
    assert outcome.input.business.locations == (Place(SPRINGFIELD, 1500005),)
    assert (await looked_up(unbuilt, google, choose=pytest.fail)).is_untouched
    unbuilt.add("Lantern Mug")
    assert places(await unbuilt.update()) == {1500005}


async def test_a_push_verifies_what_was_generated_without_credentials(unbuilt, live):
    unbuilt.settings["locations"] = [SPRINGFIELD]
    first = await unbuilt.generate()
    with pytest.raises(InputError, match=r"City, ID 1500004.*Municipality, ID 1500005"):
        await live.push()
    await live.push(enable=True, choose=lambda name, choices: choices[0])
    assert {each["status"] for each in live.account.all("campaign")} == {"ENABLED"}
    assert str(contents(live.account)).count("/1500004") == 3
    assert {place.id for each in read_account(live.out).campaigns for place in each.locations} == {1500004}
    await live.assert_in_step()
    assert (await unbuilt.update()).is_untouched
    await live.push(first.run_dir)
    assert live.sent == []


async def test_volumes_and_bids_are_asked_for_once_and_kept(unbuilt, google):
    google.volumes = {"harbor mug": FIGURES, "lantern mug": {}, "unrelated": FIGURES}
    outcome = await looked_up(unbuilt, google, figures=True)
    (stat,) = outcome.input.keyword_stats
    assert (stat.keyword, stat.monthly_searches, stat.low_bid, stat.high_bid) == ("harbor mug", 880, 41, 190)
    assert "Keyword Planner data" in (outcome.run_dir / "report.md").read_text("utf-8")
    assert (await looked_up(unbuilt, google, figures=True)).is_untouched
    assert (await unbuilt.update()).is_untouched
    unbuilt.add("Lantern Mug")
    assert len((await looked_up(unbuilt, google, figures=True)).input.keyword_stats) == 2
    asked = [body for method, body in google.requests if method == "generateKeywordIdeas"]
    assert (len(asked), asked[1]["keywordSeed"], asked[1]["language"], asked[1]["geoTargetConstants"]) == (
        2,
        {"keywords": ["lantern mug"]},
        "languageConstants/1000",
        ["geoTargetConstants/2840"],
    )


async def test_without_the_access_level_mads_says_so_and_goes_on(unbuilt, google):
    outcome = await looked_up(unbuilt, google, figures=True)
    assert (outcome.status, "only with Basic access" in outcome.input.notes[0]) == ("success", True)
