"""A month of results for the mug shop, as Google Ads would report them."""

from datetime import date, timedelta

from mads_core.google.editor import read_editor
from mads_core.google.entity import Status
from mads_core.run import export_run
from tests.support.reports import campaign, keyword, optimized, save_all, search

TARGET = 10
SOUND = [(text, 500, 50) for text in ("mugs", "cups", "beakers", "tankards", "goblets", "tumblers")]


def reports_of(shop, rates=None, searches=()):
    """Each keyword gets 100 clicks and 10 conversions, or what `rates` gives for its group or its text.

    `searches` are rows of text, clicks and conversions, in the first catalog group that serves.
    """
    rates, files = rates or {}, {"k.csv": [], "c.csv": []}
    for each in read_editor(shop.google.export(shop.folder / "now.csv")).account.campaigns:
        clicks = conversions = 0
        for group in each.ad_groups:
            for word in group.keywords:
                serves = word.status is group.status is Status.ENABLED
                results = (100, rates.get(word.text, rates.get(group.name, 10))) if serves else (0, 0)
                clicks, conversions = clicks + results[0], conversions + results[1]
                reasons = "" if group.status is Status.ENABLED else "ad group paused"
                bid = f"{(word.max_cpc or group.max_cpc) / 100:.2f}"
                row = keyword(word.text, *results, each.name, group.name, word.status, bid, reasons)
                files["k.csv"].append(row | {"Match type": f"{word.match} match"})
        results = clicks, rates.get(each.name, conversions)
        files["c.csv"].append(campaign(each.name, *results, budget=f"{each.daily_budget / 100:.2f}"))
    catalog = shop.campaign("catalog")
    where = catalog.name, next(each.name for each in catalog.ad_groups if each.status is Status.ENABLED)
    return files | {"s.csv": [search(*each, *where, cpc=0.1) for each in (*SOUND, *searches)]}


async def optimize(shop, files, month=0, *, is_imported=True):
    start = date(2026, 1, 1) + timedelta(30 * month)
    reports = save_all(shop.folder / f"month-{month}", files, f"{start} - {start + timedelta(29)}")
    result = await optimized(reports, None, account=shop.out, target_cpa=TARGET, today=start + timedelta(30))
    assert result.exit_code == 0, result.failure
    if result.is_version and is_imported:
        # The drafts must still give this account, or the next update would change it unasked.
        outcome = await export_run(shop.out)
        assert outcome.run_dir == result.run_dir, outcome.changes
        shop.followed(outcome)
    return result
