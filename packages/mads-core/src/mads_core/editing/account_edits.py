"""The changes that an edit makes to an account. An `InputError` says why it does not fit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from mads_core.drafting.drafts import BrandKit, GroupDraft
from mads_core.drafting.groups import completed
from mads_core.drafting.language import language_of
from mads_core.drafting.subjects import Subject, naming_description, with_subject
from mads_core.drafting.texts import with_text
from mads_core.editing.edits import Add, Decide, Drop, Edit, Pause, SetPin, SetValue
from mads_core.editing.typed import field_named, free_name, keyword_of, listed, value_of
from mads_core.errors import InputError
from mads_core.google import limits
from mads_core.google.account import Account, AdGroup, Campaign, Keyword, Match, Pin, SearchAd
from mads_core.google.changes import Change, Create, Remove, Update
from mads_core.google.entity import EVERY_FIELD, Entity, Hold, Origin, new_id
from mads_core.google.keywords import as_keyword
from mads_core.google.walk import Address, Node, rebuilt, texts_of
from mads_core.input.model import Input
from mads_core.report.fields import ASSET_TYPES, fields_of
from mads_core.report.summary import RunSummary
from mads_core.rules import Rulebook
from mads_core.support.text import clean, distinct, normalize, quoted
from mads_core.workspace.optimization import Optimization
from mads_core.workspace.stored import codec

GONE = "What this edit concerns is no longer there."
# A new group's ad starts with shared lines, and leaves room for its own.
_FIRST_LINES = {"headlines": 7, "descriptions": 2}


def find(account: Account, address: Address) -> Node:
    parents = _parents(account, address[:-2])
    if len(address) < 2:
        raise InputError(GONE)
    return Node(parents, address[-2], one_of(_siblings(account, parents, address[-2]), address[-1]))


def one_of(siblings: Iterable[Any], key: str) -> Any:
    if found := next((each for each in siblings if (getattr(each, "id", "") or each.key) == key), None):
        return found
    raise InputError(GONE)


def _parents(account: Account, ids: Address) -> Any:
    parents: list[Entity] = []
    for each in ids:
        parents.append(one_of(getattr(parents[-1], "groups", ()) if parents else account.campaigns, each))
    return tuple(parents)


def _siblings(account: Account, parents: Any, part: str) -> tuple[Any, ...]:
    holder = parents[-1] if parents else account
    if part not in holder.PARTS:
        raise InputError(GONE)
    return tuple(getattr(holder, part))


def search_ads(account: Account) -> Iterator[Node]:
    for campaign in account.campaigns:
        yield from (Node((campaign, group), "ads", ad) for group in campaign.ad_groups for ad in group.ads)


def peers(account: Account, entity: Entity) -> Iterator[Node]:
    """What an edit for everywhere may reach: every search ad, or the same asset in each campaign."""
    if isinstance(entity, SearchAd):
        return search_ads(account)
    return (
        Node((campaign,), "assets", each)
        for campaign in account.campaigns
        for each in campaign.assets
        if (each.noun, each.label) == (entity.noun, entity.label)
    )


@dataclass(frozen=True)
class AccountEdits:
    run: RunSummary
    optimization: Optimization | None

    def changes(self, edit: Edit) -> list[Change]:
        """Marked as a person's, whom the rules judge less strictly than a model."""
        return [_by_hand(each) for each in self._changes(edit) if not isinstance(each, Update) or each.fields]

    def _changes(self, edit: Edit) -> Iterable[Change]:
        match edit:
            case SetValue():
                return self._set(edit)
            case SetPin():
                return [_pinned(find(self.run.account, edit.at), edit)]
            case Add():
                return self._add(edit)
            case Drop():
                return [Remove(*each) for each in self._reached(edit)]
            case Pause():
                node = find(self.run.account, edit.at)
                holds = node.entity.reasons | {Hold.BY_HAND} if edit.is_paused else frozenset()
                return [Update(*node, node.entity.held(holds))]
            case Decide():
                return self._decided(edit)
        return ()

    def _reached(self, edit: SetValue | Drop) -> list[Node]:
        """The entity itself comes first."""
        node = find(self.run.account, edit.at)
        others = peers(self.run.account, node.entity) if edit.everywhere else ()
        return [node, *(each for each in others if each.address != edit.at)]

    def _set(self, edit: SetValue) -> Iterable[Change]:
        node, *others = self._reached(edit)
        field = field_named(
            node.entity, edit.field, *(each.kind for each in node.parents[:1] if isinstance(each, Campaign))
        )
        new = value_of(field, edit.new, self.run.figures)
        if field.is_list:
            _require_fit(getattr(node.entity, field.name), edit.old, new)
            if edit.old:
                others = [each for each in others if edit.old in getattr(each.entity, field.name)]
            else:
                # A line that is added everywhere may be in one market's language.
                market = self._market(node.address[0])
                others = [each for each in others if self._market(each.address[0]) == market]
            return [_with_line(each, field.name, edit.old, new) for each in (node, *others)]
        siblings = (
            each for each in _siblings(self.run.account, node.parents, node.part) if each is not node.entity
        )
        if isinstance(node.entity, Keyword):
            if field.name in ("text", "match"):
                return _reworded(node, node.entity, field.name, new, siblings)
        elif field.name == "name":
            free_name(new, (each.label for each in siblings))
        elif new is None:
            raise InputError("It needs an amount.")
        return [Update(*each, replace(each.entity, **{field.name: new})) for each in (node, *others)]

    def _market(self, campaign_id: str) -> str:
        return next((each.market for each in self.run.outcome.drafts.plan if each.id == campaign_id), "")

    def _add(self, edit: Add) -> Iterable[Change]:
        parents, part = _parents(self.run.account, edit.at[:-1]), "".join(edit.at[-1:])
        siblings = _siblings(self.run.account, parents, part)
        taken = {each.key for each in siblings}
        new: list[Entity]
        if part in ("keywords", "negatives"):
            typed = (Keyword(*keyword_of(each, part)) for each in listed(edit.values.get("text", "")))
            new = list({each.key: each for each in typed if each.text and each.key not in taken}.values())
            if not new:
                raise InputError("It is there already.")
        elif part == "ad_groups":
            name = free_name(clean(edit.values.get("name", "")), (each.name for each in siblings))
            new = [self._new_group(name, new_id(name, taken), siblings, parents[0].id)]
        elif part == "assets" and edit.kind in ASSET_TYPES:
            new = [_new_asset(edit, new_id(edit.kind, taken))]
        else:
            raise InputError(f"No {edit.kind} can be added here.")
        return [Create(parents, part, each) for each in new]

    def _new_group(self, name: str, group_id: str, siblings: Sequence[AdGroup], campaign_id: str) -> AdGroup:
        """It passes the rules as it is, with its name as its keyword and the lowest bid of its campaign."""
        outcome, market = self.run.outcome, self._market(campaign_id)
        shared = self.run.shared.lines
        if outcome.input.markets:
            beside = {text for each in siblings for ad in each.ads for text in texts_of(ad)}
            shared = {
                among: {it: n for it, n in some.items() if it in beside} for among, some in shared.items()
            }
        kit = BrandKit(*(tuple(shared.get(among, ()))[:most] for among, most in _FIRST_LINES.items()))
        ad = _first_ad(name, kit, outcome.input.in_market(market))
        bid = min((each.max_cpc for each in siblings if each.max_cpc), default=None)
        keywords = (Keyword(text, Match.PHRASE),) if (text := as_keyword(name)) else ()
        return AdGroup(name, bid, keywords, ads=(ad,), id=group_id)

    def _decided(self, edit: Decide) -> Iterator[Change]:
        result = self.optimization
        if not result or result.run_dir.name != edit.run_id:
            raise InputError("It was for an earlier run.")
        yield from (_change_for(result, edit.do, number) for number in edit.numbers)


def _first_ad(name: str, kit: BrandKit, advertiser: Input) -> SearchAd:
    """It names its subject as a written one does."""
    # After a bar come the labels of a group's name: `Hedges | Exact`.
    business, subject = advertiser.business, Subject([name.partition(" | ")[0].rstrip("?!. ")])
    rules = Rulebook(advertiser)

    def is_fit(text: str) -> bool:
        # Its capitals are the person's own choice: `HVAC Repair`.
        return rules.text_is_fit(text.capitalize())

    # With too few descriptions it could not be saved at all.
    is_needed = len(kit.descriptions) < limits.AD_DESCRIPTIONS.count.least
    language = language_of(business.language)
    described = naming_description(subject.forms, "", language, bool if is_needed else is_fit)
    own = with_subject(GroupDraft(descriptions=described), subject, business, is_fit)
    ad = SearchAd(own.headlines, own.descriptions, advertiser.home_url, id="ad")
    return completed(ad, own if advertiser.pin_subject else GroupDraft(), kit)


def _change_for(result: Optimization, decision: str, number: int) -> Change:
    if decision == "decline" and 0 <= number < len(result.changes):
        return result.changes[number].undoing
    reviewed = dict(enumerate(result.under_review)).get(number)
    if decision == "exclude" and reviewed and reviewed.exclusion:
        return reviewed.exclusion.change
    raise InputError(GONE)


def _by_hand(change: Change) -> Change:
    def claimed(entity: Entity, _: str = "") -> Entity:
        return replace(entity, origin=Origin.PERSON, by_hand=(EVERY_FIELD,))

    if isinstance(change, Create):
        return replace(change, entity=rebuilt(claimed(change.entity), claimed))
    if isinstance(change, Update) and (names := set(change.visible_fields) - {"status"}):
        return replace(
            change, after=replace(change.after, by_hand=tuple(sorted({*change.after.by_hand, *names})))
        )
    return change


def _require_fit(lines: tuple[str, ...], old: str, new: str) -> None:
    if old and old not in lines:
        raise InputError(f"{quoted(old)} is no longer there.")
    if normalize(new) in (normalize(each) for each in lines if each != old):
        raise InputError(f"{quoted(new)} is there already.")


def _with_line(node: Node, field: str, old: str, new: str) -> Update:
    """Where the new line is there already, the old one just goes."""
    entity: Any = node.entity
    if old:
        return Update(*node, with_text(entity, field, old, new))
    lines = getattr(entity, field)
    return Update(*node, replace(entity, **{field: (*lines, *distinct([new], lines))}))


def _pinned(node: Node, edit: SetPin) -> Update:
    ad = node.entity
    if not (isinstance(ad, SearchAd) and edit.text in getattr(ad, edit.field)):
        raise InputError(f"{quoted(edit.text)} is no longer there.")
    if not 0 <= edit.position <= limits.PIN_POSITIONS[edit.field]:
        raise InputError(f"There is no position {edit.position}.")
    others = (pin for pin in ad.pins if pin[:2] != (edit.field, edit.text))
    own = [Pin(edit.field, edit.text, edit.position)] if edit.position else []
    return Update(*node, replace(ad, pins=(*others, *own)))


def _reworded(node: Node, old: Keyword, name: str, typed: str, others: Iterable[Keyword]) -> list[Change]:
    """Google cannot change a keyword: another takes its place, with its bid and its page."""
    if name == "text":
        text, match = keyword_of(typed, node.part, old.match)
    elif typed in list(Match):
        text, match = old.text, Match(typed)
    else:
        raise InputError(f"{quoted(typed)} is no match type.")
    new = Keyword(text, match, old.max_cpc, old.final_url, status=old.status)
    if new.key == old.key:
        return []
    if new.key in (each.key for each in others):
        raise InputError(f"{quoted(new.label)} is there already.")
    position = getattr(node.parents[-1], node.part).index(old) if node.parents else None
    return [Remove(*node), *([Create(node.parents, node.part, new, position)] if text else [])]


def _new_asset(edit: Add, asset_id: str) -> Entity:
    kind = ASSET_TYPES[edit.kind]
    values = {
        name: (listed if field.is_list else clean)(edit.values.get(name, ""))
        for name, field in fields_of(kind).items()
    }
    try:
        asset: Entity = codec(kind).validate_python({**values, "id": asset_id})
    except ValidationError as error:
        raise InputError(f"A {edit.kind} cannot be made here: add it to the run's account.csv.") from error
    return asset
