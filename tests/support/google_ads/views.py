"""Ways into and out of the fake that share no code with mads's own mapping."""

import re

from tests.support.google_ads.account import PARENTS

_IDS = ("id", "resourceName")


def contents(account):
    """All that the account's campaigns hold, in a form that has no IDs and no order."""

    def plain(value):
        if isinstance(value, dict):
            return {key: plain(each) for key, each in sorted(value.items()) if key not in _IDS}
        if isinstance(value, list):
            return list(map(plain, value))
        return plain(account.get(value)) if str(value).startswith("customers/") else value

    def whole(kind, row):
        own = plain({key: each for key, each in row.items() if key != PARENTS[kind]})
        inside = [child for child, parent in PARENTS.items() if parent == kind]
        return own | {
            each: sorted((whole(each, one) for one in account.all(each, row)), key=str) for each in inside
        }

    return {each["name"]: whole("campaign", each) for each in account.all("campaign")}


def texts_of(ad):
    return [each["text"] for each in ad["ad"]["responsiveSearchAd"]["headlines"]]


def import_editor(account, rows):
    """What Google Ads Editor posts for the rows of Search campaigns with manual bids."""
    made = {}
    for row in rows:
        campaign, group = (
            made.get((row["Campaign"], None)),
            made.get((row["Campaign"], row.get("Ad Group", ""))),
        )
        holder, parent = ("adGroup", group) if group else ("campaign", campaign)
        inside = {holder: parent and parent["resourceName"]}
        if "Campaign Type" in row:
            made[row["Campaign"], None] = _campaign(account, row)
        elif "Ad Group Type" in row:
            made[row["Campaign"], row["Ad Group"]] = account.create(
                "adGroup",
                **inside,
                name=row["Ad Group"],
                type="SEARCH_STANDARD",
                cpcBidMicros=_micros(row["Max CPC"]),
            )
        elif "Keyword" in row:
            *negative, match = row["Criterion Type"].split()
            keyword = {"text": row["Keyword"], "matchType": match.upper()}
            account.create(
                f"{holder}Criterion", **inside, keyword=keyword, **{"negative": True} if negative else {}
            )
        elif "Location" in row:
            place = {"geoTargetConstant": f"geoTargetConstants/{row['ID']}"}
            account.create("campaignCriterion", **inside, location=place, negative=False)
        elif "Ad type" in row:
            account.create("adGroupAd", **inside, ad=_ad(row))
        else:
            field_type, body = _asset(row)
            asset = account.create("asset", **body)["resourceName"]
            account.create(f"{holder}Asset", **inside, asset=asset, fieldType=field_type)


def _micros(amount):
    return str(round(float(amount) * 1e6))


def _campaign(account, row):
    budget = account.create("campaignBudget", amountMicros=_micros(row["Budget"]), explicitlyShared=False)
    off = [
        {"assetAutomationType": each, "assetAutomationStatus": "OPTED_OUT"}
        for each in ("TEXT_ASSET_AUTOMATION", "FINAL_URL_EXPANSION_TEXT_ASSET_AUTOMATION")
    ]
    return account.create(
        "campaign",
        name=row["Campaign"],
        status=row["Campaign Status"].upper(),
        campaignBudget=budget["resourceName"],
        advertisingChannelType="SEARCH",
        manualCpc={"enhancedCpcEnabled": False},
        networkSettings={
            "targetGoogleSearch": True,
            "targetSearchNetwork": False,
            "targetContentNetwork": False,
        },
        geoTargetTypeSetting={"positiveGeoTargetType": "PRESENCE"},
        aiMaxSetting={"enableAiMax": False},
        assetAutomationSettings=off,
        containsEuPoliticalAdvertising="DOES_NOT_CONTAIN_EU_POLITICAL_ADVERTISING",
        **_cells(row, finalUrlSuffix="Final URL suffix"),
    )


def _cells(row, **columns):
    return {name: row[column] for name, column in columns.items() if column in row}


def _ad(row):
    def pin(stem, position):
        return {"pinnedField": f"{stem.upper()}_{position}"} if position.isdigit() else {}

    def texts(stem):
        columns = (each for each in row if re.fullmatch(rf"{stem} \d+", each))
        return [{"text": row[each], **pin(stem, row.get(f"{each} position", ""))} for each in columns]

    ad = {"headlines": texts("Headline"), "descriptions": texts("Description")}
    return {
        "finalUrls": [row["Final URL"]],
        "responsiveSearchAd": ad | _cells(row, path1="Path 1", path2="Path 2"),
    }


def _asset(row):
    if "Link Text" in row:
        link = _cells(
            row, linkText="Link Text", description1="Description Line 1", description2="Description Line 2"
        )
        return "SITELINK", {"finalUrls": [row["Final URL"]], "sitelinkAsset": link}
    if "Callout text" in row:
        return "CALLOUT", {"calloutAsset": {"calloutText": row["Callout text"]}}
    snippet = {"header": row["Header"], "values": row["Snippet Values"].splitlines()}
    return "STRUCTURED_SNIPPET", {"structuredSnippetAsset": snippet}
