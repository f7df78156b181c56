"""Made-up reports, as Google's site saves them, and accounts drawn at random to fill them."""

import csv
import random
from collections import defaultdict
from datetime import date, timedelta
from itertools import product

from mads_core.agent import LoopDriver
from mads_core.google.reports.periods import read_period
from mads_core.missions.drivers import Drivers
from mads_core.offline import OfflineModel
from mads_core.optimize import OptimizeConfig, optimize
from mads_core.optimize.sources import read_situation

JANUARY = "1 January 2026 - 31 January 2026"
FEBRUARY = "1 February 2026 - 28 February 2026"
METRICS = ("Impr.", "Clicks", "Cost", "Conversions", "Currency code")
SEARCHES = ("Search term", "Match type", "Added/Excluded", "Campaign", "Ad group", *METRICS)
KEYWORDS = ("Keyword status", "Keyword", "Match type", "Campaign", "Ad group", "Max. CPC", "Status reasons")
CAMPAIGNS = ("Campaign status", "Campaign", "Budget", "Budget name", "Bid strategy type", "Status reasons")


def offline():
    return Drivers(LoopDriver(OfflineModel()), provider="offline")


def day_after(dates):
    period = read_period([dates])
    return period.end + timedelta(1) if period.days else date(2026, 2, 1)


def optimized(reports, out, drivers=None, *, account=None, advertiser=None, **options):
    config = OptimizeConfig(out=out, **{"allow_old_reports": True} | options)
    return optimize(reports, drivers or offline(), config, account=account, advertiser=advertiser)


def situation_of(folder, files, advertiser=None, **options):
    config = OptimizeConfig(out=folder / "out", allow_old_reports=True, **options)
    return read_situation(save_all(folder, files), None, advertiser, config)


def done(changes):
    """What each does, to what."""
    return {(each.action, each.text or each.group or each.campaign) for each in changes}


def page_of(result):
    return (result.run_dir / "report.md").read_text(encoding="utf-8")


def results(clicks, conversions, cpc=1.0, currency="USD", value=None):
    values = (f"{clicks * 10:,}", f"{clicks:,}", f"{clicks * cpc:.2f}", f"{conversions:.2f}", currency)
    return dict(zip(METRICS, values, strict=True)) | (
        {} if value is None else {"Conv. value": f"{value:.2f}"}
    )


def search(
    text, clicks, conversions, campaign="Tea", group="Green", match="Broad match", listed="None", **more
):
    names = dict(zip(SEARCHES, (text, match, listed, campaign, group), strict=False))
    return names | results(clicks, conversions, **more)


def keyword(
    text, clicks, conversions, campaign="Tea", group="Green", status="Enabled", bid="2.00", reasons="", **more
):
    names = (status, text, "Phrase match", campaign, group, bid, reasons)
    return dict(zip(KEYWORDS, names, strict=True)) | results(clicks, conversions, **more)


def campaign(
    name,
    clicks,
    conversions,
    budget="50.00",
    bidding="Manual CPC",
    reasons="",
    status="Enabled",
    shared="",
    **more,
):
    names = (status, name, budget, shared or " --", bidding, reasons)
    return dict(zip(CAMPAIGNS, names, strict=True)) | results(clicks, conversions, **more)


def save(path, rows, dates=JANUARY, without=()):
    columns = [column for column in rows[0] if column not in without]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        lines = [["Report"], [dates], columns, *([row[column] for column in columns] for row in rows)]
        csv.writer(file).writerows(lines)
    return path


def tea_shop():
    """Rows by file name, of an account that has one verdict of each kind."""
    return {
        "searches.csv": [
            search("green tea", 900, 100, match="Exact match", listed="Added"),
            search("green tea bags", 400, 40),
            search("organic matcha tin", 60, 30),
            search("rare sencha", 4, 0.5),
            search("boston tea party", 150, 0),
            search("tea picker jobs", 70, 0),
            search("tea shop jobs", 60, 0),
            search("jobs in tea", 50, 0),
            search("tea dress", 3, 0),
        ],
        "keywords.csv": [
            keyword("green tea", 1000, 100),
            keyword("loose leaf", 400, 0),
            keyword("teapot", 400, 8),
            keyword("matcha", 200, 50),
            *(keyword(f"{kind} tea", 100, 9) for kind in ("black", "white", "mint", "iced", "fruit")),
            keyword("oolong", 0, 0, status="Paused"),
            keyword("mugs", 1000, 20, campaign="Mugs", group="All"),
        ],
        "campaigns.csv": [
            campaign("Tea", 2500, 203, reasons="limited by budget"),
            campaign("Mugs", 1000, 20, budget="100.00"),
        ],
    }


def save_all(folder, files, dates=JANUARY):
    for name, rows in files.items():
        save(folder / name, rows, dates)
    return folder


def random_account(seed, searches=400, planted=False):
    """Every click of a campaign converts at one rate, and campaigns pay alike for a conversion.

    With `planted`, the first campaign also has a wasteful word, a wasteful search and a winner.
    """
    draw = random.Random(seed)
    words = ["".join(letters) for letters in product("bdgkmprs", "aeiou", "lnrt", "aeiou")]
    files = defaultdict(list)
    for name in ("North", "South", "West"):
        rate = draw.uniform(0.04, 0.12)
        texts = sorted({" ".join(draw.sample(words, 3)) for _ in range(searches // 3)})
        drawn = [(text, min(int(draw.paretovariate(0.7)), 300), rate) for text in texts]
        if planted and name == "North":
            drawn += [(f"{word} vacancy", 40, 0) for word in words[:12]]
            drawn += [("zzz homework", 450, 0), ("xxx same day", 80, 0.55)]
        by_keyword = defaultdict(list)
        for index, (text, clicks, its_rate) in enumerate(drawn):
            conversions = sum(draw.random() < its_rate for _ in range(clicks))
            by_keyword[f"thing {index % 10}"].append((clicks, conversions))
            files["searches.csv"].append(search(text, clicks, conversions, name, cpc=rate * 20))
        totals = {text: tuple(map(sum, zip(*parts, strict=True))) for text, parts in by_keyword.items()}
        files["keywords.csv"] += [
            keyword(text, *total, name, cpc=rate * 20) for text, total in totals.items()
        ]
        whole = map(sum, zip(*totals.values(), strict=True))
        files["campaigns.csv"].append(campaign(name, *whole, reasons="limited by budget", cpc=rate * 20))
    return files
