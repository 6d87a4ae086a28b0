"""A practice game as its script draws it. Until a round is over, no other seat's card leaves here."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from eights.engine.replay import RoundReplay
from eights.ranking.names import EntrantName
from eights_service.http.serving import current_context
from eights_service.http.web.games.captions import move_in_words
from eights_service.http.web.games.frames import frames_of
from eights_service.http.web.games.positions import as_python
from eights_service.http.web.games.rounds import Rounds, seat_names
from eights_service.model.errors import NotFound
from eights_service.model.users import User
from eights_service.operations.bots.catalog import get_bot
from eights_service.operations.practice.playing import PracticeGame

_PERSON = 0
_FACE_DOWN = "back"


def names_at(game: PracticeGame, user: User | None) -> list[str]:
    return seat_names([EntrantName(user.shown_name if user else "Guest", None), *game.opponents])


def finished_rounds(game: PracticeGame, user: User | None) -> Rounds:
    return Rounds(game.rounds, game.rules, names_at(game, user), game.faults)


def to_draw(game: PracticeGame, user: User | None, number: int | None) -> dict[str, Any]:
    """With one round, by default the latest."""
    rounds, in_play = finished_rounds(game, user), game.round_in_play
    latest = len(game.rounds) + (in_play is not None)
    number = min(number or latest, latest)
    return {
        "step": game.step,
        "thinking": game.thinking,
        "absent": _absent(game, user) if game.thinking else [],
        "number": number,
        "latest": latest,
        "round": _in_play(game, rounds, in_play) if in_play and number == latest else rounds.to_draw(number),
        "legal_moves": game.view.legal_moves,
        "python": as_python(game.view),
        "hint": _hint(game),
        "outcome": _outcome(game, rounds) if game.over else None,
    }


def _in_play(game: PracticeGame, rounds: Rounds, record: RoundReplay) -> dict[str, Any]:
    frames, view = frames_of(record, game.rules), game.view
    # No later event tells who is to move, or whether the last card has taken effect.
    if view.legal_moves:
        again = game.rules.effect_of(view.top_card).again
        frames[-1] = replace(frames[-1], mover=_PERSON, debt=view.debt, unfinished_play=not again)
    drawn = rounds.with_frames(len(game.rounds) + 1, record, frames)
    for frame in drawn["frames"]:
        frame["hands"] = [
            hand if seat == _PERSON else [_FACE_DOWN] * len(hand) for seat, hand in enumerate(frame["hands"])
        ]
        if frame["actor"] != _PERSON:
            frame |= {"caption": frame["public_caption"], "taken": frame["taken"] and _FACE_DOWN}
    return drawn


def _absent(game: PracticeGame, user: User | None) -> list[str]:
    """The opponents that dial in, and are not connected."""
    absent = []
    for each in dict.fromkeys(game.opponents):
        with suppress(NotFound):
            if get_bot(current_context(), user, str(each), retired_too=True).connected is False:
                absent.append(each.bot)
    return absent


def _hint(game: PracticeGame) -> dict[str, Any] | None:
    if game.hint is None or game.thinking:
        return None
    bot, move = game.hint.bot, game.hint.move
    return {
        "move": move,
        "text": f"{bot} would {move_in_words(move)}." if move else f"{bot} failed: {game.hint.fault}",
    }


def _outcome(game: PracticeGame, rounds: Rounds) -> str:
    if _PERSON in game.winners:
        return "You win!" if len(game.winners) == 1 else "You share the win."
    winners = " and ".join(rounds.names[seat] for seat in game.winners)
    return f"{winners} wins." if len(game.winners) == 1 else f"{winners} share the win."
