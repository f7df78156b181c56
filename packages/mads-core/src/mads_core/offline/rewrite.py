"""The drafter's part in a rewrite: it follows a quoted sentence or a number, and takes out any other text."""

import re
from decimal import Decimal

from mads_core.drafting.language import language_of
from mads_core.drafting.placeholders import shown_price
from mads_core.drafting.quotes import is_quotable
from mads_core.offline.conversation import Conversation, Json, Step
from mads_core.offline.repair import FINISH
from mads_core.support.numbers import parse_number

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def rewrite_steps(conversation: Conversation) -> list[Step]:
    brief = conversation.brief
    tag = brief["business"]["language"]
    texts = [
        {"number": each["number"], "text": _requoted(each, tag) or _with_new_numbers(each)}
        for each in brief["texts"]
    ]
    for exchange in conversation.exchanges:
        for error in exchange.output.get("errors", ()):
            if found := re.match(r"texts\[(\d+)\]", error["path"]):
                texts[int(found[1])]["text"] = ""
    return [("replace_texts", {"texts": texts}), FINISH]


def _requoted(outdated: Json, tag: str) -> str:
    """Empty unless the text holds the old statement whole, and the new one can take its place."""
    language, text = language_of(tag), str(outdated["text"])
    was, now = (
        shown_price(it, tag) or it.rstrip(".! ") for it in (outdated.get(key, "") for key in ("was", "now"))
    )
    is_price = bool(shown_price(outdated.get("now", ""), tag))
    opening = " " if is_price else "[.!] "
    found = re.search(rf"(?:^|(?<={opening})){re.escape(was)}(?=$|[.!](?: |$))", text, re.IGNORECASE)
    if not (was and now and found and (is_price or is_quotable(now, language))):
        return ""
    is_titled = found[0] != was and not is_price
    return text[: found.start()] + (language.headline(now) if is_titled else now) + text[found.end() :]


def _with_new_numbers(outdated: Json) -> str:
    """Empty unless the old statement and the new differ in nothing but numbers."""
    was, now, text = outdated.get("was", ""), outdated.get("now", ""), outdated["text"]
    if _NUMBER.sub("0", was) != _NUMBER.sub("0", now):
        return ""
    pairs = {(_value(old), new) for old, new in zip(_NUMBER.findall(was), _NUMBER.findall(now), strict=True)}
    successors = dict(pairs)
    if len(successors) < len(pairs):
        return ""

    def successor(found: re.Match[str]) -> str:
        old, new = found[0], successors.get(_value(found[0]), found[0])
        if _value(new) == _value(old):
            return old
        # A price in the catalog has a dot and two decimals, however the ad writes it.
        cents = re.search(r"([.,])\d\d$", old)
        return re.sub(r"\.(?=\d\d$)", cents[1], new) if cents else new.removesuffix(".00")

    rewritten = _NUMBER.sub(successor, text)
    return "" if rewritten == text else rewritten


def _value(number: str) -> Decimal | str:
    return parse_number(number) or number
