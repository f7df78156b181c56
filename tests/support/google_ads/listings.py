"""Google's rules on trees of listing groups."""

from tests.support.google_ads.schema import RefusalError

_KINDS = {"adGroups": "adGroupCriterion", "assetGroups": "assetGroupListingGroupFilter"}
_WHICH = ("level", "index")


def is_node(row):
    return "listingGroup" in row or "listingSource" in row


def _own(row):
    return row.get("listingGroup", row)


def _parent(row):
    return _own(row).get("parentAdGroupCriterion") or row.get("parentListingGroupFilter")


def _case(row):
    """Its dimension, and its value, which everything else lacks."""
    ((name, case),) = _own(row)["caseValue"].items()
    values = [each.lower() for key, each in case.items() if key not in _WHICH]
    return (name, *map(case.get, _WHICH)), "".join(values)


def nodes_of(account, group):
    return list(filter(is_node, account.all(_KINDS[group["resourceName"].split("/")[2]], group)))


def leaves_of(account, group):
    """By the values down to each leaf, with * for everything else: its bid in micros, True or False."""

    def path(row):
        return [*path(account.get(_parent(row))), _case(row)[1] or "*"] if _parent(row) else []

    return {
        " > ".join(path(row)): not (row.get("negative") or row["type"] == "UNIT_EXCLUDED")
        and int(row.get("cpcBidMicros", True))
        for row in nodes_of(account, group)
        if _own(row)["type"] != "SUBDIVISION"
    }


def _require(condition, why):
    if not condition:
        raise RefusalError("adGroupCriterionError.INVALID_LISTING_GROUP_HIERARCHY", why)


def check_removal(account, kind, row):
    if is_node(row):
        others = nodes_of(account, account.parent(kind, row))
        _require(row["resourceName"] not in map(_parent, others), "leaves go first")


def check_tree(account, group):
    nodes, campaign = nodes_of(account, group), account.get(group["campaign"])
    _require("shoppingSetting" in campaign, "the campaign has no merchant")
    _require(sum(not _parent(row) for row in nodes) == 1, "one root")
    for row in nodes:
        cases = [_case(each) for each in nodes if _parent(each) == row["resourceName"]]
        _require(("caseValue" in _own(row)) == bool(_parent(row)), "only the root has no case")
        if _own(row)["type"] != "SUBDIVISION":
            _require(not cases, "a unit has no children")
            needs_bid = "manualCpc" in campaign and not row.get("negative")
            _require("cpcBidMicros" in row or not needs_bid, "a unit needs a bid")
            _require(not ("cpcBidMicros" in row and row.get("negative")), "what is excluded takes no bid")
            continue
        _require("cpcBidMicros" not in row, "a subdivision takes no bid")
        _require(len({dimension for dimension, _ in cases}) == 1, "siblings share a dimension")
        _require(len(set(cases)) == len(cases), "siblings differ")
        _require("" in (value for _, value in cases), "everything else is missing")
        name, level, _ = cases[0][0]
        if level not in (None, "LEVEL1"):
            above = (name, f"LEVEL{int(level[-1]) - 1}", None)
            _require(_parent(row) and _case(row)[0] == above, "levels descend one by one")
