"""A price that has become a pack's is not given to the name of one."""

from dataclasses import replace

import pytest

from mads_core.run import RunConfig, generate, update
from tests.support.builders import make_business, make_input, make_item
from tests.support.scripts import offline


@pytest.mark.parametrize(
    ("title", "priced"), [("Bath Towel", ["Bath Towel for $36"]), ("Bath Towel 4 Pack", [])]
)
async def test_a_new_price_follows_only_while_it_is_that_of_one(tmp_path, title, priced):
    item = make_item("Bath Towel", category="", price="12.00 USD")
    old = make_input(business=make_business(pages=(), goal="Sell online in the shop"), catalog=(item,))
    first = await generate(old, offline(), None, RunConfig(out=tmp_path))
    new = replace(old, catalog=(replace(item, name=title, price="36.00 USD"),))
    account = (await update(first.run_dir, offline(), advertiser=new, confirmed=True)).account
    ads = (ad for campaign in account.campaigns for group in campaign.ad_groups for ad in group.ads)
    assert [text for ad in ads for text in ad.headlines if "Towel" in text and "$" in text] == priced
