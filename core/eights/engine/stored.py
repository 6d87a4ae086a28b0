"""A game as it is stored: its key and its choices, from which the rules give all the rest.

Format 2 is the byte 2, the number of seats, the length of the key, the key, and then `GameState.choices`.
It takes a quarter of the room of format 1, which `replay` describes, and which is read here too.
"""

from typing import Final

from librt.strings import BytesWriter

from eights.engine.game_state import GameState, read_choices
from eights.engine.replay import RoundReplay, read_replay
from eights.engine.rules import Rules
from eights.engine.stock import put
from eights.engine.tables import tables_for

FORMAT: Final = 2
_HEAD_SIZE: Final = 3


def store(game: GameState) -> bytes:
    """For a finished game that was dealt from its key, and whose every choice went through `choose`."""
    out = BytesWriter()
    put(out, FORMAT)
    put(out, game.seats)
    put(out, len(game.key))
    out.write(game.key)
    out.write(game.choices.getvalue())
    return out.getvalue()


def stored_rounds(stored: bytes, rules: Rules) -> list[RoundReplay]:
    """The rounds of a stored game of any format. `rules` are those that it was played under."""
    return read_replay(spelled_out(stored, rules))


def spelled_out(stored: bytes, rules: Rules) -> bytes:
    """Plays a game of format 2 again, and gives it in format 1. Any other is given as it is."""
    if stored[0] != FORMAT:
        return stored
    choices_at = _HEAD_SIZE + stored[2]
    game = GameState(tables_for(rules), stored[1], stored[_HEAD_SIZE:choices_at])
    for choice in read_choices(stored[choices_at:]):
        game.make_forced_moves()
        if choice not in game.legal_moves():
            raise ValueError("this stored game has a move that its rules don't allow")
        game.apply(choice)
    game.make_forced_moves()
    if not game.over:
        raise ValueError("this stored game breaks off before its end")
    return game.replay()
