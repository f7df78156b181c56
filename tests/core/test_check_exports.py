"""What real exports hold beside the account: Google's verdicts, its own assets, other accounts, parts."""

import csv

import pytest

from mads_core.check import check
from mads_core.errors import InputError
from mads_core.google.editor import read_editor
from tests.support.builders import make_business, make_input
from tests.support.command import mads

US = {"ID": "2840", "Location": "United States"}
AUSTIN = {"Location": "(10mi:30.267000:-97.743000)"}
ADVICE = ("W04", "W05", "W20")


def bakery(name="Bakery", place=US, **settings):
    """Its rows are 2 to 6: the campaign, a place, a group, a keyword and an ad."""
    group = {"Campaign": name, "Ad Group": "Bread"}
    texts = {f"Headline {number}": f"Bread {word}" for number, word in enumerate(["Now", "Here", "Too"], 1)}
    texts |= {"Description 1": "Rye bread.", "Description 2": "Order online."}
    return [
        {"Campaign": name, "Campaign Type": "Search", "Budget": "40", "Languages": "en"} | settings,
        {"Campaign": name} | place,
        group | {"Max CPC": "1"},
        group | {"Keyword": "rye bread", "Criterion Type": "Phrase", "Status": "Enabled"},
        group | texts | {"Final URL": "https://bakery.example/", "Status": "Enabled"},
    ]


def negative(text, campaign="Bakery"):
    return {"Campaign": campaign, "Keyword": text, "Criterion Type": "Campaign Negative Phrase"}


@pytest.fixture
def save(tmp_path):
    def save(*rows, encoding="utf-8", columns=()):
        with (path := tmp_path / "account.csv").open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, [*{name: 0 for row in rows for name in row}, *columns])
            writer.writeheader()
            writer.writerows(rows)
        return path

    return save


def found(result):
    issues = (*result.errors, *result.warnings)
    return [(each.severity, each.code, each.row) for each in issues if each.code not in ADVICE]


async def test_each_enabled_row_that_google_disapproved_is_named(save):
    rows, refused = bakery(), {"Approval Status": "Disapproved"}
    name = {"Campaign": "Bakery", "Business name": "Fernhill", "Status": "Enabled"}
    paused = rows[3] | {"Keyword": "rolls", "Status": "Paused"}
    result = await check(save(*rows[:3], *(row | refused for row in (*rows[3:], name, paused))))
    assert found(result) == [("warning", "W40", row) for row in (5, 6, 7)]
    assert [each.text for each in result.warnings if each.code == "W40"] == [
        "rye bread",
        "Bread Now",
        "Fernhill",
    ]
    assert result.reservations == ("Google has disapproved 3 enabled rows",)


def test_an_error_in_what_is_paused_never_ends_in_a_plain_pass(save, tmp_path):
    path = save(*bakery(**{"Campaign Status": "Paused"}), negative("rye"))
    ran = mads("check", path, "--skip-url-check", cwd=tmp_path)
    assert (ran.returncode, "Passed" in ran.stdout) == (0, False)
    assert "what is paused will have 1 error once it is enabled" in ran.stdout


async def test_a_campaign_waiting_for_its_import_keeps_its_errors_beside_an_enabled_one(save):
    ours = {"EU political ads": "Doesn't have EU political ads"}
    waiting = bakery(**ours, **{"Campaign Status": "Paused"})
    started = bakery("Started", {"ID": "2124"}, **ours, **{"Campaign Status": "Enabled"})
    assert found(await check(save(*waiting, negative("rye"), *started))) == [("error", "E09", 5)]


async def test_a_retired_campaign_in_a_view_of_campaigns_is_not_waiting_for_its_import(save):
    settings = {"EU political ads": "Doesn't have EU political ads", "Campaign Status": "Paused"}
    assert found(await check(save(bakery(Budget="0", **settings)[0]))) == [("warning", "E06", 2)]


async def test_what_google_approved_is_at_most_a_warning_by_googles_rules(save):
    rows = bakery()
    twin = rows[3] | {"Keyword": "Rye Bread"}
    assert found(await check(save(*rows, twin))) == [("error", "E03", 7)]
    twin["Approval Status"] = "Approved"
    assert found(await check(save(*rows, twin))) == [("warning", "E03", 7)]
    # Its review does not look at negatives.
    assert ("error", "E09", 7) in found(await check(save(*rows, twin, negative("rye"))))


async def test_googles_own_assets_get_no_advice(save):
    link = {"Campaign": "Bakery", "Link Text": "Our Loaves", "Final URL": "https://bakery.example/loaves"}
    assert found(await check(save(*bakery(), link, link))) != []
    own = link | {"Link source": "Automatically created"}
    result = await check(save(*bakery(), own, own))
    assert (found(result), result.unmodelled_rows) == ([], 2)


async def test_a_shared_list_without_its_keywords_is_said_to_be_unchecked(save):
    link = {"Campaign": "Bakery", "Shared set name": "General"}
    result = await check(save(*bakery(), link))
    assert result.reservations == ("the negatives of 1 shared list could not be checked",)
    assert '"General"' in result.notes[0]
    member = negative("jobs", "") | {"Shared set name": "General"}
    assert (await check(save(*bakery(), link, member))).reservations == ()


@pytest.mark.parametrize(
    ("place", "other", "overlaps"),
    [
        (US, bakery("Old"), True),
        (US, bakery("Old", Languages="All"), True),
        (US, bakery("Old", {"ID": "1026201", "Location": "Austin, Texas, United States"}), True),
        (US, bakery("Old", AUSTIN), True),
        (AUSTIN, bakery("Old", {"Location": "(10mi:30.500000:-97.700000)"}), True),
        (AUSTIN, bakery("Old", {"Location": "(10mi:32.800000:-96.800000)"}), False),
        (US, bakery("Old", {"ID": "2124", "Location": "Canada"}), False),
        (US, bakery("Old", Languages="es"), False),
        (US, bakery("Old", **{"Campaign Status": "Paused"}), False),
        (
            {"Location": "Austin,Texas,United States"},
            [
                *bakery("Old"),
                {"Campaign": "Old", "Location": "Texas,United States", "Criterion Type": "Negative"},
            ],
            False,
        ),
    ],
)
async def test_a_keyword_in_two_campaigns_warns_where_places_and_languages_overlap(
    save, place, other, overlaps
):
    assert found(await check(save(*bakery(place=place), *other))) == [("warning", "W03", 10)] * overlaps


async def test_the_accounts_of_one_file_stay_apart(save):
    first = [row | {"Account": "111"} for row in bakery()]
    second = [row | {"Account": "222"} for row in (*bakery(), negative("rye"))]
    result = await check(path := save(*first, *second))
    assert [(each.code, each.campaign, each.row) for each in result.errors] == [("E09", "222: Bakery", 10)]
    assert len(result.account.campaigns) == 2
    with pytest.raises(InputError, match=r"several accounts \(111; 222\)"):
        read_editor(path)
    assert len(read_editor(save(negative("a"), *first, negative("b"))).account.campaigns[0].negatives) == 2


async def test_an_account_is_known_by_its_id_or_else_its_name(save):
    named = [row | {"Account": "Acme", "Customer ID": "123-456"} for row in bakery()]
    blocked = await check(save(*named, negative("rye") | {"Customer ID": "123456"}))
    assert found(blocked) == [("error", "E09", 5)]
    assert (
        found(await check(save(*(row | {"Account name": name} for name in "AB" for row in bakery())))) == []
    )


@pytest.mark.parametrize(
    ("rows", "issues"),
    [
        ([negative("jobs"), negative("forum") | {"Ad Group": "Bread"}], []),
        ([*bakery("New"), negative("jobs"), {"Campaign": "Other", "Budget": "50"}], []),
        (
            [{"Campaign": "", "Callout text": "Call 020 7946 0018", "Status": "Enabled"}],
            [("error", "E40", 2)],
        ),
        ([{"Campaign": "<Account-level>", "Callout text": "Fresh!"}], [("error", "E40", 2)]),
        ([negative("50% off", "") | {"Shared set name": "General"}], [("error", "E08", 2)]),
        ([{"Campaign": "Bakery", "Phone Number": "(512) 555-0142"}], []),
        ([{"Campaign": "Bakery", "Phone Number": "(512) 555-0142", "Country of Phone": "United States"}], []),
    ],
    ids=[
        "negatives",
        "additions",
        "library assets",
        "account assets",
        "a shared list",
        "phone",
        "its country",
    ],
)
async def test_a_partial_file_is_checked_for_what_it_holds(save, rows, issues):
    assert (
        found(await check(save(*rows, columns=["Location#Original", "Location groups", "location"])))
        == issues
    )


async def test_a_code_page_is_the_businesss_or_the_file_is_refused(save):
    rows = bakery()
    path = save(*rows[:4], rows[4] | {"Headline 1": "Дешевый кофе"}, encoding="cp1251")
    russian = make_input(business=make_business(language="ru", avoid=("дешевый",)))
    assert found(await check(path, russian)) == [("error", "E05", 6)]
    with pytest.raises(InputError, match=r"row 6: .*cp1252"):
        await check(path)


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ({"Phone Number": "(900) 555-0142", "Country of Phone": "US"}, "E52"),
        ({"Phone Number": "555-0142", "Country of Phone": "US"}, "E52"),
        (AUSTIN | {"Criterion Type": "Campaign Negative"}, "E50"),
    ],
)
async def test_a_bad_phone_number_and_an_excluded_radius_are_errors(save, cells, code):
    assert [each.code for each in (await check(save(*bakery(), {"Campaign": "Bakery"} | cells))).errors] == [
        code
    ]


@pytest.mark.parametrize(
    ("ad_type", "headlines", "issues"),
    [
        ("Demand Gen image ad", ["a" * 40, "b" * 30], []),
        ("Demand Gen image ad", ["a" * 41, "b"], ["E01"]),
        ("Demand Gen image ad", ["a" * 31], ["E13"]),
        ("App ad for installs", ["a"], ["E13"]),
    ],
)
async def test_the_headlines_of_an_image_ad(save, ad_type, headlines, issues):
    ad = {
        "Campaign": "C",
        "Ad Group": "G",
        "Ad type": ad_type,
        "Description 1": "d",
        "Final URL": "https://a.example",
    }
    ad |= {f"Headline {number}": text for number, text in enumerate(headlines, 1)}
    assert [each.code for each in (await check(save(ad))).errors] == issues


async def test_a_live_demand_gen_budget_under_five_dollars_warns(save):
    campaign = {"Campaign": "C", "Campaign Type": "Demand Gen", "Budget": "4.99"}
    assert found(await check(save(campaign))) == [("warning", "E06", 2)]
