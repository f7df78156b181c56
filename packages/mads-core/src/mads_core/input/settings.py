"""The `[budget]`, `[export]`, `[merchant]`, `[[app]]` and `[campaigns]` tables."""

import re
from dataclasses import dataclass

from mads_core.google import limits
from mads_core.google.account import App, Hours
from mads_core.google.bidding import Strategy, parse_return
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.google.limits import Span
from mads_core.google.listings import Merchant
from mads_core.input import values
from mads_core.input.model import Budget, ExportSettings
from mads_core.input.schedule import crowded_days, merge_hours, parse_hours
from mads_core.input.section import Section
from mads_core.input.tracking import default_suffix
from mads_core.support.text import base_language, clean, quoted

# Up to here, `4%` is more likely a slip for `4` than a plan to lose money.
_DOUBTFUL_LOSS = 0.2
_DECIMAL_COMMA_LANGUAGES = ("pt", "es", "fr", "de", "it")
_APP_IDS = {
    "google_play": (r"([A-Za-z]\w*(?:\.[A-Za-z]\w*)+)", "a package name such as com.example.app"),
    "app_store": (r"(?:id)?(\d+)", "the number in the app's App Store address"),
}


@dataclass(frozen=True, slots=True)
class CampaignSettings:
    formats: tuple[Kind, ...]
    search_bidding: Strategy
    schedule: tuple[Hours, ...]
    pin_subject: bool
    price_assets: bool
    broad_match: bool


def read_budget(section: Section) -> Budget:
    currency = section.required("currency", _currency) or ""
    amount = values.money(currency)
    return Budget(
        daily=section.required("daily", amount) or 0,
        currency=currency,
        max_cpc=section.optional("max_cpc", amount),
        target_cpa=section.optional("target_cpa", amount),
        target_cpi=section.optional("target_cpi", amount),
        target_roas=section.optional("target_roas", _return),
    )


def read_export(section: Section, language: str, tracking_template: str) -> ExportSettings:
    url_suffix = section.optional("url_suffix", _url_suffix)
    decimal_comma = section.optional("decimal_comma", values.flag)
    if decimal_comma is None:
        decimal_comma = base_language(language) in _DECIMAL_COMMA_LANGUAGES
    return ExportSettings(
        status=section.optional("status", values.one_of((Status.PAUSED, Status.ENABLED))) or Status.PAUSED,
        url_suffix=default_suffix(tracking_template) if url_suffix is None else url_suffix,
        eu_political_ads=section.optional("eu_political_ads", values.flag) or False,
        decimal_comma=decimal_comma,
    )


def read_apps(root: Section) -> tuple[App, ...]:
    apps: dict[str, App] = {}
    for section in (each for each in root.sections("app", Span(0, len(_APP_IDS))) if not each.is_empty):
        if (app := _read_app(section)) and apps.setdefault(app.store, app) is not app:
            section.refuse("store", f"{app.store} has an app already; give each app its own business.toml")
    return tuple(apps.values())


def _read_app(section: Section) -> App | None:
    store = section.required("store", values.one_of(_APP_IDS))

    def app_id(value: object) -> str:
        if store is None:
            return ""
        pattern, form = _APP_IDS[store]
        found = re.fullmatch(pattern, str(value).strip(), re.ASCII)
        if found is None:
            raise ValueError(f"{quoted(value)} is no {store} id; write {form}")
        return found[1]

    found = section.required("id", app_id) or ""
    return App("app_store" if store == "app_store" else "google_play", found) if store else None


def read_merchant(section: Section) -> Merchant:
    return Merchant(section.required("id", _merchant_id) or 0, read_feed_label(section))


def read_feed_label(section: Section) -> str:
    return section.optional("feed_label", _feed_label) or ""


def _merchant_id(value: object) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,17}", digits := clean(str(value))):
        raise ValueError(f"{quoted(value)} is no Merchant Center ID; write its digits, as in 123456789")
    return int(digits)


def _feed_label(value: object) -> str:
    label = clean(values.string(value)).upper()
    if len(label) > limits.FEED_LABEL or re.search("[^A-Z0-9_-]", label):
        raise ValueError(
            f"{quoted(value)} is no feed label; copy it from Merchant Center: up to {limits.FEED_LABEL} "
            "letters, digits, hyphens and underscores"
        )
    return label


def read_campaigns(section: Section) -> CampaignSettings:
    formats = section.each("formats", values.one_of(kind for kind in Kind if kind.traits.strategies))
    bidding = section.optional(
        "search_bidding", values.one_of(it for it in Strategy if it is not Strategy.OTHER)
    )
    schedule = read_schedule(section)
    pin_subject = section.optional("pin_subject", values.flag) is not False
    price_assets = section.optional("price_assets", values.flag) is not False
    return CampaignSettings(
        formats,
        bidding or Strategy.MANUAL_CPC,
        schedule,
        pin_subject,
        price_assets,
        section.optional("broad_match", values.flag) or False,
    )


def read_schedule(section: Section) -> tuple[Hours, ...]:
    schedule = merge_hours(section.each("schedule", parse_hours))
    for day in crowded_days(schedule):
        section.refuse(
            "schedule", f"Google takes at most {limits.PERIODS_A_DAY} periods a day; join some on {day}"
        )
    return schedule


def _currency(value: object) -> str:
    from babel.core import get_global

    code = clean(values.string(value)).upper()
    if code not in get_global("all_currencies"):
        raise ValueError(f"{quoted(value)} is no ISO 4217 code; write your account's, such as USD or EUR")
    return code


def _url_suffix(value: object) -> str:
    suffix = clean(values.string(value)).lstrip("?&")
    untagged = re.sub(r"\{[^{}]+\}", "", suffix)
    if len(suffix) > limits.URL or re.search(r"[\s#{}]|^https?:", untagged):
        raise ValueError(
            "must be URL parameters such as utm_source=google&utm_term={keyword}, with no space or #"
        )
    return suffix


def _return(value: object) -> float:
    ratio = parse_return(text := clean(str(value)))
    if text.endswith("%") and ratio <= _DOUBTFUL_LOSS:
        raise ValueError(f"{text} is ambiguous; write {ratio * 10_000:g}% or, to bid at a loss, {ratio:g}")
    return ratio
