"""Steps, cut into requests. Each is one transaction, which lands whole or not at all."""

import re
from base64 import b64encode
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from mads_core.google.api.listings import IN_AD_GROUP
from mads_core.google.api.port import Json
from mads_core.google.api.reader import LISTING
from mads_core.google.api.refusal import Fault
from mads_core.google.api.resources import Key, Resource
from mads_core.google.api.steps import Names, Operation, Step, group_of
from mads_core.google.api.tables import camel, nested

# Google takes 10,000, but refuses a request that passes the day's quota, and the least of those is 2,880.
MOST_OPERATIONS = 900
# So a request holds about 30 MB of pictures at most.
_BYTES_AS_ONE_OPERATION = 32 * 1024
# Google lets one request change the listing groups of so many ad groups.
_MOST_TREES = 2

# Google wants operations grouped by type, and each resource created before it is named.
_TYPES = (
    "campaign_budget",
    "asset",
    "label",
    "campaign",
    "campaign_label",
    "campaign_criterion",
    "campaign_asset",
    "customer_asset",
    "ad_group",
    "ad_group_criterion",
    "ad_group_ad",
    "ad",
    "ad_group_asset",
    "asset_group",
    "asset_group_asset",
    "asset_group_signal",
    "asset_group_listing_group_filter",
)
_TAKE_TOPICS = ("ad_group_ad", "ad")
_TAKE_KEYS = ("ad_group_criterion", "asset_group_signal")
_VERBS = ("remove", "update", "create")
_DIVISIBLE = frozenset({"keywords", "negatives", "ads", "assets"})
# Where a campaign that is too large is cut: between groups, and failing that between keywords or the like.
_SEAMS: tuple[Callable[[Step], Hashable], ...] = (
    lambda step: group_of(step.change),
    lambda step: step.change.part in _DIVISIBLE and id(step),
)


def _named_in(value: Any) -> Iterator[Key | Resource]:
    if isinstance(value, Key | Resource):
        yield value
    elif isinstance(value, list):
        yield from (
            each["asset"]
            for each in value
            if isinstance(each, dict) and isinstance(each.get("asset"), Resource)
        )


def _needs(operation: Operation) -> list[Key | Resource]:
    verb, resource = operation
    values = (
        ()
        if verb == "remove"
        else (*resource.values.values(), *(resource.fixed.values() if verb == "create" else ()))
    )
    return [each for value in values for each in _named_in(value)]


def _weight(steps: Iterable[Step]) -> int:
    """At least the operations that they take, with those for their assets."""
    operations = [each for step in steps for each in step.operations]
    assets = [each for operation in operations for each in _needs(operation) if isinstance(each, Resource)]
    size = sum(len(each.initial.get("image_asset.data", b"")) for each in assets)
    return len(operations) + len(assets) + size // _BYTES_AS_ONE_OPERATION


def cut(steps: Sequence[Step], at_most: int | None = None) -> Iterator[list[Step]]:
    """One campaign's steps, in as few requests as they fit."""
    request: list[Step] = []
    most = MOST_OPERATIONS if at_most is None else min(at_most, MOST_OPERATIONS)
    used = trees = 0
    for piece, weight in _pieces(steps, _SEAMS):
        reshaped = sum(map(_reshapes_an_ad_group, piece))
        if request and (used + weight > most or trees + reshaped > _MOST_TREES):
            yield request
            request, used, trees = [], 0, 0
        request += piece
        used, trees = used + weight, trees + reshaped
    if request:
        yield request


def _reshapes_an_ad_group(step: Step) -> bool:
    resources = (each.resource for each in step.operations)
    return any(each.type == IN_AD_GROUP.resource and each.key.role[:1] == (LISTING,) for each in resources)


def _pieces(
    steps: Sequence[Step], seams: Sequence[Callable[[Step], Hashable]]
) -> Iterator[tuple[list[Step], int]]:
    for _, grouped in groupby(steps, seams[0]):
        piece = list(grouped)
        if (weight := _weight(piece)) > MOST_OPERATIONS and seams[1:]:
            yield from _pieces(piece, seams[1:])
        else:
            yield piece, weight


class Entry(NamedTuple):
    """An operation of a request, and the step that needs it."""

    operation: Operation
    step: Step


def entries_of(
    steps: Iterable[Step], existing: Container[Key], creators: Mapping[Key, Step] | None = None
) -> list[Entry]:
    """In Google's order, with each asset that does not exist yet.

    A dry run leaves nothing behind for the next request, which so needs the `creators` of its parents again.
    """
    entries = [Entry(operation, step) for step in steps for operation in step.operations]
    created = {each.operation.resource.key for each in entries if each.operation.verb == "create"}
    for operation, step in entries:
        for need in _needs(operation):
            key = need.key if isinstance(need, Resource) else need
            if key in existing or key in created:
                continue
            if isinstance(need, Resource):
                more = [Entry(Operation("create", need), step)]
            else:
                more = [Entry(each, creators[key]) for each in creators[key].operations] if creators else []
            entries += more
            created.update(each.operation.resource.key for each in more)
    return sorted(entries, key=_rank)


def _rank(entry: Entry) -> tuple[int, int]:
    """An asset group's links stay together: Google checks its minimums after each unbroken run of them."""
    verb, resource = entry.operation
    return _TYPES.index(resource.type), 0 if resource.type == "asset_group_asset" else _VERBS.index(verb)


def spelled(entries: Sequence[Entry], names: Names, customer: str) -> list[Json]:
    """The operations as the API takes them. What one creates for another has a temporary, negative ID."""
    needed = {getattr(need, "key", need) for each in entries for need in _needs(each.operation)}
    temporary: dict[Key, str] = {}
    for number, ((verb, resource), _) in enumerate(entries, 1):
        if verb == "create" and resource.key in needed:
            collection = f"{camel(resource.type)}s".replace("Criterions", "Criteria")
            # A part of a group is named within it.
            group = Key(resource.key.owner) if resource.key.role[:1] == (LISTING,) else None
            within = f"{(temporary.get(group) or names[group]).rpartition('/')[2]}~" if group else ""
            temporary[resource.key] = f"customers/{customer}/{collection}/{within}{-number}"

    def plain(value: Any) -> Any:
        match value:
            case Resource():
                return plain(value.key)
            case Key():
                return temporary.get(value) or names[value]
            case bytes():
                return b64encode(value).decode("ascii")
            case list():
                return list(map(plain, value))
            case dict():
                return {name: plain(each) for name, each in value.items()}
        return value

    def spell(verb: str, resource: Resource) -> Json:
        if verb == "create":
            values = resource.initial | resource.fixed | resource.values
            return {verb: nested(plain(values | {"resource_name": temporary.get(resource.key)}))}
        name = names[resource.key]
        if verb == "remove":
            return {verb: name}
        name = re.sub(r"adGroupAds/\d+~", "ads/", name) if resource.type == "ad" else name
        mask = ",".join(map(camel, resource.values))
        return {verb: nested(plain(resource.values | {"resource_name": name})), "updateMask": mask}

    return [{f"{camel(resource.type)}Operation": spell(verb, resource)} for (verb, resource), _ in entries]


def objections(entries: Sequence[Entry]) -> list[Fault]:
    """What Google is known to refuse, in better words than its own."""
    return [
        Fault("NOT_IN_THE_API", why, index)
        for index, (operation, _) in enumerate(entries)
        if operation.verb != "remove" and (why := _objection(operation.resource))
    ]


def _objection(resource: Resource) -> str:
    if resource.type == "ad_group_criterion" and "proximity.radius" in resource.fixed:
        return "a Demand Gen campaign that was made without a radius takes none later; give it places instead"
    if resource.values.get("keyword_match_type"):
        return "broad match cannot be turned on for a whole campaign; turn it off, and use broad keywords"
    return ""


def is_exemptible(fault: Fault, entries: Sequence[Entry]) -> bool:
    """Only some operations have a field in which to ask for a review."""
    if not fault.is_exemptible or fault.operation is None:
        return False
    return entries[fault.operation].operation.resource.type in (
        _TAKE_KEYS if fault.exemption else _TAKE_TOPICS
    )


def exempted(
    operations: Sequence[Json], entries: Sequence[Entry], faults: Sequence[Fault], topics: Collection[str]
) -> list[Json] | None:
    """The same operations, asking for a review of each finding; None unless all are under these topics."""
    if not (topics and all(is_exemptible(each, entries) and {*each.topics} <= {*topics} for each in faults)):
        return None
    again = [{name: dict(body) for name, body in each.items()} for each in operations]
    for fault in faults:
        (body,) = again[fault.operation or 0].values()
        if fault.exemption:
            body.setdefault("exemptPolicyViolationKeys", []).append(fault.exemption)
        else:
            validation = body.setdefault("policyValidationParameter", {"ignorablePolicyTopics": []})
            validation["ignorablePolicyTopics"] += fault.topics
    return again
