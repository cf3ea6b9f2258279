"""Prices tokens, from the user's own figures or the list that comes with genai-prices. Nothing is fetched."""

from collections.abc import Callable
from functools import cache

from workbench.judges.reply import Tokens
from workbench.messages import Mention, Message
from workbench.protocol import Judge

Price = Callable[[Tokens], float]
"""US dollars for one live call."""

BATCH_SHARE = 0.5
"""What a call in a batch costs, as a share of the live price."""

WITH_PRICE = "with " + Message.of([Mention("--price IN,OUT", "price=(IN, OUT)")]) + " (US dollars a million tokens)"
"""How to give a price that is unknown, for messages."""


def price_of(judge: Judge, override: tuple[float, float] | None = None) -> Price | None:
    """Returns the function that prices a judge's calls, or None where the price is unknown.

    The override is in dollars for a million input and output tokens.
    """
    if not judge.paid and not judge.offline:
        return lambda tokens: 0.0
    if override is not None:
        return lambda tokens: (tokens.input * override[0] + tokens.output * override[1]) / 1e6
    if judge.offline:
        return None
    if judge.traits.price_list:
        return _listed(judge.model, judge.traits.price_list, None)
    # Only hosted services are listed, and loading the list takes a good part of a second.
    hosted = (address := judge.base_url or judge.traits.address or "").startswith("https://")
    return _listed(judge.model, None, address) if hosted else None


@cache
def _listed(model: str, price_list: str | None, address: str | None) -> Price | None:
    """Looks a model up in genai-prices, by the provider's id there or else by its address."""
    from genai_prices import Usage, calc_price

    one = Usage(input_tokens=1, output_tokens=1)
    try:
        found = (
            calc_price(one, model, provider_id=price_list)
            if price_list
            else calc_price(one, model, provider_api_url=address)
        )
    except LookupError:
        return None

    def price(tokens: Tokens) -> float:
        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
        )
        return float(found.model_price.calc_price(usage)["total_price"])

    return price
