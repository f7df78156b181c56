"""What Google's own package says of requests, fields and errors. Everything here is in REST's spelling."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from google.ads.googleads.v26.errors.types.errors import GoogleAdsFailure
from google.ads.googleads.v26.services.types import google_ads_service as service
from google.protobuf import json_format

VERSION = "v26"
ROW = service.GoogleAdsRow
# Google's own samples set these, though they are marked as output only.
_SET_ALL_THE_SAME = {"imageAsset"}
_SELECTABLE = Path(__file__).with_name("selectable.toml")


class RefusalError(Exception):
    """One or more errors of a `GoogleAdsFailure`. `code` is `family.VALUE`."""

    def __init__(self, code, message="", *, field="", status=400, details=None):
        family, value = code.split(".")
        self.status = status
        path = [{"fieldName": each} for each in filter(None, field.split("."))]
        error = {"errorCode": {family: value}, "message": message or value.capitalize().replace("_", " ")}
        self.errors = [error | {"location": {"fieldPathElements": path}, "details": details or {}}]

    def at(self, index):
        for error in self.errors:
            error["location"]["fieldPathElements"].insert(
                0, {"fieldName": "mutate_operations", "index": index}
            )
        return self

    def body(self):
        failure = canonical({"errors": self.errors, "requestId": "request-1"}, GoogleAdsFailure)
        kind = f"type.googleapis.com/google.ads.googleads.{VERSION}.errors.GoogleAdsFailure"
        details = [{"@type": kind, **failure}]
        return {"error": {"code": self.status, "message": "The request failed.", "details": details}}


def canonical(body, message):
    """As Google reads it. An unknown field, a bad enum or two members of a oneof raise a `ParseError`."""
    return json_format.MessageToDict(json_format.ParseDict(body, message.pb()()))


def camel(name):
    return re.sub(r"_([a-z0-9]?)", lambda found: found[1].upper(), name)


class Field(NamedTuple):
    """`behaviour` is `Output only`, `Immutable`, `Required` or nothing. `rivals` share its oneof."""

    behaviour: str
    message: type | None
    is_list: bool
    rivals: tuple[str, ...]


@cache
def fields_of(message):
    marked = r"^\s+(\w+) \(.*\):\n\s+(Output\s+only|Immutable|Required)\."
    behaviours = dict(re.findall(marked, message.__doc__, re.MULTILINE))
    own = message.meta.fields
    return {
        camel(name): Field(
            behaviours.get(name, ""),
            field.message if hasattr(field.message, "meta") else None,
            field.repeated,
            tuple(
                camel(each) for each in own if field.oneof and each != name and own[each].oneof == field.oneof
            ),
        )
        for name, field in own.items()
    }


def resource_class(kind):
    return fields_of(ROW)[kind].message


def along(message, path):
    """The field at each step of a dotted path; None if there is no such path."""
    found = []
    for name in path.split("."):
        if not message or (found and found[-1].is_list) or name not in fields_of(message):
            return None
        found.append(fields_of(message)[name])
        message = found[-1].message
    return found


def check_creation(message, body):
    for name, field in fields_of(message).items():
        if name not in body:
            if field.behaviour == "Required":
                raise RefusalError("fieldError.REQUIRED", field=name)
        elif field.behaviour == "Output only" and name not in _SET_ALL_THE_SAME:
            raise RefusalError("fieldError.IMMUTABLE_FIELD", f"{name} is output only", field=name)
        elif field.message:
            for each in body[name] if field.is_list else [body[name]]:
                check_creation(field.message, each)


def check_mask(message, path):
    fields = along(message, path)
    if not fields:
        raise RefusalError("fieldMaskError.FIELD_NOT_FOUND", path)
    if fields[-1].message and not fields[-1].is_list:
        raise RefusalError("fieldMaskError.FIELD_HAS_SUBFIELDS", path)
    if any(field.behaviour in ("Output only", "Immutable") for field in fields):
        raise RefusalError("requestError.IMMUTABLE_FIELD", path)
    return fields


@cache
def selectable():
    resources = tomllib.loads(_SELECTABLE.read_text("utf-8"))
    return {name: frozenset(fields.split()) for name, fields in resources.items()}
