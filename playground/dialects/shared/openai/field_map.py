"""Where the settings stand that both of OpenAI's APIs name alike."""

from playground.dialects.shared.reading import NUMBER, FieldMap

SETTINGS: FieldMap = {
    "stream": ("/stream", (bool,)),
    "temperature": ("/temperature", NUMBER),
    "top_p": ("/top_p", NUMBER),
    "top_logprobs": ("/top_logprobs", (int,)),
    "parallel_calls": ("/parallel_tool_calls", (bool,)),
    "cache_mode": ("/prompt_cache_options/mode", (str,)),
    "cache_ttl": ("/prompt_cache_options/ttl", (str,)),
    "cache_key": ("/prompt_cache_key", (str,)),
    "cache_retention": ("/prompt_cache_retention", (str,)),
    "user_id": ("/safety_identifier", (str,)),
    "store": ("/store", (bool,)),
    "metadata": ("/metadata", (dict,)),
    "moderation": ("/moderation", (dict,)),
    "service_tier": ("/service_tier", (str,)),
}
