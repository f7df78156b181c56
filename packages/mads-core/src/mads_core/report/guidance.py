"""What a run's report tells the advertiser: the verdict, what to know, and how to import."""

from collections.abc import Iterator, Sequence

from mads_core.drafting.resolve import unverified_places
from mads_core.drafting.strategy import Side, planned_split, side_of
from mads_core.google.account import Account, Campaign
from mads_core.google.assets import Snippet
from mads_core.google.changes import Create, Update
from mads_core.google.editor.by_hand import asset_steps
from mads_core.google.editor.change_file import listing_step
from mads_core.google.entity import Origin, Status
from mads_core.google.snippets import snippet_header
from mads_core.google.walk import enabled, of_type
from mads_core.issues import errors_in, warnings_in
from mads_core.report.campaigns import CampaignSummary, bidding_in_words
from mads_core.report.claims import sent_back_notice
from mads_core.report.figures import Figures
from mads_core.report.wording import Conclusion, Link, Point
from mads_core.support.money import Cents, format_cents
from mads_core.support.text import counted
from mads_core.workspace import import_files as export
from mads_core.workspace.outcome import Outcome

ACCOUNT_FILE = f"{export.IMPORT_FOLDER}/{export.EDITOR_FILE}"
CHANGES_FILE = f"{export.IMPORT_FOLDER}/{export.CHANGES_FILE}"
CHANGES_AFTER_EDITS_FILE = f"{export.IMPORT_FOLDER}/{export.CHANGES_AFTER_EDITS_FILE}"
MOST_IN_A_CAUTION = 10
_IMAGES_FOLDER = f"{export.IMPORT_FOLDER}/{export.IMAGES_FOLDER}/"
_LOGO_STEM = f"{_IMAGES_FOLDER}logo."

_APPROVALS = {
    "alcohol": "Alcohol: ads run only in countries that Google approves, and never to minors.",
    "gambling": "Gambling: Google's gambling certification, and a licence for each country.",
    "healthcare": "Healthcare: Google's healthcare certification for pharmacies, telemedicine, "
    "prescription drugs and addiction services.",
    "financial_services": "Financial services: Google's financial services verification, in many countries.",
    "political": "Political content: Google's election ads verification. Some regions allow no such ads.",
    "sexual_content": "Sexual content: ads are limited by country, age and search, and some are refused.",
}


def verdict(outcome: Outcome, figures: Figures, open_claims: int) -> Conclusion:
    errors = len(errors_in(outcome.issues))
    if outcome.status == "incomplete":
        return Conclusion(
            "bad",
            "Incomplete: nothing to import yet",
            "No import files were written, and what was finished is saved. "
            f"Cause: {(outcome.failure or 'not every mission finished').rstrip('.')}.",
            "Deal with the cause, then run this command." if outcome.next_command else "Resume the run.",
            outcome.next_command,
        )
    if outcome.status == "invalid":
        return Conclusion(
            "bad",
            "Invalid: nothing to import yet",
            f"The account has {figures.counted(errors, 'error')}, so no import files were written.",
            f"{outcome.remedy.first}, then run this command."
            if outcome.remedy and outcome.remedy.first
            else "Read the errors under Issues, then run this command.",
            outcome.next_command,
        )
    if outcome.status == "planned":
        text = "The campaigns, budgets and groups are planned. No ad is written or paid for yet."
        return Conclusion(
            "caution",
            "Planned: nothing to import yet",
            text,
            "Read the plan, then run this command.",
            outcome.next_command,
        )
    files, warned = files_to_import(outcome), tuple(cautions(outcome))
    to_do = tuple(_to_do(outcome, figures, open_claims))
    reading = f"Read the ads{' and confirm their claims' if open_claims else ''}"
    return Conclusion(
        "caution" if _starts_enabled(outcome) or warned or to_do else "good",
        ("Ready to import, with steps by hand" if outcome.steps else "Ready to import")
        if files
        else "In step with Google Ads",
        f"The account passed every check that was run. {when_it_spends(outcome)}",
        f"{reading}, then import in Google Ads Editor."
        if files
        else f"{reading}. There is nothing to import.",
        files=files,
        cautions=warned,
        to_do=to_do,
    )


def _to_do(outcome: Outcome, figures: Figures, open_claims: int) -> Iterator[Link]:
    """What needs a person before the ads should run."""
    if warnings := len(warnings_in(outcome.issues)):
        yield Link(f"{figures.counted(warnings, 'warning')} to read", "issues")
    if open_claims:
        yield Link(f"{figures.counted(open_claims, 'claim')} to confirm", "claims")
    if places := len(unverified_places(outcome.input)):
        yield Link(f"{figures.counted(places, 'place')} that could not be verified", "notices")
    if outcome.input.business.restricted:
        yield Link("Google's approval for a restricted business", "notices")
    if pictures := sum(
        len(group.pictures) for each in outcome.account.campaigns for group in each.asset_groups
    ):
        yield Link(f"{figures.counted(pictures, 'picture')} to attach in Editor", "import")
    if not outcome.may_be_live and (assets := len([*asset_steps(Account(), outcome.account)])):
        yield Link(f"{figures.counted(assets, 'asset')} to add by hand, or to push", "import")
    if outcome.is_rule_based:
        yield Link("A rule-based draft to read through", "campaigns")


def cautions(outcome: Outcome) -> Iterator[Point]:
    """What someone with a live account must know before anything else."""

    def first(items: Sequence[str]) -> tuple[str, ...]:
        rest = len(items) - MOST_IN_A_CAUTION
        return (
            *items[:MOST_IN_A_CAUTION],
            *([f"and {rest:,} more, which the report lists"] if rest > 0 else ()),
        )

    if outcome.cautions:
        yield Point("Look at this first", items=outcome.cautions)
    if outcome.steps:
        title = f"In a live account, take {counted(len(outcome.steps), 'step')} by hand"
        yield Point(
            title, "No file can, and until then the account keeps what it has.", items=first(outcome.steps)
        )
    if outcome.pauses:
        yield Point("The change file pauses running ads", "It pauses:", items=first(outcome.pauses))
    if enables := [node.in_words for node in outcome.impact.enables]:
        yield Point("The change file starts paused ads", "It enables:", items=first(enables))
    if budgets := list(map(_budget_in_words, outcome.impact.budgets)):
        yield Point(
            "The change file sets budgets", f"In {outcome.input.budget.currency} a day:", items=first(budgets)
        )


def _budget_in_words(change: Update) -> str:
    old, new = (format_cents(getattr(each, "daily_budget", 0) or 0) for each in (change.entity, change.after))
    return f"{change.after.label} from {old} to {new}"


def _starts_enabled(outcome: Outcome) -> bool:
    """Whether the import itself would start a campaign."""
    changed = (
        getattr(each, "after", each.entity)
        for each in outcome.changes
        if isinstance(each, Create) or (isinstance(each, Update) and "status" in each.fields)
    )
    campaigns = of_type(Campaign, changed) if outcome.may_be_live else outcome.account.campaigns
    is_pull = outcome.parent is not None and outcome.parent.cause == "pull"
    return not is_pull and any(campaign.status is Status.ENABLED for campaign in campaigns)


def when_it_spends(outcome: Outcome) -> str:
    if _starts_enabled(outcome):
        return "Its campaigns are enabled: they can spend as soon as you post them."
    if not outcome.may_be_live:
        return "Its campaigns arrive paused, so nothing is spent until you enable them."
    if CHANGES_FILE not in outcome.files:
        return "No row differs, so a live account needs no import."
    return "New campaigns arrive paused. Changes to live ones take effect when you post them."


def daily_total(account: Account) -> Cents:
    return sum(each.daily_budget or 0 for each in account.campaigns if each.may_spend)


def files_to_import(outcome: Outcome) -> tuple[tuple[str, str], ...]:
    """Each Editor file, after the case that it is for."""
    parent, files = outcome.parent, []
    if not (parent and outcome.may_be_live):
        return (("The whole account", ACCOUNT_FILE),)
    if CHANGES_FILE in outcome.files:
        files.append(
            (
                "What Google Ads still lacks"
                if parent.cause == "pull"
                else f"In place of the change file of run {parent.run_id}"
                if parent.is_replaced
                else f"If run {parent.run_id} is live",
                CHANGES_FILE,
            )
        )
    if CHANGES_AFTER_EDITS_FILE in outcome.files:
        files.append(("Instead, if you imported your edited file", CHANGES_AFTER_EDITS_FILE))
    if parent.cause != "pull" and not export.is_adopted(outcome.account):
        files.append(("For a new account" if files else "Only for a new account", ACCOUNT_FILE))
    return tuple(files)


def skipped_revisions(outcome: Outcome) -> str:
    """A change file goes only one step, which matters to someone who made two runs before importing."""
    parent = outcome.parent
    if not (parent and outcome.has_earlier_changes and outcome.status == "success"):
        return ""
    return (
        f"This run's changes are those since run {parent.run_id}. If Google Ads lacks those of earlier runs, "
        "import their change files first, oldest first; or run `mads pull --into` on a fresh export, which "
        "writes one file for all."
    )


def notices(outcome: Outcome, figures: Figures) -> Iterator[Point]:
    advertiser = outcome.input
    if outcome.authors:
        yield Point(
            "Who wrote what",
            "The provider changed along the way. A single text that was reworded later is not counted.",
            items=tuple(f"{author}: {parts}" for author, parts in outcome.authors.items()),
        )
    if outcome.parent and outcome.parent.from_rules and not outcome.is_rule_based:
        yield Point(
            "This account began as a rule-based draft", "What no model has rewritten is still that draft."
        )
    elif outcome.is_rule_based:
        yield Point(
            "Part of this is a rule-based draft" if outcome.authors else "This is a rule-based draft",
            "The offline provider used your own words and stock phrases, with no model. "
            "Edit the ads before you spend on them, or run again with a model.",
        )
    if caution := skipped_revisions(outcome):
        yield Point("The run before this one made changes too", caution)
    if places := unverified_places(advertiser):
        yield Point(
            "Some places could not be verified",
            "A campaign whose location Google does not recognize serves worldwide, so the campaigns are "
            "exported paused, even if you asked for them enabled.",
            items=tuple(places),
        )
    if advertiser.business.restricted:
        yield Point(
            "Google restricts this kind of business",
            "Ads may need its approval before they run.",
            items=tuple(_APPROVALS[category] for category in advertiser.business.restricted),
        )
    if outcome.audited.sent_back:
        yield sent_back_notice(outcome.audited)
    yield from _budget_notices(outcome, figures)
    yield from _strategy_notices(outcome)
    if headers := _headers_without_wording(outcome):
        yield Point(
            "Structured snippets were left out",
            f"Google accepts only its own wording for a header, and mads lacks it in "
            f"{advertiser.business.language} for: {', '.join(headers)}. You can add them in Google Ads.",
        )
    if advertiser.notes:
        yield Point("From reading your files", items=advertiser.notes)
    if outcome.notes:
        yield Point("From building the account", items=outcome.notes)


def _budget_notices(outcome: Outcome, figures: Figures) -> Iterator[Point]:
    budget, campaigns = outcome.input.budget, outcome.account.campaigns
    uncapped = [campaign.name for campaign in campaigns if campaign.bidding.strategy.needs_tracking]
    if budget.max_cpc and uncapped:
        yield Point(
            "Google ignores your highest bid where it bids on conversions",
            f"A click may cost more than your {figures.money(budget.max_cpc)} in: {', '.join(uncapped)}.",
        )
    spare = budget.daily - daily_total(outcome.account)
    if outcome.status == "success" and spare < 0:
        text = (
            f"Together they may spend {figures.money(-spare)} a day more than your "
            f"{figures.money(budget.daily)}."
        )
        yield Point("The campaigns' budgets are over your daily total", text)
    if outcome.status == "success" and spare > 0:
        yield Point(
            "Part of the budget is unused",
            f"{figures.money(spare)} of your {figures.money(budget.daily)} a day goes to no running "
            "campaign.",
        )


def _strategy_notices(outcome: Outcome) -> Iterator[Point]:
    advertiser, plan = outcome.input, outcome.drafts.plan
    if (strategy := advertiser.strategy) and plan:
        names = [each.name for each in plan if side_of(each, advertiser) is Side.FEATURED]
        yield Point(
            f"Strategy: {strategy.name}",
            f"Campaigns that hold only its products get {planned_split(plan, advertiser).percent}% of "
            f"the budget outside brand and App campaigns. You asked for at least {strategy.min_share}%.",
            items=tuple(names),
        )


def _headers_without_wording(outcome: Outcome) -> list[str]:
    drafts = outcome.drafts.campaigns.values()
    keys = {snippet.header for draft in drafts for snippet in of_type(Snippet, draft.assets or ())}
    language = outcome.input.business.language
    return sorted(key.replace("_", " ") for key in keys if not snippet_header(key, language))


def checklist(outcome: Outcome, campaigns: Sequence[CampaignSummary]) -> Iterator[Point]:
    """The steps from a successful run's files to ads that serve."""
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
    if not export.is_adopted(outcome.account) and (assets := tuple(asset_steps(Account(), outcome.account))):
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
    if _starts_enabled(outcome):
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
    if CHANGES_FILE in outcome.files:
        yield Point(
            "If the earlier run is in Google Ads, import only the changes",
            f"{how} The file holds what differs, pauses what was dropped, and keeps every other status.",
            files=(CHANGES_FILE,),
        )
        if outcome.parent and outcome.parent.has_edits:
            rest = (CHANGES_AFTER_EDITS_FILE,) if CHANGES_AFTER_EDITS_FILE in outcome.files else ()
            text = (
                "It holds only what came after your edits."
                if rest
                else "Google Ads has every change already."
            )
            yield Point(
                f"But if you imported your edited file, import {'this instead' if rest else 'nothing'}",
                text,
                files=rest,
            )
    elif outcome.may_be_live:
        yield Point("If the earlier run is in Google Ads, import nothing", "No row needs to change.")
    if export.is_adopted(outcome.account):
        return
    title = "For a new account, import the whole account" if outcome.may_be_live else "Import the account"
    yield Point(title, f"{how} This is the recommended route.", files=(ACCOUNT_FILE,))
    bulk = tuple(sorted(file for file in outcome.files if file.rpartition("/")[0] == export.IMPORT_FOLDER))
    if not bulk:
        return
    has_images = any(not campaign.kind.traits.buys_keywords for campaign in outcome.account.campaigns)
    yield Point(
        "Or upload the bulk files instead: import one set, never both",
        "On the Google Ads site, choose Tools, Bulk actions, Uploads, and upload them in this order."
        + " Skip one that holds only its header."
        + (" The bulk files hold only the Search campaigns." if has_images else "")
        + (" They are only for a new account." if outcome.may_be_live else ""),
        files=bulk,
    )
    if outcome.bulk_steps:
        yield Point(
            "After a bulk upload, make these settings by hand",
            "The bulk files cannot carry them. The Editor file does.",
            items=outcome.bulk_steps,
        )


def _picture_steps(outcome: Outcome, campaigns: Sequence[CampaignSummary]) -> Iterator[Point]:
    attachments = tuple(
        f"{summary.campaign.name} > {image.group.name}: "
        + ", ".join(file.removeprefix(_IMAGES_FOLDER) for _, file in image.pictures if file)
        for summary in campaigns
        for image in map(summary.image_group, summary.campaign.asset_groups)
        if image.pictures
    )
    if attachments:
        logos = [file.removeprefix(_IMAGES_FOLDER) for file in outcome.files if file.startswith(_LOGO_STEM)]
        logo = f", and {logos[0]} to each that asks for a logo" if logos else ""
        yield Point(
            "Attach the pictures",
            "No file can link an ad to a picture, and an ad without its pictures fails to post. "
            f"Import this folder in Editor (Account, Import), then attach these files to their groups{logo}.",
            files=(_IMAGES_FOLDER,),
            items=attachments,
        )
