"""Who wrote what, in an account that more than one provider has worked on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from mads_core.drafting.drafts import Drafts
from mads_core.support.text import counted, few

PLAN = "plan"


def model_name(provider: str, model: str | None) -> str:
    return f"{provider} ({model})" if model else provider


def part(kind: str, campaign: str, key: str = "") -> str:
    """The key of a `group`, a `pattern` or the `assets` of a campaign."""
    return f"{kind}/{campaign}/{key}"


def written_parts(drafts: Drafts) -> Iterator[tuple[str, str]]:
    """Each part that is written, with the campaign's name. A filled group gives its pattern."""
    if any(not each.is_adopted for each in drafts.plan):
        yield PLAN, ""
    for campaign in drafts.plan:
        draft = drafts.campaigns[campaign.id]
        for group in filter(draft.has, campaign.groups):
            is_filled = group.id in draft.groups and draft.groups[group.id].from_pattern
            kind, key = ("pattern", group.pattern or "") if is_filled else ("group", group.id)
            yield part(kind, campaign.id, key), campaign.name
        if draft.assets is not None:
            yield part("assets", campaign.id), campaign.name


def who_wrote_what(
    drafts: Drafts, earlier: Mapping[str, str], present: Callable[[str], str]
) -> dict[str, str]:
    """By author, their parts in words. Empty if each part is by whom the `present` settings name."""
    groups, assets = defaultdict[str, Counter[str]](Counter), defaultdict[str, list[str]](list)
    shares = defaultdict[str, list[str]](list)
    parts = list(written_parts(drafts)) if earlier else []
    if all(earlier.get(key, present(key)) == present(key) for key, _ in parts):
        return {}
    for key, campaign in parts:
        author = earlier.get(key, present(key))
        if key == PLAN:
            shares[author].append("the plan and the lines that all ads share")
        elif key.startswith("assets/"):
            assets[author].append(campaign)
        else:
            groups[author][campaign] += 1
    for author, counts in groups.items():
        shares[author] += (f"{counted(count, 'group')} of {name}" for name, count in counts.items())
    for author, names in assets.items():
        shares[author] += (f"the assets of {name}" for name in names)
    return {author: few(some, 12) for author, some in shares.items()}
