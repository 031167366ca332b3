"""The simulator's thinking, server tools and citations, as Messages writes them."""

from playground.dialects.anthropic.field_map import DIALECT, THINKING_ON
from playground.dialects.shared.simulation import CODE, CODE_OUTPUT, PAGE, Simulation
from playground.model.conversation import Blob, Citation, Document, Thinking
from playground.model.jsontext import Json
from playground.model.settings import Settings


class MessagesSimulation(Simulation):
    reply_id_prefix = "msg_"
    call_id_prefix = "toolu_"

    def thinking(self, settings: Settings, text: str, seed: str) -> Thinking | None:
        if settings.thinking not in THINKING_ON:
            return None
        shown = "" if settings.thinking_display == "omitted" else text
        return Thinking(shown, DIALECT, {"type": "thinking", "thinking": shown, "signature": seed})

    def web_search(self, query: str, seed: str) -> list[Json]:
        found = [{"type": "web_search_result", "encrypted_content": seed, **PAGE}]
        return _server_tool_use("web_search", {"query": query}, found, seed)

    def code_execution(self, seed: str) -> list[Json]:
        ran = {"type": "code_execution_result", "stdout": CODE_OUTPUT, "stderr": "", "return_code": 0, "content": []}
        return _server_tool_use("code_execution", {"code": CODE}, ran, seed)


def page_citation(seed: str) -> Citation:
    wire = {"type": "web_search_result_location", "cited_text": "Simulated.", "encrypted_index": seed, **PAGE}
    return Citation(DIALECT, wire, seed, PAGE["title"], PAGE["url"])


def document_citation(document: Document, index: int, quote: str) -> Citation:
    """Return a citation of the start of a text document, or of a quote on a PDF's first page."""
    place: Json = {"type": "page_location", "start_page_number": 1, "end_page_number": 2}
    cited = quote or "Simulated: it was not read."
    if isinstance(document.source, Blob) and document.source.media_type == "text/plain":
        cited = document.source.data[:80]
        place = {"type": "char_location", "start_char_index": 0, "end_char_index": len(cited)}
    wire = place | {"cited_text": cited, "document_index": index, "document_title": document.title}
    return Citation(DIALECT, wire, document.key)


def _server_tool_use(name: str, arguments: Json, result: object, seed: str) -> list[Json]:
    return [
        {"type": "server_tool_use", "id": f"srvtoolu_{seed}", "name": name, "input": arguments},
        {"type": f"{name}_tool_result", "tool_use_id": f"srvtoolu_{seed}", "content": result},
    ]
