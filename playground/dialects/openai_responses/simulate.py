"""The simulator's reasoning and built-in tools, as Responses writes them."""

from playground.dialects.openai_responses.field_map import DIALECT
from playground.dialects.shared.simulation import CODE, CODE_OUTPUT, Simulation
from playground.model.conversation import Thinking
from playground.model.jsontext import Json
from playground.model.settings import Settings


class ResponsesSimulation(Simulation):
    reply_id_prefix = "resp_"

    def thinking(self, settings: Settings, text: str, seed: str) -> Thinking | None:
        if (settings.effort or settings.thinking_display) in (None, "none"):
            return None
        summary = [{"type": "summary_text", "text": text}] if settings.thinking_display else []
        item = {"id": f"rs_{seed}", "type": "reasoning", "summary": summary, "encrypted_content": seed}
        return Thinking(text, DIALECT, item)

    def web_search(self, query: str, seed: str) -> list[Json]:
        action = {"type": "search", "query": query}
        return [{"id": f"ws_{seed}", "type": "web_search_call", "status": "completed", "action": action}]

    def code_execution(self, seed: str) -> list[Json]:
        call = {"id": f"ci_{seed}", "type": "code_interpreter_call", "status": "completed", "container_id": seed}
        return [call | {"code": CODE, "outputs": [{"type": "logs", "logs": CODE_OUTPUT}]}]
