"""Adapting settings to a model."""

from dataclasses import replace
from typing import Any

from playground.dialects.shared.schemas import StrictSubset
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Conversation, Opaque
from playground.model.settings import NamedTool

SCHEMA_SETTINGS = ("output_schema", "output_name", "output_description", "output_strict")


class Adapter:
    """A working copy of a conversation's settings, which reports whatever is done to it."""

    def __init__(self, conversation: Conversation, context: WriteContext) -> None:
        self.settings = replace(conversation.settings)
        self.tools = conversation.tools
        self.context = context
        self.model = context.target.model
        self.facts = context.target.facts

    def drop(self, *names: str, because: str) -> None:
        """Unset settings and report it. `{name}` in the reason stands for each setting in turn."""
        for name in names:
            if getattr(self.settings, name) is not None:
                setattr(self.settings, name, None)
                self.context.dropped(name, because.replace("{name}", f"`{name}`"))

    def set(self, name: str, value: Any, because: str) -> None:
        before = getattr(self.settings, name)
        if before != value:
            setattr(self.settings, name, value)
            report = self.context.added if before is None else self.context.changed
            report(name, because)

    def cap(self, name: str, most: float) -> None:
        if (getattr(self.settings, name) or 0) > most:
            self.set(name, most, f"{self.model} takes a `{name}` of at most {most:,}.")

    def nearest_effort(self) -> None:
        effort = self.settings.effort
        if effort is None or self.facts is None:
            return
        if nearest := self.facts.nearest_effort(effort, self.context.target.dialect):
            self.set("effort", nearest, f"{self.model} has no effort `{effort}`; `{nearest}` is the nearest.")
        else:
            self.drop("effort", because=f"{self.model} takes no effort `{effort}`.")

    def tool_settings(self) -> None:
        """Drop the tool settings that the request's tools do not support."""
        choice = self.settings.tool_choice
        names = [None if isinstance(tool, Opaque) else tool.name for tool in self.tools]
        if not self.tools:
            because = "{name} is refused in a request with no tools."
            self.drop("tool_choice", "allowed_tools", "parallel_calls", because=because)
        elif isinstance(choice, NamedTool) and choice.name not in names and None not in names:
            self.drop("tool_choice", because=f"The chosen tool `{choice.name}` is not among the tools.")

    def output_schema(self, subset: StrictSubset) -> str | None:
        """Adapt the output schema to strict mode, or return what strict mode cannot express."""
        schema = self.settings.output_schema
        if schema is None or self.facts is None:
            return None
        obstacle = subset.obstacle(schema)
        if obstacle is None:
            self.settings.output_schema = subset.adapted(schema, "output_schema", "", self.context)
        return obstacle

    def tidy_output(self) -> None:
        """Drop an output format that lacks its schema, and schema settings that lack their format."""
        if self.settings.output_format == "json_schema" and self.settings.output_schema is None:
            self.drop("output_format", because="There is no output schema to send.")
        if self.settings.output_format != "json_schema":
            self.drop(*SCHEMA_SETTINGS, because="{name} goes only with the output format `json_schema`.")
