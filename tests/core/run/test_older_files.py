"""An edit that is saved after an update has renamed and repriced its item lands, or is refused."""

import pytest

from mads_core.errors import InputError
from mads_core.google.entity import Status
from tests.support.editor import ACCOUNT_FILE, edit_file, row_of
from tests.support.mugs import Shop

HARBOR, OFFER = "Harbor Mug", "Handmade Gift Boxes for $3"


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    shop.items["harbor-mug"]["description"] = "Handmade gift boxes for $3."
    await shop.generate()
    shop.first = shop.last.run_dir
    shop.items["harbor-mug"] |= {"title": "Quay Mug", "description": "Handmade gift boxes for $4."}
    await shop.update()
    return shop


def headline(rows, text, cell, suffix=""):
    ad = row_of(rows, "Ad type", HARBOR)
    ad[next(column for column in ad if ad[column] == text) + suffix] = cell


def keyword(rows):
    return row_of(rows, "Keyword", HARBOR, Keyword="harbor mug")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda rows: headline(rows, OFFER, ""), OFFER),
        (lambda rows: headline(rows, OFFER, "Wrapped With Care"), OFFER),
        (lambda rows: headline(rows, OFFER, "2", " position"), OFFER),
        (lambda rows: keyword(rows).update({"Status": "Paused"}), "harbor mug"),
        (lambda rows: keyword(rows).update({"Max CPC": "1.23"}), "harbor mug"),
        (lambda rows: rows.remove(keyword(rows)), "harbor mug"),
    ],
)
async def test_an_edit_of_what_was_replaced_is_refused_with_the_cause(shop, change, named):
    path, runs = shop.first / ACCOUNT_FILE, shop.runs
    edit_file(shop.first, change)
    with pytest.raises(InputError, match="a later run has replaced") as refusal:
        await shop.export()
    assert named in refusal.value.problems[0]
    assert str(path) in refusal.value.problems[0]
    assert shop.runs == runs
    path.unlink()
    assert (await shop.update()).is_untouched


async def test_an_edit_of_what_is_still_there_lands(shop):
    def change(rows):
        row_of(rows, "", HARBOR).update({"Max CPC": "1.23", "Ad Group Status": "Paused"})
        headline(rows, "Free Shipping Over $40", "Wrapped With Care")

    edit_file(shop.first, change)
    await shop.export()
    group = shop.group("Quay Mug")
    assert (group.max_cpc, group.status) == (123, Status.PAUSED)
    assert "Wrapped With Care" in group.ads[0].headlines
    assert "Free Shipping Over $40" not in group.ads[0].headlines
