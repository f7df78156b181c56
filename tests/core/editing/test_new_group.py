"""A group that is added by hand starts with what suits any ad."""

from contextlib import closing

import pytest

from mads_core.editing.edited_run import EditedRun
from mads_core.editing.edits import Add
from mads_core.run import RunConfig, generate
from tests.support.builders import make_business, make_input
from tests.support.scripts import offline


@pytest.mark.parametrize("name", ["Safe Opening", "CCTV Fitting"])
@pytest.mark.parametrize("offers", [("lock repair", "key cutting"), ("lock repair",)])
async def test_it_takes_no_other_groups_subject_and_has_enough_descriptions(tmp_path, offers, name):
    business = make_business(offers=offers, pages=(), goal="Get enquiries", description="It is not open.")
    outcome = await generate(
        make_input(business=business, catalog=()), offline(), None, RunConfig(out=tmp_path)
    )
    campaign = outcome.account.campaigns[-1]
    with closing(await EditedRun.open(tmp_path)) as edited_run:
        edited_run.add(Add((campaign.id, "ad_groups"), "group", {"name": name}))
        ad = edited_run.stage.run.account.campaign(campaign.id).ad_groups[-1].ads[0]
    assert ({"Lock Repair", "Key Cutting"} & {*ad.headlines}, len(ad.descriptions)) == (set(), 2)
    assert [pin.text for pin in ad.pins if name in pin.text] == list(ad.headlines[:3])
    assert name in ad.descriptions[0]


@pytest.mark.parametrize(
    "name", ["Locked Out?", "Locks | Phrase", "Spring Special With $200 Off New Locks", "!"]
)
async def test_its_name_is_made_into_no_text_that_is_garbled_or_refused(tmp_path, name):
    business = make_business(offers=("lock repair",), pages=(), goal="Get enquiries")
    advertiser = make_input(business=business, catalog=())
    campaign = (await generate(advertiser, offline(), None, RunConfig(out=tmp_path))).account.campaigns[-1]
    with closing(await EditedRun.open(tmp_path)) as edited_run:
        edited_run.add(Add((campaign.id, "ad_groups"), "group", {"name": name}))
        ad = edited_run.stage.run.account.campaign(campaign.id).ad_groups[-1].ads[0]
    assert (len(ad.headlines) >= 3, len(ad.descriptions) >= 2) == (True, True)
    assert [
        it for it in (*ad.headlines, *ad.descriptions) if "?." in it or "$200" in it or "Phrase" in it
    ] == []
