"""What Google enforces and its protos cannot say: temporary IDs, order, minimums, duplicates and policy."""

import json
import re
from collections import Counter
from itertools import groupby

from tests.support.google_ads import listings
from tests.support.google_ads.schema import RefusalError

MOST_OPERATIONS = 10_000
STRATEGIES = (
    "manualCpc",
    "targetSpend",
    "maximizeConversions",
    "maximizeConversionValue",
    "targetCpa",
    "targetRoas",
)
_BIDDING = {
    "SHOPPING": ("manualCpc", "targetSpend", "targetRoas"),
    "SEARCH": STRATEGIES,
    "PERFORMANCE_MAX": ("maximizeConversions", "maximizeConversionValue"),
    "DEMAND_GEN": ("targetSpend", "maximizeConversions", "maximizeConversionValue", "targetCpa"),
    "MULTI_CHANNEL": ("maximizeConversions", "targetCpa"),
}
_APP_GOALS = {
    "OPTIMIZE_INSTALLS_TARGET_INSTALL_COST": "targetCpa",
    "OPTIMIZE_INSTALLS_WITHOUT_TARGET_INSTALL_COST": "maximizeConversions",
}
# For each channel, its ad and that ad's lists: the least, the most, and a text's length or a picture's ratio.
_ADS = {
    "SHOPPING": ("shoppingProductAd", {}),
    "SEARCH": ("responsiveSearchAd", {"headlines": (3, 15, 30), "descriptions": (2, 4, 90)}),
    "MULTI_CHANNEL": (
        "appAd",
        {"headlines": (2, 5, 30), "descriptions": (1, 5, 90), "images": (0, 20, (1.91, 1, 0.8))},
    ),
    "DEMAND_GEN": (
        "demandGenMultiAssetAd",
        {
            "headlines": (1, 5, 30),
            "descriptions": (1, 5, 90),
            "logoImages": (1, 5, (1,)),
            "marketingImages": (0, 20, (1.91,)),
            "squareMarketingImages": (0, 20, (1,)),
            "portraitMarketingImages": (0, 20, (0.8,)),
            "tallPortraitMarketingImages": (0, 20, (9 / 16,)),
        },
    ),
}
_IN_ASSET_GROUP = {
    "HEADLINE": (3, 15, 30),
    "LONG_HEADLINE": (1, 5, 90),
    "DESCRIPTION": (2, 5, 90),
    "MARKETING_IMAGE": (1, 20, (1.91,)),
    "SQUARE_MARKETING_IMAGE": (1, 20, (1,)),
    "PORTRAIT_MARKETING_IMAGE": (0, 20, (0.8,)),
}
_BRAND = {"BUSINESS_NAME": (1, 1, 25), "LOGO": (1, 5, (1,))}
_RESOURCE = re.compile(r"customers/\d+/\w+/[-\w~]+")


def require(condition, code, message="", **more):
    if not condition:
        raise RefusalError(code, message, **more)


class Request:
    """What holds within one request."""

    def __init__(self, account, operations):
        require(0 < len(operations) <= MOST_OPERATIONS, "requestError.TOO_MANY_MUTATE_OPERATIONS")
        runs = [kind for kind, _ in groupby(next(iter(each)) for each in operations)]
        require(
            len(runs) == len(set(runs)), "internalError.DEADLINE_EXCEEDED", "operations not grouped by type"
        )
        self._account, self._operations = account, operations
        self._temporary, self._failed, self._touched, self._wholes = {}, set(), set(), {}
        self._is_sound, self._trees = True, set()

    def resolved(self, value):
        """With the real name for each temporary one, all of which must exist."""
        if isinstance(value, dict):
            return {
                key: each if key == "resourceName" else self.resolved(each) for key, each in value.items()
            }
        if isinstance(value, list):
            return list(map(self.resolved, value))
        if not (isinstance(value, str) and _RESOURCE.fullmatch(value)):
            return value
        require(value not in self._failed, "newResourceCreationError.TEMP_ID_RESOURCE_HAD_ERRORS")
        row = self._account.get(self._temporary.get(value, value))
        require(row and row.get("status") != "REMOVED", "mutateError.RESOURCE_NOT_FOUND", value)
        return row["resourceName"]

    def define(self, own, name, kind):
        if own:
            group, _, number = own.rpartition("/")[2].rpartition("~")
            real = next((now for was, now in self._temporary.items() if was.endswith(f"/{group}")), group)
            is_within = real.rpartition("/")[2] == name.rpartition("/")[2].rpartition("~")[0]
            require(is_within, "requestError.BAD_RESOURCE_ID", own)
            require(re.fullmatch(r"-\d+", number), "requestError.BAD_RESOURCE_ID", own)
            require(own.rpartition("/")[0] == name.rpartition("/")[0], "requestError.RESOURCE_NAME_MALFORMED")
            is_new = all(not each.endswith((f"/{number}", f"~{number}")) for each in self._temporary)
            require(is_new, "newResourceCreationError.DUPLICATE_TEMP_IDS")
        if kind == "asset":
            require(name not in self._temporary.values(), "assetError.DUPLICATE_ASSET")
        self._temporary |= {own: name} if own else {}
        return name

    def touch(self, name, kind):
        require(name not in self._touched, "mutateError.ID_EXISTS_IN_MULTIPLE_MUTATES", name)
        self._touched.add(name)
        return name

    def has_failed(self, change):
        self._is_sound = False
        self._failed.add(change.get("create", {}).get("resourceName"))

    def after(self, index, name):
        """A group's minimums are checked after each unbroken run of its links, and all else at the end."""
        account, following = self._account, self._operations[index + 1 : index + 2]
        row = account.get(name) or {}
        if "/assetGroups/" in name or "/campaigns/" in name or "/campaignAssets/" in name:
            self._wholes[row.get("campaign") if "/campaignAssets/" in name else name] = None
        if self._is_sound and "/assetGroupAssets/" in name:
            link = next(iter(following), {}).get("assetGroupAssetOperation", {})
            owner = link.get("create", {}).get("assetGroup")
            next_group = self._temporary.get(owner, owner) or (account.get(link["remove"]) if link else {})
            if row["assetGroup"] != (next_group if owner else next_group.get("assetGroup")):
                _check_links(account, account.get(row["assetGroup"]))
        for each in self._wholes if self._is_sound and not following else ():
            _check_links(account, account.get(each))
        if listings.is_node(row):
            self._trees.add(row.get("adGroup") or row["assetGroup"])
        is_few = sum("/adGroups/" in each for each in self._trees) <= 2
        require(is_few, "adGroupCriterionError.OPERATIONS_FOR_TOO_MANY_SHOPPING_ADGROUPS")
        for each in self._trees if self._is_sound and not following else ():
            listings.check_tree(account, account.get(each))


def _check_links(account, owner):
    campaign = account.get(owner["campaign"]) if "campaign" in owner else owner
    if campaign["advertisingChannelType"] != "PERFORMANCE_MAX" or owner["status"] == "REMOVED":
        return
    is_branded = campaign["brandGuidelinesEnabled"]
    if owner is campaign:
        links, wanted = account.all("campaignAsset", owner), _BRAND if is_branded else {}
        links = [each for each in links if each["fieldType"] in _BRAND]
    else:
        links, wanted = (
            account.all("assetGroupAsset", owner),
            _IN_ASSET_GROUP | ({} if is_branded else _BRAND),
        )
    require({each["fieldType"] for each in links} <= wanted.keys(), "assetLinkError.UNSUPPORTED_FIELD_TYPE")
    for field, rule in wanted.items():
        assets = [account.get(each["asset"]) for each in links if each["fieldType"] == field]
        _check_list(field, [each.get("textAsset") or each for each in assets], *rule)


def _check_list(field, entries, least, most, fit):
    require(len(entries) >= least, "collectionSizeError.TOO_FEW", field=field)
    require(len(entries) <= most, "collectionSizeError.TOO_MANY", field=field)
    distinct = {each.get("text") or each["resourceName"] for each in entries}
    require(len(distinct) == len(entries), "assetError.DUPLICATE_ASSET", field=field)
    for each in entries:
        if isinstance(fit, int):
            shown = re.sub(r"\{keyword:(.*?)\}", r"\1", each["text"], flags=re.IGNORECASE)
            require(len(shown) <= fit, "stringLengthError.TOO_LONG", field=field)
        else:
            width, height = each["imageAsset"]["fullSize"].values()
            is_fit = any(abs(width / height / ratio - 1) < 0.008 for ratio in fit)
            require(is_fit, "mediaUploadError.ASPECT_RATIO_NOT_ALLOWED", field=field)


def check(account, kind, row, change):
    """A resource as it would be after its creation or an update."""
    unit = 1_000_000 if account.currency == "JPY" else 10_000
    for amount in re.findall(r"'(?:amount|cpcBid|cpcBidCeiling|targetCpa)Micros': '(\d+)'", str(row)):
        require(int(amount) % unit == 0, "campaignBudgetError.NON_MULTIPLE_OF_MINIMUM_CURRENCY_UNIT")
    parent = account.parent(kind, row)
    campaign = account.get(parent["campaign"]) if parent and "campaign" in parent else parent
    if kind in _CHECKS:
        _CHECKS[kind](account, row, parent, campaign)
    if kind in _NAME_CLASHES and "name" in row:
        others = (each for each in account.all(kind, parent) if each["resourceName"] != row["resourceName"])
        require(row["name"] not in (each.get("name") for each in others), _NAME_CLASHES[kind], field="name")
    require("keywordMatchType" not in change.get("create", change.get("update")), "fieldError.INVALID_VALUE")
    is_reviewed = kind in ("adGroupAd", "adGroupCriterion", "assetGroupSignal") or "calloutAsset" in row
    if is_reviewed and not row.get("negative"):
        _check_policy(account, kind, row, change)


def check_update(account, kind, row, change):
    require(row.get("status") != "REMOVED", "requestError.INVALID_ENUM_VALUE", field="status")
    require(
        not (kind == "adGroupCriterion" and row.get("negative")), "adGroupCriterionError.CANT_UPDATE_NEGATIVE"
    )
    check(account, kind, row, change)


def _check_policy(account, kind, row, change):
    if change.get("updateMask") == "status":
        return
    for word, topic in account.policy.items():
        if word not in json.dumps(row, ensure_ascii=False):
            continue
        if kind in ("adGroupAd", "asset"):
            exempt = change.get("policyValidationParameter", {}).get("ignorablePolicyTopics", [])
            details = {
                "policyFindingDetails": {"policyTopicEntries": [{"topic": topic, "type": "PROHIBITED"}]}
            }
            require(topic in exempt, "policyFindingError.POLICY_FINDING", details=details)
        else:
            key = {"policyName": topic, "violatingText": word}
            details = {"policyViolationDetails": {"key": key, "isExemptible": topic != "WEAPONS"}}
            is_exempt = key in change.get("exemptPolicyViolationKeys", []) and topic != "WEAPONS"
            require(is_exempt, "policyViolationError.POLICY_ERROR", details=details)


def _campaign(account, row, *_):
    for field in ("name", "advertisingChannelType", "campaignBudget", "containsEuPoliticalAdvertising"):
        require(field in row, "fieldError.REQUIRED", field=field)
    template = row.get("trackingUrlTemplate", "{lpurl}")
    require("lpurl" in template, "urlFieldError.MISSING_TRACKING_URL_TEMPLATE_TAG")
    require("{mads" not in template, "urlFieldError.INVALID_TAG_IN_TRACKING_URL_TEMPLATE")
    channel = row["advertisingChannelType"]
    bids = any(each in row for each in _BIDDING.get(channel, STRATEGIES)) or "biddingStrategy" in row
    require(bids, "contextError.OPERATION_NOT_PERMITTED_FOR_CONTEXT", field="campaign_bidding_strategy")
    budget = account.get(row["campaignBudget"])
    users = [each for each in account.all("campaign") if each["campaignBudget"] == row["campaignBudget"]]
    if budget["explicitlyShared"]:
        require(channel == "SEARCH", "campaignError.CAMPAIGN_CANNOT_USE_SHARED_BUDGET")
    else:
        is_own = all(each["resourceName"] == row["resourceName"] for each in users)
        require(is_own, "campaignError.CANNOT_USE_IMPLICITLY_SHARED_CAMPAIGN_BUDGET_WITH_MULTIPLE_CAMPAIGNS")
    if channel == "MULTI_CHANNEL":
        app = row.get("appCampaignSetting", {})
        require(row.get("advertisingChannelSubType") == "APP_CAMPAIGN", "fieldError.REQUIRED")
        require({"appId", "appStore"} <= app.keys(), "fieldError.REQUIRED", field="app_campaign_setting")
        require(_APP_GOALS.get(app.get("biddingStrategyGoalType")) in row, "fieldError.INVALID_VALUE")
    if channel == "SHOPPING":
        is_set = {"merchantId", "campaignPriority"} <= row.get("shoppingSetting", {}).keys()
        require(is_set, "fieldError.REQUIRED", field="shopping_setting")
    require(channel in ("SEARCH", "SHOPPING") or "networkSettings" not in row, "fieldError.INVALID_VALUE")


def _criterion(account, row, parent, campaign):
    channel, is_on_group = campaign["advertisingChannelType"], parent is not campaign
    context = "contextError.OPERATION_NOT_PERMITTED_FOR_CONTEXT"
    if "keyword" in row:
        text = row["keyword"]["text"]
        require(
            channel == "SEARCH" or (channel in ("PERFORMANCE_MAX", "SHOPPING") and row.get("negative")),
            context,
        )
        require(is_on_group or row.get("negative"), context)
        require(len(text) <= 80 and len(text.split()) <= 10, "criterionError.KEYWORD_TEXT_TOO_LONG")
        require(not re.search(r"[,!@%^*()={};~`<>?\\|]", text), "criterionError.KEYWORD_HAS_INVALID_CHARS")
        has_bid = "cpcBidMicros" in row or "finalUrls" in row
        require(not (row.get("negative") and has_bid), "fieldError.VALUE_MUST_BE_UNSET")
    if "language" in row or "location" in row or "proximity" in row:
        is_upgraded = campaign.get("demandGenCampaignSettings", {}).get("upgradedTargeting", False)
        require(is_on_group == is_upgraded, context)
        require(not ("language" in row and channel in ("SEARCH", "SHOPPING")), context)
        require("location" in row or not row.get("negative"), "criterionError.CANNOT_EXCLUDE_CRITERIA_TYPE")
    if hours := row.get("adSchedule"):
        for other in (
            each["adSchedule"] for each in account.all("campaignCriterion", parent) if "adSchedule" in each
        ):
            is_apart = _minutes(other, "end") <= _minutes(hours, "start") or _minutes(
                hours, "end"
            ) <= _minutes(other, "start")
            is_apart = is_apart or other["dayOfWeek"] != hours["dayOfWeek"]
            require(is_apart, "criterionError.AD_SCHEDULE_TIME_INTERVALS_OVERLAP")


def _minutes(hours, edge):
    return hours[f"{edge}Hour"] * 4 + ["ZERO", "FIFTEEN", "THIRTY", "FORTY_FIVE"].index(
        hours[f"{edge}Minute"]
    )


def _ad_group(account, row, _, campaign):
    channel = campaign["advertisingChannelType"]
    is_typed_right = ("type" in row) == (channel in ("SEARCH", "SHOPPING")) and channel != "PERFORMANCE_MAX"
    require(is_typed_right, "adGroupError.AD_GROUP_TYPE_NOT_VALID_FOR_ADVERTISING_CHANNEL_TYPE")


def _ad(account, row, group, campaign):
    channel, ad = campaign["advertisingChannelType"], row["ad"]
    if channel not in _ADS or "expandedTextAd" in ad:
        return
    field, lists = _ADS[channel]
    require(field in ad, "adError.INVALID_AD_TYPE")
    for name, rule in lists.items():
        entries = [
            account.get(each["asset"]) if "asset" in each else each for each in ad[field].get(name, [])
        ]
        _check_list(name, entries, *rule)
    others = [each for each in account.all("adGroupAd", group) if each["resourceName"] != row["resourceName"]]
    enabled = Counter(each["status"] for each in (*others, row))["ENABLED"]
    require(enabled <= 3, "resourceCountLimitExceededError.RESOURCE_LIMIT")
    require(
        ("finalUrls" in ad) != (channel in ("MULTI_CHANNEL", "SHOPPING")),
        "fieldError.INVALID_VALUE",
        field="final_urls",
    )
    if channel == "MULTI_CHANNEL":
        require(not others and enabled, "adGroupAdError.AD_TYPE_CANNOT_BE_PAUSED")
    if channel == "DEMAND_GEN":
        has_picture = not {"marketingImages", "squareMarketingImages"}.isdisjoint(ad[field])
        require("name" in ad and "businessName" in ad[field] and has_picture, "fieldError.REQUIRED")
    require("path1" in ad[field] or "path2" not in ad[field], "fieldError.VALUE_MUST_BE_UNSET", field="path2")


def _asset(account, row, *_):
    if link := row.get("sitelinkAsset"):
        require(
            "finalUrls" in row and ("description1" in link) == ("description2" in link), "fieldError.REQUIRED"
        )
    if offer := row.get("promotionAsset"):
        require("finalUrls" in row and offer.keys() & {"percentOff", "moneyAmountOff"}, "fieldError.REQUIRED")
        require(0 <= int(offer.get("percentOff", 0)) <= 1_000_000, "rangeError.TOO_HIGH")
        require(
            len(offer["promotionTarget"]) <= 20 and len(offer.get("promotionCode", "")) <= 15,
            "stringLengthError.TOO_LONG",
        )
    if prices := row.get("priceAsset"):
        require({"type", "languageCode"} <= prices.keys(), "fieldError.REQUIRED")
        require(3 <= len(prices["priceOfferings"]) <= 8, "collectionSizeError.TOO_FEW")
        for each in prices["priceOfferings"]:
            require({"header", "description", "price", "finalUrl"} <= each.keys(), "fieldError.REQUIRED")
            require(max(len(each["header"]), len(each["description"])) <= 25, "stringLengthError.TOO_LONG")
            require(each["header"] != each["description"], "assetError.PRICE_HEADER_SAME_AS_DESCRIPTION")
    require("imageAsset" not in row or "name" in row, "assetError.NAME_REQUIRED_FOR_ASSET_TYPE")


def _link(account, row, *_):
    kind = account.get(row["asset"])["type"]
    require(
        kind in ("TEXT", "IMAGE", row["fieldType"]), "assetLinkError.FIELD_TYPE_INCOMPATIBLE_WITH_ASSET_TYPE"
    )


_CHECKS = {
    "campaign": _campaign,
    "campaignCriterion": _criterion,
    "adGroupCriterion": _criterion,
    "adGroup": _ad_group,
    "adGroupAd": _ad,
    "asset": _asset,
    "campaignAsset": _link,
    "adGroupAsset": _link,
}
_NAME_CLASHES = {
    "campaign": "campaignError.DUPLICATE_CAMPAIGN_NAME",
    "adGroup": "adGroupError.DUPLICATE_ADGROUP_NAME",
    "assetGroup": "assetGroupError.DUPLICATE_NAME",
    "campaignBudget": "campaignBudgetError.DUPLICATE_NAME",
    "asset": "assetError.DUPLICATE_ASSET_NAME",
    "label": "labelError.DUPLICATE_NAME",
}
