"""What an auditor is shown for a text, and how long its opinion lasts."""

from dataclasses import replace

import pytest

from mads_core.drafting.resolve import resolve_account
from mads_core.rules.claims.facts import BUSINESS, EVERYTHING, Facts
from mads_core.rules.claims.opinions import Opinions, key_of
from mads_core.rules.claims.questions import Question, questions_of
from tests.support.builders import KIT, make_business, make_input, make_item
from tests.support.drafting import group_draft, make_drafts, planned_campaign, planned_group

SENCHA = make_item("Sencha", price="12.00 USD", notes="Steamed in Shizuoka. Sold in tins.")
ASSAM = make_item("Assam", price="9.00 USD", notes="Malty. Sold in tins.")
SHOP = make_input(catalog=(SENCHA, ASSAM))
PATTERN = Question("{name} in Tins", ("sencha", "assam"), "teas")


def shown(question):
    sources = Opinions(Facts(SHOP), {}).evidence(question).sources
    return [statement for each in sources for statement in each.statements or [each.name]]


def test_a_text_is_shown_with_its_own_facts_and_no_others():
    assert shown(Question("Malty Tea", ("sencha",))) == ["12.00 USD", "Steamed in Shizuoka.", "Sold in tins."]
    assert shown(Question("Malty Teas", EVERYTHING)) == ["9.00 USD", "Malty.", "Sold in tins."]
    assert shown(Question("Malty Assam", BUSINESS)) == ["Assam"]
    assert shown(PATTERN) == ["Sold in tins."]


@pytest.mark.parametrize(
    ("question", "changes", "lasts"),
    [
        (Question("Steamed", ("sencha",)), {"catalog": (SENCHA, replace(ASSAM, price="8.00 USD"))}, True),
        (Question("Steamed", ("sencha",)), {"catalog": (replace(SENCHA, url=ASSAM.url), ASSAM)}, True),
        (Question("Steamed", ("sencha",)), {"catalog": (replace(SENCHA, notes="Fried."), ASSAM)}, False),
        (Question("Steamed", ("sencha",)), {"business": make_business(avoid=("cheap",))}, True),
        (Question("Steamed", ("sencha",)), {"business": make_business(description="We closed.")}, False),
        (Question("Malty Teas", EVERYTHING), {"catalog": (make_item("Malty Tea"), SENCHA, ASSAM)}, True),
        (Question("Shop Assam", BUSINESS), {"catalog": (SENCHA, replace(ASSAM, price="8.00 USD"))}, True),
        (Question("Shop Assam", BUSINESS), {"catalog": (SENCHA,), "gone": (ASSAM,)}, False),
        (PATTERN, {"catalog": (SENCHA, replace(ASSAM, price="8.00 USD"))}, True),
        (PATTERN, {"catalog": (SENCHA, replace(ASSAM, notes="Sold in bags."))}, False),
    ],
)
def test_an_opinion_lasts_while_the_facts_that_were_shown_do(question, changes, lasts):
    stored = {key_of(question): Opinions(Facts(SHOP), {}).given(question, "someone")}
    assert bool(Opinions(Facts(replace(SHOP, **changes)), stored).of(question)) is lasts


def test_without_drafts_a_line_in_many_items_ads_is_asked_about_once():
    names = [f"Blend {letter}" for letter in "ABCDEFGHIJKL"]
    advertiser = make_input(catalog=tuple(map(make_item, names)))
    groups = [planned_group(item.name, entity_ids=(item.id,)) for item in advertiser.catalog]
    drafts = make_drafts(planned_campaign(groups=tuple(groups)), groups=[group_draft() for _ in groups])
    asked = questions_of(resolve_account(advertiser, drafts), Facts(advertiser))
    assert len({key_of(question) for question, _ in asked if question.text == KIT.headlines[0]}) == 1
