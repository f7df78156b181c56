"""Finding the earlier optimizations of an account. Reports do not name theirs, and clients share a folder."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mads_core.google.statistics import Level, Period, Statistics
from mads_core.workspace.optimization import RECORD, Optimization, read_optimization
from mads_core.workspace.stored import codec, reading

LANDMARKS = "landmarks.json"
_MOST_LANDMARKS = 50
# Downloads of the same days differ a little, as Google takes back invalid clicks.
_SAME_COST = 0.02

# A campaign, with a group and then a keyword where it is one of those.
Place = tuple[str, ...]


@dataclass(frozen=True)
class Landmarks:
    """What tells an account from another: its campaigns, groups and keywords, the costliest first."""

    business: str
    currency: str
    period: Period
    costs: tuple[tuple[Place, int], ...]

    @classmethod
    def of(cls, statistics: Statistics, business: str, currency: str) -> "Landmarks":
        costs = Counter[Place]()
        for level, lines in statistics.counted.items():
            own, is_of_keywords = Counter[Place](), level is Level.KEYWORDS
            for key, line in lines.items():
                own[key[:3] if is_of_keywords else key[:2] if key[1] else key[:1]] += line.metrics.cost
            for place, cost in list(own.items()):
                own.update({place[:depth]: cost for depth in range(1, len(place))})
            costs |= own
        return cls(business, currency, statistics.period, tuple(costs.most_common()))

    def at(self, depth: int, most: int | None = _MOST_LANDMARKS) -> dict[Place, int]:
        return dict([each for each in self.costs if len(each[0]) == depth][:most])

    def record(self) -> bytes:
        kept = tuple(each for depth in (1, 2, 3) for each in self.at(depth).items())
        return codec(Landmarks).dump_json(Landmarks(self.business, self.currency, self.period, kept))


class Earlier(NamedTuple):
    """`renamed` has today's name for each campaign of the run that has another."""

    run: Optimization
    renamed: Mapping[str, str]


def earlier_runs(folders: Iterable[Path], now: Landmarks, given: str) -> Iterator[Earlier]:
    """Oldest first. `given` names the run that is being optimized, if any. No other account's is read."""
    found = {path.parent.name: path for folder in folders for path in folder.glob(f"[!.]*/{LANDMARKS}")}
    places = {depth: now.at(depth, None) for depth in (1, 2, 3)}
    for name, path in sorted(found.items()):
        with reading(path):
            then: Landmarks = codec(Landmarks).validate_json(path.read_bytes())
        renamed, is_its_business = _renamed(then, now, places), given and then.business == now.business
        if not (path.with_name(RECORD).exists() and (renamed is not None or is_its_business)):
            continue
        run = read_optimization(path.parent)
        if run.is_version and not path.with_name("account.json").exists():
            continue
        # Whoever gives an older run has set the later versions aside.
        is_earlier = name <= given if run.is_version and is_its_business else renamed is not None
        if is_earlier:
            yield Earlier(run, renamed or {})


def _renamed(then: Landmarks, now: Landmarks, places: dict[int, dict[Place, int]]) -> dict[str, str] | None:
    """None for another account: one that had most of its cost elsewhere, whatever names they share."""
    depth = next((each for each in (3, 2, 1) if then.at(each) and places[each]), 0)
    if not depth or len({then.currency, now.currency} - {""}) > 1:
        return None
    old, new = then.at(depth), places[depth]
    # Two plumbers may have the same groups and keywords, but not the same costs on the same days.
    is_same_days = then.period == now.period
    newcomers, votes = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    known = then.at(1)
    for place in new:
        if place[:1] not in known:
            newcomers[place[1:]].append(place)
    for place, cost in old.items():
        for other in () if place[:1] in places[1] else newcomers[place[1:]]:
            is_same_cost = is_same_days and abs(new[other] - cost) <= _SAME_COST * cost
            if is_same_cost or (depth == 3 and not is_same_days and not new.keys().isdisjoint(old)):
                votes[place[0]][other[0]] += cost
    renamed = {name: its.most_common(1)[0][0] for name, its in votes.items()}
    old = {(renamed.get(place[0], place[0]), *place[1:]): cost for place, cost in old.items()}
    return renamed if _mostly_in(old, new) or _mostly_in(now.at(depth), old) else None


def _mostly_in(costs: Mapping[Place, int], others: Mapping[Place, int]) -> bool:
    return sum(cost if place in others else -cost for place, cost in costs.items()) > 0
