"""The parts of a simulated reply that each dialect writes in its own way."""

from playground.model.conversation import Thinking
from playground.model.jsontext import Json
from playground.model.settings import Settings

PAGE = {"url": "https://example.com/", "title": "A simulated page"}
CODE = "print('Simulated: no code was run.')"
CODE_OUTPUT = "Simulated: no code was run.\n"


class Simulation:
    """Makes a dialect's own blocks for the simulator. By default there are none. `seed` goes into their ids."""

    reply_id_prefix = "reply_"
    call_id_prefix = "call_"

    def thinking(self, settings: Settings, text: str, seed: str) -> Thinking | None:
        """Return signed thinking, if the settings ask for it."""
        return None

    def web_search(self, query: str, seed: str) -> list[Json]:
        return []

    def code_execution(self, seed: str) -> list[Json]:
        return []

    def streams_usage(self, body: Json) -> bool:
        """Return whether the stream that answers a request reports its token counts."""
        return True
