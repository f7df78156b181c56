"""A made-up tea shop of any size."""

import random
from itertools import product

from tests.support.builders import SITE
from tests.support.inputs import as_csv, write_business

KINDS = {
    "Green tea": ("Sencha", "Gyokuro", "Mao Feng"),
    "Black tea": ("Assam", "Keemun", "Ceylon"),
    "Oolong tea": ("Oolong", "Dancong", "Baozhong"),
    "White tea": ("Peony", "Shou Mei", "Bai Cha"),
    "Herbal tea": ("Mint", "Verbena", "Linden"),
    "Chai tea": ("Chai", "Masala", "Kahwa"),
    "Rooibos tea": ("Rooibos", "Redbush", "Honeybush"),
    "Matcha tea": ("Matcha", "Usucha", "Koicha"),
    "Dark tea": ("Puerh", "Liu Bao", "Hei Cha"),
    "Fruit tea": ("Hibiscus", "Rosehip", "Berry"),
}
GARDENS = [
    " ".join(words)
    for words in product(
        ("Misty", "Amber", "Silver", "Cedar", "Heron", "Lotus", "Autumn", "Willow", "Jade", "Stone", "Crane",
         "Maple", "Golden", "Quiet", "Hidden", "Tiger", "Pine", "Moon", "Bamboo", "Copper", "Eagle", "Fern"),
        ("Ridge", "Valley", "Peak", "Creek", "Hill", "Grove", "Spring", "Lake", "Pass", "Field", "Cliff",
         "Glen", "River", "Slope", "Trail", "Meadow", "Gorge", "Brook", "Forest", "Summit", "Shore", "Gate",
         "Falls", "Bend"),
    )
]  # fmt: skip
FLAVORS = ("Honey", "Cocoa", "Apricot", "Malt", "Citrus", "Almond", "Plum", "Orchid", "Vanilla", "Melon")
BODIES = ("Smooth", "Brisk", "Mellow", "Bright", "Rich", "Delicate")
SEASONS = ("spring", "summer", "autumn")
PAGES = ("Gift Sets", "Subscriptions", "Samplers", "Teaware", "Iced Tea", "Decaf Tea", "Loose Leaf Tea")
RIVALS = ("Kettle Lane", "Steepwell")
DAILY_BUDGET = 500
DESCRIPTION = (
    "Leaf House sells loose leaf tea from small gardens, and has been family owned since 2009. Every tin is "
    "packed to order and comes with brewing notes. Orders ship within 2 days. Free shipping over $40. "
    "We buy direct from growers and print the harvest date on every tin. Subscribers can pause anytime."
)


def page_url(name):
    return f"{SITE}/{name.lower().replace(' ', '-')}"


def write_shop(folder, items, *, categories=10, seed=0):
    """Write business.toml and a catalog, and give the path of the first."""
    chance = random.Random(seed)
    rows, gardens = [], GARDENS
    if items // categories > len(gardens):
        gardens = [f"{garden}{part}" for part in ("", " Top", " Old", " New") for garden in GARDENS]
    for category, kinds in list(KINDS.items())[:categories]:
        for garden in chance.sample(gardens, items // categories):
            name = f"{garden} {chance.choice(kinds)}"
            alias = f"{garden} {category}".lower() if chance.random() < 0.5 else ""
            first, second = map(str.lower, chance.sample(FLAVORS, 2))
            notes = (
                f"{chance.choice(BODIES)} with notes of {first} and {second}. "
                f"Picked in {chance.choice(SEASONS)}. 100 g tin for ${chance.randrange(9, 40)}."
            )
            rows.append((name, page_url(f"tea/{name}"), category, alias, notes))
    folder.mkdir(parents=True, exist_ok=True)
    header = ("name", "url", "category", "aliases", "notes")
    (folder / "catalog.csv").write_text(as_csv(header, *rows), encoding="utf-8", newline="")
    business = {
        "description": DESCRIPTION,
        "brand_terms": ["leaf house"],
        "competitors": list(RIVALS),
        "pages": [{"name": name, "url": page_url(name)} for name in PAGES],
    }
    budget = {"daily": DAILY_BUDGET, "max_cpc": 3}
    return write_business(folder, business=business, budget=budget, catalog={"file": "catalog.csv"})
