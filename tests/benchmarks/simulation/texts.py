"""What the simulated model writes for the tea shop: the same words, whichever side asks.

Each function gives a tool's arguments from what a brief holds, without the optional fields.
"""

import re

from mads_core.google import limits

MODIFIERS = ["price", "online"]
TOO_LONG = "Packed to Order From Small Tea Gardens"
INVENTED = "Award-Winning Tea"
MENDED = "Tea Packed to Order"
RATIONALE = "These searchers already know what they want, and this share buys well over ten clicks a day."

KIT = {
    "headlines": [
        "Leaf House Loose Leaf Tea",
        "Tea From Small Gardens",
        "Every Tin Packed to Order",
        "Free Shipping Over $40",
        "Family Owned Since 2009",
        "Orders Ship Within 2 Days",
        "Harvest Date on Every Tin",
        "Bought Direct From Growers",
        "Brewing Notes Included",
        "Find Your Next Cup",
        "Order Tea Online Today",
        "Browse the Tea Shelf",
    ],
    "descriptions": [
        "Loose leaf tea bought direct from small gardens and packed to order. Shop today.",
        "Every tin shows its harvest date and comes with brewing notes. Order online.",
        "Family owned since 2009. Orders ship within 2 days, with free shipping over $40.",
    ],
}
NEGATIVES = ("jobs", "careers", "salary", "wholesale", "recipe", "how to grow", "side effects", "tea party")
SITELINK_LINES = (
    ("Tins chosen for giving", "Packed to order for you"),
    ("New teas on your schedule", "Pause anytime you like"),
    ("Taste several small gardens", "Find the cup that suits you"),
    ("Pots, cups and strainers", "All you need to brew well"),
)


def _fitting(*texts):
    return next(text for text in texts if len(text) <= limits.HEADLINE)


def item_group(name, item, short):
    """Without paths, which our code supplies. They are optional, so the baseline saves them as well."""
    body, first, second, season, price = re.fullmatch(
        r"(\w+) with notes of (\w+) and (\w+)\. Picked in (\w+)\. .* (\$\d+)\.", item["notes"]
    ).groups()
    category = item["category"]
    return {
        "name": name,
        "default_cpc": 0.85,
        "keywords": {"variants": [short.lower(), *item.get("aliases", ())], "modifiers": MODIFIERS},
        "rsa": {
            "headlines": [
                short,
                _fitting(f"Buy {short} Online", f"Buy {short}", "Buy This Tea Online"),
                f"Notes of {first.title()} and {second.title()}",
                _fitting(f"{short} by the Tin", f"Try {short}", "Sold by the Tin"),
                f"100 g Tin for {price}",
            ],
            "descriptions": [
                f"{short}: {body.lower()}, with {first} and {second}. Order a tin today.",
                f"Loose leaf {category.lower()} picked in {season} and packed to order. 100 g for {price}.",
            ],
        },
    }


def topic_group(name, intent):
    """A group for a need, the shop's own name or a rival's, which stays out of the ad."""
    subject = "Loose Leaf Tea" if intent == "competitor" else name
    search = name.lower() if "tea" in name.lower().split() else f"{name.lower()} tea"
    return {
        "name": name,
        "default_cpc": 1.2,
        "keywords": {"variants": [search, f"{search} shop"], "modifiers": MODIFIERS},
        "rsa": {
            "headlines": [
                f"{search if intent != 'competitor' else subject} Shop".title(),
                f"Order {subject} Online",
                "Whole Leaves, Fuller Flavor",
                "For Curious Tea Drinkers",
                f"Explore {subject}",
            ],
            "descriptions": [
                f"{subject} for people who care where their tea grows. See the range and order.",
                "Compare gardens, harvests and tasting notes, then have your tins packed to order.",
            ],
            "path1": "shop",
            "path2": subject.lower().replace(" ", "-"),
        },
    }


def short_names(categories, name_of):
    """Each name is put right that is not just what the model would have written."""
    rows = [(row, name_of(row.get("title", row["name"]))) for each in categories for row in each["items"]]
    return {"items": [{"number": row["number"], "name": name} for row, name in rows if name != row["name"]]}


def pattern(category):
    return {
        "category": category,
        "default_cpc": 0.85,
        "keywords": {"variants": ["{name}"], "modifiers": MODIFIERS},
        "rsa": {
            "headlines": [
                "{name}",
                "Buy {name} Online || Buy {name} || Buy This Tea Online",
                "{name} by the Tin || Try {name} || Sold by the Tin",
                f"Loose Leaf {category.title()}",
                f"Small Garden {category.title()}",
            ],
            "descriptions": [
                "{name}: {notes}. Order a tin today. || {notes}. Order a tin today. || Order a tin today.",
                f"{{name}} is a loose leaf {category.lower()}, packed to order. || "
                f"Loose leaf {category.lower()}, packed to order.",
            ],
            "path1": category.lower().replace(" ", "-"),
            "path2": "{name} || loose-leaf",
        },
    }


def with_a_long_headline(arguments):
    ad = arguments["rsa"]
    return arguments | {"rsa": ad | {"headlines": [*ad["headlines"][:-1], TOO_LONG]}}


def with_an_invention(arguments):
    """In place of a headline that does not name the subject, or code would add another that does."""
    headlines = list(arguments["rsa"]["headlines"])
    headlines[3 if "{name}" in headlines[2] else 2] = INVENTED
    return arguments | {"rsa": arguments["rsa"] | {"headlines": headlines}}


def negatives():
    return {"negatives": [{"text": text, "match": "phrase"} for text in NEGATIVES]}


def assets(pages):
    return {
        "sitelinks": [
            {"text": page["name"], "description1": first, "description2": second, "url": page["url"]}
            for page, (first, second) in zip(pages, SITELINK_LINES, strict=False)
        ],
        "callouts": ["Direct From Growers", "Dated Harvests", "Ships in 2 Days", "Family Owned"],
        "snippets": [{"header": "types", "values": ["Green Tea", "Black Tea", "Oolong Tea", "White Tea"]}],
    }
