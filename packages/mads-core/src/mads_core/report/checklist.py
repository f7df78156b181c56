"""The steps from a run's files to ads that serve."""

from collections.abc import Iterator, Sequence

from mads_core.drafting.resolve import unverified_places
from mads_core.google.account import Account
from mads_core.google.editor.by_hand import asset_steps
from mads_core.google.editor.change_file import listing_step
from mads_core.google.entity import Origin
from mads_core.google.walk import enabled
from mads_core.report.campaigns import CampaignSummary, bidding_in_words
from mads_core.report.verdict import starts_enabled
from mads_core.report.wording import Point
from mads_core.workspace.import_files import (
    CHANGES_AFTER_EDITS_PATH,
    CHANGES_PATH,
    EDITOR_PATH,
    IMAGES_PATH,
    IMPORT_FOLDER,
    is_adopted,
)
from mads_core.workspace.ledger import push_command
from mads_core.workspace.outcome import Outcome

_LOGO_STEM = f"{IMAGES_PATH}logo."


def checklist(outcome: Outcome, campaigns: Sequence[CampaignSummary]) -> Iterator[Point]:
    """Of a run that succeeded."""
    if command := push_command(outcome.run_dir):
        yield Point(
            "Push, and import nothing", f"Run {command}. The steps for files are only for doing without it."
        )
    yield Point(
        "Check the account's currency",
        f"Amounts are in {outcome.input.budget.currency}. The files hold bare numbers, "
        "which Google reads in the currency of the account.",
    )
    yield from _import_steps(outcome)
    if places := unverified_places(outcome.input):
        yield Point(
            "Confirm the locations",
            "See that Google recognized each of these in every campaign. If not, it serves worldwide.",
            items=tuple(places),
        )
    if outcome.steps:
        yield Point(
            "Do these by hand",
            "No file makes these changes to an account that holds the earlier run.",
            items=outcome.steps,
        )
    if not is_adopted(outcome.account) and (assets := tuple(asset_steps(Account(), outcome.account))):
        yield Point(
            "In a new account, add these assets by hand",
            "No file can carry them. Add them in Google Ads, or let `mads push` send them.",
            items=assets,
        )
    yield from _picture_steps(outcome, campaigns)
    yield from _feed_steps(outcome.account)
    if any(campaign.bidding.strategy.needs_tracking for campaign in outcome.account.campaigns):
        yield Point("Check conversion tracking", "Google bids on the conversions and values that it records.")
    if targets := [each for each in campaigns if getattr(each.campaign.bidding, "target_roas", None)]:
        yield Point(
            "Check the target return",
            "No export shows how Editor writes one, so see that it was read.",
            items=tuple(
                f"{each.campaign.name}: {bidding_in_words(each.campaign, each.figures)}" for each in targets
            ),
        )
    if starts_enabled(outcome):
        yield Point("Review, then post", "The campaigns are enabled, and spend once Google approves the ads.")
    else:
        yield Point(
            "Post, then enable", "Review the changes and post them. Enable campaigns when you are ready."
        )


def _feed_steps(account: Account) -> Iterator[Point]:
    campaigns = [each for each in account.campaigns if each.merchant and each.origin is Origin.AGENT]
    for merchant in dict.fromkeys(each.merchant.id for each in campaigns if each.merchant):
        yield Point(
            "Link Merchant Center",
            f"Account {merchant} must be linked to Google Ads, and its products approved.",
        )
    steps = (
        listing_step(f"{each.name} > {it.name}", it) for each in campaigns for it in enabled(each.groups)
    )
    if items := tuple(filter(None, steps)):
        yield Point(
            "Set the listing groups",
            "The Editor file cannot divide products, and `mads push` can. After an import, do it by hand.",
            items=items,
        )


def _import_steps(outcome: Outcome) -> Iterator[Point]:
    how = "In Google Ads Editor, choose Account, Import, From file."
    if CHANGES_PATH in outcome.files:
        yield Point(
            "If the earlier run is in Google Ads, import only the changes",
            f"{how} The file holds what differs, pauses what was dropped, and keeps every other status.",
            files=(CHANGES_PATH,),
        )
        if outcome.parent and outcome.parent.has_edits:
            yield _after_edits(outcome)
    elif outcome.may_be_live:
        yield Point("If the earlier run is in Google Ads, import nothing", "No row needs to change.")
    if is_adopted(outcome.account):
        return
    title = "For a new account, import the whole account" if outcome.may_be_live else "Import the account"
    yield Point(
        title,
        how if push_command(outcome.run_dir) else f"{how} This is the recommended route.",
        files=(EDITOR_PATH,),
    )
    bulk = tuple(sorted(file for file in outcome.files if file.rpartition("/")[0] == IMPORT_FOLDER))
    if not bulk:
        return
    has_other_kinds = any(not campaign.kind.traits.buys_keywords for campaign in outcome.account.campaigns)
    yield Point(
        "Or upload the bulk files instead: import one set, never both",
        "On the Google Ads site, choose Tools, Bulk actions, Uploads, and upload them in this order."
        + " Skip one that holds only its header."
        + (" The bulk files hold only the Search campaigns." if has_other_kinds else "")
        + (" They are only for a new account." if outcome.may_be_live else ""),
        files=bulk,
    )
    if outcome.bulk_steps:
        yield Point(
            "After a bulk upload, make these settings by hand",
            "The bulk files cannot carry them. The Editor file does.",
            items=outcome.bulk_steps,
        )


def _after_edits(outcome: Outcome) -> Point:
    case = "But if you imported your edited file"
    if CHANGES_AFTER_EDITS_PATH not in outcome.files:
        return Point(f"{case}, import nothing", "Google Ads has every change already.")
    text = "It holds only what came after your edits."
    return Point(f"{case}, import this instead", text, files=(CHANGES_AFTER_EDITS_PATH,))


def _picture_steps(outcome: Outcome, campaigns: Sequence[CampaignSummary]) -> Iterator[Point]:
    attachments = tuple(
        f"{summary.campaign.name} > {image.group.name}: "
        + ", ".join(file.removeprefix(IMAGES_PATH) for _, file in image.pictures if file)
        for summary in campaigns
        for image in map(summary.image_group, summary.campaign.asset_groups)
        if image.pictures
    )
    if attachments:
        logos = [file.removeprefix(IMAGES_PATH) for file in outcome.files if file.startswith(_LOGO_STEM)]
        logo = f", and {logos[0]} to each that asks for a logo" if logos else ""
        yield Point(
            "Attach the pictures",
            "No file can link an ad to a picture, and an ad without its pictures fails to post. "
            f"Import this folder in Editor (Account, Import), then attach these files to their groups{logo}.",
            files=(IMAGES_PATH,),
            items=attachments,
        )
