"""The languages that Google Ads targets, and its codes for them."""

import re

_TARGETED = frozenset(
    {"ar", "bg", "bn", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gu", "hi", "hr"}
    | {"hu", "id", "is", "it", "iw", "ja", "kn", "ko", "lt", "lv", "ml", "mr", "ms", "nl", "no", "pa", "pl"}
    | {"pt", "ro", "ru", "sk", "sl", "sr", "sv", "ta", "te", "th", "tl", "tr", "uk", "ur", "vi"}
)
_GOOGLE_SPELLING = {"he": "iw", "nb": "no", "nn": "no", "fil": "tl"}
_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?((?:-[a-z0-9]{5,8})*)")


def language_tag(text: str) -> str:
    """A BCP 47 tag in its usual spelling: `pt_br` gives `pt-BR`."""
    parts = _TAG.fullmatch(text.strip().lower().replace("_", "-"))
    if parts is None:
        raise ValueError("not a language tag; write one such as en, en-US or pt-BR")
    base, script, region, variants = parts.groups("")
    return "-".join(filter(None, (base, script.title(), region.upper()))) + variants


def google_language(tag: str) -> str:
    """Google's code for a BCP 47 tag. Google takes a wrong code silently, so any other is a ValueError."""
    base, *subtags = language_tag(tag).split("-")
    if base == "zh":
        traditional = "Hans" not in subtags and {"Hant", "TW", "HK", "MO"}.intersection(subtags)
        return "zh_TW" if traditional else "zh_CN"
    code = _GOOGLE_SPELLING.get(base, base)
    if code not in _TARGETED:
        raise ValueError(
            f"Google Ads targets no language with the code {base}; write one such as en or pt-BR"
        )
    return code


def asset_language(tag: str) -> str:
    """A promotion's or price asset's. Only Portuguese and Chinese have a region."""
    code = google_language(tag).replace("_", "-")
    return ("pt-PT" if tag.endswith("-PT") else "pt-BR") if code == "pt" else code
