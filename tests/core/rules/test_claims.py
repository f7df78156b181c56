import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.drafting.drafts import BrandKit
from mads_core.drafting.resolve import resolve_account
from mads_core.google.assets import Callout, Sitelink
from mads_core.input.model import Focus, Page
from mads_core.issues import errors_in
from mads_core.rules import Claim, Rulebook
from tests.support.builders import KIT, SITE, make_business, make_input, make_item
from tests.support.drafting import (
    found,
    group_draft,
    make_assets,
    make_drafts,
    planned_campaign,
    planned_group,
)
from tests.support.mugs import Shop

NOTHING = "A family business."


def passes(language, facts, text):
    business = make_business(language=language, description=facts, goal="Leads", pages=())
    return Rulebook(make_input(business=business)).text_is_fit(text)


@pytest.mark.parametrize(
    ("language", "text", "holds_it", "near_miss"),
    [
        ("en", "Free Shipping Over $40", "Shipping on orders over $40 is free.", "Free shipping over $50."),
        ("en", "$25 Off", "A discount of 25 USD.", "We give discounts within 25 miles."),
        ("en", "20% Off", "Members get a twenty percent discount.", "Members save $20."),
        ("en", "-20% on Tea", "All tea is 20% off.", "We discount 20 teas."),
        ("en", "Save 10%", "Discounts of 10-20%.", "Discounts for 10 days."),
        ("en", "Save 10%", "Take 5, 10 or 15 percent off.", "Save $10 on 5% of our teas."),
        ("en", "Up to $20", "Tins cost $10-20.", "Tins cost $10 and hold 20 cups."),
        ("en", "From $4.50", "Tins start at 4,5 dollars.", "Tins start at $450."),
        ("en", "Tins Under $20", "Tins cost $18.", "Tins cost $22."),
        ("en", "Over 95% Pass", "Our pass rate is 97%.", "Our pass rate is 92%."),
        ("en", "Up to 30% Off", "Up to 30% off.", "Up to 20% off."),
        ("en", "50% Off Your First Box", "The first box is half price.", "The first box is 15% off."),
        ("en", "Save $20, or 20%", "Was $100, now $80.", "Was $100, now $85."),
        ("en", "$2M Recovered", "We have recovered $2 million.", "We have recovered $2,000."),
        ("en", "£40 Mats", "Mats cost 40 GBP.", "Mats cost $40."),
        ("en", "{KeyWord:Tea at $5}", "Tea is $5.", NOTHING),
        ("pt-BR", "A partir de R$ 1.299,90", "Custa 1299.90 reais.", "Custa R$ 1.299,00."),
        ("pt-BR", "10% OFF no Pix", "Dez por cento de desconto no Pix.", "Dez sabores com desconto."),
        ("es", "Desde 30 €", "Entre 30 y 50 euros.", "Entre 30 y 50 personas."),
        ("fr", "Menu à 19€90", "Le menu coûte 19,90 €.", "Le menu coûte 19 €."),
        ("fr", "-75 % sur le thé", "Une remise de soixante-quinze pour cent.", "Une remise de 75 €."),
        ("de", "Ab 25 €", "Ab fünfundzwanzig Euro.", "Seit 25 Jahren."),
        ("de", "Bis 1,5 Mio. €", "Versichert bis 1.500.000 Euro.", "Versichert bis 15.000 Euro."),
        ("it", "Sconto del 21%", "Uno sconto del ventuno per cento.", "Uno sconto di 21 euro."),
        ("ja", "送料５００円", "送料は500円です。", "送料は800円です。"),
        ("ar", "خصم ٢٠٪", "خصم 20% للجميع", "خصم 30% للجميع"),
        ("hi", "₹1,00,000 से", "कीमत 100000 INR", "कीमत 10000 INR"),
        ("hu", "Csak 20 €", "Húsz, azaz 20 euróba kerül.", "30 euróba kerül."),
        ("da", "Fra 199 kr.", "Prisen er DKK 199.", "Prisen er 199 €."),
    ],
)
def test_a_price_or_a_percentage_needs_a_fact_that_holds_it(language, text, holds_it, near_miss):
    assert passes(language, holds_it, text)
    assert not passes(language, near_miss, text)


@pytest.mark.parametrize(
    "text",
    [
        "Open Until 5.30pm",
        "Two Months to Return",
        "Over 300 Reviews",
        "Free Estimates",
        "100% Wool",
        "$0 Down",
    ],
)
def test_what_a_fact_may_say_in_other_words_is_left_to_the_auditor(text):
    assert passes("en", NOTHING, text)


def test_the_message_quotes_each_amount_as_it_was_written():
    kit = BrandKit(("20% Off From USD 5", *KIT.headlines), KIT.descriptions)
    (issue,) = Rulebook(make_input()).brand_kit(kit)
    assert (issue.code, issue.path) == ("E41", "headlines[0]")
    assert 'claims "20%" and "USD 5"' in issue.message


def test_the_name_goal_pages_highlights_and_focus_are_facts_and_research_and_avoid_are_not():
    business = make_business(
        name="$11 Tea",
        goal="Sell $12 teas",
        pages=(Page("Gifts at $13", f"{SITE}/21"),),
        highlights=("Tins from $15",),
        avoid=("$22",),
    )
    rules = Rulebook(make_input(business=business, research="$23", focus=Focus("Box at $14", (SITE,))))
    assert [number for number in range(11, 24) if rules.text_is_fit(f"${number} Teas")] == [*range(11, 16)]


def test_the_kit_draws_on_the_business_a_group_and_a_sitelink_on_their_items_and_a_callout_on_everything():
    sencha, other = make_item("Sencha", price="12.00 USD"), make_item("Dragon Well", notes="Now 15% off.")
    rules = Rulebook(make_input(catalog=(sencha, other)))
    texts = ("Sencha Tea at $12", "Sencha 15% Off", "Only $13")
    kit = BrandKit((*texts, *KIT.headlines[:5]), KIT.descriptions)
    group = rules.ad_group(planned_campaign(), planned_group(), group_draft(headlines=texts), KIT, ())
    links = (Sitelink("Tea at $12", sencha.url), Sitelink("Tins at $12", other.url))
    assets = make_assets(callouts=tuple(map(Callout, texts)), sitelinks=links)
    assert found(rules.brand_kit(kit)) == [f"E41 headlines[{index}]" for index in range(3)]
    assert found(errors_in(group)) == ["E41 rsa.headlines[1]", "E41 rsa.headlines[2]"]
    assert [each for each in found(rules.assets(planned_campaign(), assets, ())) if "E41" in each] == [
        "E41 sitelinks[1].text",
        "E41 callouts[2]",
    ]


def test_each_claim_is_listed_beside_the_fact_of_its_own_item():
    business = make_business(description="We sell tea. Shipping is free. Ask us anything.")
    notes = "Picked by hand in spring."
    catalog = [make_item(name, price="12.00 USD", notes=notes) for name in ("Assam", "Sencha")]
    advertiser = make_input(business=business, catalog=tuple(catalog))
    kit = BrandKit(("Free Shipping", *KIT.headlines), KIT.descriptions)
    texts = ("Sencha at $12", "Picked in Spring", "Loved by 500 Cafes", "Sencha")
    drafts = make_drafts(groups=[group_draft(headlines=texts)], kit=kit)
    drafts.campaigns["teas"].assets = (Sitelink("Tins at $12", catalog[1].url),)
    assert set(Rulebook(advertiser).claims(resolve_account(advertiser, drafts), kit)) == {
        Claim("Free Shipping", "Free Shipping", "Shipping is free."),
        Claim("Sencha at $12", "$12", "Sencha: 12.00 USD", "Teas", "Sencha"),
        Claim("Picked in Spring", "Picked in Spring", f"Sencha: {notes}", "Teas", "Sencha"),
        Claim("Loved by 500 Cafes", "500", "", "Teas", "Sencha"),
        Claim("Tins at $12", "$12", "Sencha: 12.00 USD", "Teas"),
    }


PIECES = [
    *("under ", "over ", "0", "m", "usd ", "half ", "ten ", "mil ", "10", "1.000", "#1", "24/7"),
    *"$%€,.- k٣½²İß\n{}",
]


@given(
    st.sampled_from(["en", "pt", "es", "fr", "de", "it", "ja"]),
    st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map("".join)),
)
def test_no_text_breaks_the_reader_whether_it_is_a_fact_or_a_claim(language, text):
    advertiser = make_input(
        business=make_business(language=language), catalog=(make_item("Tea", notes=text),)
    )
    issues = Rulebook(advertiser).assets(
        planned_campaign(), make_assets(callouts=(Callout(text), Callout("Tea"))), ()
    )
    assert all(issue.message for issue in issues)


async def test_of_a_patterns_ads_only_the_first_few_are_listed(tmp_path):
    shop = Shop(tmp_path, [f"Glaze {one}{other}n Mug" for one in "BCDFGHJKLMNP" for other in "aeiou"])
    outcome = await shop.generate(max_ad_groups=100)
    claims = Rulebook(outcome.input).claims(outcome.account, outcome.drafts.brand_kit)
    filled = {
        group.name for each in outcome.account.campaigns for group in each.groups if group.origin == "pattern"
    }
    assert (len(filled) > 20, len(filled & {each.group for each in claims})) == (True, 10)
    assert "only each category's first 10" in (outcome.run_dir / "report.md").read_text("utf-8")
