"""A campaign's negatives, sitelinks, callouts and structured snippets."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from mads_core.drafting.drafts import Role
from mads_core.drafting.quotes import notes_of
from mads_core.drafting.short_names import ShortNames
from mads_core.google import limits
from mads_core.google.assets import Sitelink, Snippet
from mads_core.input.model import Page
from mads_core.missions.arguments import keywords_as_arguments
from mads_core.offline.brief import Arguments
from mads_core.offline.conversation import Step
from mads_core.offline.nouns import Nouns
from mads_core.offline.profile import Profile
from mads_core.offline.searches import Searches
from mads_core.offline.topics import across_categories, find_topics
from mads_core.rules.claims.facts import EVERYTHING
from mads_core.support.text import distinct
from mads_core.support.urls import normalize_url

MOST_SITELINKS = 6


def asset_steps(profile: Profile, keywords: str, headers: Collection[str]) -> list[Step]:
    assets = {
        "sitelinks": _sitelinks(profile),
        "callouts": profile.quotes.shared.callouts,
        "snippets": _snippets(profile, headers),
    }
    return [negative_step(profile, keywords), ("set_assets", assets)]


def negative_step(profile: Profile, keywords: str) -> Step:
    return "set_campaign_negatives", {
        "negatives": keywords_as_arguments(Searches(profile).negatives(keywords))
    }


def _sitelinks(profile: Profile) -> list[Arguments]:
    links: dict[str | None, Arguments] = {}
    for page, lines in _targets(profile):
        taken = [link["text"] for link in links.values()]
        if text := distinct(_fitting(profile, [page.name], Sitelink.TEXTS["text"]), taken):
            two = distinct(lines, text)[:2]
            described = {"description1": two[0], "description2": two[1]} if two[1:] else {}
            links.setdefault(normalize_url(page.url), {"text": text[0], "url": page.url, **described})
        if len(links) == MOST_SITELINKS:
            break
    return list(links.values()) if len(links) >= limits.SITELINKS.count.least else []


def _targets(profile: Profile) -> Iterator[tuple[Page, Sequence[str]]]:
    """Each with its lines. A sitelink shows beside every ad, so none names someone else's trademark."""
    advertiser, phrasebook = profile.input, profile.phrasebook
    for page in advertiser.business.pages:
        if not phrasebook.small_print.within(page.name):
            lines = next((lines for cues, lines in phrasebook.pages.items() if cues.within(page.name)), ())
            yield page, profile.fitting(lines, limits.SITELINK_LINE)
    items = [item for item in across_categories(advertiser) if not item.third_party]
    names = ShortNames(advertiser).suggested(items)
    for item in items:
        lines = profile.fitting(notes_of(item, profile.language), limits.SITELINK_LINE, (item.id,))
        if names[item.id].role is Role.PRODUCT:
            yield Page(names[item.id].text, item.url), lines


def _snippets(profile: Profile, headers: Collection[str]) -> list[Arguments]:
    header = "service_catalog" if profile.sort == "service" else "types"
    shelves = [Nouns(profile).category_name(each) for each in profile.categories]
    for names in (shelves, [topic.name for topic in find_topics(profile) if " " in topic.name]):
        values = distinct(_fitting(profile, map(profile.language.headline, names), Snippet.TEXTS["values"]))
        if header in headers and len(values) >= limits.SNIPPET_VALUES.count.least:
            return [{"header": header, "values": values[: limits.SNIPPET_VALUES.count.most]}]
    return []


def _fitting(profile: Profile, names: Iterable[str], slot: limits.Slot) -> list[str]:
    texts = profile.fitting(names, slot.length)
    return [text for text in texts if profile.rules.text_is_sound(text, slot, EVERYTHING)]
