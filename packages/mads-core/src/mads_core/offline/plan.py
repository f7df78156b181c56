"""The plan mission: campaigns by intent, as many as the budget and the limit on groups can feed."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field

from mads_core.drafting.drafts import Intent
from mads_core.drafting.strategy import Side, Split, Stake, shifted
from mads_core.google import limits
from mads_core.google.account import App
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.input.model import MAIN_CATEGORIES, CatalogItem
from mads_core.missions.plan import LARGEST_PAGE, NO_IMAGE_PREFIX
from mads_core.offline.bids import WORTHWHILE_CLICKS, bid_for, share_budget, usual_click
from mads_core.offline.brief import Arguments, Brief, keyword_stats, profile_from
from mads_core.offline.conversation import Conversation, Step
from mads_core.offline.kit import brand_kit
from mads_core.offline.nouns import Nouns
from mads_core.offline.profile import Profile
from mads_core.offline.repair import FINISH, repairs
from mads_core.offline.searches import Searches
from mads_core.offline.short_names import has_clear_name
from mads_core.offline.topics import MOST_ITEMS, across_categories, find_topics
from mads_core.support.money import Cents, to_units
from mads_core.support.text import counted, distinct, few, quoted, slugify

_WEIGHTS = {Intent.BRAND: 10, Intent.CATALOG: 45, Intent.GENERIC: 45}
_IMAGE_WEIGHT = 30
_FEED_WEIGHT = 100
# More asset groups than this would each learn too slowly.
_MOST_SHELF_GROUPS = 8


@dataclass
class _Campaign:
    intent: Intent
    kind: Kind = Kind.SEARCH
    groups: list[Arguments] = field(default_factory=list)
    catalog_groups: list[Arguments] = field(default_factory=list)
    need: Cents = 0
    app: App | None = None
    is_on_feed: bool = False
    is_featured: bool = False

    @property
    def side(self) -> Side:
        if self.intent is Intent.BRAND or self.kind.traits.promotes_app:
            return Side.APART
        return Side.FEATURED if self.is_featured else Side.OTHER


def plan_steps(conversation: Conversation) -> list[Step]:
    brief, exchanges = conversation.brief, conversation.exchanges
    if not exchanges and (query := _catalog_query(brief)):
        return [("query_catalog", query)]
    if any(each.tool == "finish" for each in exchanges):
        return repairs(conversation)
    rows = [row for each in exchanges for row in each.output.get("result", {}).get("items", ())]
    kit, campaigns = _plan(brief, rows)
    parts = {"brand_kit": [kit], "campaigns": [campaigns]}
    return [*parts.get(brief.get("your_part", ""), (kit, campaigns)), FINISH]


def _catalog_query(brief: Brief) -> Arguments | None:
    """The brief's overview has no URLs and no photos. A focus needs the first, and pictures the second."""
    wants_photos = brief["catalog_photos"] and IMAGE_KINDS.keys() & brief.get("required_formats", ())
    return {"limit": LARGEST_PAGE} if brief["catalog_size"] and (brief["focus"] or wants_photos) else None


def _plan(brief: Brief, rows: Sequence[Brief]) -> list[Step]:
    listed = {
        item: {"id": item, "name": name, "category": each["category"], "third_party": each.get("third_party")}
        for each in brief.get("catalog", ())
        for item, name in each["items"].items()
    }
    shelves = [each["category"] for each in brief.get("catalog", ()) if each["category"]][:MAIN_CATEGORIES]
    items = (listed | {row["id"]: row for row in rows}).values()
    profile = profile_from({**brief, "catalog_categories": shelves}, items)
    wanted = _with_strategy(profile, brief, _wanted(profile, brief))
    campaigns = _affordable(profile, brief, wanted)
    unfed = [each for each in wanted if each not in campaigns]
    _share_groups(profile, brief, campaigns)
    campaigns = [each for each in campaigns if each.groups or each.catalog_groups]
    planned = _as_arguments(profile, brief, campaigns, len(campaigns) < len(wanted))
    return [
        ("set_brand_kit", asdict(brand_kit(profile))),
        ("set_account_plan", {"campaigns": planned, "left_out": list(_left_out(profile, campaigns, unfed))}),
    ]


def _left_out(profile: Profile, campaigns: Sequence[_Campaign], unfed: Sequence[_Campaign]) -> Iterator[str]:
    business, groups = profile.input.business, [group for each in campaigns for group in each.groups]
    names, urls = {group["name"].lower() for group in groups}, {group.get("final_url") for group in groups}
    names |= {item.name.lower() for item in profile.input.catalog}
    for each in (it for it in unfed if it.intent is not Intent.GENERIC):
        what = each.intent.value if each.kind is Kind.SEARCH else each.kind.traits.title
        yield f"No {what} campaign, for lack of budget or of room within --max-ad-groups."
    topics = [topic.name for topic in find_topics(profile)]
    if unplanned := [name for name in topics if name.lower() not in names]:
        yield f"No group, for lack of budget or of room within --max-ad-groups: {few(unplanned)}."
    names |= {name.lower() for name in topics}
    if offers := [name for name in business.offers if name.lower() not in names and not profile.input.focus]:
        yield f"No group, since the offer is too long, repeats another or is ruled out: {few(offers)}."
    pages = [page.name for page in business.pages if page.url not in urls and page.name.lower() not in names]
    if pages and not profile.input.focus:
        advice = "If one sells something, add that to business.offers"
        yield f"No group for these pages: {few(pages, len(pages))}. {advice}."
    roots, shelves = profile.language.roots, distinct(map(Nouns(profile).category_name, profile.categories))
    bought = set(map(roots, names))
    shelves = [name for name in shelves if roots(name) not in bought]
    if shelves and not profile.input.focus:
        advice = "If people search for one, add that to business.offers"
        yield f"No group of their own for these categories: {few(shelves)}. {advice}."
    if held := list(map(quoted, profile.quotes.narrow if business.highlights else ())):
        where = "the brand's ad and those of what it names, or else of your first offer"
        yield f"A highlight that may not hold for all you sell is kept to {where}: {few(held, len(held))}."
    if unquoted := list(map(quoted, profile.quotes.left_out)):
        advice = "Put what ads should say in business.highlights"
        why = (
            "A highlight must keep the rules on ad text, and name no rival" if business.highlights else advice
        )
        yield f"{counted(len(unquoted), 'sentence')} not quoted: {few(unquoted, 3)}. {why}."


def _group(name: str, theme: str, url: str, items: Sequence[CatalogItem] = ()) -> Arguments:
    return {"name": name, "theme": theme, "final_url": url, "entity_ids": [item.id for item in items]}


def _wanted(profile: Profile, brief: Brief) -> list[_Campaign]:
    """Every campaign worth having, the one to keep longest first."""
    advertiser, searches = profile.input, Searches(profile)
    formats = [Kind(each) for each in brief.get("required_formats", ())]
    topics = find_topics(profile)
    generic = [_group(profile.language.headline(it.name), it.name, it.url, it.items) for it in topics]
    # The items lend their pages to sitelinks and their photos to pictures.
    spread = sorted(across_categories(advertiser), key=lambda item: item.third_party)
    shown = topics[0].items if advertiser.focus else spread[:MOST_ITEMS]
    name = profile.brand if slugify(profile.brand) else profile.phrasebook.reasons["brand_name"]

    search = [_Campaign(Intent.GENERIC, groups=generic)] if generic else []
    if advertiser.catalog and not advertiser.focus:
        # With no page of its own to land on, a generic search does worse than one for an item.
        is_first = not any(topic.url for topic in topics) and has_clear_name(profile)
        search.insert(0 if is_first else len(search), _Campaign(Intent.CATALOG))
    if searches.of_brand() or not search:
        search.append(_Campaign(Intent.BRAND, groups=[_group(name, name, advertiser.home_url, shown)]))
    photos = [item for item in (shown if advertiser.focus else spread) if item.image][:MOST_ITEMS]
    theme = topics[0].name if topics else name
    images = [
        _Campaign(Intent.GENERIC, kind, [_group(name, theme, advertiser.home_url, photos)], app=app)
        for kind in formats
        for app in (advertiser.apps if kind.traits.promotes_app else [None])
        if kind in IMAGE_KINDS and not ("merchant" in brief and kind.traits.takes_feed)
    ]
    # Naming a Merchant Center account is asking for product ads.
    on_feed = [kind for kind in formats or [Kind.SHOPPING] if "merchant" in brief and kind.traits.takes_feed]
    rest = _group(profile.phrasebook.reasons["products_name"], name, advertiser.home_url, photos)
    feeds = [
        _Campaign(Intent.CATALOG, kind, [*_shelf_groups(profile, brief, kind), rest], is_on_feed=True)
        for kind in on_feed
    ]
    return [*feeds, *images, *search]


def _shelf_groups(profile: Profile, brief: Brief, kind: Kind) -> list[Arguments]:
    """Only texts and pictures call for a group of their own, and only a name that ads can show."""
    if kind not in IMAGE_KINDS:
        return []
    formats = brief["required_formats"]
    pictures = brief["image_campaigns"]["max_images"] - sum(
        len(IMAGE_KINDS[it].needs) for it in formats if it in IMAGE_KINDS
    )
    room = min(
        _MOST_SHELF_GROUPS,
        pictures // len(IMAGE_KINDS[kind].needs),
        (brief["rules"]["max_ad_groups"] - len(formats)) // 2,
    )
    groups: dict[str, Arguments] = {slugify(profile.phrasebook.reasons["products_name"]): {}, "": {}}
    for shelf in (each["name"] for each in brief["merchant"]["products"] if each.get("worth_a_group")):
        name = profile.language.headline(Nouns(profile).category_name(shelf))
        if name[:1].isalnum() and len(name) <= limits.HEADLINE and profile.rules.text_is_fit(name):
            groups.setdefault(slugify(name), {"name": name, "theme": name, "products": [shelf]})
    return list(filter(None, groups.values()))[:room]


def _with_strategy(profile: Profile, brief: Brief, wanted: list[_Campaign]) -> list[_Campaign]:
    """Its products get the first campaign. A required one that the rest cannot pay for joins them."""
    products = brief.get("strategy", {}).get("products", ())
    named = {slugify(each["name"]) or each["id"]: each for each in reversed(products)}
    groups = [
        _group(each["name"], each.get("category") or each["name"], each["url"]) | {"entity_ids": [each["id"]]}
        for each in products
        if each is named[slugify(each["name"]) or each["id"]]
    ]
    if not groups:
        return wanted
    currency = profile.input.budget.currency
    kinds = [each for each in brief.get("required_formats", ()) if not Kind(each).traits.buys_keywords]
    required = [each for each in wanted if each.side is Side.OTHER and each.kind in kinds]
    if sum(each.kind.least_budget(currency) for each in required) > _left_for_others(profile, brief, wanted):
        for each in (each for each in required if not each.is_on_feed):
            each.groups, each.is_featured = groups[:1], True
    # A focus or an offer may be one of the products, and two groups would bid for its searches.
    for each in (each for each in wanted if (each.kind, each.intent) == (Kind.SEARCH, Intent.GENERIC)):
        each.groups = [group for group in each.groups if slugify(group["name"]) not in named]
    has_more = len(products) < brief["catalog_size"]
    rest = [each for each in wanted if each.groups or (has_more and _is_catalog(each))]
    return [_Campaign(Intent.CATALOG, groups=groups, is_featured=True), *rest]


def _is_catalog(campaign: _Campaign) -> bool:
    return (campaign.kind, campaign.intent, campaign.is_featured) == (Kind.SEARCH, Intent.CATALOG, False)


def _left_for_others(profile: Profile, brief: Brief, campaigns: Sequence[_Campaign]) -> Cents:
    """At most, beside the strategy's share."""
    budget, percent = profile.input.budget, brief.get("strategy", {}).get("min_share", 0)
    apart = sum(each.kind.least_budget(budget.currency) for each in campaigns if each.side is Side.APART)
    pool = Split(0, budget.daily - apart if percent else budget.daily)
    return pool.other - pool.lacking(percent, budget.currency)


def _affordable(profile: Profile, brief: Brief, wanted: Sequence[_Campaign]) -> list[_Campaign]:
    budget, formats = profile.input.budget, brief.get("required_formats", ())
    room = min(limits.CAMPAIGNS.most, brief["rules"]["max_ad_groups"])
    searches, stats = Searches(profile), keyword_stats(brief)
    kept: list[_Campaign] = []
    left = _left_for_others(profile, brief, wanted)
    for campaign in wanted:
        if campaign.kind.traits.buys_keywords:
            measured = searches.measured([group["theme"] for group in campaign.groups], stats)
            click = bid_for(profile, campaign.intent, budget.daily, measured).amount
        else:
            click = usual_click(budget.currency)
        items = min(brief["catalog_size"], brief["rules"]["max_ad_groups"])
        parts = (
            -(-items // campaign.kind.traits.most_groups)
            if campaign.intent is Intent.CATALOG and not campaign.is_on_feed
            else 1
        )
        campaign.need = max(click * WORTHWHILE_CLICKS, campaign.kind.least_budget(budget.currency)) * parts
        is_required = not kept or (
            campaign.kind in formats and all((k.kind, k.app) != (campaign.kind, campaign.app) for k in kept)
        )
        others = sum(each.need for each in (*kept, campaign) if each.side is Side.OTHER)
        is_paid_for = sum(each.need for each in (*kept, campaign)) <= budget.daily and (
            campaign.side is not Side.OTHER or others <= left
        )
        if is_required or (len(kept) < room and is_paid_for):
            kept.append(campaign)
    return kept


def _share_groups(profile: Profile, brief: Brief, campaigns: Sequence[_Campaign]) -> None:
    """Keep to the limit on groups. Where items want more than there is, they leave a fifth to topics."""
    generic = next((it for it in campaigns if (it.kind, it.intent) == (Kind.SEARCH, Intent.GENERIC)), None)
    catalog, most = next(filter(_is_catalog, campaigns), None), brief["rules"]["max_ad_groups"]
    if campaigns[0].is_featured:
        taken = sum(1 if it in (generic, catalog) else len(it.groups) for it in campaigns[1:])
        del campaigns[0].groups[max(most - taken, 1) :]
    room = most - sum(len(each.groups) for each in campaigns if each not in (generic, catalog))
    if generic:
        del generic.groups[max(room - brief["catalog_size"], room // 5, 1) if catalog else room :]
        room -= len(generic.groups)
    if catalog:
        # Past Google's limit the campaign is split, and each part needs a budget.
        parts = profile.input.budget.daily // limits.SMALLEST_BUDGET
        _add_items(profile, brief, catalog, min(room, parts * Kind.SEARCH.traits.most_groups))


def _add_items(profile: Profile, brief: Brief, campaign: _Campaign, room: int) -> None:
    size = brief["catalog_size"]
    wanted = [item for item in profile.input.catalog if not profile.input.rules_out(item.name)]
    if len(wanted) < len(profile.input.catalog) == size:
        featured = {each["id"] for each in brief.get("strategy", {}).get("products", ())}
        wanted = [item for item in wanted if item.id not in featured]
        named = {slugify(item.name): item for item in reversed(wanted) if slugify(item.name)}
        items = list(named.values())[::-1][:room]
        campaign.groups = [_group(item.name, item.category or item.name, "", [item]) for item in items]
        return
    # Every category gets an equal share, and what the small ones cannot use goes to the larger.
    named_categories = [each for each in brief["catalog"] if each["category"]] if size > room else []
    shares, left = {}, len(brief["catalog"])
    for each in sorted(named_categories, key=lambda each: each["count"]):
        shares[each["category"]] = min(each["count"], room // left)
        room, left = room - shares[each["category"]], left - 1
    campaign.catalog_groups = [
        {"category": name, "limit": share} for name, share in reversed(shares.items()) if share
    ]
    if room:
        campaign.catalog_groups.append({"category": "", "limit": room})


def _with_min_share(
    campaigns: Sequence[_Campaign],
    shares: Sequence[Cents],
    least: Sequence[Cents],
    percent: int,
    currency: str,
) -> list[Cents]:
    """Brand and App campaigns give up money only where the others have too little to spare."""
    stakes = [Stake(*each) for each in zip((it.side for it in campaigns), shares, least, strict=True)]
    budgets = shifted(stakes, percent, currency)
    if (
        Split.of(each._replace(budget=now) for each, now in zip(stakes, budgets, strict=True)).percent
        >= percent
    ):
        return budgets
    return [sum(shares) - sum(least[1:]), *least[1:]]


def _strategy_label(profile: Profile, brief: Brief) -> str:
    name, reasons = brief["strategy"]["name"], profile.phrasebook.reasons
    taken = {"", *map(slugify, (*reasons.values(), *(kind.traits.title for kind in Kind)))}
    return f"{name} 1" if slugify(name) in taken else name


def _as_arguments(
    profile: Profile, brief: Brief, campaigns: Sequence[_Campaign], is_short: bool
) -> list[Arguments]:
    budget, reasons = profile.input.budget, profile.phrasebook.reasons
    weights = [
        _WEIGHTS[each.intent]
        if each.kind.traits.buys_keywords
        else _FEED_WEIGHT
        if each.is_on_feed
        else _IMAGE_WEIGHT
        for each in campaigns
    ]
    least = [each.kind.least_budget(budget.currency) for each in campaigns]
    shares = share_budget(budget.daily, [each.need for each in campaigns], least, weights, budget.currency)
    if percent := brief.get("strategy", {}).get("min_share"):
        shares = _with_min_share(campaigns, shares, least, percent, budget.currency)
    order = [(kind, intent) for kind in Kind for intent in Intent]
    planned: list[Arguments] = []
    for campaign, share in sorted(
        zip(campaigns, shares, strict=True), key=lambda pair: order.index((pair[0].kind, pair[0].intent))
    ):
        is_search = campaign.kind.traits.buys_keywords
        label = reasons[f"{campaign.intent}_name"] if is_search else campaign.kind.traits.title
        reason = reasons[campaign.intent if is_search else "feed" if campaign.is_on_feed else "format"]
        if campaign.is_featured and is_search:
            label, reason = _strategy_label(profile, brief), reasons["strategy"]
        if campaign.app and profile.input.apps[1:]:
            label += f" {campaign.app.system}"
        planned.append(
            {
                "name": f"{profile.brand} - {label}"
                if 0 < len(slugify(profile.brand)) <= limits.HEADLINE
                else label,
                "kind": campaign.kind.value,
                "intent": campaign.intent.value,
                "daily_budget": to_units(share),
                "bid_strategy": {"type": brief["rules"]["campaign_kinds"][campaign.kind][-1]},
                "rationale": reason,
                "ad_groups": campaign.groups,
                "catalog_groups": campaign.catalog_groups,
            }
            | ({"store": campaign.app.store} if campaign.app else {})
        )
    if is_short:
        planned[0]["rationale"] += f" {reasons['short_of_money']}"
    if brief["image_campaigns"]["available"] and not brief.get("required_formats"):
        planned[-1]["rationale"] += f" {NO_IMAGE_PREFIX}[campaigns] formats asks for none."
    return planned
