"""What mads asks Google for, to read an account."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from mads_core.google.api import mapping
from mads_core.google.api.client import Customer, together
from mads_core.google.api.listings import IN_AD_GROUP, IN_ASSET_GROUP
from mads_core.google.api.port import Json
from mads_core.google.api.tables import at, camel
from mads_core.support.batches import batches

_MOST_IDS = 2000


@dataclass(frozen=True, slots=True)
class Query:
    """`parent` is the kind of resource that holds the rows. `joined` are fields of other resources."""

    resource: str
    parent: str
    own: tuple[str, ...]
    joined: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()


def _present(*resources: str) -> tuple[str, ...]:
    return tuple(f"{each}.status != 'REMOVED'" for each in resources)


def _of_types(field: str, *types: str) -> str:
    return f"{field} IN ({', '.join(map(repr, types))})"


def _campaign_fields() -> Iterator[str]:
    for channel in mapping.CHANNELS.values():
        yield from (f"campaign.{path}" for path in channel.selects)
        yield from channel.reach.selected("campaign")
        for scheme in channel.schemes:
            yield from scheme.table.selected("campaign")
            yield from (f"campaign.{path}" for path in scheme.selects)


def _image_ad_fields() -> Iterator[str]:
    for ad in filter(None, (channel.ad for channel in mapping.CHANNELS.values())):
        yield from ad.table.selected("ad_group_ad")
        yield from (f"ad_group_ad.{path}" for path in (*ad.pictures.values(), ad.logos) if path)


# All that says how a campaign bids, and what it may spend.
CAMPAIGN_FIELDS = (
    "campaign.bidding_strategy",
    "campaign.bidding_strategy_type",
    *mapping.CAMPAIGN.selected("campaign"),
    *_campaign_fields(),
    *(f"campaign_budget.{name}" for name in ("amount_micros", "explicitly_shared", "period")),
)
_REVIEW = ("policy_summary.approval_status", "policy_summary.policy_topic_entries")
_ASSET_FIELDS = (
    "asset.text_asset.text",
    *(f"asset.{path}" for path in mapping.ASSET_SETTINGS),
    *(path for _, table in mapping.ASSETS.values() for path in table.selected("asset")),
    *(f"asset.{path}" for path in _REVIEW),
)
_LINK = ("asset", "field_type", "source", "status")
_CRITERION = ("type", "status", "negative", mapping.LANGUAGE)
_TARGETS = ("KEYWORD", "LOCATION", "LANGUAGE")

# Removed campaigns and groups are read too: they tell what a person removed from what never arrived.
_CAMPAIGNS = Query(
    "campaign",
    "",
    (
        "campaign_budget",
        "experiment_type",
        "asset_automation_settings",
        mapping.BRANDED,
        mapping.TARGETS_BY_GROUP,
    ),
    (*CAMPAIGN_FIELDS, *mapping.APP.selected("campaign"), *mapping.MERCHANT.selected("campaign")),
)
_IN_CAMPAIGNS = (
    Query(
        "campaign_criterion",
        "campaign",
        _CRITERION,
        tuple(
            path
            for table in (mapping.NEGATIVE, mapping.PLACE, mapping.RADIUS, mapping.CLOCK)
            for path in table.selected("campaign_criterion")
        ),
        (
            *_present("campaign_criterion"),
            _of_types("campaign_criterion.type", *_TARGETS, "PROXIMITY", "AD_SCHEDULE"),
        ),
    ),
    Query("campaign_asset", "campaign", _LINK, _ASSET_FIELDS, _present("campaign_asset")),
    Query("campaign_label", "campaign", ("label",)),
    Query("campaign_shared_set", "campaign", ("shared_set",), (), _present("campaign_shared_set")),
    Query("ad_group", "campaign", ("type",), tuple(mapping.AD_GROUP.selected("ad_group"))),
    Query(
        "ad_group_criterion",
        "ad_group",
        (*_CRITERION, "approval_status", "disapproval_reasons"),
        (
            *mapping.KEYWORD.selected("ad_group_criterion"),
            *mapping.PLACE.selected("ad_group_criterion"),
            *IN_AD_GROUP.selected(),
        ),
        (
            *_present("ad_group", "ad_group_criterion"),
            _of_types("ad_group_criterion.type", *_TARGETS, "LISTING_GROUP"),
        ),
    ),
    Query(
        "ad_group_ad",
        "ad_group",
        ("ad.type", *_REVIEW),
        (*mapping.SEARCH_AD.selected("ad_group_ad"), *_image_ad_fields()),
        _present("ad_group", "ad_group_ad"),
    ),
    Query(
        "ad_group_asset",
        "ad_group",
        _LINK,
        _ASSET_FIELDS,
        _present("ad_group", "ad_group_asset"),
    ),
    Query("asset_group", "campaign", (), tuple(mapping.ASSET_GROUP.selected("asset_group"))),
    Query(
        "asset_group_asset",
        "asset_group",
        (*_LINK, *_REVIEW),
        ("asset.text_asset.text",),
        _present("asset_group_asset"),
    ),
    Query("asset_group_signal", "asset_group", (mapping.THEME,)),
    Query(IN_ASSET_GROUP.resource, "asset_group", (), tuple(IN_ASSET_GROUP.selected())),
)
_IN_THE_ACCOUNT = (
    Query("customer_asset", "", _LINK, _ASSET_FIELDS, _present("customer_asset")),
    Query("customer_negative_criterion", "", ("negative_keyword_list.shared_set",)),
    Query(
        "shared_criterion",
        "shared_set",
        (),
        ("shared_set.name", *mapping.NEGATIVE.selected("shared_criterion")),
        (*_present("shared_set"), _of_types("shared_criterion.type", "KEYWORD")),
    ),
    Query("asset", "", ("name", "image_asset.file_size"), (), (_of_types("asset.type", "IMAGE"),)),
    Query("label", "", ("name", "status"), (), _present("label")),
    Query("language_constant", "", ("code",)),
)


class Rows:
    """The answers, by resource and by the resource name of what holds them."""

    def __init__(self) -> None:
        self._rows: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
        self.place_names: dict[int, str] = {}

    def add(self, query: Query, rows: Iterable[Json]) -> None:
        resource, parent = camel(query.resource), camel(query.parent)
        for row in rows:
            self._rows[query.resource, row[resource].get(parent, "")].append(row)

    def rows(self, resource: str, parent: str = "") -> list[Json]:
        return self._rows.get((resource, parent), [])

    def bodies(self, resource: str, parent: str = "") -> list[Json]:
        key = camel(resource)
        return [row[key] for row in self.rows(resource, parent)]


async def _answer(customer: Customer, query: Query) -> list[Json]:
    own = (f"{query.resource}.{name}" for name in filter(None, ("resource_name", query.parent, *query.own)))
    return await customer.search(query.resource, (*own, *query.joined), *query.conditions)


async def read_within(customer: Customer, query: Query, campaigns: Collection[str]) -> Rows:
    """One query's rows in the campaigns with these resource names, or in the account if it has no parent."""
    found = Rows()
    found.add(query, await _answer(customer, _within(query, campaigns) if query.parent else query))
    return found


def _within(query: Query, campaigns: Collection[str]) -> Query:
    ids = [name.rpartition("/")[2] for name in campaigns]
    within = f"campaign.id IN ({', '.join(ids)})" if len(ids) <= _MOST_IDS else _present("campaign")[0]
    return replace(query, conditions=(*query.conditions, within))


async def read_rows(customer: Customer, only: Collection[str] | None = None) -> Rows:
    """With `only`, the resource names of some campaigns, the contents of all others are left unread."""
    found = Rows()
    found.add(_CAMPAIGNS, await _answer(customer, _CAMPAIGNS))
    standing = [each["resourceName"] for each in found.bodies("campaign") if each["status"] != "REMOVED"]
    wanted = [name for name in standing if only is None or name in only]
    inside = (_within(each, wanted) for each in _IN_CAMPAIGNS if wanted)
    queries, places = [*inside, *_IN_THE_ACCOUNT], set()
    answers = await together(*(_answer(customer, each) for each in queries))
    for query, rows in zip(queries, answers, strict=True):
        found.add(query, rows)
        criteria = (row[camel(query.resource)] for row in rows if query.resource.endswith("_criterion"))
        places |= {mapping.PLACE.read(each).id or 0 for each in criteria if "location" in each}
    for ids in batches(sorted(places), _MOST_IDS):
        among = f"geo_target_constant.id IN ({', '.join(map(str, ids))})"
        for row in await customer.search(
            "geo_target_constant", ["geo_target_constant.canonical_name"], among
        ):
            place = row["geoTargetConstant"]
            found.place_names[int(place["id"])] = at(place, "canonical_name", "")
    return found
