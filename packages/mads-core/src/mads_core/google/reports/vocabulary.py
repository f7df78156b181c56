"""Google's words in reports. Columns are listed in the order of `LANGUAGES`; values are folded."""

import re

from mads_core.google.account import Match
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.google.statistics import Flag

LANGUAGES = ("en", "pt", "de", "es", "fr")

# `|` separates the names of one language, the preferred one first.
_COLUMNS = {
    "search": (
        "Search term",
        "Termo de pesquisa",
        "Suchbegriff",
        "Término de búsqueda",
        "Terme de recherche",
    ),
    "keyword": (
        "Keyword|Search keyword|Keyword text",
        "Palavra-chave|Pesquisar palavra-chave|Palavra-chave de pesquisa",
        "Keyword|Such-Keyword|Keyword für Suchnetzwerk",
        "Palabra clave|Palabra clave de búsqueda",
        "Mot clé|Mot clé pour le Réseau de Recherche",
    ),
    "match": (
        "Match type|Search terms match type|Search term match type|Search keyword match type",
        "Tipo de corresp.|Tipo de correspondência|Tipo de correspondência dos termos de pesquisa"
        "|Pesquisar tipo de correspondência de palavra-chave",
        "Keyword-Option|Übereinstimmungstyp",
        "Tipo de concordancia|Concordancia",
        "Type de correspondance",
    ),
    "listed": (
        "Added/Excluded",
        "Adicionada/excluída|Adicionado/excluído",
        "Hinzugefügt/Ausgeschlossen",
        "Añadido/excluido|Añadida/excluida|Agregado/excluido|Agregadas/excluidas",
        "Ajoutée/Exclue|Ajouté/Exclu",
    ),
    "campaign": ("Campaign|Campaign name", "Campanha", "Kampagne", "Campaña", "Campagne"),
    "group": (
        "Ad group|Ad group name|Asset group",
        "Grupo de anúncios|Grupo de recursos",
        "Anzeigengruppe|Asset-Gruppe",
        "Grupo de anuncios|Grupo de recursos",
        "Groupe d'annonces|Groupe de composants",
    ),
    "product": (
        "Item ID|Product ID",
        "ID do item",
        "Artikel-ID",
        "ID de artículo|ID de elemento",
        "ID de l'article",
    ),
    "title": (
        "Product title|Title",
        "Título do produto|Título",
        "Produkttitel|Titel",
        "Título del producto|Título",
        "Titre du produit|Titre",
    ),
    "page": ("Landing page", "Página de destino", "Landingpage", "Página de destino", "Page de destination"),
    "final_url": ("Final URL", "URL final", "Finale URL", "URL final", "URL finale"),
    "account": ("Customer ID", "ID do cliente", "Kundennummer", "ID de cliente", "Numéro client"),
    "currency": (
        "Currency code|Currency",
        "Código da moeda|Moeda",
        "Währungscode|Währung",
        "Código de moneda|Moneda",
        "Code de la devise|Code de devise|Devise",
    ),
    "impressions": ("Impr.|Impressions", "Impr.|Impressões", "Impressionen", "Impr.|Impresiones", "Impr."),
    "clicks": ("Clicks", "Cliques", "Klicks", "Clics", "Clics"),
    "interactions": ("Interactions", "Interações", "Interaktionen", "Interacciones", "Interactions"),
    "cost": ("Cost", "Custo", "Kosten", "Coste|Costo", "Coût"),
    "conversions": ("Conversions", "Conversões", "Conversions", "Conversiones", "Conversions"),
    "value": (
        "Conv. value|Conversion value|Total conv. value",
        "Valor conv.|Valor da conversão|Valor de conv.",
        "Conv.-Wert|Conversion-Wert",
        "Valor de conv.|Valor conv.|Valor de conversión",
        "Valeur de conv.|Valeur de conversion",
    ),
    "keyword_status": (
        "Keyword status|Keyword state|Search keyword status",
        "Status da palavra-chave|Status da palavra-chave da rede de pesquisa",
        "Keyword-Status",
        "Estado de la palabra clave|Estado de palabras clave|Estado de las palabras clave",
        "État du mot clé|État des mots clés",
    ),
    "group_status": (
        "Ad group status|Ad group state|Asset group status",
        "Status do grupo de anúncios",
        "Anzeigengruppenstatus|Status der Anzeigengruppe",
        "Estado del grupo de anuncios",
        "État du groupe d'annonces",
    ),
    "campaign_status": (
        "Campaign status|Campaign state",
        "Status da campanha",
        "Kampagnenstatus",
        "Estado de la campaña",
        "État de la campagne",
    ),
    "serving": ("Status", "Status", "Status", "Estado", "État"),
    "reasons": (
        "Status reasons|Search keyword status reasons",
        "Motivos do status|Motivos do status da palavra-chave da rede de pesquisa",
        "Statusgründe|Gründe für den Status",
        "Motivos del estado",
        "Motifs de l'état|Raisons de l'état",
    ),
    "kind": ("Campaign type", "Tipo de campanha", "Kampagnentyp", "Tipo de campaña", "Type de campagne"),
    "bidding": (
        "Bid strategy type|Campaign bid strategy type",
        "Tipo de estratégia de lances",
        "Gebotsstrategietyp|Typ der Gebotsstrategie",
        "Tipo de estrategia de puja|Tipo de estrategia de pujas|Tipo de estrategia de oferta",
        "Type de stratégie d'enchères",
    ),
    "budget": ("Budget", "Orçamento", "Budget", "Presupuesto", "Budget"),
    "budget_name": (
        "Budget name",
        "Nome do orçamento",
        "Budgetname",
        "Nombre del presupuesto",
        "Nom du budget",
    ),
    "budget_type": ("Budget type", "Tipo de orçamento", "Budgettyp", "Tipo de presupuesto", "Type de budget"),
    "target_cpa": ("Target CPA", "CPA desejado", "Ziel-CPA", "CPA objetivo", "CPA cible"),
    "target_roas": ("Target ROAS", "ROAS desejado", "Ziel-ROAS", "ROAS objetivo", "ROAS cible"),
    "lost_to_budget": (
        "Search lost IS (budget)",
        "Parc. impr. perdida na rede de pesquisa (orçamento)|PI perdida na rede de pesquisa (orçamento)",
        "Anteil entgangener Impressionen im Suchnetzwerk (Budget)",
        "Cuota impr. perd. de búsqueda (presupuesto)|Cuota de impr. perdidas de búsqueda (presupuesto)",
        "Taux d'impr. perdues sur le Réseau de Recherche (budget)",
    ),
    "bid": (
        "Max. CPC|Keyword max CPC",
        "CPC máx.|CPC máx. da palavra-chave",
        "Max. CPC",
        "CPC máx.",
        "CPC max.",
    ),
    "group_bid": (
        "Default max. CPC",
        "CPC máx. padrão",
        "Max. Standard-CPC|Standardeinstellung für max. CPC",
        "CPC máx. predeterminado",
        "CPC max. par défaut",
    ),
    "first_page_bid": (
        "Est. first page bid|First page CPC",
        "Lance estimado de primeira página|Lance de primeira página est.",
        "Gebotsschätzung für die erste Seite|Gesch. Gebot für erste Seite",
        "Puja estimada de primera página|Puja de primera página estimada",
        "Enchère de première page estimée|Estim. enchère de première page",
    ),
    "quality": (
        "Quality Score|Qual. score",
        "Índice de qualidade",
        "Qualitätsfaktor",
        "Nivel de calidad",
        "Niveau de qualité",
    ),
    # These cut a row into several, which add up to it.
    "segment": (
        "Day|Week|Month|Device|Network (with search partners)",
        "Dia|Semana|Mês|Dispositivo",
        "Tag|Woche|Monat|Gerät",
        "Día|Semana|Mes|Dispositivo",
        "Jour|Semaine|Mois|Appareil",
    ),
    # Files with these also name campaigns and costs, but are about something else.
    "foreign": (
        "Criterion Type|Ad status|Ad type|Headline 1|Asset|Location|Audience segment",
        "Status do anúncio|Título 1|Recurso|Local",
        "Anzeigenstatus|Anzeigentitel 1|Standort",
        "Estado del anuncio|Título 1|Recurso|Ubicación",
        "État de l'annonce|Titre 1|Composant|Zone géographique",
    ),
}
_ARTICLES = re.compile(r"\b(?:d[aeou]s?|del|der|l[ae]s?|los|el|[dl]['’])(?=\s|(?<=['’]))", re.IGNORECASE)


def without_articles(name: str) -> str:
    """Google's translations come with and without them: `Nombre de presupuesto`, `Nombre del presupuesto`."""
    return _ARTICLES.sub("", name)


COLUMNS = {field: without_articles("|".join(names)).split("|") for field, names in _COLUMNS.items()}
COLUMNS_IN = {
    language: {field: without_articles(names[index]).split("|") for field, names in _COLUMNS.items()}
    for index, language in enumerate(LANGUAGES)
}

# Google writes search terms in lower case, so the capital tells a total from a search.
TOTAL = re.compile(r"(?:Total|TOTAL|Totale?s|Grand [Tt]otal|Gesamt|Summe)\s*(?::|-\s|$)")

_PAUSED = "paus|en pausa|em pausa|detenid|(?:mise? )?en veille|suspendu|ended|finaliza|beendet|termine"
_REMOVED = "remov|entfernt|elimina|quitad|retirad|supprim"
_OFF = f"(?:{_PAUSED}|{_REMOVED})"

STATUSES = {Status.REMOVED: re.compile(f"^(?:{_REMOVED})"), Status.PAUSED: re.compile(f"^(?:{_PAUSED})")}
MATCHES = {
    Match.EXACT: re.compile("exact|exat|genau"),
    Match.PHRASE: re.compile("phrase|frase|wortgruppe|expression"),
    Match.BROAD: re.compile("broad|ampl|weitgehend|large"),
}
KINDS = {
    Kind.SEARCH: re.compile("search|pesquisa|^such|busqueda|buscar|recherche"),
    Kind.SHOPPING: re.compile("shopping"),
    Kind.PERFORMANCE_MAX: re.compile("performance.max|maximo (?:rendimiento|desempenho)"),
}
MANUAL_BIDDING = re.compile(r"cpc.*manu[ae]l|manu[ae]l.*cpc|cpc \(enhanced|enhanced cpc")
VALUE_BIDDING = re.compile("roas|value|valor|wert|valeur")
DAILY = re.compile("daily|diari|taglich|tagesbudget|quotidien")

LISTED = {
    Flag.ADDED: re.compile("added|adicionad|hinzugefugt|anadid|agregad|ajoute"),
    Flag.EXCLUDED: re.compile("exclu|ausgeschlossen"),
}
REASONS = {
    Flag.DISAPPROVED: re.compile("disapproved|reprovad|abgelehnt|rechazad|refuse"),
    Flag.NOT_ELIGIBLE: re.compile(
        "not eligible|nao qualificad|nicht (?:aktiv|berechtigt)|no (?:es )?(?:apt|elegible)"
        "|(?:non |in)eligible"
    ),
    Flag.LOW_QUALITY: re.compile(
        "low quality|baixa qualidade|(?:niedrige|geringe)r? qualitat|baja calidad|calidad baj"
        "|faible qualite|qualite faible"
    ),
    Flag.BELOW_FIRST_PAGE: re.compile("first page|prime[ir]+a pagina|erste seite|premiere page"),
    Flag.LIMITED_BY_BUDGET: re.compile(
        "limit[^;]{0,16}(?:budget|orcamento|presupuesto)|budget (?:constrained|eingeschrankt|begrenzt)"
    ),
    Flag.CAMPAIGN_OFF: re.compile(f"(?:campaign|campanha|kampagne|campana|campagne) [^;]{{0,10}}{_OFF}"),
    Flag.GROUP_OFF: re.compile(
        f"(?:ad group|grupo de anuncios|anzeigengruppe|groupe d.annonces) [^;]{{0,10}}{_OFF}"
    ),
}
