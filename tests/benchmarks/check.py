"""Whether `check` grows no faster than the account: keywords and negatives both go up tenfold."""

import asyncio
import gc
import tempfile
import time
from pathlib import Path

from mads_core.check import check
from mads_core.google.account import Account, AdGroup, Campaign, Keyword, Match, Place, SearchAd
from mads_core.google.editor import write_editor
from mads_core.google.entity import Status
from tests.benchmarks.ratio import Ratio, against_a_tenth
from tests.support.builders import KIT, SITE

KEYWORDS = 100_000
NEGATIVES = 5_000
KEYWORDS_PER_GROUP = 20
TRIALS = 3


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        small.write_bytes(write_editor(_account(KEYWORDS // 10, NEGATIVES // 10)))
        large.write_bytes(write_editor(_account(KEYWORDS, NEGATIVES)))
        trials = [(_cpu_seconds(small), _cpu_seconds(large)) for _ in range(TRIALS)]
    tenth, whole = map(min, zip(*trials, strict=True))
    return [against_a_tenth(f"Check {KEYWORDS:,} keywords with {NEGATIVES:,} negatives (CPU)", whole, tenth)]


def _account(keywords, negatives):
    """Negatives of all three match types, each sharing its first word with every keyword."""
    matches = list(Match)
    groups = tuple(
        AdGroup(
            f"Blend {group}",
            max_cpc=100,
            keywords=tuple(
                Keyword(f"blend {group} tea {number}", matches[number % 2])
                for number in range(KEYWORDS_PER_GROUP)
            ),
            ads=(SearchAd((f"Blend {group} Tea 0", *KIT.headlines), KIT.descriptions, f"{SITE}/{group}"),),
        )
        for group in range(keywords // KEYWORDS_PER_GROUP)
    )
    campaign = Campaign(
        "Blends",
        daily_budget=5000,
        locations=(Place("United States", 2840),),
        ad_groups=groups,
        negatives=tuple(Keyword(f"blend job{number}", matches[number % 3]) for number in range(negatives)),
        status=Status.ENABLED,
    )
    return Account((campaign,))


def _cpu_seconds(path):
    gc.collect()
    started = time.process_time()
    result = asyncio.run(check(path))
    seconds = time.process_time() - started
    assert not result.errors
    return seconds
