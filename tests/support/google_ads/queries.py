"""The part of Google's query language that mads speaks."""

import re

from tests.support.google_ads.account import PARENTS
from tests.support.google_ads.constants import LANGUAGES, PLACES
from tests.support.google_ads.rules import require
from tests.support.google_ads.schema import ROW, along, camel, selectable

_QUERY = re.compile(r"SELECT (?P<fields>[\w., ]+) FROM (?P<resource>\w+)(?: WHERE (?P<conditions>.+))?")
_CONDITION = re.compile(r"([\w.]+) (=|!=|>|>=|<=|IN) ('\w[\w-]*'|\w+|\([\w', ]+\))")
_JOINED = ("campaignBudget", "asset", "sharedSet")


def rows_of(account, query):
    """Each row that the query gives, with just the selected fields and the resources' names."""
    found = _QUERY.fullmatch(query)
    require(found, "queryError.UNEXPECTED_INPUT", query)
    fields, resource = found["fields"].split(", "), found["resource"]
    require(len(set(fields)) == len(fields), "queryError.UNEXPECTED_INPUT", "a field is selected twice")
    conditions = [
        _CONDITION.fullmatch(each) for each in filter(None, (found["conditions"] or "").split(" AND "))
    ]
    require(all(conditions), "queryError.UNEXPECTED_INPUT", found["conditions"])
    for name in (*fields, *(each[1] for each in conditions)):
        path = along(ROW, camel(name))
        require(path, "queryError.UNRECOGNIZED_FIELD", name)
        is_leaf = len(path) > 1 and (path[-1].is_list or not path[-1].message)
        is_allowed = name in selectable().get(resource, {name}) or name == "segments.date"
        require(is_leaf and is_allowed, "queryError.PROHIBITED_FIELD_IN_SELECT_CLAUSE", name)
        is_selected = name in fields or name == "segments.date"
        require(is_selected, "queryError.EXPECTED_REFERENCED_FIELD_IN_SELECT_CLAUSE", name)
    has_metrics = any(name.startswith("metrics.") for name in fields)
    require(not (has_metrics and account.clients), "queryError.REQUESTED_METRICS_FOR_MANAGER")
    tests = [(camel(each[1]).split("."), each[2], re.findall(r"[\w-]+", each[3])) for each in conditions]
    rows = _results(account, camel(resource), tests) if has_metrics else _source(account, camel(resource))
    paths = [camel(name).split(".") for name in fields]
    tests = [each for each in tests if each[0] != ["segments", "date"]]
    return [_selected(row, paths) for row in rows if all(_holds(row, *each) for each in tests)]


def _source(account, kind):
    match kind:
        case "customer":
            return [{kind: _customer(account)}]
        case "customerClient":
            return [{kind: _customer(each)} for each in (account, *account.clients)]
        case "languageConstant":
            return [{kind: each} for each in LANGUAGES]
        case "geoTargetConstant":
            return [{kind: each} for each in PLACES]
    require(kind in PARENTS, "queryError.BAD_RESOURCE_TYPE_IN_FROM_CLAUSE", kind)
    # What has no status is gone once it is removed. Google promises no order.
    has_status = along(ROW, f"{kind}.status")
    rows = account.rows[kind].values() if has_status else account.all(kind)
    return [_joined(account, kind, row) for row in reversed(rows)]


def _customer(account):
    return {
        "id": account.number,
        "descriptiveName": account.name,
        "currencyCode": account.currency,
        "manager": bool(account.clients),
        "status": "CLOSED" if account.is_test else "ENABLED",
        "testAccount": account.is_test,
        "timeZone": "America/Chicago",
    }


def _joined(account, kind, row):
    joined = {kind: row} | {each: account.get(row[each]) for each in _JOINED if each in row}
    return (_joined(account, PARENTS[kind], account.parent(kind, row)) if PARENTS[kind] else {}) | joined


def _results(account, kind, tests):
    """`account.results[kind]` holds, for a day, the kind and name of a resource and the rest of its row."""
    totals = {}
    for day, owner, name, rest in account.results[kind]:
        if all(
            _holds({"segments": {"date": day}}, *each) for each in tests if each[0] == ["segments", "date"]
        ):
            row = totals.setdefault(
                (name, str(rest | {"metrics": ""})),
                _joined(account, owner, account.get(name)) | rest | {"metrics": {}},
            )
            for metric, amount in rest["metrics"].items():
                row["metrics"][metric] = row["metrics"].get(metric, 0) + amount
    # A row of zeros comes only where no segment is selected.
    plain = {"campaign": "campaign", "adGroup": "adGroup", "keywordView": "adGroupCriterion"}.get(kind)
    seen = {name for name, _ in totals}
    zeros = [
        each
        for each in (_source(account, plain) if plain else ())
        if each[plain]["resourceName"] not in seen and (kind != "keywordView" or "keyword" in each[plain])
    ]
    for row in totals.values():
        row["metrics"] = {
            key: str(each) if isinstance(each, int) else each for key, each in row["metrics"].items()
        }
    return [*totals.values(), *zeros]


def _at(row, path):
    for name in path:
        row = row.get(name) if row else None
    return row


def _holds(row, path, operator, values):
    value = str(_at(row, path) or "FALSE").replace("True", "TRUE")
    match operator:
        case ">":
            return float(_at(row, path) or 0) > float(values[0])
        case ">=" | "<=":
            return value >= values[0] if operator == ">=" else value <= values[0]
    return (value in values) != (operator == "!=")


def _selected(row, paths):
    selected = {}
    for path in paths:
        if (value := _at(row, path)) is not None:
            target = selected
            for name in path[:-1]:
                target = target.setdefault(name, {})
            target[path[-1]] = value
    for kind, fields in selected.items():
        if "resourceName" in row[kind]:
            fields["resourceName"] = row[kind]["resourceName"]
    return selected
