"""What tokens cost, from the list that comes with genai-prices. Nothing is fetched."""

from mads_core.usage import Usage
from mads_providers.registry import APIS


def priced(
    provider: str,
    model: str,
    *,
    input_tokens: int,
    output_tokens: int,
    cache_reads: int = 0,
    cache_writes: int = 0,
    searches: int = 0,
) -> Usage:
    """`input_tokens` includes the tokens read from the cache and those written to it."""
    # Some servers leave the cached tokens out of their total.
    input_tokens = max(input_tokens, cache_reads + cache_writes)
    cost = _cost(
        provider,
        model,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cache_reads,
        cache_write_tokens=cache_writes,
        web_searches=searches,
    )
    return Usage(input_tokens, output_tokens, cache_reads, cost)


def has_price(provider: str, model: str) -> bool:
    return _cost(provider, model, input_tokens=1, output_tokens=1) is not None


def _cost(provider: str, model: str, **counts: int) -> float | None:
    price_list = APIS[provider].price_list
    if price_list is None:
        return None
    import genai_prices

    try:
        price = genai_prices.calc_price(genai_prices.Usage(**counts), model, provider_id=price_list)
    except LookupError:
        return None
    return round(float(price.total_price), 8)
