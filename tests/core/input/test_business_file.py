import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.google.account import App, Hours
from mads_core.google.assets import Call
from mads_core.google.bidding import Strategy
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.input import load_input
from mads_core.input.business import read_focus
from mads_core.input.logo import logo_problem
from mads_core.input.model import DEFAULT_URL_SUFFIX, Budget, ExportSettings, Focus
from mads_core.input.section import read_alone
from tests.support.builders import COFFEE, EXAMPLES
from tests.support.inputs import BUSINESS, load, picture, problems_of, write_business

FOCUS = {"name": "Tea club", "urls": ["https://tea.example/club"]}


def keys_of(problems):
    return [problem.partition(": ")[0] for problem in problems]


@pytest.mark.parametrize(("example", "items"), [("coffee", 20), ("vinhos", 8), ("plumber", 0)])
def test_the_examples_load_without_remarks(example, items):
    advertiser = load_input(EXAMPLES / example / "business.toml")
    assert (len(advertiser.catalog), advertiser.notes) == (items, ())


def test_offers_and_highlights_are_lists_of_single_lines(tmp_path):
    given = {"offers": ["Tea  tasting", "Tea tasting"], "highlights": "Picked, dried and packed by hand"}
    business = load(tmp_path, business=given).business
    assert (business.offers, business.highlights) == (("Tea tasting",), (given["highlights"],))
    wrong = {"offers": "tea, teapots", "highlights": ["x" * 91]}
    assert keys_of(problems_of(load, tmp_path, business=wrong)) == [
        "business.offers",
        "business.highlights[0]",
    ]


def test_the_common_path_imports_no_heavy_library():
    heavy = {"PIL", "lxml", "phonenumbers", "pydantic", "python_calamine", "selectolax"}
    script = "import sys, mads_core.input as it; it.load_input(sys.argv[1]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script, COFFEE], capture_output=True, text=True, check=True)
    assert heavy.isdisjoint(run.stdout.split())


def test_defaults_are_the_safe_ones(tmp_path):
    advertiser = load(tmp_path)
    assert advertiser.export == ExportSettings(Status.PAUSED, DEFAULT_URL_SUFFIX, False, False)
    assert advertiser.business.brand_terms == ("leaf house",)
    assert advertiser.search_bidding is Strategy.MANUAL_CPC


def test_values_are_taken_as_people_type_them(tmp_path):
    advertiser = load(
        tmp_path,
        business={"language": "pt_br", "avoid": "barato", "negatives": ["-Grátis", "grátis", "d’água"]},
        budget={"daily": "49,90", "currency": " brl", "max_cpc": 0.29},
        export={"status": "enabled", "url_suffix": "?utm_source=google"},
        campaigns={"search_bidding": "Maximize clicks"},
        app={"store": "app_store", "id": 123456},
    )
    assert advertiser.business.language == "pt-BR"
    assert (advertiser.business.avoid, advertiser.business.negatives) == (("barato",), ("grátis", "d'água"))
    assert advertiser.budget == Budget(4990, "BRL", max_cpc=29)
    assert advertiser.export == ExportSettings(Status.ENABLED, "utm_source=google", decimal_comma=True)
    assert (advertiser.search_bidding, *advertiser.apps) == (
        Strategy.MAXIMIZE_CLICKS,
        App("app_store", "123456"),
    )


@pytest.mark.parametrize(
    ("name", "language", "encoding"),
    [
        ("Chá", "pt", "utf-8-sig"),
        ("Chá", "pt", "utf-16"),
        ("Chá", "pt", "cp1252"),
        ("Chuť", "cs", "cp1250"),
        ("表、茶", "ja", "cp932"),
    ],
)
def test_the_file_may_be_saved_on_windows(tmp_path, name, language, encoding):
    path = write_business(tmp_path, business={"name": name, "language": language})
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert load_input(path).business.name == name


def test_every_problem_is_reported_at_once_with_its_key(tmp_path):
    (tmp_path / "catalog.csv").write_text("name,url\nSencha,/sencha\n", encoding="utf-8")
    problems = problems_of(
        load,
        tmp_path,
        business={"goal": None, "pages": [{"name": "Story", "url": "tea.example/story"}]},
        budget={"daily": 0},
        catalog={"file": "catalog.csv"},
        research={"file": "absent.md"},
        campaigns={"search_bidding": "maximize_clicks"},
    )
    assert sorted(keys_of(problems)) == [
        "budget.daily",
        "business.goal",
        "business.pages[0].url",
        "campaigns.search_bidding",
        "catalog.file",
        "research.file",
    ]


def test_an_empty_file_lists_what_is_required(tmp_path):
    (tmp_path / "business.toml").write_bytes(b"")
    keys = keys_of(problems_of(load_input, tmp_path / "business.toml"))
    assert set(keys) == {"budget.daily", "budget.currency", *(f"business.{key}" for key in BUSINESS)}


def test_broken_toml_names_the_line(tmp_path):
    (tmp_path / "business.toml").write_text("[business]\nname = “Leaf”\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"line 2.*straight quotes"):
        load_input(tmp_path / "business.toml")


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        ({"business": {"competitor": []}}, "business.competitor: unknown key; did you mean competitors?"),
        ({"catalogue": {"file": "x"}}, "catalogue: unknown key; did you mean catalog?"),
        ({"catalog": {"path": "x"}}, "catalog.path: unknown key; the keys here are file"),
        (
            {"business": {"pages": [{"name": "A", "url": "https://tea.example/a", "avoid": ["x"]}]}},
            "business.pages[0].avoid: unknown key; move it to just below the line [business]",
        ),
    ],
)
def test_an_unknown_key_says_what_was_meant(tmp_path, tables, problem):
    assert problems_of(load, tmp_path, **tables) == [problem]


@pytest.mark.parametrize(
    ("table", "key", "value", "advice"),
    [
        ("business", "name", "x" * 81, "1 to 80"),
        ("business", "name", 7, "text in quotes"),
        ("business", "description", "Too short", "20 to 4000"),
        ("business", "url", "https://tea.example/a b", "%20"),
        ("business", "url", "https://[1]/", "IPv"),
        ("business", "language", "English", "language tag"),
        ("business", "language", "tlh", "targets no language"),
        ("business", "locations", [], "1 to 10"),
        ("business", "excluded_locations", ["US"], "also in locations"),
        ("business", "phone", "555-0142", "country code"),
        ("business", "phone", "+1 123 555 0142", "not a number that an ad can dial"),
        ("business", "phone", "+1 900 555 0142", "premium-rate"),
        ("business", "phone", "+44 909 879 0123", "premium-rate"),
        ("business", "negatives", ["50% off"], "refuses %"),
        ("business", "negatives", ["a b c d e f g h i j k"], "at most 10"),
        ("business", "conversion_tracking", "maybe", "true nor false"),
        ("business", "restricted", ["wine"], "alcohol"),
        ("budget", "daily", 10.0051, "2 decimals"),
        ("budget", "daily", "1,000", "ambiguous"),
        ("budget", "daily", True, "not an amount"),
        ("budget", "daily", float("inf"), "not an amount"),
        ("budget", "daily", 0.99, "raise it to 1.00"),
        ("budget", "max_cpc", -1, "above 0"),
        ("budget", "currency", "R$", "ISO 4217"),
        ("export", "status", "Removed", "Paused, Enabled"),
        ("export", "url_suffix", "a=b c", "no space"),
        ("campaigns", "formats", ["display"], "performance_max"),
        ("campaigns", "search_bidding", "maximize_conversions", "conversion_tracking"),
        ("campaigns", "schedule", ["mon 9am-5pm"], "24-hour"),
        ("campaigns", "schedule", ["mon 09:00-05:00"], "17:00"),
        ("campaigns", "schedule", ["mon 09:10-17:00"], "quarter"),
        ("campaigns", "schedule", ["seg 09:00-17:00"], "not a day"),
        ("campaigns", "schedule", [f"mon 0{hour}:00-0{hour}:30" for hour in range(7)], "Monday"),
        ("catalog", "file", "data\new.csv", "with /"),
    ],
)
def test_a_bad_value_is_refused_under_its_key_with_advice(tmp_path, table, key, value, advice):
    [problem] = problems_of(load, tmp_path, **{table: {key: value}})
    assert problem.startswith(f"{table}.{key}")
    assert advice in problem


@pytest.mark.parametrize("line", ["a{} = 1", "[a{}]"])
def test_an_endless_key_is_refused_before_it_is_parsed(tmp_path, line):
    (tmp_path / "business.toml").write_text(line.format(".a" * 200_000), encoding="utf-8")
    assert "more than 100 parts" in problems_of(load_input, tmp_path / "business.toml")[0]


def test_a_thousand_written_with_a_dot_is_not_taken_for_one(tmp_path):
    path = write_business(tmp_path)
    path.write_text(path.read_text(encoding="utf-8").replace("= 50", "= 1.000"), encoding="utf-8")
    assert "ambiguous" in problems_of(load_input, path)[0]


def test_a_currency_billed_in_whole_units_takes_no_decimals(tmp_path):
    assert load(tmp_path, budget={"currency": "JPY", "daily": 5000}).budget.daily == 500_000
    assert "whole units" in problems_of(load, tmp_path, budget={"currency": "JPY", "max_cpc": 1.5})[0]


@pytest.mark.parametrize(
    ("business", "call"),
    [
        ({"phone": "(512) 555-0142"}, Call("(512) 555-0142", "US")),
        ({"phone": "+44 20 7946 0958"}, Call("020 7946 0958", "GB")),
        ({"phone": "020 7946 0958", "locations": ["London,England,UK"]}, Call("020 7946 0958", "GB")),
        (
            {"phone": "416-555-0142", "language": "en", "locations": ["9 km around 43.6,-79.4"]},
            Call("(416) 555-0142", "CA"),
        ),
        ({"phone": "1-800-555-LEAF"}, Call("(800) 555-5323", "US")),
        (
            {"phone": "(02) 9876 5432", "language": "en-AU", "locations": ["New Zealand", "Australia"]},
            Call("(02) 9876 5432", "AU"),
        ),
        (
            {"phone": "04 72 12 34 56", "language": "fr-FR", "locations": ["Belgique", "France"]},
            Call("04 72 12 34 56", "FR"),
        ),
        ({"phone": "0262 41 23 45", "locations": ["France"]}, Call("0262 41 23 45", "RE")),
    ],
)
def test_a_phone_number_gets_its_country_and_the_national_format(tmp_path, business, call):
    assert load(tmp_path, business=business).business.phone == call


def test_a_phone_number_of_two_countries_is_refused_with_a_spelling_for_each(tmp_path):
    business = {"phone": "04 72 12 34 56", "locations": ["Belgium", "France"]}
    [problem] = problems_of(load, tmp_path, business=business)
    assert 'write "+32 472 12 34 56" or "+33 4 72 12 34 56"' in problem


def test_a_schedule_is_spread_over_days_joined_and_split_at_midnight(tmp_path):
    schedule = ["Sun–Mon 9:00 - 12:00", "mon,wed 11:00-13:15, 14:00-24:00", "sunday 22:00-02:00"]
    assert load(tmp_path, campaigns={"schedule": schedule}).schedule == (
        Hours(0, 0, 120),
        Hours(0, 540, 795),
        Hours(0, 840, 1440),
        Hours(2, 660, 795),
        Hours(2, 840, 1440),
        Hours(6, 540, 720),
        Hours(6, 1320, 1440),
    )


@pytest.mark.parametrize(
    ("formats", "tables", "needs"),
    [
        (["performance_max"], {}, ["brand.logo", "conversion_tracking"]),
        (["demand_gen"], {}, ["brand.logo"]),
        (["app_installs"], {}, ["[app]"]),
        (["app_installs"], {"app": {"store": "app_store", "id": "id1"}}, ["conversion_tracking"]),
        (["search", "demand_gen"], {"budget": {"daily": 5.99}}, ["brand.logo", "6.00"]),
        (["demand_gen"], {"budget": {"daily": 500, "currency": "JPY"}}, ["brand.logo", "800.00"]),
        (["demand_gen"], {"brand": {"logo": "absent.png"}}, ["no such file"]),
    ],
)
def test_a_required_format_that_no_plan_could_hold_is_refused(tmp_path, formats, tables, needs):
    problems = problems_of(load, tmp_path, campaigns={"formats": formats}, **tables)
    assert all(need in problem for need, problem in zip(needs, problems, strict=True))


def test_a_google_play_campaign_needs_neither_logo_nor_tracking(tmp_path):
    app = {"store": "google_play", "id": "com.example.tea"}
    assert load(tmp_path, campaigns={"formats": ["app_installs"]}, app=app).formats == (Kind.APP_INSTALLS,)
    assert keys_of(problems_of(load, tmp_path, app=app | {"id": "12345"})) == ["app.id"]


def test_negatives_may_not_block_a_whole_group_of_focus_terms(tmp_path):
    focus = FOCUS | {"terms": [["tea"], ["tea club", "box"]]}
    assert load(tmp_path, focus=focus, business={"negatives": ["club"]}).focus.terms[1] == ("tea club", "box")
    [problem] = problems_of(load, tmp_path, focus=focus, business={"negatives": ["club", "box"]})
    assert problem.startswith("business.negatives: every keyword must hold a term of focus.terms[1]")


def test_a_negative_that_blocks_the_brand_is_noted(tmp_path):
    [note] = load(tmp_path, business={"negatives": ["house"]}).notes
    assert "brand term" in note


def test_every_file_read_is_listed_under_a_name_of_its_own(tmp_path):
    folder = tmp_path / "shop"
    (folder / "brand").mkdir(parents=True)
    (folder / "brand" / "logo.png").write_bytes(picture())
    (folder / "notes.md").write_bytes(b"# Near\r\nText\r\n")
    (tmp_path / "notes.md").write_bytes(b"# Far")
    advertiser = load(
        folder,
        brand={"logo": "brand\\logo.png"},
        research={"file": "notes.md"},
        design={"file": "../notes.md"},
    )
    assert (advertiser.research, advertiser.design, advertiser.logo) == ("# Near\nText", "# Far", picture())
    assert list(advertiser.files) == ["business.toml", "notes.md", "design-notes.md", "brand/logo.png"]
    assert advertiser.files["design-notes.md"].read_bytes() == b"# Far"


def test_long_notes_are_refused_rather_than_cut(tmp_path):
    (tmp_path / "design.md").write_bytes(b"x" * 8001)
    assert "8,000" in problems_of(load, tmp_path, design={"file": "design.md"})[0]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        pytest.param(picture(143, 143), "144", id="small"),
        pytest.param(picture(300, 296), "square", id="oblong"),
        pytest.param(picture(kind="GIF"), "PNG or JPEG", id="gif"),
        pytest.param(picture()[:-60], "whole", id="cut off"),
        pytest.param(picture() + bytes(150 * 1024), "150 KB", id="heavy"),
    ],
)
def test_a_logo_that_google_would_refuse_is_explained(content, fault):
    assert fault in logo_problem(content)


def test_a_logo_at_the_limits_passes():
    assert logo_problem(picture(144, 144, "JPEG")) is logo_problem(picture(300, 297)) is None


def test_a_focus_alone_is_checked_like_the_file():
    def parse_focus(table):
        return read_alone(table, "focus", read_focus)

    assert parse_focus(FOCUS) == Focus("Tea club", ("https://tea.example/club",))
    assert keys_of(problems_of(parse_focus, FOCUS | {"terms": ["tea"]})) == ["focus.terms[0]"]


@pytest.mark.parametrize("key", ["avoid", "competitors", "brand_terms"])
def test_a_lone_text_with_a_comma_is_refused_as_a_word_list(tmp_path, key):
    [problem] = problems_of(load, tmp_path, business={key: "cheap, roast"})
    assert problem.startswith(f"business.{key}: ")
    assert '["cheap", "roast"]' in problem
    assert getattr(load(tmp_path, business={key: ["Acme, Inc."]}).business, key) == ("Acme, Inc.",)


KEYS = {
    "business": [*BUSINESS, "excluded_locations", "phone", "negatives", "restricted", "pages"],
    "budget": ["daily", "currency", "max_cpc"],
    "export": ["status", "url_suffix", "decimal_comma"],
    "campaigns": ["formats", "schedule"],
    "focus": ["urls", "terms"],
    "app": ["store", "id"],
    "catalog": ["file"],
    "brand": ["logo"],
}
VALUES = st.recursive(
    st.text(st.characters(min_codepoint=32, codec="utf-8")) | st.integers() | st.floats() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("url"), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("table", KEYS)
@given(data=st.data())
def test_any_value_gives_an_input_or_an_input_error(tmp_path, table, data):
    values = data.draw(st.dictionaries(st.sampled_from(KEYS[table]), VALUES, max_size=3))
    try:
        advertiser = load(tmp_path, **{table: values})
    except InputError:
        return
    assert advertiser.budget.daily >= 100


@given(content=st.binary())
def test_random_bytes_are_neither_a_business_nor_a_logo(tmp_path, content):
    (tmp_path / "business.toml").write_bytes(content)
    assert problems_of(load_input, tmp_path / "business.toml")
    assert logo_problem(picture()[:40] + content)
