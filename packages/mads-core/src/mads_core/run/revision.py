"""New runs made from an old one, which is never changed: by an instruction, or by new input."""

from contextlib import AbstractContextManager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from mads_core.drafts import PlannedCampaign
from mads_core.drivers import Drivers
from mads_core.errors import InputError
from mads_core.events import EventLog, EventSink
from mads_core.google.account import Account, Assets, Kind
from mads_core.input import Input
from mads_core.money import apportion
from mads_core.outcome import Outcome, Revision
from mads_core.run.conduct import Run
from mads_core.run.config import RunConfig
from mads_core.run.sources import folder_copy, input_copies
from mads_core.shell import command_line
from mads_core.text import printable
from mads_core.tools.revision import find_campaign, whole_campaign
from mads_core.web import Web
from mads_core.workspace import RunStore, Work, Workspace, read_exported, read_workspace

LONGEST_INSTRUCTION = 4_000


async def revise(
    run_dir: str | Path,
    instruction: str,
    drivers: Drivers,
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
    *,
    campaign: str | None = None,
    group: str | None = None,
) -> Outcome:
    """Make a new run beside the old one, rewriting only what the instruction concerns.

    With `campaign` or `group`, only that is handed to a writer, and the plan and the brand kit stay.
    """
    run_dir, config = Path(run_dir), config or RunConfig()
    with EventLog(events) as log:
        instruction = printable(instruction).strip()
        if not 0 < len(instruction) <= LONGEST_INSTRUCTION:
            raise InputError(
                f"the instruction must say what to change, in at most {LONGEST_INSTRUCTION} characters"
            )
        workspace = _successor(run_dir, instruction)
        require_able(drivers, workspace.input, revising=True)
        if campaign is not None or group is not None:
            workspace.work = _scope(workspace.account.plan, campaign, group)
        out, config = _beside(run_dir, config), config.remembering(workspace.settings)
        workspace.settings = config.settings(drivers)
        files = folder_copy(run_dir, "input") | folder_copy(run_dir, "pictures")
        with RunStore.create(out, workspace, files) as store:
            return await Run(store, drivers, web, config, log).conduct()


def require_able(drivers: Drivers, advertiser: Input, *, revising: bool) -> None:
    """Refuse work that the rule-based drafter cannot do."""
    if drivers.provider != "offline":
        return
    if revising:
        raise InputError("the offline provider cannot follow instructions; choose another with --provider")
    from mads_core.offline import require_language

    require_language(advertiser.business.language)


def with_new_input(run_dir: Path, advertiser: Input, config: RunConfig) -> AbstractContextManager[RunStore]:
    workspace = _successor(run_dir, instruction="")
    _require_same_market(workspace.input, advertiser)
    drafts = workspace.account
    budget = advertiser.budget
    shares = apportion(budget.daily, [campaign.daily_budget for campaign in drafts.plan], budget.currency)
    drafts.plan = tuple(
        _refitted(each, share, advertiser) for each, share in zip(drafts.plan, shares, strict=True)
    )
    for draft in drafts.campaigns.values():
        draft.assets = draft.assets and _respelled(draft.assets, advertiser)
    workspace.input, workspace.work, workspace.written = advertiser, {}, True
    files = input_copies(advertiser) | folder_copy(run_dir, "pictures")
    return RunStore.create(_beside(run_dir, config), workspace, files)


def _successor(run_dir: Path, instruction: str) -> Workspace:
    """The old run's drafts, with nothing spent and nothing to do yet."""
    old = read_workspace(run_dir)
    if not old.written:
        resume = command_line("generate", "--resume", run_dir)
        raise InputError(f"{run_dir} is not finished. Finish it first: {resume}")
    revision = Revision(run_dir.resolve().name, instruction, read_exported(run_dir) or Account())
    if old.revision and not revision.before.campaigns:
        # The old run exported nothing, so what may be live is what it came from.
        revision = replace(old.revision, instruction=instruction)
    return Workspace(
        input=old.input, account=old.account, settings=old.settings, patterns=old.patterns, revision=revision
    )


def _beside(run_dir: Path, config: RunConfig) -> Path:
    if config.gives("out"):
        return Path(config.out)
    return run_dir.resolve().parent if run_dir.name in ("", "..") else run_dir.parent


def _scope(plan: tuple[PlannedCampaign, ...], campaign: str | None, group: str | None) -> dict[str, Work]:
    if campaign is not None:
        if (chosen := find_campaign(plan, campaign)) is None:
            names = ", ".join(repr(each.name) for each in plan)
            raise InputError(f"--campaign: no campaign {campaign!r} in this run; it has {names}")
        if group is None:
            return {chosen.slug: whole_campaign(chosen)}
        plan = (chosen,)
    holders = [(each, found) for each in plan if (found := each.group(group or ""))]
    if not holders:
        near = get_close_matches(group or "", [g.name for each in plan for g in each.groups], n=3, cutoff=0.3)
        hint = f"the nearest are {', '.join(map(repr, near))}" if near else "the report lists the groups"
        raise InputError(f"--group: no group {group!r} there; {hint}")
    if len(holders) > 1:
        names = " and ".join(repr(each.name) for each, _ in holders)
        raise InputError(f"--group: {group!r} is in {names}; add --campaign")
    return {holders[0][0].slug: Work(groups=(holders[0][1].name,))}


def _require_same_market(old: Input, new: Input) -> None:
    problems = []
    if new.budget.currency != old.budget.currency:
        problems.append(
            f"budget.currency: this run's bids are in {old.budget.currency}; generate a new account"
        )
    if new.business.language.partition("-")[0] != old.business.language.partition("-")[0]:
        problems.append(
            f"business.language: this run's ads are in {old.business.language}; generate a new account"
        )
    if problems:
        raise InputError(*problems)


def _refitted(campaign: PlannedCampaign, budget: int, advertiser: Input) -> PlannedCampaign:
    app_url = advertiser.app.url if advertiser.app and campaign.kind is Kind.APP_INSTALLS else None
    groups = tuple(
        replace(group, final_url=app_url or advertiser.own_spelling(group.final_url) or group.final_url)
        for group in campaign.groups
    )
    bidding = advertiser.search_bidding if campaign.kind is Kind.SEARCH else campaign.bidding
    return replace(campaign, daily_budget=budget, bidding=bidding, groups=groups)


def _respelled(assets: Assets, advertiser: Input) -> Assets:
    links = (replace(link, url=advertiser.own_spelling(link.url) or link.url) for link in assets.sitelinks)
    return replace(assets, sitelinks=tuple(links))
