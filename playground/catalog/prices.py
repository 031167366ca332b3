"""What a run costs at list prices, from the tables that genai-prices carries. It never uses the network."""

from datetime import UTC, datetime
from typing import Any

lazy import genai_prices

from playground import catalog
from playground.model.reply import Billing, Usage


def estimate(model: str, url: str, usage: Usage, billing: Billing, when: float) -> float | None:
    """Return the cost in US dollars, or None if the price is not known. The first call takes over a second."""
    facts = catalog.find(model)
    provider: dict[str, Any] = {"provider_id": facts.vendor} if facts else {"provider_api_url": url}
    variant = {"service_tier": billing.service_tier, "speed": billing.speed}
    try:
        price = genai_prices.calc_price(
            _counted(usage, billing),
            model,
            genai_request_timestamp=datetime.fromtimestamp(when, UTC),
            price_context={name: value for name, value in variant.items() if value},
            **provider,
        )
    except LookupError, ValueError:
        return None
    return float(price.total_price)


def _counted(usage: Usage, billing: Billing) -> genai_prices.Usage:
    return genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=(usage.output_tokens or 0) + (billing.uncounted_output_tokens or 0),
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        cache_write_1h_tokens=billing.hour_cache_write_tokens or None,
        input_audio_tokens=billing.input_audio_tokens or None,
        output_audio_tokens=billing.output_audio_tokens or None,
    )
