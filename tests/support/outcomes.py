"""Outcomes of runs, built without running anything."""

from dataclasses import replace
from pathlib import Path

from PIL import Image

from mads_core.agent.runner import MissionState
from mads_core.drafting.drafts import (
    CampaignDraft,
    Drafts,
    GroupDraft,
    Intent,
    KeywordSpec,
    PlannedCampaign,
    PlannedGroup,
)
from mads_core.drafting.resolve import resolve_account
from mads_core.google.account import AssetGroup, Campaign, Keyword, Match, Picture, Place
from mads_core.google.assets import Callout, Sitelink, Snippet
from mads_core.google.bidding import Strategy
from mads_core.google.changes import diff
from mads_core.google.editor.change_file import change_file
from mads_core.google.identity import identify_all
from mads_core.google.impact import Impact
from mads_core.google.kinds import PICTURE_SIZES, Kind, Ratio
from mads_core.google.walk import Node
from mads_core.issues import Issue
from mads_core.rules.pages import UrlCheck
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.state import Parent
from tests.support.builders import KIT, SITE, make_business, make_input

ASSETS = identify_all(
    (
        Sitelink("Our Story", f"{SITE}/story", "Meet the gardens", "See who picks the leaves"),
        Sitelink("Brewing Guide", f"{SITE}/brewing"),
        Callout("Packed to Order"),
        Callout("Small Gardens"),
        Snippet("types", ("Green", "Black", "Oolong")),
    )
)
IMPORT_FILES = ("google-ads/editor/account.csv", "google-ads/2-ad-groups.csv", "google-ads/1-campaign.csv")
HOSTILE_TEXTS = (
    "</script><script>document.title='run'</script>",
    "</noscript></style><img src=x onerror=alert()>",
    "a | b \\| c",
    "top\n::error::middle\r\n# end",
    "::error::at the start",
    "javascript:alert()",
    "[link](javascript:alert()) ![picture](x.png) **bold** _it_ `code` ~~gone~~ &amp;",
    '" onmouseover="alert()\' {{ self }} <!--',
)


def make_group(name, **changes):
    """A name and its draft."""
    fields = {
        "default_cpc": 120,
        "keywords": KeywordSpec((f"{name} tea", f"{name} leaves"), ("online", "price", "shop", "tin")),
        "headlines": (
            f"{name} Tea",
            f"Buy {name} Online",
            f"{name} Loose Leaf",
            f"Try {name}",
            f"Fresh {name}",
        ),
        "descriptions": (f"Order {name} from Leaf House, packed when you ask for it.",),
        "path1": "tea",
        "negatives": (Keyword("recipe", Match.PHRASE),),
        "cpc_rationale": "Buyers who know the tea by name.",
    }
    return name, GroupDraft(**fields | changes)


def search_campaign(name, groups, /, **changes):
    """A plan entry and its draft."""
    planned = PlannedCampaign(
        name=name,
        kind=Kind.SEARCH,
        intent=Intent.CATALOG,
        daily_budget=2500,
        bidding=Strategy.MANUAL_CPC,
        rationale="People who search for a tea by name are ready to buy.",
        groups=tuple(PlannedGroup(each, "tea", f"{SITE}/", id=each) for each, _ in groups),
        id=name,
    )
    draft = CampaignDraft(
        groups=dict(groups),
        negatives=(Keyword("jobs", Match.PHRASE),),
        assets=ASSETS,
    )
    return replace(planned, **changes), draft


def warning_at(campaign, group, code, message, text=""):
    """Here a campaign's or a group's name is its id too."""
    return Issue(
        code, "warning", "", message, campaign, group, text, address=tuple(filter(None, (campaign, group)))
    )


def make_outcome(*campaigns, advertiser=None, **changes):
    """A successful run of these `(planned, draft)` pairs, or of two small Search campaigns."""
    advertiser = advertiser or make_input()
    campaigns = campaigns or (
        search_campaign("Green", [make_group("Sencha"), make_group("Dragon Well")], daily_budget=3750),
        search_campaign("Black", [make_group("Assam Gold")], daily_budget=1250),
    )
    drafts = Drafts(
        KIT, tuple(planned for planned, _ in campaigns), {planned.id: draft for planned, draft in campaigns}
    )
    fields = {
        "run_dir": Path("out", "20270102-080000-abc123"),
        "provider": "anthropic",
        "model": "some-model",
        "status": "success",
        "input": advertiser,
        "drafts": drafts,
        "account": resolve_account(advertiser, drafts),
        "files": IMPORT_FILES,
    }
    return Outcome(**fields | changes)


def revised(outcome, before, run_id="20270101-080000-old123", instruction="", **parent):
    """The outcome as that of a run which follows one with the account `before`."""
    steps = outcome.steps + change_file(before, outcome.account).steps
    return replace(
        outcome,
        parent=Parent(run_id, "instruction" if instruction else "input", instruction, **parent),
        previous=before,
        changes=tuple(diff(before, outcome.account)) if before.campaigns else (),
        may_be_live=bool(before.campaigns),
        steps=steps,
    )


def large_outcome(groups):
    """One campaign of `Blend 0`, `Blend 1`..."""
    blends = [make_group(f"Blend {number}") for number in range(groups)]
    return make_outcome(search_campaign("Teas", blends, daily_budget=5000))


def image_campaign(run_dir, name="Everywhere", group="Tea lovers"):
    """A Performance Max plan entry and its draft, with two pictures drawn into `run_dir`."""
    (run_dir / "pictures").mkdir(exist_ok=True)
    pictures = []
    for ratio, colour in ((Ratio.LANDSCAPE, "green"), (Ratio.SQUARE, "orange")):
        file = f"pictures/{ratio}.jpg"
        Image.new("RGB", PICTURE_SIZES[ratio], colour).save(run_dir / file)
        pictures.append(Picture(f"{colour}-cup", ratio, f"A cup of tea on a table, in {colour}", file=file))
    assets = AssetGroup(
        group,
        business_name="Leaf House",
        headlines=KIT.headlines[:3],
        long_headlines=KIT.descriptions[:1],
        descriptions=KIT.descriptions[1:],
        search_themes=("loose leaf tea",),
        pictures=tuple(pictures),
    )
    groups = (PlannedGroup(group, "tea", f"{SITE}/", id=group),)
    planned = PlannedCampaign(
        name,
        Kind.PERFORMANCE_MAX,
        Intent.GENERIC,
        2500,
        Strategy.MAXIMIZE_CONVERSIONS,
        "Wider reach.",
        groups,
        id=name,
    )
    return planned, CampaignDraft(asset_groups={group: assets})


def hostile_outcome(text):
    """A revised run with `text` in every place that a person, a site or a model fills."""
    group = make_group(text, headlines=(text, f"Since 1998 {text}", "Tea"), path1=text, cpc_rationale=text)
    planned, draft = search_campaign(
        text, [group], rationale=text, groups=(PlannedGroup(text, "", text, id=text),)
    )
    draft.assets = identify_all((Sitelink(text, text, text, text), Callout(text)))
    business = make_business(name=text, goal=f"Since 1998 {text}", locations=(Place(text),))
    outcome = make_outcome(
        (planned, draft),
        advertiser=make_input(business=business, notes=(text,)),
        model=text,
        missions={text: MissionState("failed", 1, reason=text)},
        issues=(warning_at(text, text, "W01", text, text),),
        notes=(text,),
        bulk_steps=(text,),
        url_checks=(UrlCheck(text, 403, "unverified", text),),
        parent=Parent(text, "instruction", text),
        may_be_live=True,
        impact=Impact((Node((), "campaigns", Campaign(text)),)),
        steps=(text,),
    )
    return replace(outcome, changes=tuple(diff(make_outcome().account, outcome.account)))
