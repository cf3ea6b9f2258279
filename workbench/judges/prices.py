"""What tokens cost, from the user's own figures or the list that comes with genai-prices. Nothing is fetched."""

from collections.abc import Callable
from functools import cache
from typing import Any

from workbench.judges.reply import Tokens
from workbench.protocol import Judge

Price = Callable[[Tokens], float]
"""US dollars for one live call."""

BATCH_SHARE = 0.5


def price_of(judge: Judge, override: tuple[float, float] | None = None) -> Price | None:
    """None where the price is unknown. The override is in dollars for a million input and output tokens."""
    if not judge.paid and judge.provider != "offline":
        return lambda tokens: 0.0
    if override is not None:
        return lambda tokens: (tokens.input * override[0] + tokens.output * override[1]) / 1e6
    if judge.provider == "offline":
        return None
    if judge.provider != "openai-compatible":
        return _listed(judge.model, provider_id=judge.provider)
    # Only hosted services are listed, and loading the list takes a good part of a second.
    hosted = (judge.base_url or "").startswith("https://")
    return _listed(judge.model, provider_api_url=judge.base_url) if hosted else None


@cache
def _listed(model: str, **provider: Any) -> Price | None:
    from genai_prices import Usage, calc_price

    try:
        listed = calc_price(Usage(input_tokens=1, output_tokens=1), model, **provider).model_price
    except LookupError:
        return None

    def price(tokens: Tokens) -> float:
        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
        )
        return float(listed.calc_price(usage)["total_price"])

    return price
