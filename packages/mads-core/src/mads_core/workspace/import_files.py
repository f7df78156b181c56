"""Everything that goes into a run's `google-ads` folder."""

from dataclasses import dataclass
from pathlib import Path

from mads_core.errors import StorageError
from mads_core.google import bulk
from mads_core.google.account import Account, AssetGroup, Campaign, Picture
from mads_core.google.editor import write_editor
from mads_core.google.entity import Origin
from mads_core.google.kinds import IMAGE_KINDS
from mads_core.input.model import Input
from mads_core.support.text import slugify

IMPORT_FOLDER = "google-ads"
EDITOR_FILE = "editor/account.csv"
CHANGES_FILE = "editor/changes.csv"
CHANGES_AFTER_EDITS_FILE = "editor/changes-after-edits.csv"
IMAGES_FOLDER = "editor/images"
# The same from the run directory, as reports name them.
EDITOR_PATH = f"{IMPORT_FOLDER}/{EDITOR_FILE}"
CHANGES_PATH = f"{IMPORT_FOLDER}/{CHANGES_FILE}"
CHANGES_AFTER_EDITS_PATH = f"{IMPORT_FOLDER}/{CHANGES_AFTER_EDITS_FILE}"
IMAGES_PATH = f"{IMPORT_FOLDER}/{IMAGES_FOLDER}/"
# Whole paths are short on Windows, where Editor runs.
_LONGEST_WORDS = 30


@dataclass(frozen=True, slots=True)
class ImportFiles:
    """`files` are by their path inside `google-ads`. `bulk_steps` are what remains after a bulk upload."""

    files: dict[str, bytes]
    notes: tuple[str, ...] = ()
    bulk_steps: tuple[str, ...] = ()


def import_files(account: Account, advertiser: Input, run_dir: Path) -> ImportFiles:
    currency = advertiser.budget.currency
    files = {EDITOR_FILE: write_editor(account, currency)} | _image_files(account, advertiser, run_dir)
    search = [campaign for campaign in account.campaigns if campaign.kind.traits.buys_keywords]
    if is_adopted(account):
        return ImportFiles(files)
    if not search:
        return ImportFiles(files, ("No bulk upload files were written: they hold only Search campaigns.",))
    if lost := bulk.cannot_carry(search):
        note = (
            f"No bulk upload files were written: they cannot carry {' or '.join(lost)}. Use the Editor file."
        )
        return ImportFiles(files, (note,))
    files |= bulk.write_bulk(search, decimal_comma=advertiser.export.decimal_comma)
    note = "The bulk upload files hold only the Search campaigns. The others are in the Editor file alone."
    notes = (note,) if len(search) < len(account.campaigns) else ()
    return ImportFiles(files, notes, tuple(bulk.set_by_hand(search, currency)))


def is_adopted(account: Account) -> bool:
    """Whether part of it came from Google Ads, which holds more of it than mads models."""
    return any(campaign.origin is Origin.LIVE for campaign in account.campaigns)


def picture_file(campaign: Campaign, group: AssetGroup, picture: Picture) -> str:
    """A picture's path inside `google-ads`. It is attached by hand, so the name says where it belongs.

    Editor's library has no folders and keeps old pictures, so the name ends in part of the brief's digest.
    """
    folder, *words = (
        slugify(name)[:_LONGEST_WORDS].rstrip("-") for name in (campaign.name, group.name, picture.id)
    )
    return f"{IMAGES_FOLDER}/{folder}/{'-'.join([folder, *words, Path(picture.file).stem[:8]])}.jpg"


def logo_file(logo: bytes) -> str:
    """The logo's path inside `google-ads`. A JPEG stays one, since as a PNG it might pass Google's limit."""
    return f"{IMAGES_FOLDER}/logo.png" if logo.startswith(b"\x89PNG") else f"{IMAGES_FOLDER}/logo.jpg"


def _image_files(account: Account, advertiser: Input, run_dir: Path) -> dict[str, bytes]:
    files = {}
    for campaign in account.campaigns:
        if advertiser.logo and campaign.kind in IMAGE_KINDS and IMAGE_KINDS[campaign.kind].needs_logo:
            files[logo_file(advertiser.logo)] = advertiser.logo
        for group in campaign.asset_groups:
            for picture in group.pictures:
                if picture.file:
                    files[picture_file(campaign, group, picture)] = _read(run_dir / picture.file)
    return files


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StorageError.reading(path, error) from error
