"""What an edit makes of a plan for which no ad is written yet."""

from dataclasses import replace
from typing import Any

from mads_core.drafting.drafts import PlannedCampaign, PlannedGroup
from mads_core.editing.account_edits import GONE, one_of
from mads_core.editing.edits import Add, Drop, Edit, SetValue
from mads_core.editing.typed import field_named, free_name, value_of
from mads_core.errors import InputError
from mads_core.google.entity import new_id
from mads_core.input.model import Input
from mads_core.report.figures import Figures
from mads_core.report.revision import Row
from mads_core.report.wording import Cell, Link, anchor, place
from mads_core.support.text import clean

Plan = tuple[PlannedCampaign, ...]


def edited_plan(plan: Plan, edit: Edit, advertiser: Input, figures: Figures) -> tuple[Plan, list[Row]]:
    """The plan, and what changed in it."""
    match edit:
        case SetValue(at=("campaigns", key)) | Drop(at=("campaigns", key)):
            return _edited(plan, key, edit, (), figures)
        case SetValue(at=(campaign_id, "groups", key)) | Drop(at=(campaign_id, "groups", key)):
            campaign = one_of(plan, campaign_id)
            groups, rows = _edited(campaign.groups, key, edit, (campaign,), figures)
        case Add(at=(campaign_id, "groups")):
            campaign = one_of(plan, campaign_id)
            name = free_name(clean(edit.values.get("name", "")), (each.name for each in campaign.groups))
            group = PlannedGroup(
                name, name, advertiser.in_market(campaign.market).home_url, id=new_id(name, campaign.by_id)
            )
            groups, rows = (*campaign.groups, group), [(_where(campaign, group), "Group added", "", name)]
        case _:
            raise InputError(GONE)
    return tuple(replace(each, groups=groups) if each is campaign else each for each in plan), rows


def _edited(
    siblings: tuple[Any, ...], key: str, edit: SetValue | Drop, parents: tuple[Any, ...], figures: Figures
) -> tuple[tuple[Any, ...], list[Row]]:
    old = one_of(siblings, key)
    others, where = tuple(each for each in siblings if each is not old), _where(*parents, old)
    if isinstance(edit, Drop):
        return others, [(where, f"{'Group' if parents else 'Campaign'} dropped", old.name, "")]
    field = field_named(old, edit.field)
    was, value = getattr(old, field.name), value_of(field, edit.new, figures)
    if field.name == "name":
        free_name(value, (each.name for each in others))
    elif value is None:
        raise InputError("It needs an amount.")
    new = replace(old, **{field.name: value})
    shown = map(figures.money if field.holds == "money" else str, (was, value))
    rows = [(where, field.title, *shown)] if value != was else []
    return tuple(new if each is old else each for each in siblings), rows


def _where(campaign: PlannedCampaign, *group: PlannedGroup) -> Cell:
    name = place(campaign.name, "".join(each.name for each in group))
    return Cell(Link(name, anchor(campaign.id, *(each.id for each in group))))
