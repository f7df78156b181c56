"""The drafter buys only what is shown to say what is sold, and names the rest."""

import pytest

from mads_core.input.model import Budget, Page, ProductStrategy
from tests.core.offline.runs import run_offline
from tests.support.builders import SITE, make_business, make_input, make_item

NO_WORD = ("😀 😀", "Munch", "Oak Stool")


async def drafted(tmp_path, *items, strategy=None, **business):
    business = make_business(**{"pages": (), "goal": "Sell online in the shop"} | business)
    run = await run_offline(make_input(business=business, catalog=items, strategy=strategy), tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    return run


def opening(run):
    return (run.outcome.run_dir / "report.md").read_text("utf-8").partition("**Ready")[0]


@pytest.mark.parametrize(
    ("name", "category", "language", "search"),
    [
        ("Honey Bourbon", "Candles", "en", "honey bourbon candle"),
        ("The Last Train Home", "Candles", "en", "the last train home candle"),
        ("Greyhound Pyjamas", "Coats", "en", "greyhound pyjamas"),
        ("Summit", "Hiking Boots", "en", "summit hiking boots"),
        ("Magnolia Leaf Litter", "Dry Goods", "en", "magnolia leaf litter"),
        ("Brotmesser", "Küchenmesser", "de", "brotmesser kaufen"),
        ("Garlic Press", "Kitchen", "en", "garlic press"),
        ("Bath Tub", "", "en", "bath tub"),
        ("Binoculars 10x42", "", "en", "binoculars 10x42"),
        ("Floor Pump", "Bikes", "en", "floor pump"),
        ("Neck Strap", "Cameras", "en", "neck strap"),
        ("Dark Chocolate", "Rugs", "en", "dark chocolate rug"),
        ("Chisel", "Bikes", "en", "chisel bike"),
        ("Teesieb", "Tee", "de", "teesieb kaufen"),
        ("Dosenöffner", "Küche", "de", "dosenöffner kaufen"),
        ("Levante", "Flor de sal", "pt", "flor de sal levante"),
        ("Miel de castaño - Tarro 500 g", "Miel", "es", "miel de castaño"),
        ("Alubia pinta saco 1 kg", "Despensa", "es", "alubia pinta"),
        ("Hole Punch", "Office", "en", "hole punch"),
        ("Dubbing de lièvre", "Montage", "fr", "dubbing de lièvre"),
    ],
)
async def test_an_item_is_bought_with_its_noun_once(tmp_path, name, category, language, search):
    run = await drafted(tmp_path, make_item(name, category=category), language=language)
    assert min((each.text for each in run.groups[name].keywords), key=len) == search


@pytest.mark.parametrize(
    ("name", "category", "language"),
    [
        ("Purple Reign", "Kimchi & Kraut", "en"),
        ("Purple Reign", "", "en"),
        ("Munch", "Dry Goods", "en"),
        ("Press", "", "en"),
        ("Sleeping Pad", "Sleeping Bags", "en"),
        ("Vintage Bicycle", "T-Shirts", "en"),
        ("Taça de cristal", "Vinhos", "pt"),
        ("Chocolate Dream", "Gifts", "en"),
        ("Ultimate Starter Kit", "Kits", "en"),
        ("Long Handle Sand Scoop 10mm Holes", "", "en"),
        ("Office Chair 50mm Castors", "", "en"),
        ("Sangle jute - rouleau de 25 m", "", "fr"),
        ('Ceiling Fan 12" Downrod', "", "en"),
        ("Orbis Hubwagen 2500 kg, Gabellänge 1150 mm", "", "de"),
        ("Orbis Carbon Road Bike - Team Edition Two", "Bikes", "en"),
        ("Il Piccolo Alchimista", "Kit", "it"),
        ("Caballero", "De diario", "es"),
    ],
)
async def test_a_name_that_may_mean_anything_gets_a_note_and_no_group(tmp_path, name, category, language):
    anchor = make_item("Orbis Diver", third_party=True)
    run = await drafted(tmp_path, make_item(name, category=category), anchor, language=language)
    assert (name in run.groups, anchor.name in run.groups) == (False, True)
    assert f"may not say what is sold: {name}." in " ".join(run.outcome.notes)


async def test_a_name_with_no_word_does_not_keep_its_neighbours_from_being_read(tmp_path):
    items = (make_item(name, category="", id=f"i{n}", url=f"{SITE}/{n}") for n, name in enumerate(NO_WORD))
    assert (await drafted(tmp_path, *items)).groups.keys() & NO_WORD == {"Oak Stool"}


async def test_a_name_whose_noun_would_make_it_a_double_is_not_bought_bare(tmp_path):
    catalog = tuple(make_item(it, category="Rugs") for it in ("Marrakesh", "Marrakesh Rug"))
    run = await run_offline(make_input(business=make_business(goal="Sell online"), catalog=catalog), tmp_path)
    assert {it for it in run.keywords if "marrakesh" in it} == {"marrakesh rug", "buy marrakesh rug"}


async def test_an_accessory_is_not_shown_as_what_its_notes_say_it_is_for(tmp_path):
    kettle = make_item("Gooseneck Kettle", category="Coffee", notes="For pour-over coffee.")
    run = await drafted(tmp_path, kettle, make_item("Kenya Nyeri", category="Coffee"))
    assert not [it for it in run.texts if "Kettle Coffee" in it]


async def test_a_compound_is_not_shown_as_its_shelfs_noun(tmp_path):
    run = await drafted(tmp_path, make_item("Streichhölzer", category="Kerzen"), language="de")
    assert not [it for it in run.texts if "Streichhölzer Kerzen" in it]


async def test_a_small_budget_goes_to_the_offers_before_names_that_say_nothing(tmp_path):
    business = make_business(pages=(), goal="Sell online in the shop", offers=("raw sauerkraut",))
    catalog, budget = (make_item("Purple Reign", category=""),), Budget(600, "USD")
    run = await run_offline(make_input(business=business, catalog=catalog, budget=budget), tmp_path)
    assert "raw sauerkraut" in run.keywords


async def test_the_advertiser_can_say_what_people_type(tmp_path):
    aliased = make_item("Munch", category="", aliases=("isopod food",))
    named = make_item("Purple Reign", category="", short_name="Red Cabbage Kraut")
    assert {"isopod food", "red cabbage kraut"} <= (await drafted(tmp_path, aliased, named)).keywords


async def test_a_product_of_the_strategy_keeps_its_group(tmp_path):
    item = make_item("Purple Reign", category="")
    run = await drafted(
        tmp_path, item, make_item("Oak Stool"), strategy=ProductStrategy("Launch", "Sell it", (item.url,), 50)
    )
    assert item.name in run.groups


@pytest.mark.parametrize("offers", [(), ("raw sauerkraut",)])
async def test_a_catalog_with_no_clear_name_leaves_its_budget_to_the_rest(tmp_path, offers):
    run = await drafted(tmp_path, make_item("Purple Reign", category=""), offers=offers)
    assert (len(run.campaigns), sum(each.daily_budget for each in run.campaigns)) == (1 + len(offers), 5000)
    assert not [each for each in run.keywords if "reign" in each]
    assert ("offers = " in opening(run)) is not bool(offers)


async def test_a_shop_does_not_ask_people_to_buy_its_work(tmp_path):
    run = await drafted(tmp_path, offers=("knife sharpening", "chef knives"))
    assert {"buy chef knives", "knife sharpening"} <= run.keywords
    assert "buy knife sharpening" not in run.keywords
    assert {"Buy Chef Knives", "Buy Knife Sharpening", "Shop Knife Sharpening"} & run.texts == {
        "Buy Chef Knives"
    }


async def test_a_shop_whose_goal_names_leads_is_still_a_shop(tmp_path):
    run = await drafted(tmp_path, make_item("Fell Coat", category="Coats"), goal="Sell dog coats and leads")
    assert "buy fell coat" in run.keywords


async def test_of_a_menu_only_what_people_search_for_is_bought(tmp_path):
    names = ("The Barn", "Arrange a Viewing", "Winter Storage", "Repairs & Tune-Ups", "Bike Fitting")
    names += ("New Installs", "Real Estate Inspections")
    pages = tuple(Page(name, f"{SITE}/{number}") for number, name in enumerate(names))
    said = "We run the barn and its new bike shop. We also do winter storage, repairs and tune-ups."
    run = await drafted(tmp_path, pages=pages, goal="Get enquiries", description=said)
    assert run.groups.keys() & names == {"Bike Fitting"}
    assert "page names alone" in opening(run)


async def test_an_offer_that_fits_is_not_cut_to_another(tmp_path):
    run = await drafted(tmp_path, goal="Get enquiries", offers=("car rental for road test",))
    assert [text for text in run.texts if "Car Rental" in text and "Road Test" not in text] == []


async def test_a_calling_is_added_only_to_what_is_no_search_without_it(tmp_path):
    offers = ("back pain", "sports massage", "post-op knee rehab")
    run = await drafted(tmp_path, name="Wharfe Physio", goal="New patients", offers=offers)
    assert {"back pain physio", *offers[1:]} <= run.keywords


async def test_an_item_that_no_headline_can_name_gets_no_group(tmp_path):
    long = make_item("Aural Station Twin Wireless Signature Edition", category="")
    run = await drafted(tmp_path, long, make_item("Oak Stool", category=""))
    assert (long.name in run.groups, long.name in " ".join(run.outcome.notes)) == (False, True)


async def test_an_offer_lands_on_the_page_that_shares_most_with_it(tmp_path):
    menu = {"Saunas": "saunas", "Heaters": "heaters", "Broken Glass": "door", "Sauna Guides": "guides"}
    pages = tuple(Page(name, f"{SITE}/{slug}") for name, slug in menu.items())
    offers = {"outdoor saunas": "saunas", "sauna heaters": "heaters", "door repair": "door", "ice baths": ""}
    run = await drafted(tmp_path, pages=pages, offers=tuple(offers))
    landings = {name.lower(): each.ads[0].final_url.rpartition("/")[2] for name, each in run.groups.items()}
    assert {name: landings[name] for name in offers} == offers


@pytest.mark.parametrize(
    ("title", "search", "headline"),
    [
        ("Kestrel Takedown Recurve Bow - Midnight Blue", "kestrel takedown recurve bow", None),
        ("Spined Orford Cedar Shafts 5/16", "spined orford cedar shafts", "Cedar Shafts"),
        ("Oak Practice Bow with Painted Cedar Arrows", "oak practice bow", None),
        ("Brightmoor Stay-Dry Cotton Mattress Protector", None, "Cotton Mattress Protector"),
        ("Brightmoor Stainless Trigger Ice Cream Scoop", None, "Ice Cream Scoop"),
        ("Hearthside Sourdough Gluten Free Bread", None, "Gluten Free Bread"),
    ],
)
async def test_a_long_name_is_shown_by_a_part_that_gets_no_price(tmp_path, title, search, headline):
    run = await drafted(tmp_path, make_item(title, category="Archery > Bows", price="29.00 USD"))
    group = run.groups[title]
    assert group.keywords[0].text == (search or title.lower())
    assert (headline or search.title()) in group.ads[0].headlines
    assert [text for text in run.texts if "$29" in text] == []


@pytest.mark.parametrize(
    ("title", "kept", "language"),
    [
        ("Hampstead Deep Linen Corner Sofa - Cover Only", "cover only", "en"),
        ("Oak Dining Table (Legs Only)", "legs only", "en"),
        ("Trail Tent (Footprint)", "footprint", "en"),
        ("Dome Tent (Green Footprint)", "footprint", "en"),
        ("Wireless Earbuds (Left)", "left", "en"),
        ("Alpine Expedition Dome Tent (Footprint)", "footprint", "en"),
        ("Merino Sweater (Knitting Pattern)", "pattern", "en"),
        ("Electric Guitar - Repair Service", "repair", "en"),
        ("Stainless Steel Automatic Dive Watch O-Ring", "o-ring", "en"),
        ("Waterproof Touring Bicycle Saddle Pack", "saddle pack", "en"),
        ("Orthopedic Memory Foam Dog Sofa Bed", "dog", "en"),
        ("Sterling Silver Simulated Diamond Ring", "simulated", "en"),
        ("Jamón ibérico de bellota (medio)", "medio", "es"),
        ("Queso de cabra, media pieza 500 g", "media pieza", "es"),
        ("Tapón de botella 75 cl", "botella", "es"),
        ("Cache pot 20 cm", "pot", "fr"),
    ],
)
async def test_what_makes_it_another_thing_is_never_cut(tmp_path, title, kept, language):
    group = (await drafted(tmp_path, make_item(title, category=""), language=language)).groups[title]
    words = set(title.lower().split()) - {"de"}
    named = [it for it in map(str.lower, group.ads[0].headlines) if words & set(it.split())]
    assert named
    assert [it for it in (*named, *(each.text for each in group.keywords)) if kept not in it] == []


@pytest.mark.parametrize(
    ("title", "wrong"),
    [
        ("Red Bicycle with Flowers Greeting Card", "red bicycle"),
        ("Organic Loose Leaf Ceylon Earl Grey", "organic loose leaf ceylon earl"),
    ],
)
async def test_a_name_is_not_cut_before_it_has_said_what_is_sold(tmp_path, title, wrong):
    run = await drafted(tmp_path, make_item(title, category="Gifts"))
    assert wrong not in {*run.keywords, *map(str.lower, run.texts)}


@pytest.mark.parametrize(
    ("title", "category", "searches"),
    [
        ("Leather Laptop Backpack with Charging Port", "Travel", {"leather laptop backpack"}),
        ("Yellow Tractor with Sheep Birthday Card", "Cards", set()),
    ],
)
async def test_only_what_comes_with_it_is_cut(tmp_path, title, category, searches):
    run = await drafted(tmp_path, make_item(title, category=category))
    assert {title.partition(" with")[0].lower()} & set(run.keywords) == searches


async def test_a_service_that_sells_online_is_no_shop(tmp_path):
    offers = ("window cleaning service", "gutter repair services")
    run = await drafted(tmp_path, offers=offers, description="Acme is a family firm.", goal="Sell online")
    assert "Get in Touch Today" in run.texts


async def test_work_is_told_by_an_offers_noun(tmp_path):
    shop = {"description": "Acme is an online shop.", "goal": "Sell online in the shop"}
    run = await drafted(tmp_path, offers=("training shoes", "massage guns", "yoga mats"), **shop)
    assert "Buy Yoga Mats" in run.texts


async def test_what_a_part_is_compatible_with_stays_in_its_search(tmp_path):
    title = "Replacement Filter Compatible with Orbis Vacuum"
    group = (await drafted(tmp_path, make_item(title, category=""))).groups[title]
    assert (group.keywords[0].text, group.ads[0].headlines[0]) == (title.lower(), "Replacement Filter")


@pytest.mark.parametrize(
    ("offer", "menu", "landing"),
    [
        ("boiler repair", {"Furnace Repair": "repair"}, ""),
        ("commercial roofing", {"Commercial HVAC": "hvac/commercial"}, ""),
        ("emergency plumber", {"Join the Crew": "careers/emergency-plumber"}, ""),
        ("leak detection", {"Ten Signs of Trouble": "blog/leak-detection-signs"}, ""),
        ("door spring replacement", {"Broken Springs": "springs"}, "springs"),
        ("privacy screens", {"Privacy": "privacy"}, ""),
        ("golf carts", {"Cart": "cart"}, ""),
        ("tax returns", {"Returns": "returns"}, ""),
        ("book printing", {"Book Now": "book"}, ""),
        ("gluten free bread", {"Fresh Gluten Free": "gluten-free-bread"}, "gluten-free-bread"),
        ("water heater repair", {"Water": "water", "Water Heaters": "heaters"}, "heaters"),
    ],
)
async def test_an_offer_does_not_land_on_a_page_about_something_else(tmp_path, offer, menu, landing):
    pages = tuple(Page(name, f"{SITE}/{path}") for name, path in menu.items())
    run = await drafted(tmp_path, pages=pages, offers=(offer,))
    assert run.groups[offer.title()].ads[0].final_url == f"{SITE}/{landing}"


async def test_what_may_be_a_design_or_an_accessory_is_shown_with_its_shelf(tmp_path):
    run = await drafted(tmp_path, make_item("Tennis Player", category="Earrings", notes="Resin earrings."))
    named = [text for text in run.groups["Tennis Player"].ads[0].headlines if "Tennis" in text]
    assert (named[0], all("(Earrings)" in text for text in named)) == ("Tennis Player (Earrings)", True)


async def test_a_school_that_sells_courses_is_no_shop(tmp_path):
    run = await drafted(tmp_path, offers=("cooking lessons", "pasta lessons"))
    assert ("Get in Touch Today" in run.texts, "Order Online Today" in run.texts) == (True, False)


async def test_a_sentence_about_ours_is_not_quoted_alone(tmp_path):
    run = await drafted(tmp_path, description="We sell surf gear. Suits leak. Ours have a warranty.")
    assert [text for text in run.texts if "Ours" in text] == []


async def test_what_may_be_true_of_one_product_stays_out_of_a_mixed_shops_kit(tmp_path):
    said = "We sell circus gear. Our Thuds are handmade. Every unicycle saddle ships tested. We ship free."
    catalog = (make_item("Oak Stool", category="Seats"), make_item("Felt Hat", category="Costumes"))
    run = await drafted(tmp_path, *catalog, description=said)
    stool, brand = (str(run.groups[it].ads).lower() for it in ("Oak Stool", "Leaf House"))
    assert [it for it in ("circus", "thuds", "saddle", "ship free") if it in stool] == ["circus", "ship free"]
    assert "thuds" in brand


@pytest.mark.parametrize(
    ("title", "category", "language", "search", "shorter"),
    [
        ("Gold Coloured Stainless Steel XL Hoop Earrings", "", "en", None, "Buy Hoop Earrings"),
        ("Cedar Wood Hanging Wild Bird Table", "", "en", None, "Bird Table"),
        ("Italian Leather Look Recliner Corner Sofa", "", "en", None, "Corner Sofa"),
        ("Road Bike - Frameset", "Bikes", "en", "road bike frameset", "Road Bike (Frameset)"),
        ("Premium Competition Table Tennis Balls", "Table Tennis Balls", "en", None, "Table Tennis Balls"),
        ("Classic Slim Fit Quilted PU Leather Jacket", "", "en", None, "PU Leather Jacket"),
        ("Orbis Carbon Road Bike - Frameset", "Bikes", "en", "orbis carbon road bike frameset", "Frameset"),
        ("Premium Heavy Duty Braided USB Cable", "", "en", None, "USB Cable"),
        ("Ballotin assorti noir et lait 350 g", "", "fr", "ballotin assorti noir et lait", "noir et lait"),
        ("Premium Luxury Soft Knitted Hot Water Bottle", "", "en", None, "Hot Water Bottle"),
        ("Rack for 2 Bikes", "", "en", None, "Rack for 2 Bikes"),
        ("Snowgum -5°C Sleeping Bag", "", "en", "snowgum sleeping bag", "Snowgum Sleeping Bag"),
        (
            'Stick Welding Electrodes 1/8" x 14", 10 lb Can',
            "",
            "en",
            "stick welding electrodes",
            "Welding Electrodes",
        ),
        ("Mesa de centro de madera de roble macizo", "", "es", None, "Mesa de centro"),
        ("Nitrile Work Gloves - Carton of 120", "", "en", "nitrile work gloves", "Nitrile Work Gloves"),
        ("Walnut Bread Knife + 5 Blades", "", "en", "walnut bread knife", "Walnut Bread Knife & 5 Blades"),
        ("Lot de 3 toupies en buis", "", "fr", "toupies en buis", "Lot de 3 toupies en buis"),
        ("Housse de couette en lin lavé Célestine", "", "fr", None, "Housse de couette"),
        ("Zapatillas Orbis Gel Pro 6 Mujer", "Zapatillas", "es", None, "Zapatillas Orbis"),
    ],
)
async def test_a_search_and_a_short_form_say_which_thing_it_is(
    tmp_path, title, category, language, search, shorter
):
    group = (await drafted(tmp_path, make_item(title, category=category), language=language)).groups[title]
    assert group.keywords[0].text == (search or title.lower())
    assert [text for text in group.ads[0].headlines if shorter in text]


async def test_a_last_word_that_is_not_the_shelfs_noun_is_not_taken_for_the_thing(tmp_path):
    run = await drafted(tmp_path, make_item("Orbis Tiger Wall Ultra Solution Dye", category="Tents"))
    assert [text for text in run.texts if "Dye" in text and "Solution" not in text] == []


async def test_a_shelf_that_an_offer_says_with_its_trade_is_not_bought_without_it(tmp_path):
    catalog = (make_item("Zapatillas Orbis", category="Zapatillas"),)
    run = await drafted(tmp_path, *catalog, language="es", goal="Vender", offers=("zapatillas de pádel",))
    assert run.groups.keys() & {"Zapatillas", "Zapatillas de pádel"} == {"Zapatillas de pádel"}


async def test_a_goal_to_sell_makes_no_shop_of_a_business_without_goods(tmp_path):
    run = await drafted(tmp_path, name="Good Manners", description="We train dogs.", goal="Sell more hours")
    assert "Get in Touch Today" in run.texts


async def test_a_repairers_menu_of_goods_and_advice_buys_no_search(tmp_path):
    names = ("Dishwashers", "Repair or Replace?", "Online Repair", "Dishwasher Repair")
    pages = tuple(Page(name, f"{SITE}/{number}") for number, name in enumerate(names))
    said = "We repair dishwashers online, or replace a part."
    run = await drafted(tmp_path, pages=pages, goal="Get enquiries", description=said)
    assert run.groups.keys() & names == {"Dishwasher Repair"}


async def test_a_sitelink_to_an_item_has_its_short_name(tmp_path):
    items = (make_item(f"WD 44{n} SLK", short_name=it) for n, it in enumerate(("Silk Dress", "Crew Tee")))
    assert [text for text in (await drafted(tmp_path, *items)).texts if "44" in text] == []


async def test_beside_offers_only_the_goods_that_a_shop_is_named_after_are_bought(tmp_path):
    names = ("Felt Hats", "Hat Talk", "Sunglasses", "Wool Socks")
    pages, said = tuple(Page(it, f"{SITE}/{n}") for n, it in enumerate(names)), "We sell sunglasses and hats."
    run = await drafted(tmp_path, name="Acme Hats", pages=pages, offers=("straw boaters",), description=said)
    assert run.groups.keys() & names == {"Felt Hats"}


async def test_a_page_that_names_goods_which_the_shop_never_mentions_is_not_bought(tmp_path):
    pages = tuple(
        Page(it, f"{SITE}/{n}")
        for n, it in enumerate(("Harvest Calendar", "White Truffles", "Shop Truffles"))
    )
    run = await drafted(tmp_path, pages=pages, description="We sell truffles.")
    assert run.groups.keys() & {each.name for each in pages} == {"White Truffles"}


async def test_a_shop_of_unlisted_goods_that_also_takes_bookings_is_a_shop(tmp_path):
    said = {"goal": "Sell oboes and get repair bookings", "description": "We are a woodwind shop."}
    run = await drafted(tmp_path, make_item("Orbis Student Oboe", category="Oboes"), **said)
    assert [text for text in run.texts if "Book" in text] == []


async def test_a_campaign_that_the_budget_cannot_feed_is_named(tmp_path):
    business = make_business(pages=(), goal="Sell online in the shop", offers=("raw sauerkraut",))
    catalog, budget = (make_item("Purple Reign", category=""),), Budget(600, "USD")
    run = await run_offline(make_input(business=business, catalog=catalog, budget=budget), tmp_path)
    assert "No catalog campaign, for lack of budget" in " ".join(run.outcome.notes)


async def test_another_makers_long_name_is_shown_with_its_maker(tmp_path):
    item = make_item("Orbis Peak 8 Waterproof Mid Hiking Boots", category="Boots", third_party=True)
    assert "Orbis Peak 8 Hiking Boots" in (await drafted(tmp_path, item)).groups[item.name].ads[0].headlines


@pytest.mark.parametrize(
    ("goal", "description", "wrong"),
    [
        ("Increase sales and bookings", "We are a barber shop.", "Order"),
        ("Book trial flights", "We are a flight school.", "Get Started"),
        ("Get volunteer sign ups and donations", "We are a food bank.", "in Action"),
        ("Book free trial lessons", "We are a swim school.", "Get Started"),
    ],
)
async def test_one_word_makes_no_shop_or_software_of_a_service(tmp_path, goal, description, wrong):
    item = make_item("Skin Fade Haircut", category="Haircuts")
    run = await drafted(tmp_path, item, goal=goal, description=description)
    assert [text for text in run.texts if wrong in text] == []


async def test_a_makers_name_is_not_cut_short(tmp_path):
    item = make_item("Six Rivers Designs Lunar Solo Tent", category="Tents", third_party=True)
    assert [it for it in (await drafted(tmp_path, item)).texts if "Six" in it and "Rivers" not in it] == []


async def test_work_on_a_menu_is_bought_only_with_a_word_of_the_trade(tmp_path):
    names = ("Structural Inspections", "Loft Conversions", "Wall Removal")
    pages = tuple(Page(name, f"{SITE}/{number}") for number, name in enumerate(names))
    said = "We are structural engineers. We draw up sums for loft conversions and wall removal."
    run = await drafted(tmp_path, pages=pages, goal="Get enquiries", description=said)
    assert run.groups.keys() & names == {"Structural Inspections"}


async def test_a_word_of_the_shops_name_is_no_search_alone(tmp_path):
    run = await drafted(
        tmp_path, make_item("Orbis Salon Scissors", category="Scissors"), name="Fine Scissors"
    )
    assert ("orbis salon scissors" in run.keywords, "buy scissors" in run.keywords) == (True, False)


@pytest.mark.parametrize(
    ("title", "language", "search"),
    [
        ("Yerba mate orgánica x 500 g", "es", "yerba mate orgánica"),
        ("Mélange de graines 20 m²", "fr", "mélange de graines"),
        ("Coffee Beans - 250g Bag", "en", "coffee beans"),
        ("Ceramic Coffee Mug. 350ml", "en", "ceramic coffee mug"),
        ('Threaded Stem Caster 1/2"-13', "en", "threaded stem caster"),
        ("Cono arrotolato Riviera (cartone 360 pz)", "it", "cono arrotolato riviera"),
        ("Ração Golden 15kg Gatos Castrados", "pt", "ração golden gatos castrados"),
        ("Regal Eiche B 80 x T 30 x H 200 cm", "de", "regal eiche"),
        ("Cast Iron 26 cm Skillet", "en", "cast iron skillet"),
        ("Forma Redonda Fundo Falso 20x10cm Alumínio", "pt", "forma redonda fundo falso"),
        ("Portant droit chromé L. 150 cm", "fr", "portant droit chromé"),
        ("Gondole murale Optima H 220 x L 100 cm", "fr", "gondole murale optima"),
        ("Strisce depilatorie 7x20 cm, conf. 100 pz", "it", "strisce depilatorie"),
        ("Higrómetro digital Termex H2", "es", "higrómetro digital termex h2"),
    ],
)
async def test_a_size_leaves_no_word_of_its_own_behind(tmp_path, title, language, search):
    run = await drafted(tmp_path, make_item(title, category=""), language=language)
    assert run.groups[title].keywords[0].text == search


async def test_a_proper_name_is_not_cut_in_half(tmp_path):
    item = make_item("Crocifisso di San Damiano da parete", category="")
    run = await drafted(tmp_path, item, make_item("Sedia in legno"), language="it")
    assert [text for text in run.texts if "San" in text and "Damiano" not in text] == []


async def test_a_highlight_stays_with_the_offers_that_it_names_and_a_price_with_its_own(tmp_path):
    offers = (
        "tub repair",
        "clawfoot tub restoration",
        "tile cleaning",
        "tile sealing",
        "sink hire",
        "new taps",
    )
    highlights = ("Tub repair $95", "Standard tub $525", "Tile dries in an hour")
    run = await drafted(tmp_path, offers=offers, highlights=highlights, goal="Get enquiries")
    places = [
        [it for it in offers if said in str(run.groups[it.title()].ads).lower()]
        for said in ("$95", "$525", "dries")
    ]
    assert places == [["tub repair"], [], ["tile cleaning", "tile sealing"]]


async def test_goods_that_only_their_wearer_narrows_are_no_search(tmp_path):
    shelves = ("Men's Boots", "Cowboy Boots")
    catalog = (make_item(f"Orbis {n} Boots", category=it) for n, it in enumerate(shelves))
    assert (await drafted(tmp_path, *catalog)).groups.keys() & shelves == {"Cowboy Boots"}


async def test_a_name_of_three_words_gains_no_departments_noun(tmp_path):
    item = make_item("Orbis Buttermilk Rusks", category="Groceries", notes="One of our groceries.")
    assert (await drafted(tmp_path, item)).groups[item.name].keywords[0].text == "orbis buttermilk rusks"


@pytest.mark.parametrize(
    ("description", "places"),
    [("We are a running shop.", ["road shoes"]), ("We make fitting software.", ["road shoes", "wool socks"])],
)
async def test_a_highlight_that_may_be_about_one_thing_is_kept_to_the_first_offer(
    tmp_path, description, places
):
    offers, highlights = (
        ("road shoes", "wool socks"),
        ("Wide widths in stock", "Free shipping over $75", "$25 Off for new customers"),
    )
    run = await drafted(tmp_path, offers=offers, highlights=highlights, description=description)
    ads = {it: str(run.groups[it.title()].ads) for it in offers}
    assert [it for it in offers if "Wide Widths" in ads[it]] == places
    assert all("Free Shipping" in it and "$25" in it for it in ads.values())
    assert ("Wide widths" in " ".join(run.outcome.notes)) is (len(places) == 1)


async def test_a_price_is_not_shown_for_an_offer_of_almost_the_same_name(tmp_path):
    offers = ("water heater repair", "water heater installation")
    run = await drafted(
        tmp_path, offers=offers, highlights=("Water heater repair from $99",), goal="Get calls"
    )
    assert [it for it in offers if "$99" in str(run.groups[it.title()].ads)] == ["water heater repair"]


@pytest.mark.parametrize(
    ("name", "category", "language", "search"),
    [
        ("Blusa Adele in seta", "Camicie", "it", "blusa adele in seta"),
        ("Turrón de Alicante", "Turrones", "es", "turrón de alicante"),
        ("Jimena", "Cuñas", "es", "cuña jimena"),
    ],
)
async def test_a_shelfs_noun_is_added_only_as_its_own_singular(tmp_path, name, category, language, search):
    run = await drafted(tmp_path, make_item(name, category=category), language=language)
    assert run.groups[name].keywords[0].text == search


@pytest.mark.parametrize(
    "amount", ["90g", "3 Pack", "x12", "(Pack of 3)", "3 Pair", "6 x 75g", "10 m²", "- 100/cs"]
)
async def test_a_packs_price_is_not_shown_as_that_of_one(tmp_path, amount):
    run = await drafted(tmp_path, make_item(f"Wool Yarn {amount}", category="", price="29.00 USD"))
    assert ("Wool Yarn for $29" in run.texts) is (amount == "90g")


async def test_a_price_for_what_is_not_listed_stays_in_the_brands_ad(tmp_path):
    highlights = ("Gutter repair from $60", "Same day skylights from $900", "One-off sweep from $90")
    offers = ("roof repair", "gutter repair")
    run = await drafted(
        tmp_path, name="Harbor Roofing", offers=offers, highlights=highlights, goal="Get calls"
    )
    assert ["$" in str(run.groups[it.title()].ads) for it in offers] == [False, True]


@pytest.mark.parametrize(("goods", "is_blocked"), [("cheese", True), ("sunglasses", False)])
async def test_recipes_are_a_negative_only_beside_food(tmp_path, goods, is_blocked):
    run = await drafted(tmp_path, offers=(f"fine {goods}",), description=f"We sell {goods}.", name="Acme")
    assert ("recipe" in run.negatives) is is_blocked


async def test_a_name_too_long_for_a_headline_stands_in_the_brands_description(tmp_path):
    name = "Harborview Quantity Surveying Partners"
    run = await drafted(tmp_path, name=name, brand_terms=(), goal="Get enquiries")
    assert [text for text in run.texts if name in text]


async def test_a_towns_page_is_no_trademark(tmp_path):
    pages = tuple(Page(it, f"{SITE}/{n}") for n, it in enumerate(("Springfield", "Invisalign")))
    run = await drafted(
        tmp_path, pages=pages, goal="Get calls", description="We offer Invisalign in Springfield."
    )
    assert run.groups.keys() & {each.name for each in pages} == {"Invisalign"}


async def test_where_a_service_is_offered_is_not_what_it_offers(tmp_path):
    names = ("Airport Transfers", "Lake Garda")
    pages = tuple(Page(it, f"{SITE}/{n}") for n, it in enumerate(names))
    said = "We specialise in airport transfers for Lake Garda."
    run = await drafted(tmp_path, pages=pages, goal="Get calls", description=said)
    assert run.groups.keys() & names == {"Airport Transfers"}


async def test_the_summary_names_a_category_that_no_group_is_for(tmp_path):
    catalog = (make_item("Oak Stool", category="Stools"), make_item("Felt Hat", category="Felt Hats"))
    run = await drafted(tmp_path, *catalog, offers=("bar stool", "felt hats"))
    assert "for these categories: Stools. " in " ".join(run.outcome.notes)
