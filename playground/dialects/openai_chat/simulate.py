"""What the simulator does in Chat Completions' own way."""

from playground.dialects.shared.simulation import Simulation
from playground.model.jsontext import Json, at


class ChatSimulation(Simulation):
    reply_id_prefix = "chatcmpl-"

    def streams_usage(self, body: Json) -> bool:
        return bool(at(body, "stream_options", "include_usage"))
