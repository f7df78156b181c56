"""Reading format version 1, in which campaigns went by slug, groups by name, and nothing had an id."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from mads_core.drafting.cross_negatives import add_cross_negatives
from mads_core.drafting.drafts import Drafts
from mads_core.drafting.ids import assets_with_ids
from mads_core.drafting.resolve import resolve_account
from mads_core.google.account import Account
from mads_core.google.changes import Create, apply, diff
from mads_core.google.entity import new_id
from mads_core.google.identity import identify
from mads_core.google.merge import merge
from mads_core.google.walk import present
from mads_core.issues import errors_in
from mads_core.rules import Rulebook
from mads_core.workspace.state import Inheritance, Version, Workspace

Json = dict[str, Any]

EXPORTED = "exported.json"


def folded(path: Path, journal: Iterable[bytes]) -> Json:
    """The old workspace with its journal applied, still in the old form."""
    old: Json = json.loads(path.read_bytes())
    for line in journal:
        with suppress(KeyError):
            _replay(old, json.loads(line))
    return old


def _replay(old: Json, line: Json) -> None:
    drafts, slug = old["account"], line.get("slug")
    match line["change"]:
        case "brand_kit":
            drafts["brand_kit"] = line["kit"]
        case "plan":
            drafts["plan"] = line["plan"]
        case "group" | "asset_group" as part:
            groups = drafts["campaigns"].setdefault(slug, {}).setdefault(f"{part}s", {})
            groups[line["group"]["name"]] = line["group"]
        case "pattern":
            old["patterns"].setdefault(slug, {})[line["category"]] = line["pattern"]
            built = drafts["campaigns"].setdefault(slug, {}).setdefault("groups", {})
            built.update((group["name"], group) for group in line["groups"])
            for name in [name for name in line["misfits"] if built.get(name, {}).get("from_pattern")]:
                del built[name]
        case "negatives" | "assets" as part:
            drafts["campaigns"].setdefault(slug, {})[part] = line[part]
        case "mark":
            old["marks"][slug] = line["mark"]
        case "mission":
            old["missions"][line["mission"]] = line["state"]
        case "undone" | "work" | "written" as part:
            old[part] = line.get("text", line.get("work", True))


def workspace_of(old: Json) -> Workspace:
    origin, revision, settings = old.get("origin"), old.get("revision"), old["settings"]
    app = old["input"]["app"]
    # Both plans of a revision under way must give a group the same id.
    ids = _group_ids([*(origin["drafts"]["plan"] if origin else ()), *old["account"]["plan"]])

    def work(by_slug: Json) -> Json:
        return {
            slug: each
            | {"assets": each["closing"]}
            | {
                key: [ids[slug][name] for name in each[key] if name in ids[slug]]
                for key in ("groups", "patterned")
            }
            for slug, each in by_slug.items()
            if slug in ids
        }

    new = {
        "input": old["input"] | {"apps": [app] if app else []},
        **{key: old[key] for key in ("missions", "undone", "written")},
        "settings": settings | {"is_rule_based": settings["provider"] == "offline"},
        "parent": revision and _parent(revision),
        "drafts": _drafts(old["account"], old["patterns"], ids, app),
        "original": origin and _drafts(origin["drafts"], origin["patterns"], ids, app),
        "requested": work(old["marks"]),
        "work": None if old["work"] is None else work(old["work"]),
    }
    workspace = TypeAdapter(Workspace).validate_json(json.dumps(new))
    _name_assets(workspace.original or Drafts(), Drafts())
    _name_assets(workspace.drafts, workspace.original or Drafts())
    return workspace


def _parent(revision: Json) -> Json:
    cause = "instruction" if revision["instruction"] else "input"
    return revision | {"before": None, "by_hand": None, "cause": cause}


def _slug(campaign: Json) -> str:
    return new_id(campaign["name"], ())


def _group_ids(plan: Iterable[Json]) -> dict[str, dict[str, str]]:
    ids: dict[str, dict[str, str]] = {}
    for campaign in plan:
        known = ids.setdefault(_slug(campaign), {})
        taken = set(known.values())
        for group in (each for each in campaign["groups"] if each["name"] not in known):
            taken.add(known.setdefault(group["name"], new_id(group["name"], taken)))
    return ids


def _drafts(old: Json, patterns: Json, ids: dict[str, dict[str, str]], app: Json | None) -> Json:
    plan, campaigns = [], {}
    for campaign in old["plan"]:
        slug = _slug(campaign)
        draft = old["campaigns"].get(slug, {})
        named = {each["name"]: ids[slug][each["name"]] for each in campaign["groups"]}
        plan.append(
            campaign
            | {"id": slug, "groups": [each | {"id": named[each["name"]]} for each in campaign["groups"]]}
            | {"app": app if campaign["kind"] == "app_installs" else None}
        )
        own = "groups" if campaign["kind"] == "search" else "asset_groups"
        campaigns[slug] = {
            own: {named[name]: each for name, each in draft.get(own, {}).items() if name in named},
            "negatives": draft.get("negatives", []) if own == "groups" else [],
            "assets": _assets(draft["assets"]) if draft.get("assets") and own == "groups" else None,
            "patterns": patterns.get(slug, {}),
        }
    return {"brand_kit": old["brand_kit"], "plan": plan, "campaigns": campaigns}


def _assets(old: Json) -> list[Json]:
    return [each | {"type": kind.removesuffix("s")} for kind, assets in old.items() for each in assets]


def _name_assets(drafts: Drafts, earlier: Drafts) -> None:
    for key, draft in drafts.campaigns.items():
        known = earlier.campaigns[key].assets if key in earlier.campaigns else None
        draft.assets = draft.assets and assets_with_ids(draft.assets, known or (), ())


def accounts_of(run_dir: Path, old: Json, workspace: Workspace) -> tuple[Version | None, Inheritance]:
    """No person's edit was ever part of a stored account, so each is also what its drafts gave."""
    known = _resolved(workspace, workspace.drafts)
    exported = run_dir / EXPORTED
    account = _account(json.loads(exported.read_bytes()), known) if exported.exists() else None
    before = Account()
    if old.get("revision"):
        before = _account(
            old["revision"]["before"],
            _resolved(workspace, workspace.original) if workspace.original else known,
        )
    if account and before.campaigns:
        account = _with_dropped(account, before)
    if account:
        # It passed the rules of its day and may be live, so rules that came later only warn of it.
        found = Rulebook(workspace.input, account).account(workspace.drafts, account)
        workspace.known_faults = tuple(sorted({each.fault for each in errors_in(found)}))
    version = Version(account, present(account)) if account else None
    return version, Inheritance(before, before, before, before)


def _with_dropped(account: Account, before: Account) -> Account:
    """Google Ads still holds, paused, what the run's change file dropped."""
    merged = merge(before, before, account)
    return apply(
        account, [replace(each, position=None) for each in diff(account, merged) if isinstance(each, Create)]
    )


def _resolved(workspace: Workspace, drafts: Drafts) -> Account:
    return add_cross_negatives(
        resolve_account(workspace.input, drafts), drafts.plan, workspace.input.business
    )[0]


def _account(old: Json, known: Account) -> Account:
    def holder(each: Json) -> Json:
        return each | {"assets": _assets(each["assets"])}

    campaigns = [
        holder(each)
        | {
            "bidding": {
                "strategy": each["bidding"],
                "cap": each["cpc_cap"],
                "target_cpa": each["target_cpa"],
            },
            "ad_groups": list(map(holder, each["ad_groups"])),
        }
        for each in old["campaigns"]
    ]
    return identify(TypeAdapter(Account).validate_json(json.dumps({"campaigns": campaigns})), known)
