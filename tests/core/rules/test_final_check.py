import re
from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import mads_core
from mads_core.drafting.drafts import BrandKit, KeywordSpec
from mads_core.drafting.groups import resolve_group
from mads_core.drafting.resolve import resolve_account
from mads_core.google.account import Account
from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from mads_core.input.model import Budget
from mads_core.issues import errors_in
from mads_core.rules import RULES, Rulebook
from tests.support.builders import KIT, make_business, make_input
from tests.support.drafting import (
    asset_group,
    briefs,
    exact,
    found,
    group_draft,
    make_drafts,
    phrase,
    planned_campaign,
    planned_group,
)

TWO_GROUPS = planned_campaign(groups=(planned_group("Sencha"), planned_group("Green")))


def final(drafts, **changes):
    advertiser = make_input(**changes)
    return Rulebook(advertiser).account(drafts, resolve_account(advertiser, drafts))


def image_drafts(kind=Kind.DEMAND_GEN, **changes):
    campaign = planned_campaign(kind=kind, bidding=Strategy.MAXIMIZE_CLICKS)
    return make_drafts(campaign, [], None, assets=None, asset_groups={"sencha": asset_group(kind, **changes)})


def test_a_whole_account_has_no_issue():
    assert final(make_drafts()) == final(image_drafts(), logo=b"logo") == []


def test_an_issue_names_its_campaign_group_and_text():
    (issue,) = final(make_drafts(groups=[group_draft(descriptions=("Tea 🍵",))]))
    assert (issue.code, issue.campaign, issue.group, issue.text) == ("E40", "Teas", "Sencha", "Tea 🍵")


def test_a_fault_in_the_kit_is_reported_once_however_many_ads_hold_it():
    kit = BrandKit(("Tea!", *KIT.headlines), KIT.descriptions)
    drafts = make_drafts(TWO_GROUPS, [group_draft(), group_draft()], kit)
    assert found(errors_in(final(drafts))) == ["E04 brand_kit.headlines[0]"]


def test_every_part_must_be_there():
    issues = errors_in(final(make_drafts(groups=[], kit=None, assets=None)))
    assert sorted(found(issues)) == ["E12 ad_groups", "E12 ad_groups", "E12 assets", "E12 brand_kit"]
    # The group is not built, and so the campaign has none.
    assert [issue.group for issue in issues if issue.path == "ad_groups"] == ["Sencha", ""]


def test_a_batch_answers_for_its_own_groups_alone():
    rules, drafts = Rulebook(make_input()), make_drafts(TWO_GROUPS, assets=None)
    sencha, green = TWO_GROUPS.groups
    assert rules.campaign(drafts, TWO_GROUPS, only=[sencha]) == []
    assert found(rules.campaign(drafts, TWO_GROUPS, only=[green])) == ["E12 ad_groups"]
    assert found(rules.campaign(drafts, TWO_GROUPS)) == ["E12 ad_groups", "E12 assets"]


def test_a_negative_of_one_group_does_not_block_another():
    other = group_draft(keywords=KeywordSpec(("loose leaf",)), negatives=(phrase("sencha tea"),))
    assert final(make_drafts(TWO_GROUPS, [group_draft(), other])) == []


def test_groups_that_share_a_keyword_warn():
    issues = final(make_drafts(TWO_GROUPS, [group_draft(), group_draft()]))
    assert {(issue.code, issue.group) for issue in issues} == {("W03", "Green")}


def test_negatives_added_after_the_missions_are_checked_too():
    advertiser, drafts = make_input(), make_drafts()
    (campaign,) = resolve_account(advertiser, drafts).campaigns
    account = Account((replace(campaign, negatives=(phrase("acme"), phrase("sencha"))),))
    issues = Rulebook(advertiser).account(drafts, account)
    assert found(issues) == ["E09 keywords"] * 3
    assert [issue.text for issue in issues] == [each.text for each in campaign.ad_groups[0].keywords]
    assert all('negative "sencha"' in issue.message for issue in issues)


def test_a_budget_that_buys_under_three_clicks_warns():
    def with_budget(daily):
        return final(make_drafts(planned_campaign(daily_budget=daily)), budget=Budget(daily, "USD"))

    assert found(with_budget(359)) == ["W23 daily_budget"]
    assert with_budget(360) == []


def test_an_image_campaign_needs_its_logo_and_its_locations():
    assert found(final(image_drafts())) == ["E18 logo"]
    assert found(final(image_drafts(), logo=b"logo", business=make_business(locations=()))) == [
        "E50 locations"
    ]


def test_a_brief_needs_its_picture_only_at_export():
    drafts = image_drafts(pictures=(replace(briefs()[0], file=""), *briefs()[1:]))
    assert found(final(drafts, logo=b"logo")) == ["E20 images[0]"]
    assert Rulebook(make_input()).campaign(drafts, drafts.plan[0]) == []


def test_an_image_group_needs_briefs_to_finish():
    drafts = image_drafts(pictures=())
    assert found(errors_in(Rulebook(make_input()).campaign(drafts, drafts.plan[0]))) == ["E16 images"]


def test_the_reference_explains_every_code_that_is_raised():
    sources = "".join(path.read_text("utf-8") for path in Path(mads_core.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'"([EW]\d\d)",', sources)) == set(RULES)


SEARCHES = st.lists(st.sampled_from(["tea", "green", "buy", "Jobs", "(x)"]), min_size=1, max_size=2).map(
    " ".join
)
NEGATIVES = st.lists(st.builds(phrase, SEARCHES) | st.builds(exact, SEARCHES), max_size=2).map(tuple)
GROUPS = st.builds(
    group_draft,
    keywords=st.builds(
        KeywordSpec, st.tuples(SEARCHES), st.lists(SEARCHES, max_size=1).map(tuple), st.booleans()
    ),
    negatives=NEGATIVES,
    default_cpc=st.integers(0, 400),
)


@given(st.lists(st.tuples(st.sampled_from(TWO_GROUPS.groups), GROUPS | NEGATIVES), max_size=8))
def test_whatever_is_accepted_in_any_order_passes_the_final_check(calls):
    business = make_business(negatives=("jobs",))
    rules = Rulebook(make_input(business=business))
    drafts = make_drafts(TWO_GROUPS, [group_draft(), group_draft()])
    draft = drafts.campaigns["teas"]
    for planned, call in calls:
        if isinstance(call, tuple):
            built = [
                resolve_group(TWO_GROUPS, each, draft.groups[each.id], KIT) for each in TWO_GROUPS.groups
            ]
            if not errors_in(rules.campaign_negatives(TWO_GROUPS, call, built)):
                draft.negatives = call
        elif not errors_in(rules.ad_group(TWO_GROUPS, planned, call, KIT, draft.negatives)):
            draft.groups[planned.id] = call
    assert errors_in(final(drafts, business=business)) == []
