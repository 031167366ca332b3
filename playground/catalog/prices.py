"""What a run costs at list prices, from the tables that genai-prices carries. It never uses the network."""

from datetime import UTC, datetime

lazy import genai_prices

from playground import catalog
from playground.model.reply import Usage


def estimate(model: str, url: str, usage: Usage, when: float) -> float | None:
    """Return the cost in US dollars, or None for a model with no known price. The first call takes over a second."""
    counted = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    facts = catalog.find(model)
    time = datetime.fromtimestamp(when, UTC)
    try:
        if facts:
            price = genai_prices.calc_price(counted, model, provider_id=facts.vendor, genai_request_timestamp=time)
        else:
            price = genai_prices.calc_price(counted, model, provider_api_url=url, genai_request_timestamp=time)
    except LookupError, ValueError:
        return None
    return float(price.total_price)
