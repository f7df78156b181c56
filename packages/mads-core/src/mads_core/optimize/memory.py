"""What earlier optimizations changed, and what became of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from mads_core.google.account import Account, Keyword
from mads_core.google.changes import Create, apply
from mads_core.google.entity import Editable, Entity, Status
from mads_core.google.keywords import Negatives
from mads_core.google.statistics import Flag, Key, Level, Metrics, Period, Statistics
from mads_core.google.walk import Node
from mads_core.optimize.history import Earlier
from mads_core.optimize.overlay import by_name
from mads_core.support.text import normalize
from mads_core.workspace.optimization import Action, Fate, FollowUp, Optimization, ProposedChange, Verdict

# A negative is not in force if its searches still get this share of their clicks. Some precede any import.
_STILL_BOUGHT = 0.5
# Searches that would have had so many clicks do not stay away by chance.
_SURELY_GONE = 5
_LEVELS = {
    Action.ADD_NEGATIVE: (Level.SEARCHES,),
    Action.PAUSE_GROUP: (Level.GROUPS, Level.KEYWORDS),
    Action.CHANGE_BUDGET: (Level.CAMPAIGNS, Level.GROUPS, Level.KEYWORDS),
}


@dataclass(slots=True)
class _Made:
    """A change in its place in today's account. `since` are its results over the `periods` that followed.

    Only reports that start after `until` tell of it. Those that end on `seen_on` showed it in force.
    """

    run: Optimization
    change: ProposedChange
    node: Node
    is_there: bool
    until: date
    seen_on: date | None
    periods: Sequence[Period] = ()
    since: Metrics | None = None
    fate: Fate = Fate.IN_FORCE

    @property
    def run_id(self) -> str:
        return self.run.run_dir.name

    @property
    def key(self) -> Key:
        campaign, group, *_ = *(normalize(each.label) for each in self.node.owners), ""
        return campaign, group, normalize(self.change.text), self.change.match


class Memory:
    """`live` has the reports' settings. `stored` is the account of the run that was given, if one was."""

    def __init__(
        self,
        earlier: Sequence[Earlier],
        live: Account,
        statistics: Statistics,
        stored: Account | None = None,
    ) -> None:
        self._statistics, self._has_run = statistics, stored is not None
        self.quiet_months = _quiet_months([each.run for each in earlier], statistics.period.end)
        self._made: dict[tuple[str, ...], _Made] = {}
        in_live, in_stored = _Finder(live), _Finder(stored or Account())
        sightings = {
            (each.run_id, each.change.change.node.address): each.seen_on
            for one in earlier
            for each in one.run.follow_ups
            if each.seen_on
        }
        for run, renamed in earlier:
            # A change is no older than its run, so a report that lies mostly before that tells nothing of it.
            early = [each.period.start for each in statistics.read if each.period.middle <= run.made_on]
            for change in run.changes:
                node, period = change.change.node, change.evidence.period
                if found := in_live.find(node, renamed, by_id=self._has_run and run.is_version):
                    until = max((period.end if period.days else run.made_on, *early))
                    seen_on = sightings.get((run.run_dir.name, node.address))
                    self._made[found[0].address] = _Made(run, change, *found, until, seen_on)
        self._measure()
        self._settle_fates(in_stored, sightings)
        self._decided = [each for each in earlier if _has_decided(each, statistics, has_run=self._has_run)]
        advice = ((each.change.node, renamed) for run, renamed in self._decided for each in run.advice)
        self._advised = {found[0].address for each in advice if (found := in_live.find(*each, by_id=False))}

    def _settle_fates(
        self, in_stored: "_Finder", sightings: Mapping[tuple[str, tuple[str, ...]], date]
    ) -> None:
        last_day = self._statistics.read[-1].period.end
        for made in self._made.values():
            kept = in_stored.find(made.node, {}, by_id=True) if made.run.is_version else None
            is_taken_out = kept and _fate_in(made.change, *kept) is Fate.NOT_IMPORTED
            made.fate = Fate.UNDONE if is_taken_out else _fate(made)
            # What a run holds says nothing of Google Ads.
            if made.fate is Fate.IN_FORCE and _is_shown(made) and not (self._has_run and made.run.is_version):
                made.seen_on = made.seen_on or last_day
        # What a report shows of a file's other changes proves that the file was imported.
        imported = {each.run_id for each in self._made.values() if each.seen_on}
        # So does what earlier reports showed, of changes that later ones have since replaced.
        imported.update(run_id for (run_id, _), day in sightings.items() if day <= last_day)
        for made in self._made.values():
            was_live = made.seen_on <= last_day if made.seen_on else made.periods and made.run_id in imported
            if made.fate is Fate.NOT_IMPORTED and was_live:
                made.fate = Fate.UNDONE

    def __bool__(self) -> bool:
        return bool(self._made)

    def _measure(self) -> None:
        negatives, statistics = defaultdict(list), self._statistics
        for made in self._made.values():
            levels = _LEVELS.get(made.change.action, (Level.KEYWORDS,))
            level = next((each for each in levels if statistics.counted[each]), levels[0])
            made.periods = statistics.periods(level, made.key[0], made.until)
            if made.periods and made.change.action is Action.ADD_NEGATIVE:
                negatives[made.key[0]].append(made)
            elif made.periods:
                made.since = statistics.since(level, made.key, made.until)
        for campaign, own in negatives.items():
            self._measure_negatives(campaign, own)

    def _measure_negatives(self, campaign: str, made: Sequence[_Made]) -> None:
        negatives = {Keyword(each.change.text, each.change.match): each for each in made if each.change.match}
        index, found = Negatives(negatives), defaultdict(list)
        for report, source in self._statistics.counting(Level.SEARCHES, min(each.until for each in made)):
            lines = (line for key, line in source.lines.items() if key[0] == campaign)
            for line in (line for line in lines if Flag.EXCLUDED not in line.settings.flags):
                for negative in set(index.blocking(line.text)):
                    if report.period.follows(negatives[negative].until):
                        found[negative].append(line.metrics)
        for negative, each in negatives.items():
            each.since = Metrics.total(found[negative])

    def with_negatives(self, live: Account) -> Account:
        """With those that mads added. No report lists them, so they stand until their searches return."""
        unseen = (each for each in self._made.values() if not each.is_there and each.node.part == "negatives")
        return apply(
            live, (Create(*each.node) for each in unseen if each.fate is Fate.IN_FORCE or not each.periods)
        )

    def moved_until(self, node: Node) -> date | None:
        """Only reports that start after this day tell of its bid or budget as it was last moved."""
        made = self._made.get(node.address)
        return made.until if made and made.change.after is not None else None

    def forbids(self, node: Node, action: Action) -> bool:
        """Whether this change would rest on days that an earlier run has drawn its changes from."""
        if self._decided and node.address not in self._advised:
            return True
        made = self._made.get(node.address)
        if made is None or (made.change.action is Action.ADD_KEYWORD and made.is_there):
            return False
        if action is made.change.action:
            return not made.periods
        return not any(
            made.until < each.period.end < date.max for each in self._statistics.at(Level.KEYWORDS)
        )

    def objection(self, node: Node) -> str:
        """What a person has done to an earlier change of it."""
        made = self._made.get(node.address)
        if made and made.fate is Fate.UNDONE:
            return f"Run {made.run_id} changed this, and someone undid that."
        # A run knows for itself what was set by hand.
        if made and made.fate is Fate.CHANGED and not self._has_run:
            return f"Someone has set this by hand since run {made.run_id}."
        return ""

    def follow_ups(self) -> Iterator[FollowUp]:
        """The newest first."""
        for made in sorted(self._made.values(), key=lambda made: made.run_id, reverse=True):
            now = made.change.amount_in(made.node)
            yield FollowUp(
                made.run_id,
                made.change,
                made.fate,
                now,
                made.since,
                Period.spanning(made.periods),
                made.seen_on,
            )


def _quiet_months(runs: Sequence[Optimization], last_day: date) -> int:
    """In how many months earlier reports were searched for waste, if none has ever been found."""
    before = [each for each in runs if each.tests and each.period.end < last_day]
    for run in before:
        found = [each.evidence for each in (*run.changes, *run.advice)] + [
            it.evidence for it in run.left_alone
        ]
        if any(each.verdict is Verdict.WASTED for each in found):
            return 0
    return len({each.period.end.replace(day=1) for each in before})


def _has_decided(earlier: Earlier, statistics: Statistics, *, has_run: bool) -> bool:
    """Whether it made changes on all that these reports cover. Only what it left as advice is still open."""
    run, ends = earlier.run, dict[Level | None, date]()
    for file in run.files:
        if file.rows and file.period:
            ends[file.level] = max(file.period.end, ends.get(file.level, date.min))
    names = {earlier.renamed.get(name := normalize(each.campaign), name) for each in run.campaigns} | {""}
    counting = [each for level in Level for each in statistics.counting(level)]
    return bool(run.changes and run.is_version is has_run) and all(
        source.campaigns <= names and _reaches(ends.get(report.level, date.min), report.period.end)
        for report, source in counting
    )


def _reaches(end: date, day: date) -> bool:
    """Undated reports cover only their like."""
    return day == end or day < end < date.max


def _usual_clicks(made: _Made) -> float:
    """Those that its searches would have had since, without the negative."""
    days = sum(each.days for each in made.periods)
    return made.change.metrics.clicks * days / (made.change.evidence.period.days or days or 1)


def _fate(made: _Made) -> Fate:
    if made.change.action is not Action.ADD_NEGATIVE:
        return _fate_in(made.change, made.node, made.is_there)
    is_bought = made.since and made.since.clicks >= max(1, _STILL_BOUGHT * _usual_clicks(made))
    return Fate.NOT_IMPORTED if is_bought else Fate.IN_FORCE


def _is_shown(made: _Made) -> bool:
    """Whether it is seen to be in force, and not only taken to be."""
    if made.change.action is Action.ADD_NEGATIVE:
        return _usual_clicks(made) >= _SURELY_GONE
    return made.is_there and made.change.amount_in(made.node) == made.change.after


def _fate_in(change: ProposedChange, node: Node, is_there: bool) -> Fate:
    """As far as an account shows it."""
    is_enabled = node.entity.status is Status.ENABLED
    if change.after is not None:
        fates = {None: Fate.IN_FORCE, change.after: Fate.IN_FORCE, change.before: Fate.NOT_IMPORTED}
        return fates.get(change.amount_in(node), Fate.CHANGED)
    if not isinstance(change.change, Create):
        return Fate.NOT_IMPORTED if is_enabled else Fate.IN_FORCE
    if not is_there:
        return Fate.NOT_IMPORTED
    return Fate.IN_FORCE if is_enabled else Fate.UNDONE


class _Finder:
    """Finds in one account what a node of another stands for."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._indexes: dict[tuple[int, str, bool], dict[str, Any]] = {}

    def find(self, node: Node, renamed: Mapping[str, str], *, by_id: bool) -> tuple[Node, bool] | None:
        """Its node, and whether it is there: a keyword that is not stands for itself in its group."""
        path: list[Any] = [self._account]
        parts = (*("campaigns", "ad_groups")[: len(node.parents)], node.part)
        for wanted, part in zip((*node.parents, node.entity), parts, strict=True):
            name = normalize(wanted.label)
            found = self._child(
                path[-1], part, wanted, renamed.get(name, name) if part == "campaigns" else name, by_id
            )
            if found is None and isinstance(wanted, Editable):
                return None
            path.append(found or wanted)
        parents: Any = tuple(path[1:-1])
        return Node(parents, node.part, path[-1]), found is not None

    def _child(
        self, holder: Account | Entity, part: str, wanted: Entity, name: str, by_id: bool
    ) -> Entity | None:
        is_by_key = by_id or not isinstance(wanted, Editable)
        if (place := (id(holder), part, is_by_key)) not in self._indexes:
            siblings = getattr(holder, part, ())
            self._indexes[place] = {each.key: each for each in siblings} if is_by_key else by_name(siblings)
        return self._indexes[place].get(wanted.key if is_by_key else name)
