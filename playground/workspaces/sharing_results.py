"""Giving the results that one pane's calls get to the matching calls of another pane."""

from dataclasses import replace

from playground.agent.executor import CallResult


def shared_results(given: list[CallResult], own: list[CallResult]) -> list[CallResult] | None:
    """Return a pane's results with the given ones in their place, or None if it made none of the same calls.

    Models word their arguments differently, so a tool that each pane called just once counts as the same call.
    """
    unused = list(given)
    shared = []
    for result in own:
        same_tool = [other for other in given if other.call.name == result.call.name]
        is_only_call = len(same_tool) == sum(other.call.name == result.call.name for other in own) == 1
        same_call = [other for other in same_tool if is_only_call or other.call.input == result.call.input]
        same = [other for other in same_call if other in unused]
        if same:
            unused.remove(same[0])
            result = replace(result, text=same[0].text, is_error=same[0].is_error, source="typed")
        shared.append(result)
    return None if len(unused) == len(given) else shared
