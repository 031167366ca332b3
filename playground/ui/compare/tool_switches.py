"""The conversation's tools in the sidebar, each with a switch."""

from playground.model.conversation import Tool
from playground.render.controls import switch
from playground.render.html import note, tag
from playground.ui.widgets import actions, html_view, markup
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace) -> None:
    value = workspace.value
    tools = value.conversation.tools
    if not tools:
        markup.note("No tools. Add some on the Tools page.")
        return
    is_on = {tool.key: tool.key not in value.tools_off for tool in tools}
    title = "Tools" if all(is_on.values()) else f"Tools: {sum(is_on.values())} of {len(tools)} are sent"
    switches = [switch(tool.name or "(no name)", tool.key, is_on=is_on[tool.key]) for tool in tools]
    flips = {key: actions.queued(workspace.switch_tool, key, not was_on) for key, was_on in is_on.items()}
    html_view.draw("tool-switches", note(title), tag("div", "switches", *switches), actions=flips)
    choice = workspace.offered.settings.tool_choice
    if workspace.offered.tools and choice != value.conversation.settings.tool_choice:
        markup.note(f"The tool that was chosen is off, so the tool choice is `{choice or 'auto'}`.")
    for tool in tools:
        if isinstance(tool, Tool) and tool.key in value.schema_drafts:
            markup.callout("warning", f"The schema of `{tool.name}` has an error, so its last valid version is sent.")
