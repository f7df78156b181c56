"""Following the markets of an input as they come, go and move."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mads_core.drafting.markets import moved_to
from mads_core.drafting.place_swap import PlaceSwap
from mads_core.errors import InputError
from mads_core.input import Input
from mads_core.input.market_facts import ruling_out, statements, towns_of
from mads_core.support.text import base_language, few, normalize, quoted
from mads_core.workspace.state import Workspace


def regroup(workspace: Workspace, advertiser: Input, *, has_writer: bool) -> list[tuple[Workspace, Input]]:
    """Give the workspace a part for each market of this input. Each part that goes on, with its new input."""
    if not advertiser.markets:
        if workspace.markets:
            raise InputError(
                "markets: this account has markets, so keep at least one; or generate a new account"
            )
        return [(workspace, advertiser)]
    earlier = [*workspace.markets.values()] or _as_a_market(workspace)
    pairs = _heirs(earlier, advertiser.markets)
    if gone := [each.input.market_name for each in earlier if not any(each is part for part, _ in pairs)]:
        names = f" of {few(gone)}" if workspace.markets else ""
        workspace.cautions += (f"No market of your input goes on with the campaigns{names}, so they stop.",)
    pairs = [(part, _moved(part, new)) for part, new in pairs]
    heirs, workspace.markets = {new.market_name: part for part, new in pairs}, {}
    for new in advertiser.markets:
        if part_of_it := heirs.get(new.market_name):
            workspace.markets[new.market_name] = part_of_it
        elif has_writer:
            workspace.markets[new.market_name] = Workspace(input=new, settings=workspace.settings)
        else:
            workspace.notes += (f"{new.market_name} has no campaigns until `mads update` with a provider.",)
    return [(workspace, advertiser), *pairs]


def _as_a_market(workspace: Workspace) -> list[Workspace]:
    """The campaigns that mads planned move to a part of their own, which a market may inherit."""
    drafts = workspace.drafts
    own = tuple(each for each in drafts.plan if not each.is_adopted)
    if not own:
        return []
    workspace.drafts = replace(drafts, brand_kit=None).with_plan(
        tuple(each for each in drafts.plan if each.is_adopted)
    )
    opinions, authors = dict(workspace.opinions), dict(workspace.authors)
    return [
        replace(
            workspace,
            drafts=drafts.with_plan(own),
            notes=(),
            cautions=(),
            opinions=opinions,
            authors=authors,
            markets={},
        )
    ]


def _heirs(earlier: Sequence[Workspace], markets: Sequence[Input]) -> list[tuple[Workspace, Input]]:
    """A market is known by its name, or else by its locations. The first inherits an undivided account."""
    signs: list[Callable[[Input, Input], bool]] = [
        lambda old, new: normalize(old.market_name) == normalize(new.market_name),
        lambda old, new: _speak_alike(old, new) and old.business.locations == new.business.locations,
        lambda old, new: _speak_alike(old, new) and not old.market,
    ]
    pairs: dict[str, tuple[Workspace, Input]] = {}
    for is_same in signs:
        for part in (each for each in earlier if each.input.market_name not in pairs):
            taken = {new.market_name for _, new in pairs.values()}
            if heir := next(
                (new for new in markets if new.market_name not in taken and is_same(part.input, new)), None
            ):
                pairs[part.input.market_name] = part, heir
    return [*pairs.values()]


def _speak_alike(one: Input, other: Input) -> bool:
    return base_language(one.business.language) == base_language(other.business.language)


def _moved(part: Workspace, new: Input) -> Input:
    """Names and texts follow a market's new name, and its towns to others. Gives the input to go on with."""
    old = part.input
    was, now = ([place.name for place in towns_of(each)] for each in (old, new))
    lost, gained = [each for each in was if each not in now], [each for each in now if each not in was]
    if lost and gained:
        swap, names = PlaceSwap(old, new), [each.name for each in part.drafts.plan]
        if fact := next((each for each in statements(new) if swap(each) != each), None):
            raise InputError(
                f"markets: {quoted(new.market_name)} has left {few(lost)}, which {quoted(fact)} still "
                "names, so its ads cannot follow; change that too, or give the market a new name"
            )
        drafts = swap(part.drafts)
        part.drafts = drafts.with_plan(
            tuple(replace(each, name=name) for each, name in zip(drafts.plan, names, strict=True))
        )
    if old.market_name != new.market_name:
        plan = (each if each.is_adopted else moved_to(each, old, new) for each in part.drafts.plan)
        part.drafts = part.drafts.with_plan(tuple(plan))
    left = (*(old.market.left if old.market else ()), *lost[len(gained) :])
    if not (new.market and now and (left := tuple(each for each in left if each not in now))):
        return new
    return ruling_out(replace(new, market=replace(new.market, left=left)), left)
