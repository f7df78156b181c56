"""Numbers written as words, folded. A fact may spell out what an ad gives in digits."""

from collections.abc import Iterator

# From one to nineteen, then the tens from twenty. `/` separates spellings.
_SMALL = {
    "en": "one two three four five six seven eight nine ten eleven twelve/dozen thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "pt": "um/uma dois/duas tres quatro cinco seis sete oito nove dez onze doze treze catorze/quatorze "
    "quinze dezesseis/dezasseis dezessete/dezassete dezoito dezenove/dezanove",
    "es": "uno/un/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince "
    "dieciseis diecisiete dieciocho diecinueve",
    "fr": "un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize "
    "dix-sept dix-huit dix-neuf",
    "de": "ein/eine/einem/einen/einer/eins zwei drei vier funf sechs sieben acht neun zehn elf zwolf "
    "dreizehn vierzehn funfzehn sechzehn siebzehn achtzehn neunzehn",
    "it": "uno/un/una due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici "
    "quindici sedici diciassette diciotto diciannove",
}
_TENS = {
    "en": "twenty thirty forty fifty sixty seventy eighty ninety",
    "pt": "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
    "es": "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
    "fr": "vingt trente quarante cinquante soixante soixante-dix quatre-vingt/quatre-vingts quatre-vingt-dix",
    "de": "zwanzig dreißig/dreissig vierzig funfzig sechzig siebzig achtzig neunzig",
    "it": "venti trenta quaranta cinquanta sessanta settanta ottanta novanta",
}
_HUNDREDS = {
    "pt": "cem duzentos/duzentas trezentos/trezentas quatrocentos/quatrocentas quinhentos/quinhentas",
    "es": "cien doscientos/doscientas trescientos/trescientas cuatrocientos/cuatrocientas "
    "quinientos/quinientas",
    "de": "einhundert zweihundert dreihundert vierhundert funfhundert",
    "it": "cento duecento trecento quattrocento cinquecento",
}

# Words that multiply the number before them, or stand for themselves.
MULTIPLIERS = {
    "en": {"hundred": 100, "thousand": 10**3, "million": 10**6},
    "pt": {"mil": 10**3, "milhao": 10**6, "milhoes": 10**6},
    "es": {"mil": 10**3, "millon": 10**6, "millones": 10**6},
    "fr": {"cent": 100, "cents": 100, "mille": 10**3, "million": 10**6, "millions": 10**6},
    "de": {"hundert": 100, "tausend": 10**3, "million": 10**6, "millionen": 10**6, "mio": 10**6},
    "it": {"mille": 10**3, "mila": 10**3, "milione": 10**6, "milioni": 10**6},
}

# "Half price" states 50%.
HALF = r"\b(?:half|metade|mitad|moitie|halbe\w?|halfte|meta)\b"


def number_words(language: str) -> dict[str, int]:
    """Each number's spellings, with hyphens as spaces. Empty for a language without a list."""
    if language not in _SMALL:
        return {}
    small = dict(_spellings(_SMALL[language], 1, 1))
    tens = dict(_spellings(_TENS[language], 20, 10))
    words = small | tens | dict(_spellings(_HUNDREDS.get(language, ""), 100, 100))
    for ten, tens_value in tens.items():
        for unit, value in small.items():
            # French counts on from sixty and eighty: soixante-douze.
            if value < 10 or (language == "fr" and tens_value in (60, 80)):
                words.setdefault(_joined(language, ten, unit), tens_value + value)
    return words


def _spellings(row: str, first: int, step: int) -> Iterator[tuple[str, int]]:
    for index, spellings in enumerate(row.split()):
        for spelling in spellings.split("/"):
            yield spelling.replace("-", " "), first + index * step


def _joined(language: str, ten: str, unit: str) -> str:
    match language:
        case "pt":
            return f"{ten} e {unit}"
        case "es":
            return f"veinti{unit}" if ten == "veinte" else f"{ten} y {unit}"
        case "de":
            return f"{unit}und{ten}"
        case "it":
            return (ten[:-1] if unit[0] in "uo" else ten) + unit
        case "fr" if unit in ("un", "une", "onze") and not ten.startswith("quatre "):
            return f"{ten} et {unit}"
        case _:
            return f"{ten} {unit}"
