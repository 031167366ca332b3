"""The turns of a thread on the page."""

from collections.abc import Sequence
from functools import partial

from playground.model.conversation import Audio, Message
from playground.render.turns import reply_pieces, user_turn
from playground.runs.parsed_run import ParsedRun
from playground.ui.widgets import audio, html_view, markup


def turns(thread: Sequence[Message | ParsedRun], name: str) -> None:
    """Draw turns that have ended."""
    for turn in thread:
        if isinstance(turn, Message):
            markup.show(user_turn(turn))
        else:
            reply(turn, name, is_live=False)


def reply(parsed: ParsedRun, name: str, *, is_live: bool) -> None:
    name = f"reply-{name}-{parsed.run.key}"
    if is_live:
        html_view.draw_live(name, partial(reply_pieces, parsed), "reply")
    else:
        html_view.draw(name, *reply_pieces(parsed), classes="reply")
        audio_players(parsed)


def audio_players(parsed: ParsedRun) -> None:
    for choice in parsed.reply.choices:
        for part in choice.message.parts:
            if isinstance(part, Audio):
                audio.player(part)
