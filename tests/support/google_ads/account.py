"""One customer's resources, and the transactions that change them."""

import copy
import hashlib
import io
from base64 import b64decode
from collections import defaultdict
from itertools import count

from PIL import Image

from tests.support.google_ads import listings, rules
from tests.support.google_ads.schema import (
    RefusalError,
    check_creation,
    check_mask,
    resource_class,
)

# Each kind of resource that can be changed, with the field that names its parent.
PARENTS = {
    "campaignBudget": None,
    "campaign": None,
    "asset": None,
    "sharedSet": None,
    "label": None,
    "customerAsset": None,
    "customerNegativeCriterion": None,
    "sharedCriterion": "sharedSet",
    "campaignCriterion": "campaign",
    "campaignAsset": "campaign",
    "campaignLabel": "campaign",
    "campaignSharedSet": "campaign",
    "adGroup": "campaign",
    "assetGroup": "campaign",
    "adGroupCriterion": "adGroup",
    "adGroupAd": "adGroup",
    "adGroupAsset": "adGroup",
    "assetGroupAsset": "assetGroup",
    "assetGroupSignal": "assetGroup",
    "assetGroupListingGroupFilter": "assetGroup",
}
_DEFAULTS = {
    "campaignBudget": {"explicitlyShared": True, "period": "DAILY"},
    "campaign": {"geoTargetTypeSetting": {"positiveGeoTargetType": "PRESENCE_OR_INTEREST"}},
}
_DEFAULTS_BY_CHANNEL = {
    "PERFORMANCE_MAX": {"brandGuidelinesEnabled": True},
    "DEMAND_GEN": {"demandGenCampaignSettings": {"upgradedTargeting": True}},
}
_CRITERIA = ("keyword", "location", "language", "proximity", "adSchedule", "searchTheme", "userList")
_NO_STATUS = (
    "asset",
    "campaignLabel",
    "campaignBudget",
    "sharedCriterion",
    "assetGroupSignal",
    "customerNegativeCriterion",
    "assetGroupListingGroupFilter",
)


def capitals(name):
    return "".join(f"_{each}" if each.isupper() else each.upper() for each in name)


class Account:
    """`policy` maps a word to the topic under which Google refuses it. `results` are rows of statistics."""

    def __init__(self, number, name="Test Shop", currency="USD", clients=()):
        self.number, self.name, self.currency, self.clients = number, name, currency, list(clients)
        self.rows = defaultdict(dict)
        self.policy, self.results = {}, defaultdict(list)
        self.version, self.is_test = 0, False
        self._inside = defaultdict(dict)
        self._by_content, self._criterion_ids = {}, {}
        self._ids = count(7_000_001)
        self._undo = []

    def get(self, name):
        return self.rows[_kind_of(name)].get(name)

    def all(self, kind, parent=None):
        """Those that are not removed."""
        names = self._inside[kind, parent["resourceName"]] if parent else self.rows[kind]
        return [
            row for name in names if (row := self.rows[kind].get(name)) and row.get("status") != "REMOVED"
        ]

    def named(self, kind, name):
        return next(row for row in self.all(kind) if row["name"] == name)

    def parent(self, kind, row):
        return self.get(row[PARENTS[kind]]) if PARENTS.get(kind) else None

    def create(self, kind, **body):
        return self.get(self.mutate([{f"{kind}Operation": {"create": body}}])[0])

    def update(self, row, **values):
        """`a__b=1` sets a field inside another."""
        body = {"resourceName": row["resourceName"]}
        for path, value in values.items():
            _parent_at(body, path.split("__"))[path.split("__")[-1]] = value
        change = {"update": body, "updateMask": ",".join(values).replace("__", ".")}
        self.mutate([{f"{_kind_of(row['resourceName'])}Operation": change}])

    def remove(self, row):
        self.mutate([{f"{_kind_of(row['resourceName'])}Operation": {"remove": row["resourceName"]}}])

    def mutate(self, operations, validate_only=False):
        """All or nothing. The result is each operation's resource name."""
        self._undo = []
        request, names, failure = rules.Request(self, operations), [], None
        for index, operation in enumerate(operations):
            ((key, change),) = operation.items()
            try:
                names.append(self._operate(key.removesuffix("Operation"), copy.deepcopy(change), request))
                request.after(index, names[-1])
            except RefusalError as refusal:
                request.has_failed(change)
                refusal.at(index).errors[:0] = failure.errors if failure else []
                failure = refusal
        if failure or validate_only:
            for rows, name, old in reversed(self._undo):
                rows.pop(name) if old is None else rows.update({name: old})
        if failure:
            raise failure
        self.version += not validate_only
        return names

    def _put(self, kind, row):
        name = row["resourceName"]
        self._undo.append((self.rows[kind], name, self.rows[kind].get(name)))
        self.rows[kind][name] = row
        if PARENTS[kind]:
            self._inside[kind, row[PARENTS[kind]]][name] = None
        return name

    def _operate(self, kind, change, request):
        if "create" in change:
            own = change["create"].pop("resourceName", "")
            name = self._create(kind, request.resolved(change["create"]), change)
            return request.define(own, name, kind)
        name = request.touch(change.get("remove") or change["update"]["resourceName"], kind)
        holder = "adGroupAd" if kind == "ad" else kind
        row = self._ad_holder(name) if kind == "ad" else self.get(name)
        if row is None or row.get("status") == "REMOVED":
            raise RefusalError("mutateError.RESOURCE_NOT_FOUND", name)
        row = copy.deepcopy(row)
        if "remove" in change:
            listings.check_removal(self, kind, row)
            row["status"] = "REMOVED"
        else:
            _masked(kind, row["ad"] if kind == "ad" else row, request.resolved(change["update"]), change)
            rules.check_update(self, holder, row, change)
        self._put(holder, _with_outputs(holder, row))
        return name

    def _ad_holder(self, name):
        return self.get(self._by_content.get(name, name))

    def _create(self, kind, row, change):
        check_creation(resource_class(kind), row)
        if PARENTS[kind] and PARENTS[kind] not in row:
            raise RefusalError("fieldError.REQUIRED", field=PARENTS[kind])
        row = _DEFAULTS.get(kind, {}) | _DEFAULTS_BY_CHANNEL.get(row.get("advertisingChannelType"), {}) | row
        row = _with_outputs(kind, row if kind in _NO_STATUS else {"status": "ENABLED"} | row)
        if kind == "asset" and (twin := self._twin(row)):
            return twin
        collection = f"{kind.removesuffix('on')}a" if kind.endswith("Criterion") else f"{kind}s"
        row["resourceName"] = name = f"customers/{self.number}/{collection}/{self._id(kind, row)}"
        if (old := self.get(name)) and old.get("status") != "REMOVED":
            raise RefusalError("mutateError.RESOURCE_ALREADY_EXISTS", name)
        rules.check(self, kind, row, change)
        if kind == "asset":
            self._by_content[row.pop("content", None)] = name
        return self._put(kind, row)

    def _twin(self, row):
        """A picture or a text that Google has already is that asset, whatever name it is given."""
        if image := row.get("imageAsset"):
            content = b64decode(image.pop("data"))
            width, height = Image.open(io.BytesIO(content)).size
            image |= {
                "fileSize": str(len(content)),
                "fullSize": {"widthPixels": width, "heightPixels": height},
            }
            row["content"] = hashlib.sha256(content).hexdigest()
        elif "textAsset" in row:
            row["content"] = f"text {row['textAsset']['text']}"
        twin = self._by_content.get(row["content"]) if "content" in row else None
        return twin if twin in self.rows["asset"] else None

    def _id(self, kind, row):
        parent = [row[PARENTS[kind]].rpartition("/")[2]] if PARENTS[kind] else []
        if kind == "campaignLabel":
            return f"{parent[0]}~{row['label'].rpartition('/')[2]}"
        if "fieldType" in row:
            return "~".join([*parent, row["asset"].rpartition("/")[2], row["fieldType"]])
        if criterion := next((row[each] for each in _CRITERIA if each in row), None):
            number = self._criterion_ids.setdefault(str(sorted(criterion.items())).lower(), next(self._ids))
            return "~".join([*parent, str(number)])
        number = str(next(self._ids))
        if kind == "adGroupAd":
            row["ad"] |= {"id": number, "resourceName": f"customers/{self.number}/ads/{number}"}
            self._by_content[row["ad"]["resourceName"]] = (
                f"customers/{self.number}/adGroupAds/{parent[0]}~{number}"
            )
        if (
            kind in ("adGroupAd", "campaignSharedSet", "assetGroupListingGroupFilter")
            or "listingGroup" in row
        ):
            return f"{parent[0]}~{number}"
        row["id"] = number
        return number


def _kind_of(name):
    collection = name.split("/")[2]
    return f"{collection[:-1]}on" if collection.endswith("Criteria") else collection[:-1]


def _parent_at(body, names):
    for name in names[:-1]:
        body = body.setdefault(name, {})
    return body


def _masked(kind, row, body, change):
    """A field in the mask is set, or cleared if the body lacks it. One member of a oneof ousts the others."""
    if not change.get("updateMask"):
        raise RefusalError("fieldMaskError.FIELD_MASK_MISSING")
    for path in change["updateMask"].split(","):
        fields, names = check_mask(resource_class(kind), path), path.split(".")
        if names[0] in body:
            for rival in fields[0].rivals:
                row.pop(rival, None)
        elif names[0] not in row:
            continue
        value = _parent_at(copy.deepcopy(body), names).get(names[-1])
        target = _parent_at(row, names)
        target.pop(names[-1], None) if value is None else target.update({names[-1]: value})


def _with_outputs(kind, row):
    """The types, which Google derives from the member of a oneof that is set."""
    if kind == "campaign":
        strategy = next((each for each in rules.STRATEGIES if each in row), "")
        row["biddingStrategyType"] = capitals(strategy) or row.get("biddingStrategyType", "UNKNOWN")
    elif kind == "adGroupAd":
        row["ad"]["type"] = capitals(next(each for each in row["ad"] if each.endswith("Ad")))
        row.setdefault("policySummary", {"approvalStatus": "APPROVED"})
    elif kind == "asset":
        row["type"] = capitals(next(each for each in row if each.endswith("Asset")).removesuffix("Asset"))
    elif kind.endswith("Criterion"):
        row["type"] = capitals(
            next(each for each in (*_CRITERIA, "negativeKeywordList", "listingGroup") if each in row)
        )
    elif "fieldType" in row:
        row.setdefault("source", "ADVERTISER")
    return row
