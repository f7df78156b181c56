import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.drafting.drafts import Role
from mads_core.drafting.short_names import ShortNames
from mads_core.google import limits
from mads_core.support.text import length
from tests.support.builders import make_business, make_input, make_item


def names_of(*titles, language="en", category="", **changes):
    items = tuple(make_item(title, category=category, id=str(n), **changes) for n, title in enumerate(titles))
    advertiser = make_input(business=make_business(language=language), catalog=items)
    return list(ShortNames(advertiser).suggested(items).values())


@pytest.mark.parametrize(
    ("title", "category", "expected"),
    [
        ("Dragon Well", "", "Dragon Well"),
        ("NEW! Fernway Ridge IV Men's 2026", "", "Men's Fernway Ridge IV"),
        ("Fernway Ridge (Women's) - Black/Slate, Size 10.5", "", "Women's Fernway Ridge"),
        ("FERNWAY RIDGE GTX TENT (2025)", "Tents", "Fernway Ridge GTX Tent"),
        ("Ember™ Camp Stove #62436 [CLEARANCE]", "", "Ember Camp Stove"),
        ("Oak Shelf | SKU: AB-1", "", "Oak Shelf"),
        ("Leaf House | Smoked Tea 250 g", "", "Smoked Tea"),
        ("LAPTOP STAND VB-LS-2041", "Stands", "Laptop Stand"),
        ("Oak Flooring (per sq ft)", "", "Oak Flooring (per Sq Ft)"),
        ("Linen Sofa - Swatch", "Sofas", "Linen Sofa (Swatch)"),
        ("Ridge Tent w/ Footprint - Green", "", "Ridge Tent"),
        ("Night Owl - Black Hoodie", "Hoodies", "Night Owl Black Hoodie"),
        ("Oak Rack Art.-Nr. 40100", "", "Oak Rack"),
        ("Cured Ham (approx. 5 kg)", "", "Cured Ham"),
        ("Ham Stand + Knife", "", "Ham Stand & Knife"),
        ('Bubble Mailer 8.5" x 12" - 100/cs', "", "Bubble Mailer"),
        ("Corrugated Box 12x12x12 (25/bundle)", "", "Corrugated Box"),
        ("4x4 Recovery Strap", "", "4x4 Recovery Strap"),
        ("Parachute Adams #14-#18", "", "Parachute Adams"),
        ("TN-2420 Toner Cartridge", "", "TN-2420 Toner Cartridge"),
        ("Rain Jacket 12 UK", "", "Rain Jacket"),
        ('Detector with 11" & 6" Coils', "", "Detector with Coils"),
        ("Vitamin A & E Cream 50 ml", "", "Vitamin A & E Cream"),
        ("Heavy Tape Gun TG-200", "", "Heavy Tape Gun"),
        ("3M Sealing Tape 48mm", "", "3M Sealing Tape"),
        ("Glazed Vase h 30 cm", "", "Glazed Vase"),
        ("Serving Plate Ø 40", "", "Serving Plate"),
        ("City Helmet Size 56-60", "", "City Helmet"),
        ("Gravel Bike 54cm Forest Green", "", "Gravel Bike"),
        ("Typewriter Ribbon Black/Red", "", "Typewriter Ribbon"),
        ("Bolster Bed 120x90cm", "", "Bolster Bed"),
        ("Hive Frames x50", "", "Hive Frames"),
        ("Rope Lead 1.8m (Ochre) SH-RL18", "", "Rope Lead"),
        ("Linen Sofa - Cover, Grey", "Sofas", "Linen Sofa (Cover)"),
        ("Brook Rod 7'6\" #3", "", "Brook Rod"),
        ("Bee Jacket Size S-XXL", "", "Bee Jacket"),
        ("Piccolo Cup, Set of 2", "", "Piccolo Cup (Set of 2)"),
        ("Caraway Kraut - 2kg Tub", "", "Caraway Kraut"),
        ("Sauna Heater w/ Built-In Controls", "", "Sauna Heater"),
        ("Cured Ham 7,5-8 kg", "", "Cured Ham"),
        ("Tasting Case 3 x 250 ml", "", "Tasting Case"),
        ("Sofa Throw 2,10 x 1,40m", "", "Sofa Throw"),
        ("Bath Sheet 600 g/m²", "", "Bath Sheet"),
        ("Suporte p/ Celular", "", "Suporte P/ Celular"),
        ("Rose 'Munstead Wood'", "", "Rose Munstead Wood"),
        ("Rock 'n' Roll Mug", "", "Rock 'n' Roll Mug"),
        ("TT-3092 LAMBSWOOL ROLL NECK JUMPER CHARCOAL", "", "Lambswool Roll Neck Jumper"),
        ("WOMENS CORD TROUSERS RUST SIZE 10 TT4410", "", "Womens Cord Trousers"),
        ("Walking Socks 3 Pack Grey UK 9-11", "", "Walking Socks"),
        ("Men's Waxed Jacket Olive XXL", "", "Men's Waxed Jacket"),
        ("Boys' Fleece Hoodie Age 9-10", "", "Boys' Fleece Hoodie"),
        ("MA-1 Bomber Jacket", "", "MA-1 Bomber Jacket"),
        ("Tea Bags 100", "", "Tea Bags 100"),
        ("CB500 Fuel Cap", "", "CB500 Fuel Cap"),
        ("Bulk Bag Sand", "", "Bulk Bag Sand"),
        ("Wool Jumper COD VM204", "", "Wool Jumper"),
        ("Canvas Wall Art 101", "", "Canvas Wall Art 101"),
        ("Wool Jumper Art 204", "", "Wool Jumper"),
        ("Mustard Omas Art 190 ml", "", "Mustard Omas Art"),
        ("Golf Tee White 100", "", "Golf Tee White 100"),
        ("Trench Coat Black M", "", "Trench Coat"),
        ("Midi Dress Black 12", "", "Midi Dress"),
        ("Wool Socks Black 12", "", "Wool Socks Black 12"),
        ("Barbecue Charcoal", "", "Barbecue Charcoal"),
        ("Coat Hook Black", "", "Coat Hook Black"),
        ("Abstract Wall Art 50x70", "", "Abstract Wall Art"),
        ("Smoked Cod 400g", "", "Smoked Cod"),
        ("Biscuit Tin 20 cm", "", "Biscuit Tin"),
        ("Trail Shoes for Men", "", "Trail Shoes for Men"),
        ("iPhone 15 USB-C Case", "", "iPhone 15 USB-C Case"),
    ],
)
def test_a_title_loses_what_nobody_types_and_keeps_its_subject(title, category, expected):
    assert names_of(title, category=category)[0].text == expected


@pytest.mark.parametrize(
    ("title", "category", "language", "shorter"),
    [
        ("Aural WH-100X5 Noise Cancelling Headphones", "Headphones", "en", ["Headphones"]),
        ("Aural WH-100X5 Headphones Replacement Cable", "Headphones", "en", []),
        ("Replacement Cable for Aural Headphones", "Headphones", "en", []),
        ("Black Pepper & Sea Salt Oat Crackers", "", "en", []),
        ("Garage Door Replacement & Installation", "", "en", ["Garage Door Replacement"]),
        ("Mesa de Jantar Araucária 6 Lugares", "Sala de Jantar", "pt", []),
        ("Instalação de ar condicionado com garantia", "", "pt", ["Instalação de ar condicionado"]),
    ],
)
def test_a_long_name_stays_whole_and_is_cut_only_to_what_is_surely_true(title, category, language, shorter):
    (name,) = names_of(title, category=category, language=language)
    assert (name.typed, list(name.forms)) == (title, [title, *shorter])


def test_neighbours_keep_what_tells_them_apart_and_twins_gain_nothing():
    names = names_of(
        "Harbor Mug - Blue, 12 oz", "Harbor Mug - White, 12 oz", "Jar 1 l", "Jar 2 l", "Cup", "Cup"
    )
    assert [each.typed for each in names] == [
        "Harbor Mug Blue",
        "Harbor Mug White",
        "Jar 1 l",
        "Jar 2 l",
        "Cup",
        "Cup",
    ]


def test_the_advertisers_short_name_wins():
    (name,) = names_of("GIFT CARD 50", short_name="KILN gift card")
    assert (name.text, name.role) == ("KILN gift card", Role.PRODUCT)
    assert names_of("GIFT CARD 50")[0].role is Role.UNSEARCHED


WORDS = "for with & - | ( ) [NEW] NEW! Men's MEN'S 2 XL 12 oz SKU #123 Tent tent 緑茶 ™ , de Repair . w/ 2026"


@given(st.lists(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14).map(" ".join), max_size=4))
@pytest.mark.parametrize("language", ["en", "pt", "ja"])
def test_any_shorter_form_fits_a_headline(language, titles):
    names = names_of(*titles, language=language, category="Tents")
    assert all(length(form) <= limits.HEADLINE for name in names for form in name.shorter)


@pytest.mark.parametrize(
    ("title", "word", "language"),
    [
        ("Aural WH-100X5 - Open Box", "Open Box", "en"),
        ("Pixa Phone 13 128GB (REFURBISHED)", "Refurbished", "en"),
        ("Lab-Grown Diamond Solitaire Engagement Ring", "Lab-Grown", "en"),
        ("Vin rosé pétillant de la vallée du Rhône sans alcool", "sans alcool", "fr"),
    ],
)
def test_no_form_of_a_name_promises_another_thing(title, word, language):
    (name,) = names_of(title, language=language)
    assert [each for each in (*name.forms, name.typed) if word not in each] == []


def test_a_year_stays_where_it_tells_two_items_apart():
    assert [each.text for each in names_of("Barolo Riserva 2020", "Barolo Riserva 2021")] == [
        "Barolo Riserva 2020",
        "Barolo Riserva 2021",
    ]


def test_garments_that_would_share_a_name_keep_their_whole_variant():
    titles = ["Wool Hat Dark Green", "Wool Hat Navy", "Linen Shirt Size M", "Linen Shirt Size L"]
    assert [each.text for each in names_of(*titles)] == titles
