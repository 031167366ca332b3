"""Which tools the simulator may call unasked. A program runs the calls that it gets, made-up arguments and all."""

import re

from playground.model.conversation import Tool

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_READS = re.compile(
    r"(calculat|comput|retriev|translat)(e|es|or)|(check|convert|count|describe|find|get|list|look|lookup|read)s?"
    r"|returns?|search(es)?|shows?"
)
_ACTS = re.compile(
    r"(add|apply|book|buy|cancel|charge|clear|commit|create|delete|deploy|drop|edit|email|erase|eval|evaluate|exec"
    r"|execute|install|kill|merge|modify|move|pay|post|publish|purge|push|reboot|refund|remove|rename|replace|reset"
    r"|restart|run|save|send|set|start|stop|submit|transfer|update|upload|wipe|write)s?"
    r"|bash|python|rm|sh|shell|shutdown|terminal"
)
_RUNNABLE_ARGUMENTS = {"cmd", "code", "command", "commands", "patch", "script", "sql"}


def only_reads(tool: Tool) -> bool:
    """Return whether a tool's name or the start of its description says that it reads, and nothing says more."""
    arguments = (tool.parameters or {}).get("properties")
    if tool.freeform is not None or (isinstance(arguments, dict) and arguments.keys() & _RUNNABLE_ARGUMENTS):
        return False
    name = _words(tool.name)
    first_sentence = _words((tool.description or "")[:200].partition(". ")[0])
    if any(map(_ACTS.fullmatch, [*name, *first_sentence])):
        return False
    is_bare_topic = len(name) == 1 and tool.name.islower() and not tool.description  # such as `weather`
    return is_bare_topic or any(map(_READS.fullmatch, [*name, *first_sentence[:1]]))


def is_named_in(text: str, tool: Tool) -> bool:
    """Return whether a text names a tool. A name such as `Write` is also a word, so it must be marked as a tool's."""
    name = re.escape(tool.name)
    is_a_word = tool.name.isalpha() and len(_words(tool.name)) == 1
    pattern = rf"`{name}`|\b{name} tool\b|\btool {name}\b" if is_a_word else rf"(?<![\w-]){name}(?![\w-])"
    return re.search(pattern, text) is not None


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]
