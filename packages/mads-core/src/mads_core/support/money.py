"""Money, held as whole cents."""

from collections.abc import Sequence
from decimal import Decimal

Cents = int

WHOLE_UNIT_CURRENCIES = frozenset(
    {"CLP", "COP", "DJF", "GNF", "IDR", "ISK", "JPY", "KRW", "PKR"}
    | {"PYG", "RSD", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF"}
)
LARGEST_AMOUNT = 10**12
# About what a US dollar costs, model-written. Rounding up far would refuse budgets that Google takes.
_UNITS_A_DOLLAR = {
    0.4: "BHD KWD OMR",
    0.8: "JOD",
    1.4: "BND CAD SGD",
    1.6: "AUD",
    1.8: "BGN NZD",
    3.2: "TND",
    3.8: "AED ILS PEN PLN QAR SAR",
    4.6: "MYR RON",
    6: "BRL",
    7: "BOB DKK",
    8: "CNY GTQ HKD",
    11: "MAD NOK SEK",
    14: "GHS",
    20: "MXN ZAR",
    24: "CZK",
    35: "THB TWD",
    50: "EGP TRY UAH UYU",
    65: "DOP PHP",
    100: "INR RUB",
    140: "BDT DZD ISK KES RSD",
    160: "JPY",
    320: "LKR PKR",
    380: "HUF",
    600: "CRC KZT XAF XOF",
    1_000: "CLP",
    1_600: "KRW NGN",
    1_800: "ARS",
    2_700: "TZS",
    4_200: "COP UGX",
    8_000: "PYG",
    13_000: "UZS",
    18_000: "IDR",
    27_000: "VND",
}


def smallest_unit(currency: str) -> Cents:
    """The step in which Google bills this currency."""
    return 100 if currency in WHOLE_UNIT_CURRENCIES else 1


def to_cents(amount: float | Decimal, currency: str = "") -> Cents:
    """The exact amount in cents. A ValueError says why Google could not bill it."""
    exact = Decimal(str(amount))
    if not exact.is_finite() or abs(exact) > LARGEST_AMOUNT:
        raise ValueError(f"{amount} is not an amount of money")
    step = smallest_unit(currency)
    if exact * 100 % step:
        advice = f"{currency} is billed in whole units" if step > 1 else "use at most 2 decimals"
        raise ValueError(f"{amount} cannot be billed: {advice}")
    return int(exact * 100)


def from_dollars(dollars: int, currency: str) -> Cents:
    """At least their equivalent. A currency that is not listed counts as the dollar, as the euro does."""
    rate = next((rate for rate, codes in _UNITS_A_DOLLAR.items() if currency in codes.split()), 1)
    return round(dollars * rate * 100)


def to_units(cents: Cents) -> float:
    """For JSON that a model reads; never for arithmetic."""
    return cents / 100


def format_cents(cents: Cents) -> str:
    """Two decimals after a dot, whatever the locale."""
    return str(Decimal(cents).scaleb(-2))


def apportion(total: Cents, weights: Sequence[int], currency: str = "") -> list[Cents]:
    """Split `total` in the given proportions so that the parts are billable and add up exactly."""
    step, whole = smallest_unit(currency), sum(weights)
    shares = [divmod(total // step * weight, whole) for weight in weights]
    spare = total // step - sum(units for units, _ in shares)
    rounded_up = set(sorted(range(len(shares)), key=lambda index: -shares[index][1])[:spare])
    return [(units + (index in rounded_up)) * step for index, (units, _) in enumerate(shares)]


def apportion_above(
    total: Cents, weights: Sequence[int], floors: Sequence[Cents], currency: str
) -> list[Cents]:
    """Likewise, but no part is under its floor, as long as the total covers them all."""
    parts, free = list(floors), [index for index, weight in enumerate(weights) if weight]
    while free and sum(floors) <= total:
        rest = total - sum(parts) + sum(parts[index] for index in free)
        shares = dict(zip(free, apportion(rest, [weights[index] for index in free], currency), strict=True))
        if len(above := [index for index in free if shares[index] >= floors[index]]) == len(free):
            return [shares.get(index, part) for index, part in enumerate(parts)]
        free = above
    return apportion(total, weights, currency)
