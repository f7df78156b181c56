"""Whatever the input readers accept becomes an account."""

import asyncio
import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.offline.phrasebook import LANGUAGES
from tests.core.offline.runs import run_offline
from tests.support.builders import make_business, make_input
from tests.support.inputs import as_csv, load, load_with

WORDS = (
    "We sell offer repair is a and or of for with in to the free not if only online app tea coffee "
    "Somos vendemos de para com é Nous l'atelier d'art Wir ist für und Zubehör è di dell'arte "
    "Accessories Women Jobs About SALE iPhone 50% $40 24/7 2x500ml m² (10x) [new] #1 =SUM @home "
    "{name} {KeyWord:x} || <b> ** ... !!! ™ ☕ 緑茶 чай ß İ ' & - — , . ; : ? \" ( +1-202-555-0100 "
    "Donaudampfschifffahrtsgesellschaftskapitän shipping best guaranteed"
)


def texts(least, most, longest):
    return st.lists(st.sampled_from(WORDS.split()), min_size=least, max_size=most).map(
        lambda words: " ".join(words)[:longest]
    )


NAMES = texts(1, 9, 80)
TERMS = st.lists(
    st.sampled_from(["tea", "shop", "the", "online", "order", "see", "buy", "de", "jobs"]), max_size=3
)
BUSINESSES = st.fixed_dictionaries(
    {
        "name": NAMES,
        "language": st.sampled_from(LANGUAGES),
        "locations": st.sampled_from([["US"], ["10 km around 45.1,9.2"], ["Austin,Texas,United States"]]),
        "goal": texts(1, 8, 200),
        "description": texts(8, 50, 4000),
        "offers": st.lists(NAMES, max_size=2),
        "highlights": st.lists(NAMES, max_size=5),
        "avoid": TERMS,
        "negatives": TERMS,
        "competitors": st.lists(NAMES, max_size=1),
        "pages": st.lists(NAMES, max_size=3).map(
            lambda names: [{"name": name, "url": f"https://tea.example/{n}"} for n, name in enumerate(names)]
        ),
    }
)
BUDGETS = st.sampled_from(
    [
        {"daily": 1},
        {"daily": 7.77, "max_cpc": 0.01},
        {"daily": 300},
        {"daily": 3, "currency": "JPY"},
        {"daily": 5001, "currency": "JPY", "max_cpc": 77},
    ]
)
ITEMS = st.lists(st.tuples(texts(1, 14, 150), texts(0, 2, 50), texts(0, 20, 500), st.booleans()), max_size=5)
FOCUS = st.none() | st.fixed_dictionaries(
    {
        "name": NAMES,
        "urls": st.just(["https://tea.example/p0"]),
        "terms": st.lists(TERMS.filter(bool), max_size=2),
    }
)


@given(BUSINESSES, BUDGETS, ITEMS, FOCUS, st.sampled_from([1, 2, 4, 50]))
def test_odd_names_and_descriptions_always_make_an_account(business, budget, items, focus, max_ad_groups):
    rows = [(name, f"https://tea.example/p{n}", *rest) for n, (name, *rest) in enumerate(items)]
    catalog = as_csv(("name", "url", "category", "notes", "third_party"), *rows)
    tables = {"business": business, "budget": budget} | ({"focus": focus} if focus else {})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            advertiser = load_with(folder, "catalog", catalog, **tables) if items else load(folder, **tables)
        except InputError:
            assume(False)
        run = asyncio.run(run_offline(advertiser, folder / "out", max_ad_groups=max_ad_groups))
    assert run.outcome.exit_code == 0, (run.outcome.failure, run.refusals)


@pytest.mark.parametrize(
    "feed",
    [
        "merchant-center-rss.xml",
        "merchant-center.tsv",
        "shopify-export-variants.csv",
        "shopify-partners-apparel.csv",
        "woocommerce-sample-products.csv",
    ],
)
async def test_a_feed_becomes_an_account_with_a_group_or_a_note_for_each_item(feed, samples, tmp_path):
    advertiser = load(tmp_path, catalog={"file": str(samples / "feeds" / feed)})
    run = await run_offline(advertiser, tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    sold, notes = {group.ads[0].final_url for group in run.groups.values()}, " ".join(run.outcome.notes)
    assert advertiser.catalog[0].url in sold
    assert all(item.url in sold or item.name in notes for item in advertiser.catalog)


async def test_stray_commas_after_a_verb_do_no_harm(tmp_path):
    advertiser = load(
        tmp_path,
        business={
            "name": "Acme",
            "description": "Acme is , , in town for all of us. Fresh tea , in , big tins.",
        },
    )
    assert (await run_offline(advertiser, tmp_path)).outcome.exit_code == 0


async def test_a_turkish_capital_i_is_a_plain_i_in_keywords_and_negatives(tmp_path):
    catalog = "name,url\nİznik Mug,https://tea.example/a\nIkinci El Mug,https://tea.example/b\n"
    advertiser = load_with(tmp_path, "catalog", catalog, business={"negatives": ["İkinci el"]})
    run = await run_offline(advertiser, tmp_path)
    assert ("iznik mug" in run.keywords, "ikinci el" in run.negatives) == (True, True)
    assert not any("kinci" in keyword for keyword in run.keywords)


@pytest.mark.parametrize(("term", "name"), [("iznik", "İznik"), ("İznik", "Iznik")])
async def test_an_avoided_term_is_found_with_either_capital_i(tmp_path, term, name):
    catalog = f"name,url\n{name} Coffee Mug,https://tea.example/a\n"

    async def headlines(**business):
        run = await run_offline(load_with(tmp_path, "catalog", catalog, business=business), tmp_path)
        return " ".join(text for group in run.groups.values() for ad in group.ads for text in ad.headlines)

    assert "znik" in await headlines()
    assert "znik" not in await headlines(avoid=[term])


async def test_a_name_that_ends_in_a_stop_gets_no_second(tmp_path):
    business = make_business(name="Leaf Tea Co.", brand_terms=())
    run = await run_offline(make_input(business=business), tmp_path)
    assert "The official website of Leaf Tea Co. See what we offer." in run.texts
    assert [text for text in run.texts if ".." in text] == []
