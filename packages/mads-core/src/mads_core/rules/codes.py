"""Every code, and what it means. An `E` blocks; a `W` is advice."""

from mads_core.google import limits
from mads_core.support.money import format_cents

RULES: dict[str, str] = {
    "E01": f"Text is over its limit: headline {limits.HEADLINE}, description {limits.DESCRIPTION}, "
    f"path {limits.PATH}, sitelink {limits.SITELINK}, sitelink line {limits.SITELINK_LINE}, "
    f"callout {limits.CALLOUT}, snippet value {limits.SNIPPET_VALUE}, business name {limits.BUSINESS_NAME}, "
    f"keyword {limits.KEYWORD}, campaign or group name {limits.NAME}",
    "E02": "Required text is empty",
    "E03": "A list holds the same text twice, ignoring case and spacing, or two snippets share a value",
    "E04": "A headline holds `!`",
    "E05": "A word of an ad or asset starts with an `avoid` term: `cheap` catches `cheapest`. "
    "Another market's town is such a term",
    "E06": "Campaign budgets do not add up to `budget.daily`, or one is under "
    f"{format_cents(limits.SMALLEST_BUDGET)}, under {limits.DEMAND_GEN_DOLLARS} USD or its equivalent for "
    "Demand Gen, or cannot be billed",
    "E07": "A URL is not one of the advertiser's pages",
    "E08": f"A keyword or negative has over {limits.KEYWORD_WORDS} words, or a character that Google refuses",
    "E09": "A negative blocks a keyword or search theme in its own campaign or group",
    "E10": "A campaign bids on conversions or their value without conversion tracking",
    "E11": "A bid is not above 0, cannot be billed, or is over `budget.max_cpc`",
    "E12": "A part is missing, unknown or named twice: a group, its keywords or ad, the brand kit, the "
    "assets, a catalog id",
    "E13": "There are too few or too many of something, or no text is short enough for small placements",
    "E14": "A second path has no first, or a sitelink has only one of its two lines",
    "E15": "A landing page or sitelink is dead, or redirects to another site",
    "E16": "Picture briefs lack a ratio that the campaign needs, or have a bad id, ratio or prompt",
    "E17": "A bid strategy or a part does not fit the kind of campaign",
    "E18": "A Performance Max or Demand Gen campaign has no logo",
    "E19": "A brief's `reference` is not a catalog item with a photo",
    "E20": "A brief has no picture at export",
    "E21": "A format in `campaigns.formats` has no campaign, or `app_installs` none for one of the stores",
    "E22": "A landing page is outside `focus.urls`",
    "E23": "A keyword or search theme lacks a term from each group of `focus.terms`",
    "E24": "An App campaign has no `[[app]]` in its store",
    "E33": "Campaigns that hold only the products of `[strategy]` get under its `min_share`; an error for a "
    "planner and in `check --business`, and otherwise a warning",
    "E40": "Text breaks Google's editorial policy: emoji or symbols, control characters, repeated "
    "punctuation, garbled characters, a phone number, markup, a bad `{...}` tag, `!` in an asset, a leading "
    "`=` or `@`, or a snippet value that is a list or a promotion",
    "E41": "Text states a price or a percentage that the advertiser's facts do not hold",
    "E50": "A campaign has no location, so it serves worldwide, or excludes a radius",
    "E51": "An ad or sitelink has no valid final URL, or the ads of one group lead to different sites",
    "E52": "A call asset's number is invalid or premium-rate",
    "E53": "A tracking template is malformed or lacks `{lpurl}`, or a label is too long",
    "E60": "A Search ad lacks a `[[pinned]]` line, or another text shares its position",
    "E61": "An ad's pins leave no text for one of its positions",
    "E62": "Keyword insertion would show a competitor's name or an `avoid` term",
    "E63": "A keyword is broad in a campaign that does not bid on conversions, or an agent writes one "
    "without `campaigns.broad_match`",
    "E64": "A run mentions a promotion or a sale price that has ended, or was prepared for a day that "
    "is yet to come",
    "E80": "A campaign on a feed has no Merchant Center account, or another than `merchant.id`",
    "E81": 'Two groups of one kind of campaign take the same products, or none takes "everything else"',
    "W01": "Text names a competitor, or ads name `third_party` items; either may be a trademark",
    "W02": "A word of 4 or more letters is in capitals, and your own files do not spell it so",
    "W03": "Two groups of a campaign, or two campaigns whose places and languages overlap, share a keyword "
    "and match type",
    "W04": f"An ad has under {limits.AD_HEADLINES.count.most} headlines or "
    f"{limits.AD_DESCRIPTIONS.count.most} descriptions",
    "W05": f"A campaign has under {limits.ADVISED_SITELINKS} sitelinks, under {limits.ADVISED_CALLOUTS} "
    "callouts or no snippet",
    "W06": "A group has fewer pictures than Google advises",
    "W07": "A picture prompt asks for text or a logo",
    "W09": "A one-word phrase keyword stands outside a brand campaign",
    "W20": "No headline holds any of the group's keywords",
    "W21": "A callout repeats ad or sitelink text, or two sitelinks share a page",
    "W22": "A page could not be verified, or redirects to the home page",
    "W23": f"A campaign's daily budget buys fewer than {limits.ADVISED_CLICKS_A_DAY} clicks at its own bids",
    "W24": "A headline starts or ends with a word such as `or`, so it cannot stand alone",
    "W25": "A line of the brand kit names one item, category or offer among several, and is left out",
    "W26": "Two markets have overlapping places",
    "W30": "A Search campaign also runs on search partners",
    "W31": "A Search campaign also runs on the Display Network",
    "W32": "A campaign also buys people who are only interested in its locations",
    "W33": "A campaign uses broad match without bidding on conversions, or turns all keywords broad",
    "W34": "AI Max, text customization or final URL expansion lets Google choose searches, text or pages",
    "W35": "Maximize clicks has no bid limit",
    "W40": "Google has disapproved an enabled row of an export",
    "W41": "The auditor finds no fact behind a text that mads may not rewrite, such as a person's",
    "W60": "A campaign of a kind that cannot pin runs without the `[[pinned]]` lines",
    "W80": 'A group excludes every product, or no running group takes "everything else"',
}
