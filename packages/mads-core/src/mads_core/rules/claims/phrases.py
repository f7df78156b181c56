"""The offers and credentials that need a fact, as patterns over folded text.

Each has a row per language. The English row applies in every language, since ads borrow from it, so it
holds no word that means something else in the other five.
"""

_AMOUNT = r"(?:[a-z]{0,2}[$€£] ?\d|\d[\d.,]* ?(?:%|[$€£]|percent|euro|reais))"

CLAIMS: dict[str, dict[str, str]] = {
    "discount": {
        "en": r"discount(?:s|ed)?|coupons?|promo(?: codes?)?|clearance(?= sale| deal| price| on |$)"
        r"|special offers?"
        r"|(?:on|big|flash|summer|winter|spring|holiday|friday) sale|sale (?:prices?|ends|now|on now)"
        rf"|reduced prices?|save(?= (?:up to )?{_AMOUNT})|(?:percent|dollars) off"
        r"|(?:[a-z]{0,2}[$€£] ?)?\d[\d.,]* ?[%€]? ?off(?!-| (?:road|grid))",
        "pt": r"descontos?|cupo(?:m|ns)|promoc(?:ao|oes)|liquidacao|em oferta"
        r"|ofertas? (?:especia(?:l|is)|relampago)"
        rf"|(?:economize|poupe)(?= (?:ate )?{_AMOUNT})",
        "es": r"descuentos?|dto|cupon(?:es)?|rebajas?|promocion(?:es)?|en oferta|ofertas? especial(?:es)?"
        r"|liquidacion(?! de (?:impuestos|herencias?|sociedad))"
        rf"|ahorr[ae](?= (?:hasta )?(?:un )?{_AMOUNT})",
        "fr": r"remises?(?! (?:en|a) )|(?<=de )reduction|reductions|rabais|soldes|promos|promotions?"
        rf"|prix reduits?|destockage|economisez(?= (?:jusqu'a )?{_AMOUNT})",
        "de": r"\w*rabatt\w*|gutscheincodes?|sonderangebote?|reduzierte? preise?|im angebot"
        r"|(?:jetzt|stark) reduziert\w*|gutschein(?= sichern)"
        rf"|spare?n?(?= (?:sie )?(?:bis zu )?{_AMOUNT})",
        "it": r"scont[oi]|scontat[oaie]|saldi|promozion[ei]|in offerta"
        rf"|risparmia(?= (?:fino al? )?(?:il )?{_AMOUNT})",
    },
    "half price": {
        "en": r"half[ -](?:price|off)",
        "pt": r"metade do preco",
        "es": r"mitad de precio",
        "fr": r"moitie prix",
        "de": r"halbe[nr] preis",
        "it": r"meta prezzo",
    },
    "two for one": {
        "en": r"buy (?:one|1),? get (?:one|1)|bogo|(?:two|2)[ -]for[ -](?:one|1)",
        "pt": r"compre (?:um|uma|1),? (?:e )?(?:leve|ganhe) (?:outr[oa]|dois|duas|2)",
    },
    "cash back": {"en": r"cash[ -]?back|rebates?"},
    "no hidden fees": {
        "en": r"no (?:hidden|surprise) (?:fees?|costs?|charges?)",
        "pt": r"sem (?:taxas|custos) (?:ocult|escondid)[oa]s",
        "fr": r"sans frais caches",
        "de": r"(?:ohne|keine) versteckten? (?:kosten|gebuhren)",
        "it": r"senza costi nascosti",
    },
    "cancel anytime": {
        "en": r"cancel(?:l?ed)?(?: or \w+)? (?:at )?any ?time|cancel whenever",
        "pt": r"cancel(?:e|ar) (?:quando quiser|a qualquer momento)",
        "es": r"cancelar? (?:cuando quieras|en cualquier momento)",
        "de": r"jederzeit (?:kundbar|kundigen)",
    },
    "no down payment": {"en": r"zero down|no money down|no down payment"},
    "decades": {"en": r"decades(?= of (?:\w+ )?(?:experience|expertise|service))"},
    "money back": {
        "en": r"money[ -]back|full refunds?|risk[ -]free",
        "pt": r"dinheiro de volta|reembolso (?:total|integral)|devolvemos (?:o )?(?:seu )?dinheiro",
        "es": r"devolucion de(?:l| tu| su) dinero|reembolso (?:total|completo)"
        r"|devolvemos (?:el|tu|su) dinero",
        "fr": r"rembours(?:ee?s?|ons|ement integral)",
        "de": r"geld[ -]zuruck|volle ruckerstattung",
        "it": r"rimbors(?:o totale|o completo|at[oi]|iamo)",
    },
    "lowest price": {
        "en": r"(?:lowest|best|cheapest|unbeatable) (?:prices?|rates?)|price[ -]match(?:ing)?"
        r"|cheapest(?= in | around)",
        "pt": r"(?:menor|melhor)(?:es)? precos?|cobrimos qualquer oferta",
        "es": r"mejor(?:es)? precios?|precios? mas bajos?",
        "fr": r"meilleurs? prix|prix les? plus bas",
        "de": r"(?:best|tiefst?)preis\w*|(?:beste|gunstigste|niedrigste)[nr]? preise?",
        "it": r"miglior[ei]? prezz[oi]|prezz[oi] piu bass[oi]",
    },
    "guarantee": {
        "en": r"guarantee[ds]?|warrant(?:y|ies)",
        "pt": r"garantias?|garantid[oa]s?|garantimos",
        "es": r"garantias?|garantizad[oa]s?|garantizamos",
        "fr": r"garanti(?:e?s?|ssons)",
        "de": r"\w*garantie\w*",
        "it": r"garanzi[ae]|garantit[oaie]|garantiamo",
    },
    "lifetime guarantee": {
        "en": r"lifetime(?= (?:\w+ )?(?:guarantee|warranty))|(?<=guaranteed )for life",
        "pt": r"vitalici[oa]",
        "es": r"(?<=garantia )de por vida",
        "fr": r"(?<=garantie )a vie",
        "de": r"lebenslange(?= garantie)",
        "it": r"(?<=garanzia )a vita",
    },
    "financing": {
        "en": r"financing|interest[ -]free|no interest|pay later|payment plans?|install?ments|pay monthly",
        "pt": r"sem juros|financiamento|parcelamento",
        "es": r"sin intereses|financiacion|financiamiento",
        "fr": r"fois sans frais|financement",
        "de": r"ratenzahlung|finanzierung|zinsfrei",
        "it": r"tasso zero|senza interessi|finanziament[oi]",
    },
    "limited time": {
        "en": r"limited[ -]time|today only|while (?:stocks?|supplies) lasts?|last chance",
        "pt": r"tempo limitado|so hoje|ultimas unidades",
        "es": r"tiempo limitado|solo hoy|ultimas unidades",
        "fr": r"(?:duree|offre) limitee|derniere chance",
        "de": r"nur heute|nur fur kurze zeit|solange der vorrat reicht",
        "it": r"tempo limitato|solo oggi|ultimi pezzi",
    },
    "same day": {
        "en": r"same[ -]day",
        "pt": r"mesmo dia",
        "es": r"mismo dia",
        "fr": r"jour meme",
        "de": r"(?:selben|gleichen) tag|taggleich\w*",
        "it": r"in giornata|stesso giorno",
    },
    "next day": {
        "en": r"next[ -](?:business |working )?day|overnight (?:shipping|delivery)",
        "pt": r"dia (?:util )?seguinte",
        "es": r"dia siguiente",
        "fr": r"lendemain",
        "de": r"nachsten (?:werk)?tag",
        "it": r"giorno (?:dopo|successivo)",
    },
    "always open": {
        "en": r"24 ?h? ?[/x-] ?7|a?round[ -]the[ -]clock|24 hours a day|open 24 hours",
        "pt": r"24 ?h(?:oras)? por dia",
        "es": r"24 horas (?:al|del) dia",
        "fr": r"24 ?h? ?(?:/|sur) ?24",
        "de": r"rund um die uhr",
        "it": r"24 ore su 24",
    },
    "certified": {
        "en": r"certified|certifications?|accredit(?:ed|ation)",
        "pt": r"certificad[oa]s?|certificac(?:ao|oes)|credenciad[oa]s?",
        "es": r"certificad[oa]s?|certificacion(?:es)?|acreditad[oa]s?",
        "fr": r"certifiee?s?|accreditee?s?",
        "de": r"\w*zertifi(?:ziert|kat)\w*|akkreditiert\w*|tuv[ -]gepruft\w*|meisterbetrieb",
        "it": r"certificat[oaie]|certificazion[ei]|accreditat[oaie]",
    },
    "licensed": {
        "en": r"licen[sc]ed",
        "pt": r"licenciad[oa]s?",
        "es": r"con licencia|colegiad[oa]s?",
        "fr": r"agreee?s?",
        "de": r"lizenziert\w*|staatlich anerkannt\w*",
        "it": r"con licenza|abilitat[oaie]",
    },
    "insured": {
        "en": r"insured",
        "pt": r"segurad[oa]s",
        "es": r"(?:totalmente|y) asegurad[oa]s?",
        "de": r"versichert(?:e[nmrs]?)?",
        "it": r"(?:e|completamente) assicurat[oaie]",
    },
    "authorized": {
        "en": r"authori[sz]ed|official (?:dealer|distributor|reseller|partner|retailer)s?",
        "pt": r"autorizad[oa]s?|(?:revendedor|distribuidor)a? oficial",
        "es": r"autorizad[oa]s?|distribuidora? oficial",
        "fr": r"(?:revendeur|distributeur|partenaire) officiel",
        "de": r"autorisiert\w*|vertragshandler",
        "it": r"autorizzat[oaie]|rivenditore ufficiale",
    },
    "award": {
        "en": r"award(?:[ -]winning|s|ed)?|prize[ -]?winning",
        "pt": r"premiad[oa]s?|premios?",
        "es": r"premiad[oa]s?|galardonad[oa]s?|premios?",
        "fr": r"primee?s?(?<!prime)(?<!primes)|medaillee?s?|laureate?s?",
        "de": r"preisgekront\w*|pramiert\w*|testsieger\w*",
        "it": r"(?:pluri)?premiat[oaie]|premio",
    },
    "number one": {
        "en": r"(?:# ?|n[or]?[.°] ?|no ?(?=1\b)|number[ -])(?:1|one)(?![.,]?\d)"
        r"|market[ -]lead(?:er|ing)",
        "pt": r"numero (?:1|um)|lider(?:es)? (?:de|do|no) mercado",
        "es": r"numero (?:1|uno)|lider(?:es)? (?:del|en el) mercado",
        "fr": r"numero (?:1|un)|leader du marche",
        "de": r"nummer (?:1|eins)|marktfuhrer\w*",
        "it": r"numero (?:1|uno)|leader d(?:i|el) mercato",
    },
    "top rated": {
        "en": r"(?:top|best|highest|highly)[ -]rated|voted best",
        "pt": r"(?:mais bem|melhor) avaliad[oa]s?",
        "es": r"mejor valorad[oa]s?",
        "fr": r"mieux notee?s?",
        "de": r"(?:top|best)[ -]?bewertet\w*",
        "it": r"piu votat[oaie]",
    },
    "many customers": {
        "en": r"(?:trusted|loved|used) by (?:thousands|millions)"
        r"|(?:hundreds|thousands|millions) of (?:\w+ )?(?:customers|clients|users|reviews)",
        "pt": r"(?:centenas|milhares) de (?:clientes|usuarios|avaliacoes)",
        "es": r"(?:cientos|miles) de (?:clientes|usuarios|opiniones)",
        "fr": r"(?:centaines|milliers) d(?:e clients|'utilisateurs|'avis)",
        "de": r"(?:hunderte|tausende)n? (?:\w+ )?(?:kunden|nutzern?|bewertungen)",
        "it": r"(?:centinaia|migliaia) di (?:clienti|utenti|recensioni)",
    },
    "best seller": {
        "en": r"(?:best|top)[ -]?sell(?:ers?|ing)",
        "pt": r"mais vendid[oa]s?",
        "es": r"mas vendid[oa]s?",
        "fr": r"meilleures? ventes?|plus vendue?s?",
        "de": r"meistverkauft\w*",
        "it": r"piu vendut[oaie]",
    },
    "proven": {
        "en": r"(?:clinically|scientifically|dermatologically|dermatologist)[ -](?:proven|tested)"
        r"|fda[ -](?:approved|cleared)",
        "pt": r"(?:clinicamente|cientificamente|dermatologicamente) (?:comprovad|testad)[oa]s?",
        "es": r"(?:clinicamente|cientificamente|dermatologicamente) (?:probad|testad)[oa]s?",
        "fr": r"(?:cliniquement|scientifiquement) (?:prouve|teste)e?s?",
        "de": r"(?:klinisch|wissenschaftlich|dermatologisch) (?:bewiesen|getestet|belegt)\w*",
        "it": r"(?:clinicamente|scientificamente|dermatologicamente) (?:provat|testat)[oaie]",
    },
    "patented": {
        "en": r"patented",
        "pt": r"patentead[oa]s?",
        "es": r"patentad[oa]s?",
        "fr": r"brevetee?s?",
        "de": r"patentiert\w*",
        "it": r"brevettat[oaie]",
    },
}

# The digits in these are part of the phrase, not a quantity.
FIGURATIVE = frozenset({"always open", "number one", "two for one"})

# A fact that states the first also bears out the others.
IMPLIED = {
    "half price": ("discount",),
    "two for one": ("discount",),
    "money back": ("guarantee",),
    "lifetime guarantee": ("guarantee",),
}

FREE = {
    "en": r"free(?: of charge)?|complimentary|(?:at )?no[ -](?:extra |additional )?(?:cost|charge)"
    r"|on (?:the house|us)|bonus(?= gift)"
    r"|no (?:call-?out|delivery|shipping|setup|installation|cancell?ation) (?:fees?|charges?|costs?)",
    "pt": r"gratis|gratuit[oa]s?|gratuitamente|de graca|sem (?:taxas?|custos?) de (?:entrega|envio|frete)"
    r"|sem custos?|cortesia|por (?:nossa conta|conta da casa)"
    r"|de brinde|(?:(?<=ganhe )|(?<=ganhe um ))brindes?",
    "es": r"gratis|gratuit[oa]s?|gratuitamente|sin (?:gastos|costos?|costes?) de envio"
    r"|sin (?:costos?|costes?|cargos?)|de regalo",
    "fr": r"gratuit(?:e?s?|ement)|offerte?s?|sans frais de (?:port|livraison)|(?<!fois )sans frais"
    r"|en cadeau",
    "de": r"gratis\w*|\w*kosten(?:los|frei)\w*|portofrei\w*|umsonst|geschenkt|ohne versandkosten",
    "it": r"gratis|gratuit[oaie]|gratuitamente|(?:in )?omaggio|senza costi(?! nascosti)",
}

# What may be free, as single words of any of the languages. One being free says nothing of another.
GIVEAWAYS = {
    "product": r"apps?|application|downloads?|software|tools?|accounts?|aplicativos?|aplicacion|applicazione"
    r"|baix[ea]r?|descarga\w*|telecharge\w*|herunterladen|scarica\w*",
    "shipping": r"ship(?:s|ping|ped)?|deliver(?:y|ies|ed|s)?|postage|fretes?|entregas?|entregamos|envios?"
    r"|enviamos"
    r"|port(?:es)?|livraisons?|livrons|expedition|(?!ruck)\w*versand\w*|\w*lieferung\w*|liefern|porto\w+"
    r"|spedizion[ei]"
    r"|consegn[ae]",
    "returns": r"returns?|exchanges?|devoluc\w+|trocas?|cambios?|retours?|retoure\w*"
    r"|ruck(?:versand|gabe|sendung)\w*"
    r"|res[oi]",
    "estimate": r"estimates?|quotes?|quotations?|orcamentos?|cotac\w+|presupuestos?|cotizac\w+|devis"
    r"|kostenvoranschlag\w*|angebote?|preventiv[oi]",
    "consultation": r"consult\w*|calls?|advice|asesor\w+|conseils?|\w*beratung\w*|erstgesprach|consulenz[ae]",
    "inspection": r"inspections?|assessments?|evaluations?|diagnos\w+|audits?|surveys?|check(?:up)?s?|exams?"
    r"|avaliacao|vistorias?|revision|evaluacion|valoracion|bilan|\w*prufung|besichtigung|sopralluog\w+"
    r"|valutazion[ei]",
    "trial": r"trials?|demos?|teste|prueba|essai|\w*testphase|testen|probe(?:monat|training|stunde)|prova",
    "sample": r"samples?|tastings?|amostras?|degusta\w+|muestras?|echantillons?|\w*proben|muster|campion[ei]",
    "gift": r"gifts?|brindes?|presentes?|regal[oi]s?|cadeaux?|\w*geschenke?",
    "installation": r"install(?:ation|s)|fitting|assembly|setup|instalac\w+|montagem|montaje|pose|\w*montage"
    r"|einbau"
    r"|installazione|montaggio",
    "call-out": r"callouts?|visits?|visitas?|desplazamiento|deplacement|anfahrt|uscita",
    "pickup": r"pickup|collection|retirada|recogida|retrait|abholung|ritiro",
    "cancellation": r"cancell?ations?|cancelamento|cancelacion|annulation|stornierung|cancellazione",
    "repair": r"repairs?|maintenance|reparos?|consertos?|manutencao|reparac\w+|reparations?|reparatur\w*"
    r"|riparazion[ei]",
    "lesson": r"lessons?|class(?:es)?|aulas?|clases?|cours|lezion[ei]",
    "parking": r"parking|estacionamento|aparcamiento|estacionamiento|parkpl\w+|parken|parcheggio",
    "wifi": r"wifi|wi-fi|wlan",
    "breakfast": r"breakfast|desayuno|dejeuner|fruhstuck|colazione",
}

ANY_ORDER = (
    "(?:all|every|any) orders?|no minimum|todos os pedidos|todos los pedidos|tutti gli ordini"
    "|toutes les commandes|alle bestellungen|(?:sem|sin|sans|ohne|senza) (?:pedido |valor )?min[a-z]+"
)
THRESHOLD = (
    "over|above|from|at least|spend|acima de|partir de|desde|mas de|superiores a|des|ab|uber|sopra|oltre"
)
# "Caja de regalo" and "à offrir en cadeau" give nothing away.
SOLD_AS_A_GIFT = (
    "ideas?|cajas?|cestas?|tarjetas?|papel|bolsas?|packs?|sets?|kits?|vales?|cheques?|tiendas?|articulos?"
    "|envoltorio|estuches?|idees?|ideale?s?|parfaite?s?|offr[a-z]+"
)

ENDS_A_NOUN_PHRASE = (
    "for|with|on|to|when|if|over|plus|at|today|now|includes?|gets?|para|com|con|pour|avec|fur|mit|ab|bei"
    "|inclui"
    "|incluye|inclut|include|tem|ganha|ganhe"
)

# "Free" in the sense of "without", and in idioms.
NOT_AN_OFFER_BEFORE = (
    "feel|feels|set|sets|break|breaks|roam|run|gluten|sugar|dairy|lactose|nut|peanut|egg|soy|wheat|grain"
    "|meat|fat"
    "|salt|sodium|caffeine|alcohol|gmo|allergen|additive|preservative|chemical|pesticide|toxin|paraben"
    "|sulfate"
    "|sulphate|silicone|fragrance|oil|bpa|pfas|lead|latex|nickel|acid|plastic|cruelty|cage|smoke|drug|pain"
    "|stress"
    "|hassle|worry|care|guilt|trouble|fuss|mess|jargon|judgment|judgement|debt|tax|duty|toll|royalty|ad|ads"
    "|hands"
    "|wrinkle|tangle|frizz|streak|scratch|rust|leak|mold|mould|pest|bug|weed|dust|germ|odor|odour|clutter"
    "|hair"
    "|acne|maintenance|tool|wire|cordless|step|barrier|car|child|screen|frost|glare|flicker|error|drm"
)
NOT_AN_OFFER_AFTER = (
    r"range|of(?! charge)|from(?! [\d$€£])|time|spirit(?:s|ed)?|weights?|standing|speech|radicals?|style|fall"
    r"|flow(?:ing)?|form|motion|diving|up|your(?:self)?|will"
)

# Words that deny what follows them in a clause, and those that deny only the next word.
DENIALS = {
    "en": r"not|never|cannot|\w+n't|neither|nor",
    "pt": r"nao|nunca|nem|nenhum|nenhuma",
    "es": r"no|nunca|ni|ningun|ninguna",
    "fr": r"pas|jamais|aucune?|ni",
    "de": r"kein\w{0,2}|nicht|nie|niemals|weder",
    "it": r"non|mai|nessun[oa]?",
}
WITHOUT = "without|non|sem|sin|sans|ohne|senza"
# After these a denial is a selling point or a figure of speech: "no obligation", "not only".
HARMLESS_AFTER_DENIAL = (
    r"only|just|obligations?|hidden|questions?|matter|fuss|hassle|contracts?|commitments?|miss|forget"
    r"|\w+ satisfied"
    r"|satisfied|happy|so|apenas|perca|solo|seulement|nur|minimum|strings|catch"
)
