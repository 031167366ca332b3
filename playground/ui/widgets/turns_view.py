"""The turns of a thread on the page."""

from collections.abc import Sequence
from functools import partial

from playground.model.conversation import Audio, Message
from playground.render.turns import reply_pieces, user_turn
from playground.runs.parsed_run import ParsedRun
from playground.ui.widgets import audio, live_updates, markup


def turns(thread: Sequence[Message | ParsedRun]) -> None:
    """Draw turns that have ended."""
    for turn in thread:
        if isinstance(turn, Message):
            markup.show(user_turn(turn, is_sent=True))
        else:
            reply(turn, is_live=False)


def reply(parsed: ParsedRun, *, is_live: bool) -> None:
    if is_live:
        live_updates.show(partial(reply_pieces, parsed))
    else:
        markup.show(*reply_pieces(parsed))
        audio_players(parsed)


def audio_players(parsed: ParsedRun) -> None:
    for choice in parsed.reply.choices:
        for part in choice.message.parts:
            if isinstance(part, Audio):
                audio.player(part)
