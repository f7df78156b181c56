"""The `[google_ads]` table."""

import re

from mads_core.errors import InputError
from mads_core.google import limits
from mads_core.google.customer_id import customer_number
from mads_core.google.limits import Span
from mads_core.google.tagging import label_set, template_fault
from mads_core.input import values
from mads_core.input.model import CAMPAIGN_TAG, GoogleAdsSettings
from mads_core.input.section import Section
from mads_core.support.text import clean, quoted

_UNUSED = ("devices", "app_id")


def read_google_ads(section: Section) -> tuple[GoogleAdsSettings, list[str]]:
    """The settings, and a note on each key that has no effect."""
    settings = GoogleAdsSettings(
        customer_id=section.optional("customer_id", _customer_id) or "",
        tracking_template=section.optional("tracking_template", _template) or "",
        labels=label_set(section.terms("labels", _label, limits.LABELS)),
    )
    return settings, [
        f"google_ads.{key} is not used: it serves a file layout that mads does not write."
        for key in _UNUSED
        if section.optional(key, bool)
    ]


def _customer_id(value: object) -> str:
    try:
        return customer_number(text) if (text := clean(str(value))) else ""
    except InputError as error:
        raise ValueError(*error.problems) from error


def _template(value: object) -> str:
    template = clean(values.string(value))
    if template and (fault := template_fault(template)):
        raise ValueError(fault)
    for tag in re.findall(r"\{mads[^{}]*\}", template, re.IGNORECASE):
        if tag != CAMPAIGN_TAG:
            raise ValueError(f"{quoted(tag)} is no tag that mads fills; write {CAMPAIGN_TAG}")
    return template


def _label(value: object) -> str:
    if ";" in (label := values.line(Span(1, limits.LABEL))(value)):
        raise ValueError(
            f"{quoted(label)} holds a semicolon, which parts labels in Google's files; remove it"
        )
    return label
