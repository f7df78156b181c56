"""A campaign is split where Google's limit on groups would be passed, here a limit of 30."""

from dataclasses import replace

import pytest

from mads_core.google.kinds import KINDS, Kind
from mads_core.input import load_input
from mads_core.run import export_run
from tests.support.editor import CHANGES_FILE, edit_file, rows_in
from tests.support.mugs import Shop

NAMES = [f"Glaze {a}{b}{c} Mug" for a in "BCDFGHJKLMNP" for b in "aeiou" for c in "nrt"]
CATALOG = "Kiln Yard - Catalog"


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    monkeypatch.setitem(KINDS, Kind.SEARCH, replace(Kind.SEARCH.traits, most_groups=30))


def catalog_sizes(outcome):
    assert outcome.exit_code == 0
    return [len(each.groups) for each in outcome.account.campaigns if each.name.startswith(CATALOG)]


def total_budget(outcome):
    return sum(each.daily_budget for each in outcome.account.campaigns)


async def shop_with(folder, items):
    shop = Shop(folder, NAMES[:items])
    await shop.generate(max_ad_groups=500)
    return shop


async def test_every_item_gets_a_group_in_even_campaigns_that_share_the_budget(tmp_path):
    outcome = (await shop_with(tmp_path, 130)).last
    assert catalog_sizes(outcome) == [26] * 5
    assert total_budget(outcome) == 6000
    assert all(each.assets and each.locations for each in outcome.account.campaigns)


async def test_new_items_fill_the_campaigns_and_then_a_new_one(tmp_path):
    shop = await shop_with(tmp_path, 56)
    for end, sizes in ((60, [30, 30]), (64, [30, 30, 4]), (95, [30, 30, 30, 5])):
        old = {group.name for each in shop.last.account.campaigns for group in each.groups}
        for name in NAMES[:end]:
            shop.add(name)
        outcome = await shop.update()
        assert (catalog_sizes(outcome), total_budget(outcome)) == (sizes, 6000)
        assert old.isdisjoint(row.get("Ad Group") for row in rows_in(outcome.run_dir / CHANGES_FILE))
    first, *_, last = (each for each in outcome.account.campaigns if each.name.startswith(CATALOG))
    assert (last.name, last.negatives) == (f"{CATALOG} 4", first.negatives)
    assert [each for each in last.assets if each.TEXTS] == [each for each in first.assets if each.TEXTS]
    assert any("with a share of its budget" in note for note in outcome.notes)


async def test_a_budget_that_a_person_set_is_not_split(tmp_path):
    shop = await shop_with(tmp_path, 30)
    edit_file(
        shop.last.run_dir,
        lambda rows: next(row for row in rows if row["Campaign"] == CATALOG).update({"Budget": "33.00"}),
    )
    shop.add(NAMES[30])
    outcome = await shop.update()
    assert (catalog_sizes(outcome), shop.campaign("catalog").daily_budget) == ([30], 3300)
    assert any("1 new item got no group" in note and "mads revise" in note for note in outcome.notes)


async def test_without_a_writer_no_empty_campaign_is_split_off(tmp_path):
    shop = await shop_with(tmp_path, 30)
    shop.add("Willow Cup")
    outcome = await export_run(shop.out, advertiser=load_input(shop.save()))
    assert (catalog_sizes(outcome), total_budget(outcome), outcome.changes) == ([30], 6000, ())
    assert not any("with a share of its budget" in note for note in outcome.notes)
