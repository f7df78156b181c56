"""Short names are given once, by code or by a model, and again only to new or renamed items."""

import pytest

from mads_core.agent import ChatError
from mads_core.drafting.drafts import ACCESSORIES
from mads_core.google.entity import Origin
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate, update
from tests.support.inputs import as_csv, load_with
from tests.support.mugs import Shop
from tests.support.scripts import FINISH, call, offline, thinking, turn

PLAIN = [f"Glaze {letter}{vowel}n Mug" for letter in "BCDFGHJKLMNP" for vowel in "aeiou"]
MESSY = "NEW! HARBOR STONEWARE MUG 12 OZ | SKU 41649"


def namer(*answers):
    """Its model names items by their titles, with one of `answers` a turn, and otherwise drafts by rules."""

    async def answer(request, brief):
        if brief["mission"] != "names":
            return await OfflineModel().complete(request)
        if (attempt := len(request.messages) // 2) < len(answers) and isinstance(answers[attempt], Exception):
            raise answers[attempt]
        wanted = answers[attempt] if attempt < len(answers) else {}
        rows = (row for each in brief["categories"] for row in each["items"])
        items = [
            {"number": row["number"], **wanted[title]}
            for row in rows
            if (title := row.get("title", row["name"])) in wanted
        ]
        return turn(call("set_short_names", items=items), FINISH)

    return thinking(answer)


def asked(drivers):
    briefs = (each for each in drivers.campaign.model.briefs if each["mission"] == "names")
    return {
        row.get("title", row["name"]) for it in briefs for each in it["categories"] for row in each["items"]
    }


def keywords(group):
    return {each.text for each in group.keywords}


async def test_a_model_sees_only_the_doubtful_names_and_marks_what_is_no_mug(tmp_path):
    shop = Shop(tmp_path, [*PLAIN, MESSY, "Spare Lid", "Design 4"])
    drivers = namer(
        {
            MESSY: {"name": "HARBOR Mug"},
            "Spare Lid": {"role": "accessory"},
            "Design 4": {"role": "unsearched"},
        }
    )
    outcome = await shop.generate(drivers, max_ad_groups=70)
    assert asked(drivers) == {MESSY, "Spare Lid", "Design 4"}
    assert (keywords(shop.group(MESSY)), shop.group(MESSY).origin) == (
        {"harbor mug", "buy harbor mug"},
        Origin.PATTERN,
    )
    patterns = {group.name: group.pattern for _, group in outcome.drafts.groups()}
    assert (patterns["Spare Lid"], "Design 4" in patterns) == (ACCESSORIES, False)
    assert "Design 4" in " ".join(outcome.notes)
    assert "Design 4" not in str((await shop.update(max_ad_groups=90)).account.campaigns)


async def test_a_name_that_is_taken_or_is_another_items_is_refused_and_the_rest_are_saved(tmp_path):
    titles = ["Summit Mug (Blue)", "Summit Mug (Red)", "Quay Mug - XL"]
    shop = Shop(tmp_path, titles)
    first = dict(
        zip(
            titles,
            ({"name": "Blue Summit Mug"}, {"name": "Blue Summit Mug"}, {"name": "Teapot"}),
            strict=True,
        )
    )
    outcome = await shop.generate(namer(first, {titles[1]: {"name": "Red Summit Mug"}}))
    assert [each.text for each in outcome.drafts.names.values()] == [
        "Blue Summit Mug",
        "Red Summit Mug",
        "Quay Mug",
    ]


async def test_a_model_that_cannot_name_leaves_codes_names_and_a_note(tmp_path):
    shop = Shop(tmp_path, [MESSY, "Ember Cup"])
    outcome = await shop.generate(namer(ChatError("I know only plans and campaigns")))
    assert (outcome.exit_code, "harbor stoneware mug" in keywords(shop.group(MESSY))) == (0, True)
    assert "No model checked the short names of" in " ".join(outcome.notes)
    assert (await shop.update(namer(ChatError("asked again")))).is_untouched


async def test_a_run_that_stops_while_naming_asks_again_when_it_is_resumed(tmp_path):
    shop = Shop(tmp_path, [MESSY, "Ember Cup"])
    stopped = await shop.generate(namer(ChatError("out of credit", ends_run=True)))
    config = RunConfig(resume=stopped.run_dir)
    shop.followed(await generate(None, namer({MESSY: {"name": "Harbor Mug"}}), None, config))
    assert (stopped.exit_code, "harbor mug" in keywords(shop.group(MESSY))) == (1, True)


@pytest.mark.parametrize("others", [["Ember Cup"], PLAIN], ids=["written", "patterned"])
async def test_only_new_and_renamed_items_are_named_again(tmp_path, others):
    shop = Shop(tmp_path, [MESSY, "Quay Mug #10001", *others])
    await shop.generate(namer({MESSY: {"name": "Harbor Mug"}}), max_ad_groups=70)
    harbor, quay = list(shop.items.values())[:2]

    quay["title"] = "Quay Mug #10002"
    outcome = await shop.update(drivers := namer())
    assert (asked(drivers), [each.fields for each in outcome.changes]) == (set(), [["name"]])

    harbor["title"] = "NEW! LANTERN STONEWARE MUG 12 OZ | SKU 41649"
    shop.add("DUNE MUG (2026)")
    drivers = namer(
        {harbor["title"]: {"name": "Lantern Mug"}, "DUNE MUG (2026)": {"name": "Dune Coffee Mug"}}
    )
    await shop.update(drivers)
    assert asked(drivers) == {harbor["title"], "DUNE MUG (2026)"}
    renamed, added = shop.group(harbor["title"]), shop.group("DUNE MUG (2026)")
    assert (keywords(renamed), renamed.ads[0].pins[0].text) == (
        {"lantern mug", "buy lantern mug"},
        "Lantern Mug",
    )
    assert "dune coffee mug" in keywords(added)
    assert (await shop.update(namer(ChatError("asked again")))).is_untouched


async def test_a_short_name_column_wins_and_a_new_one_is_followed(tmp_path):
    def catalog(short_name):
        rows = [
            (MESSY, "https://tea.example/a", short_name, "18"),
            ("Ember Cup", "https://tea.example/b", "", ""),
        ]
        return load_with(tmp_path, "catalog", as_csv(("name", "url", "Short name", "price"), *rows))

    drivers, out = namer(), tmp_path / "out"
    first = await generate(catalog("Harbor Mug"), drivers, None, RunConfig(out=out))
    assert (
        asked(drivers),
        "Harbor Mug for $18" in first.account.campaigns[-1].ad_groups[0].ads[0].headlines,
    ) == (set(), True)
    catalog("Sailor Mug")
    outcome = await update(out, offline(), advertiser=load_input(tmp_path / "business.toml"))
    group = outcome.account.campaigns[-1].ad_groups[0]
    assert (group.name, "sailor mug" in keywords(group), "Harbor" in str(group.ads[0].headlines)) == (
        MESSY,
        True,
        False,
    )
