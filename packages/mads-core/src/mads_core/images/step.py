"""The image step: from an account of briefs to an account of pictures. No brief is ever drawn twice."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mads_core.events import Emit, Step
from mads_core.google.account import Account, AssetGroup, Picture
from mads_core.google.kinds import Kind
from mads_core.images.allotment import (
    PICTURES_FOLDER,
    Failure,
    Order,
    missing_pictures,
    stored_file,
    unmet_needs,
)
from mads_core.images.port import ImageModel
from mads_core.input import Input
from mads_core.support.files import json_line, write_file
from mads_core.support.text import counted, few
from mads_core.web import Web

# Why each brief was given up, by its stored file, so that an export with no model drops the same ones.
GIVEN_UP_FILE = f"{PICTURES_FOLDER}/given-up.json"


async def draw_pictures(
    account: Account,
    advertiser: Input,
    model: ImageModel | None,
    web: Web | None,
    run_dir: Path,
    *,
    max_images: int,
    parallel: int,
    emit: Emit,
    earlier: Account | None = None,
) -> tuple[Account, list[str]]:
    """The account with its pictures' files, and notes for the report.

    `max_images` counts the pictures that exist too, so no number of resumes can pass it. A brief that is
    over the cap, or that cannot be drawn, is dropped when its group can do without it. Any other brief
    with no picture stays, without a file, for the final check to refuse. A brief whose photo has changed
    keeps its picture from the `earlier` account until it can be drawn again.
    """
    files = _stored_files(account, advertiser)
    if not files:
        return account, []
    drawn = {file for file in files if (run_dir / file).is_file()}
    missing = missing_pictures(account, advertiser, drawn)
    if model and missing:
        from mads_core.images.generator import PictureGenerator

        orders = dict(islice(missing.items(), max(0, max_images - len(drawn))))
        over_cap = Failure(f"the run is at its --max-images of {max_images}", lasting=True)
        failures = {file: over_cap for file in missing if file not in orders}
        emit(Step("images", _announcement(len(orders), len(drawn), len(failures))))
        failures |= await PictureGenerator(advertiser, model, web, run_dir).draw_all(orders, parallel, emit)
        drawn |= orders.keys() - failures.keys()
        _record(failures, run_dir)
    else:
        emit(Step("images", _announcement(0, len(drawn), 0)))
        failures = _recorded_failures(run_dir)
    given_up = {file for file, failure in failures.items() if failure.lasting}
    account = _with_files(
        account, advertiser, drawn, given_up, _files_by_brief(earlier or Account(), run_dir)
    )
    undrawn = {file: missing[file] for file in missing if file not in drawn}
    return account, _notes(undrawn, _stored_files(account, advertiser), failures)


def _announcement(to_draw: int, reused: int, over_cap: int) -> str:
    parts = {
        f"drawing {counted(to_draw, 'picture')}": to_draw,
        f"reusing {counted(reused, 'picture')}": reused,
        f"{counted(over_cap, 'brief')} over --max-images": over_cap,
    }
    return ", ".join(part for part, count in parts.items() if count) or "no image model to draw with"


def _record(failures: Mapping[str, Failure], run_dir: Path) -> None:
    if failures or (run_dir / GIVEN_UP_FILE).exists():
        reasons = {file: failure.reason for file, failure in failures.items() if failure.lasting}
        write_file(run_dir / GIVEN_UP_FILE, json_line(dict(sorted(reasons.items()))))


def _recorded_failures(run_dir: Path) -> dict[str, Failure]:
    try:
        reasons = json.loads((run_dir / GIVEN_UP_FILE).read_bytes())
        return {file: Failure(str(reason), lasting=True) for file, reason in reasons.items()}
    except (OSError, ValueError, AttributeError):
        return {}


def _files_by_brief(account: Account, run_dir: Path) -> dict[Picture, str]:
    return {
        replace(each, file=""): each.file for each in _pictures(account) if (run_dir / each.file).is_file()
    }


def _with_files(
    account: Account,
    advertiser: Input,
    drawn: Collection[str],
    given_up: Collection[str],
    earlier: Mapping[Picture, str],
) -> Account:
    usable = {*drawn, *earlier.values()}

    def settled(kind: Kind, group: AssetGroup) -> AssetGroup:
        stored = ((picture, stored_file(picture, advertiser)) for picture in group.pictures)
        briefs = [(each, file if file in drawn else earlier.get(each, file)) for each, file in stored]
        unmet = unmet_needs(kind, (picture for picture, file in briefs if file in usable))
        needed = {ratio for choice in unmet for ratio in choice}
        pictures = tuple(
            replace(picture, file=file if file in usable else "")
            for picture, file in briefs
            if file in usable or file not in given_up or picture.ratio in needed
        )
        return replace(group, pictures=pictures)

    campaigns = (
        replace(
            campaign, asset_groups=tuple(settled(campaign.kind, group) for group in campaign.asset_groups)
        )
        for campaign in account.campaigns
    )
    return replace(account, campaigns=tuple(campaigns))


def _notes(
    undrawn: Mapping[str, Order], still_needed: Collection[str], failures: Mapping[str, Failure]
) -> list[str]:
    """One note for each cause."""
    labels = defaultdict(list)
    for file, order in undrawn.items():
        if file in failures:
            labels["not drawn" if file in still_needed else "left out", failures[file].reason].append(
                order.label
            )
    notes = []
    for (outcome, reason), names in labels.items():
        notes.append(f"{counted(len(names), 'picture')} {outcome} ({few(sorted(names))}): {reason}.")
    return sorted(notes)


def _stored_files(account: Account, advertiser: Input) -> set[str]:
    return {stored_file(picture, advertiser) for picture in _pictures(account)}


def _pictures(account: Account) -> list[Picture]:
    return [each for it in account.campaigns for group in it.asset_groups for each in group.pictures]
