"""Of two values of a field, the one that allows only what both do."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import astuple, replace

from mads_core.google import limits
from mads_core.google.account import Hours, Location, Place, Radius, Reach
from mads_core.google.bidding import Bidding, MaximizeClicks, MaximizeConversions, MaximizeConversionValue
from mads_core.google.geography import kilometres_between
from mads_core.google.listings import Listing, Tree, advertises, merged_trees
from mads_core.google.places import country_with_id


def shared_hours(was: tuple[Hours, ...], now: tuple[Hours, ...]) -> tuple[Hours, ...]:
    """No schedule is the whole week. Where none can say what they share, the new one must do."""
    if not (was and now):
        return was or now
    pairs = ((old, new) for old in was for new in now if old.day == new.day)
    overlaps = (Hours(old.day, max(old.start, new.start), min(old.end, new.end)) for old, new in pairs)
    shared = tuple(each for each in overlaps if each.start < each.end)
    periods = Counter(each.day for each in shared)
    return shared if shared and max(periods.values()) <= limits.PERIODS_A_DAY else now


def shared_languages(was: tuple[str, ...], now: tuple[str, ...]) -> tuple[str, ...]:
    """No language is all of them. One that takes the others' place waits for its ads."""
    return tuple(each for each in was if each in now) or was or now


def shared_reach(was: Reach, now: Reach) -> Reach:
    return Reach(*map(min, astuple(was), astuple(now)))


def stricter_bidding(was: Bidding, now: Bidding) -> Bidding:
    """Nothing says which of two strategies spends less."""
    match was, now:
        case MaximizeClicks(old), MaximizeClicks(new) if new:
            return MaximizeClicks(min(new, old or new))
        case MaximizeConversions(old), MaximizeConversions(new) if new:
            return MaximizeConversions(min(new, old or new))
        case MaximizeConversionValue(least), MaximizeConversionValue(target) if target:
            return MaximizeConversionValue(max(target, least or target))
    return was


def within_trees(was: Tree, now: Tree, others: Iterable[Tree]) -> Tree:
    """`was`, without the products that neither `now` nor another takes. With none left, it stays whole."""
    takers = [now, *others]
    divided = merged_trees((Listing(),), was, tuple(Listing(leaf.branch) for leaf in now))
    tree = tuple(
        leaf
        if any(advertises(each, leaf.branch) for each in takers)
        else replace(leaf, is_excluded=True, max_cpc=None)
        for leaf in divided
    )
    return tree if tree != divided and (advertises(tree, ()) or not advertises(now, ())) else was


def lies_within(inner: Location, outer: Location) -> bool:
    """As far as their names and coordinates tell. A radius is in the country of its centre."""
    if inner.key == outer.key:
        return True
    if isinstance(outer, Radius):
        return (
            isinstance(inner, Radius)
            and kilometres_between(inner.point, outer.point) + inner.kilometres <= outer.kilometres
        )
    if country := country_with_id(outer.id or 0):
        return inner.country == country.code
    return isinstance(inner, Place) and inner.name.endswith(f",{outer.name}")
