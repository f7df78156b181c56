"""Made-up businesses of every sort, in the six languages."""

from mads_core.google.account import App, Place, Radius
from mads_core.google.assets import Call
from mads_core.input.model import Budget, CatalogItem, Input, Page
from mads_core.support.text import slugify
from tests.support.builders import make_business

SITE = "https://shop.example"
NEARBY = {"locations": (Radius(20, "km", 45.0, 9.0),), "phone": Call("202 555 0100", "US")}


def item(name, category="", notes="", **changes):
    slug = slugify(name) or "item"
    return CatalogItem(slug, name, f"{SITE}/p/{slug}", category, notes=notes, **changes)


def advertiser(name, language, goal, description, *, pages=(), catalog=(), budget=None, more=None, **changes):
    business = make_business(
        **{"brand_terms": (name.lower(),), "url": f"{SITE}/"} | changes,
        name=name,
        language=language,
        goal=goal,
        description=description,
        pages=tuple(Page(page, f"{SITE}/{slugify(page)}") for page in pages),
    )
    return Input(business, budget or Budget(9000, "EUR"), catalog=tuple(catalog), **more or {})


BUSINESSES = {
    "bare": advertiser(
        "Quillfen",
        "en",
        "Get more customers",
        "Bookkeeping for small restaurants.",
        offers=("restaurant bookkeeping",),
    ),
    "garage": advertiser(
        "Marlow & Sons Garage, LLC",
        "en-US",
        "More phone calls for brake repair and oil changes",
        "We are a family-owned auto repair shop in Dayton that has served local drivers since 1988. We "
        "replace brakes and tires, align wheels, and work on all makes. It usually takes a day. We do not "
        "offer free estimates. Loaner cars are free if you book a week ahead.",
        pages=["About Us", "Wheel Alignment", "Book Online", "Service Area", "Contact"],
        offers=("brake repair", "wheel alignment"),
        **NEARBY | {"locations": (Radius(20, "km", 39.76, -84.19),)},
    ),
    "app": advertiser(
        "Pennywren",
        "en-GB",
        "Get installs of our budgeting app",
        "Pennywren is a budgeting app for couples. It links your accounts and splits shared bills. Free for"
        " 30 days, then £4 a month. Works on iPhone and Android. Your data stays encrypted, and we show no "
        "adverts.",
        pages=["Pricing", "Features", "Expense Tracker", "Blog"],
        offers=("budgeting app",),
        more={"apps": (App("google_play", "example.pennywren"),)},
    ),
    "bikes": advertiser(
        "Fernhill Cycles",
        "en",
        "Sell gravel bikes and accessories online",
        "Fernhill Cycles builds steel gravel bikes by hand in Vermont and ships them fully assembled. Every"
        " bike comes with a 5-year frame warranty, and returns are free within 30 days.",
        catalog=[
            item("Ridgeway", "Bikes", "Steel gravel bike with clearance for 50 mm tires. Weighs 10.2 kg."),
            item("Ridgeway SL Titanium Adventure Frameset with Carbon Fork (2026, 54 cm)", "Bikes"),
            item("Aero Lid™ – Matte Black | M/L", "Helmets", "It is light. Fits heads of 54 to 60 cm."),
            item("Bolt (10x)", "Accessories", "Stainless steel, metric thread"),
            item("Tile 2 m²", "Accessories"),
            item("Zephyrine GP5000 Tire", "Accessories", third_party=True),
        ],
    ),
    "dentista": advertiser(
        "Clínica Sorriso Alto",
        "pt-BR",
        "Receber mais agendamentos de implante dentário em Campinas",
        "Somos uma clínica odontológica em Campinas desde 2005. Oferecemos clareamento dental, aparelho "
        "ortodôntico e limpeza. Atendemos aos sábados e aceitamos convênios. Estacionamento no local.",
        pages=["Quem Somos", "Implantes", "Contato"],
        offers=("implante dentário", "clareamento dental"),
        restricted=("healthcare",),
        budget=Budget(20000, "BRL"),
        **NEARBY,
    ),
    "aceite": advertiser(
        "Almazara El Cerrillo",
        "es-ES",
        "Vender aceite de oliva por internet",
        "Almazara El Cerrillo elabora aceite de oliva virgen extra en Jaén. Cosecha temprana y extracción "
        "en frío. Envío gratis a partir de 50 €. Enviamos en 48 horas y embotellamos bajo pedido.",
        pages=["Nuestra historia", "Regalos", "Envíos"],
        catalog=[
            item("Picual", "Aceites", "Aceite intenso con notas de tomate. Botella de 500 ml."),
            item("Arbequina 500 ml", "Aceites", "Suave y frutado. Ideal para pescados."),
            item("Aceitunas aliñadas", "Conservas", "Receta de la casa."),
        ],
    ),
    "serrurier": advertiser(
        "Serrurerie Valcourt",
        "fr-FR",
        "Recevoir des appels pour l'ouverture de porte à Lyon",
        "Serrurerie Valcourt est un serrurier à Lyon depuis 1998. Nous installons des portes blindées et "
        "nous remplaçons les serrures. Devis gratuit. Intervention en 30 minutes, sauf le dimanche. Artisan"
        " agréé.",
        pages=["Dépannage", "Porte blindée", "Tarifs", "Contact"],
        **NEARBY,
    ),
    "savons": advertiser(
        "L'Atelier d'Oriane",
        "fr",
        "Vendre des savons artisanaux en ligne",
        "Nous fabriquons des savons saponifiés à froid en Provence. Livraison offerte dès 45 €. Sans huile "
        "de palme. Emballage en papier recyclé.",
        catalog=[
            item("Lavande", "Savons", "Savon doux avec de la lavande fine. Pour peaux sensibles."),
            item("Shampoing solide à l'ortie", "Cheveux"),
            item("Porte-savon en olivier", "Accessoires"),
        ],
    ),
    "tee": advertiser(
        "Teehaus Morgenlicht GmbH",
        "de-DE",
        "Mehr Tee und Zubehör online verkaufen",
        "Teehaus Morgenlicht ist ein Teeladen aus Bremen. Wir verkaufen losen Tee aus kleinen Gärten. "
        "Versandkostenfrei ab 39 €. Wir packen von Hand und liefern in 2 Tagen. Seit 1994 in Familienhand.",
        pages=["Über uns", "Versand", "Tee-Abo"],
        catalog=[
            item("Sencha", "Grüner Tee", "Frisch und grasig. Aus Kagoshima."),
            item("Drachenbrunnen", "Grüner Tee", "Mild mit nussiger Note."),
            item("Ostfriesenmischung", "Schwarztee", "Kräftig und malzig."),
            item("Gusseisenkanne 0,8 l", "Zubehör"),
        ],
    ),
    "elektriker": advertiser(
        "Elektro Brandhuber",
        "de",
        "Mehr Anfragen für Elektroinstallation in Augsburg",
        "Wir sind ein Elektriker mit 12 Mitarbeitern. Wir installieren Wallboxen und Photovoltaikanlagen. "
        "Meisterbetrieb seit 1975. Festpreis nach Besichtigung.",
        pages=["E-Check", "Smart Home", "Impressum"],
        offers=("Elektriker", "Wallbox Installation"),
        locations=(Place("Augsburg,Bavaria,Germany"),),
    ),
    "scuola": advertiser(
        "Scuola Ondaverde",
        "it-IT",
        "Ricevere più prenotazioni per i corsi di vela a Genova",
        "Scuola Ondaverde è una scuola di vela attiva dal 2001. Offriamo corsi per bambini, patente nautica"
        " e uscite in barca. Istruttori federali. Gruppi di massimo 5 allievi.",
        pages=["Chi siamo", "Patente nautica", "Prezzi"],
        **NEARBY,
    ),
}
