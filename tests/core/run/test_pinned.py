"""The advertiser's pinned lines are in every Search ad, whatever else happens to it."""

import pytest

from mads_core.check import check
from mads_core.errors import InputError
from mads_core.google.account import Pin
from mads_core.google.pins import holds, shown_first
from mads_core.input import load_input
from mads_core.run import RunConfig, pull, revise
from tests.support.editor import ACCOUNT_FILE, edit_file, row_of
from tests.support.mugs import Shop
from tests.support.scripts import FINISH, call, scripted, turn

HARBOR = "Harbor Mug"
LEGAL = Pin("descriptions", "Kiln Yard is a trading name of Clay LLC. Glazes are not guaranteed.", 1)
FIRST = Pin("headlines", "Official Store", 1)


def tables(*lines):
    return "".join(
        f'[[pinned]]\ntext = "{it.text}"\nposition = "{it.among[:-1]} {it.position}"\n' for it in lines
    )


def ads_of(outcome):
    return [ad for each in outcome.account.campaigns for group in each.ad_groups for ad in group.ads]


def all_hold(outcome, *lines):
    assert outcome.status == "success", outcome.issues
    return all(holds(ad, line) for ad in ads_of(outcome) for line in lines)


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    shop.settings |= {"more": tables(LEGAL, FIRST), "avoid": ["guarantee"]}
    await shop.generate()
    return shop


async def test_every_ad_has_the_lines_and_names_its_subject_second(shop):
    assert all_hold(shop.last, LEGAL, FIRST)
    assert shown_first(shop.group(HARBOR).ads[0], "headlines")[:2] == [FIRST.text, HARBOR]
    assert (await shop.update()).is_untouched
    assert (await check(shop.out, load_input(shop.save()))).errors == ()
    assert f"{FIRST.text} | {HARBOR} |" in (shop.last.run_dir / "report.html").read_text("utf-8")


async def test_a_new_item_and_a_new_name_leave_the_lines_as_they_are(shop):
    shop.add("Quay Mug")
    path = shop.save()
    path.write_text(path.read_text("utf-8").replace('name = "Kiln Yard"', 'name = "Kiln Court"'), "utf-8")
    shop.save = lambda: path
    assert all_hold(await shop.update(), LEGAL, FIRST)
    assert "Kiln Court" in str(shop.group("Quay Mug").ads)


async def test_lines_come_change_and_go_and_the_ads_are_then_as_they_were(tmp_path):
    shop = Shop(tmp_path)
    before = ads_of(await shop.generate())
    reworded = LEGAL._replace(text="Sold by Clay LLC of Ohio.")
    for lines in ((LEGAL, FIRST), (reworded, FIRST._replace(position=2))):
        shop.settings["more"] = tables(*lines)
        outcome = await shop.update()
        assert all_hold(outcome, *lines)
        assert "people wrote" not in str(outcome.notes)
    assert LEGAL.text not in str(ads_of(shop.last))
    shop.settings["more"] = ""
    assert ads_of(await shop.update()) == before


async def test_a_revision_cannot_take_a_line_out(shop):
    rsa = {"headlines": [HARBOR, "Buy the Harbor Mug", "A Mug for Mornings"], "descriptions": ["A fine mug."]}
    upsert = call("upsert_ad_group", name=HARBOR, rsa=rsa)
    drivers = scripted(**{shop.campaign("catalog").id: [turn(upsert, FINISH)]})
    assert all_hold(await revise(shop.out, "no legal line", drivers, group=HARBOR), LEGAL, FIRST)


@pytest.mark.parametrize("typed", ["", LEGAL.text.replace("not guaranteed", "not uniform"), None])
async def test_a_line_that_a_person_removes_rewords_or_unpins_is_put_back(shop, typed):
    before = shop.group(HARBOR).ads[0]
    column = f"Description {before.descriptions.index(LEGAL.text) + 1}"
    cells = {column: typed} if typed else {f"{column} position": ""} | ({} if typed is None else {column: ""})
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, "Ad type", HARBOR).update(cells))
    assert [issue.code for issue in (await check(shop.out)).errors] == ["E60"]
    outcome = await shop.export()
    after = shop.group(HARBOR).ads[0]
    assert (after.descriptions, after.pins) == (before.descriptions, before.pins)
    assert "now hold in 1 ad" in str(outcome.notes)
    shop.add("Quay Mug")
    assert all_hold(await shop.update(), LEGAL, FIRST)


async def test_an_ad_written_by_hand_gains_the_lines_and_loses_them_again(shop):
    def add(rows):
        row = row_of(rows, "Ad type", HARBOR)
        own = {name: cell for name, cell in row.items() if not name.startswith(("Headline", "Description"))}
        texts = {f"Headline {n}": f"Typed {n}" for n in (1, 2, 3)}
        rows.append(own | texts | {f"Description {n}": f"Typed sentence {n}." for n in (1, 2, 3, 4)})

    edit_file(shop.last.run_dir, add)
    outcome = await shop.export()
    assert all_hold(outcome, LEGAL, FIRST)
    assert 'make room for a pinned line: "Typed sentence 4."' in str(outcome.notes)
    shop.settings["more"] = ""
    await shop.update()
    typed = shop.group(HARBOR).ads[1]
    assert (typed.headlines, len(typed.descriptions), typed.pins) == (
        ("Typed 1", "Typed 2", "Typed 3"),
        3,
        (),
    )


async def test_a_line_that_was_unpinned_in_google_ads_is_pinned_again(shop):
    row = row_of(shop.google.rows, "Ad type", HARBOR)
    row.update({name: "" for name in row if name.startswith("Description") and name.endswith("position")})
    assert all_hold(await shop.pull(), LEGAL, FIRST)


async def test_an_account_without_the_lines_fails_the_check_and_gains_them_when_adopted(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    for row in (each for each in shop.google.rows if "Campaign Status" in each):
        row["Campaign Status"] = "Enabled"
    export = shop.google.export(tmp_path / "export.csv")
    shop.settings["more"] = tables(LEGAL)
    advertiser = load_input(shop.save())
    errors = (await check(shop.last.run_dir / ACCOUNT_FILE, advertiser)).errors
    assert [issue.code for issue in errors] == ["E60"] * len(ads_of(shop.last))
    assert all_hold(await pull(export, advertiser, None, RunConfig(out=tmp_path / "adopted")), LEGAL)


@pytest.mark.parametrize(
    ("more", "problem"),
    [
        (tables(FIRST._replace(position=4)), "pinned[0].position: "),
        (tables(FIRST._replace(text="x" * 31)), "pinned[0].text: has 31 characters"),
        (tables(FIRST._replace(text="Buy Now!")), 'pinned[0].text: holds "!"'),
        (tables(FIRST._replace(text="{KeyWord:Mugs}")), "pinned[0].text: holds a {...} tag"),
        (tables(LEGAL._replace(text="Call 202-555-0100 first.")), "phone number"),
        (tables(FIRST, FIRST._replace(text="Another")), "pinned[1].position: headline 1 has a line"),
        (tables(FIRST, FIRST._replace(position=2)), "pinned[1].text: is pinned twice"),
        ('[[pinned]]\ntext = "Official Store"', "pinned[0].position: is required"),
        (tables(LEGAL) + '[campaigns]\nformats = ["demand_gen"]', "campaigns.formats: demand_gen cannot pin"),
    ],
)
def test_what_cannot_be_pinned_is_refused_with_its_key(tmp_path, more, problem):
    shop = Shop(tmp_path)
    shop.settings["more"] = more
    with pytest.raises(InputError) as raised:
        load_input(shop.save())
    assert problem in "\n".join(raised.value.problems)


def test_a_position_that_does_not_always_show_gets_a_note(tmp_path):
    shop = Shop(tmp_path)
    shop.settings["more"] = '[[pinned]]\ntext = "Terms apply."\nposition = "Description_2"'
    assert "does not always show description 2" in str(load_input(shop.save()).notes)
