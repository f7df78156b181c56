import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.agent import ScriptedChatModel
from mads_core.errors import InputError
from mads_core.google.account import App
from mads_core.google.bidding import Strategy
from mads_core.google.entity import Status
from mads_core.init import InitConfig
from mads_core.init.business_file import render_business_file
from mads_core.input import load_input
from mads_core.support.text import clean
from tests.support.inputs import write_business
from tests.support.sites import redirect

FINISH = ("finish", {})
BY_HAND = """
[business]
name = "Old name"
avoid = ["barato", "ruído"]
negatives = [
  "jobs", # we are not hiring
]
conversion_tracking = true
[budget]
daily = 10
currency = "USD"
max_cpc = 1.50
target_cpa = 20
[export]
status = "Enabled"
[campaigns]
search_bidding = "maximize_clicks"
schedule = ["mon-fri 07:00-19:00"]
"""


def visible(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and ".mads" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


async def test_a_finished_mission_writes_files_that_load(shop, play, business, research, tmp_path):
    shop.routes["/"] += (
        '<a href="https://play.google.com/store/apps/details?hl=en&id=example.fernleaf">App</a>'
    )
    item = {
        "name": '=SUM(1), "Chá"',
        "url": shop.url("/pages/about"),
        "aliases": ["a|b"],
        "third_party": True,
    }
    played = await play(
        business(
            phone="512 555 0142", restricted=["alcohol"], description='Tea \\ """ cups.\r\nSince 2012 \x1b"'
        ),
        ("add_catalog_items", {"items": [item]}),
        research(open_questions=["locations: Canada too?\n[export]", "Is <b>this</b> all?"]),
        ("write_design", {"style": "# Calm", "avoid": ["tea bags"]}),
        FINISH,
        daily_budget="49,90",
        currency="usd",
    )
    assert set(visible(tmp_path)) == {
        "business.toml",
        "catalog.csv",
        "research.md",
        "DESIGN.md",
        "brand/logo.png",
    }
    assert [event.type for event in played.events[-6:]] == ["artifact_written"] * 5 + ["run_finished"]
    advertiser = load_input(tmp_path / "business.toml")
    assert (advertiser.budget.daily, advertiser.budget.currency) == (4990, "USD")
    assert advertiser.business.description == 'Tea \\ """ cups.\nSince 2012 "'
    assert (advertiser.business.phone.country, advertiser.business.restricted) == ("US", ("alcohol",))
    assert advertiser.apps == (App("google_play", "example.fernleaf"),)
    (loaded,) = advertiser.catalog
    assert (loaded.name, loaded.aliases, loaded.third_party) == (item["name"], ("a", "b"), True)
    assert b'" =SUM' in visible(tmp_path)["catalog.csv"]
    assert b"# CHECK: Canada too? [export]\nlocations = " in visible(tmp_path)["business.toml"]
    assert "<b>" not in advertiser.research
    assert advertiser.design == (
        "# Design\n\n## Colors\n\n- #1B5E20 (logo)\n- #F9A825 (logo)\n- #2E7D32 (site theme)\n\n"
        "## Style\n\n\\# Calm\n\n## Avoid\n\n- tea bags"
    )


@given(st.lists(st.text().map(clean), min_size=1, max_size=3), st.text())
def test_any_text_survives_in_business_toml(lines, check):
    description = "\n".join(lines).strip()
    table = {"description": description, "avoid": lines}
    read = tomllib.loads(render_business_file({"business": table}, [check, f"avoid: {check}"]).decode())
    assert read["business"].pop("description").strip() == description
    assert read == {"business": {"avoid": lines}}


async def test_a_failed_mission_writes_nothing(shop, play, business, research, tmp_path):
    played = await play(business(), research())
    assert played.result.exit_code == 1
    assert "no more replies" in played.result.reason
    assert visible(tmp_path) == {}


@pytest.mark.parametrize("name", ["business.toml", "catalog.csv", "research.md", "DESIGN.md"])
async def test_existing_files_stop_it_before_any_request(shop, init, tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    model = ScriptedChatModel([])
    with pytest.raises(InputError, match=f"{name}.*--force"):
        await init(model)
    assert (shop.requests, model.requests) == ([], [])


@pytest.mark.parametrize("cause", ["HTTP 403", "robots.txt disallows", "another site"])
async def test_a_site_that_cannot_be_read_costs_nothing(site, init, tmp_path, cause):
    site.routes |= {
        "HTTP 403": {"/": 403},
        "robots.txt disallows": {"/robots.txt": "User-agent: *\nDisallow: /"},
        "another site": {"/": redirect(site.url("/", "other.example"))},
    }[cause]
    with pytest.raises(InputError, match=f"--from-url: .*{cause}"):
        await init(ScriptedChatModel([]))
    assert list(tmp_path.iterdir()) == []


async def test_an_unwritable_folder_costs_nothing(shop, init, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="--out-dir"):
        await init(ScriptedChatModel([]), out_dir=tmp_path / "file")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
async def test_force_keeps_what_was_set_by_hand(shop, play, business, research, tmp_path, encoding, newline):
    (tmp_path / "business.toml").write_text(BY_HAND, encoding, newline=newline)
    (tmp_path / "catalog.csv").write_bytes(b"name,url\n")
    before = visible(tmp_path)
    result = (await play(business(avoid=["cheap", "barato"]), research(), FINISH, force=True)).result
    advertiser = load_input(tmp_path / "business.toml")
    assert (advertiser.business.name, advertiser.budget.daily) == ("Fernleaf Tea", 5000)
    assert (advertiser.budget.max_cpc, advertiser.budget.target_cpa) == (150, 2000)
    assert advertiser.business.avoid == ("barato", "ruído", "cheap")
    assert (advertiser.business.negatives, advertiser.business.conversion_tracking) == (("jobs",), True)
    assert (advertiser.export.status, advertiser.search_bidding) == (Status.ENABLED, Strategy.MAXIMIZE_CLICKS)
    assert len(advertiser.schedule) == 5
    assert result.notes == ()
    assert result.backup.is_relative_to(tmp_path / ".mads")
    assert {file.name: file.read_bytes() for file in result.backup.iterdir()} == before
    assert "catalog.csv" not in visible(tmp_path)


@pytest.mark.parametrize("place", ["25 mi around 44.2,-72.5", "Portugal"])
@pytest.mark.parametrize("phone", ["", 'phone = "+351 21 342 0000"'])
async def test_force_keeps_own_places_phone_and_rivals(
    shop, play, business, research, tmp_path, place, phone
):
    old = f'[business]\nlocations = ["{place}"]\ncompetitors = ["Kobo"]\n{phone}'
    (tmp_path / "business.toml").write_text(old, "utf-8")
    guess = business(phone="512 555 0142", competitors=["Teapot Co"])
    result = (await play(guess, research(), FINISH, force=True)).result
    kept = tomllib.loads(visible(tmp_path)["business.toml"].decode())["business"]
    assert (kept["locations"], kept["competitors"]) == ([place], ["Kobo", "Teapot Co"])
    assert not phone or kept["phone"] in phone
    assert any('the new draft had locations = ["United States"]' in note for note in result.notes)
    assert load_input(tmp_path / "business.toml").business.name == "Fernleaf Tea"


@pytest.mark.parametrize(
    ("page", "asked", "name"),
    [("/pages/about", False, "Mine"), ("/", True, "Mine"), ("/pages/about", True, "New")],
)
async def test_force_keeps_a_focus_unless_another_is_asked_for(
    shop, play, business, research, tmp_path, page, asked, name
):
    old = f'[focus]\nname = "Mine"\nurls = ["{shop.url(page)}"]\nterms = [["sencha"]]'
    (tmp_path / "business.toml").write_text(old, "utf-8")
    drafted = {"focus": {"name": "New", "urls": [shop.url()], "terms": [["tea"]]}} if asked else {}
    items = ("add_catalog_items", {"items": [{"name": "Tea", "url": shop.url()}]})
    result = (await play(business(**drafted), items, research(), FINISH, force=True, focus=asked)).result
    assert load_input(tmp_path / "business.toml").focus.name == name
    assert len(result.notes) == (name == "New")


async def test_a_drafted_phone_does_not_keep_out_own_places(shop, play, business, research, tmp_path):
    (tmp_path / "business.toml").write_text('[business]\nlocations = ["ID 1011742"]', "utf-8")
    guess = business(language="en", locations=["Portugal"], phone="213 420 000")
    result = (await play(guess, research(), FINISH, force=True, currency="EUR")).result
    assert b'locations = ["ID 1011742"]' in visible(tmp_path)["business.toml"]
    assert "213 420 000" in result.notes[0]


async def test_amounts_in_another_currency_are_not_kept_and_the_file_says_so(shop, play, ending, tmp_path):
    (tmp_path / "business.toml").write_text(BY_HAND, "utf-8")
    result = (await play(*ending, force=True, currency="EUR")).result
    advertiser = load_input(tmp_path / "business.toml")
    assert (advertiser.budget.max_cpc, advertiser.search_bidding) == (None, Strategy.MANUAL_CPC)
    assert advertiser.schedule
    assert len(result.notes) == 3
    assert b"# CHECK: Your setting [budget] max_cpc = 1.50 was not kept" in visible(tmp_path)["business.toml"]


@pytest.mark.parametrize(
    "old",
    [
        b"not toml",
        b"\x00\xff",
        b"export = 3\n[budget]\nmax_cpc = [[]]",
        b"[export.a.b]\nc=1\n[[campaigns.x]]",
    ],
)
async def test_a_broken_old_file_is_saved_and_the_new_one_loads(shop, play, ending, tmp_path, old):
    (tmp_path / "business.toml").write_bytes(old)
    result = (await play(*ending, force=True)).result
    assert load_input(tmp_path / "business.toml").business.name == "Fernleaf Tea"
    assert (result.backup / "business.toml").read_bytes() == old
    assert "kept" in result.notes[0]


async def test_an_old_logo_stays_when_the_site_has_none(shop, play, ending, tmp_path):
    await play(*ending)
    logo = visible(tmp_path)["brand/logo.png"]
    del shop.routes["/cdn/logo.png"]
    await play(*ending, force=True)
    assert load_input(tmp_path / "business.toml").logo == logo


async def test_a_file_that_cannot_be_moved_leaves_the_old_ones(shop, play, ending, tmp_path, monkeypatch):
    (tmp_path / "business.toml").write_text(BY_HAND, "utf-8")
    before, move = visible(tmp_path), Path.replace

    def locked(source, target):
        if target == tmp_path / "DESIGN.md":
            raise PermissionError(13, "in use")
        move(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    result = (await play(*ending, force=True)).result
    assert (result.exit_code, visible(tmp_path)) == (1, before)
    assert "in use" in result.reason


async def test_a_kill_at_any_move_leaves_a_business_file_that_loads(
    shop, play, ending, tmp_path, monkeypatch
):
    await play(*ending)
    loaded = []

    def then_load(step):
        def stepped(*arguments, **options):
            step(*arguments, **options)
            loaded.append(load_input(tmp_path / "business.toml").business.name)

        return stepped

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, then_load(getattr(os, name)))
    assert (await play(*ending, force=True)).result.exit_code == 0
    assert set(loaded) == {"Fernleaf Tea"}


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("shop.example", "https://shop.example/"),
        (" Shop.example:8443/Tea#top ", "https://shop.example:8443/Tea"),
        ("http://shop.example", "http://shop.example/"),
    ],
)
def test_an_address_without_a_scheme_means_https(typed, url):
    assert InitConfig(from_url=typed, daily_budget=5, currency="USD").start_url == url


@pytest.mark.parametrize(
    ("amount", "currency"), [("1.000", "USD"), ("0.5", "USD"), ("9.5", "JPY"), ("nan", "USD")]
)
def test_bad_options_are_named_together(amount, currency):
    with pytest.raises(InputError) as refusal:
        InitConfig(from_url="ftp://shop.example", daily_budget=amount, currency=currency)
    assert [problem.partition(":")[0] for problem in refusal.value.problems] == [
        "--from-url",
        "--daily-budget",
    ]


def test_importing_the_package_loads_no_library():
    probe = (
        "import sys, mads_core.init; print({'pydantic', 'PIL', 'selectolax', 'asyncio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"


async def test_force_keeps_the_account_the_apps_and_the_strategy(shop, play, ending, tmp_path):
    kept = {
        "google_ads": {"customer_id": "123-456-7890", "labels": ["agency"]},
        "app": [{"store": "google_play", "id": "example.tea"}, {"store": "app_store", "id": "12"}],
        "strategy": {
            "name": "Gifts",
            "intent": "purchase",
            "products": ["https://a.example/"],
            "min_share": 9,
        },
    }
    write_business(tmp_path, **kept)
    await play(*ending, force=True)
    assert kept.items() <= tomllib.loads(visible(tmp_path)["business.toml"].decode()).items()


@pytest.mark.parametrize(
    "old",
    [
        '[[pinned]]\nposition = "description 1"\ntext = "Terms apply."',
        '[pinned]\nposition = "description 1"\ntext = "Terms apply."',
        'pinned = [{ position = "description 1", text = "Terms apply." }]',
    ],
)
async def test_force_keeps_a_list_of_tables_however_it_is_written(shop, play, ending, tmp_path, old):
    (tmp_path / "business.toml").write_text(old, "utf-8")
    await play(*ending, force=True)
    assert [line.text for line in load_input(tmp_path / "business.toml").pinned] == ["Terms apply."]
