"""Has bots think for a practice game.

No process is kept while the person thinks. So that an upload remembers what it would have, it is asked its
earlier turns again; and so that those stay few, each round is a new game to a bot.
"""

from collections.abc import Callable
from contextlib import ExitStack, closing

from eights.arena.match import ask
from eights.arena.players import Chair, Player, Sitting
from eights.arena.records import Clock, Fault
from eights.engine.codes import NO_MOVE
from eights.kinds import KINDS
from eights_service.operations.jobs.practice import Practice, with_hint
from eights_service.operations.practice.positions import Position, opening_state
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.practice import StoredGame
from eights_workers.bots import BotMaker


def think(claimed: Practice, bots: BotMaker, checkpoint: Callable[[], None]) -> StoredGame:
    """The game once the person is to move again, or has their hint."""
    game = claimed.game
    position = Position(game, claimed.versions)
    if game.hint_version_id:
        version = claimed.versions[game.hint_version_id]
        with bots.bot(version) as bot:
            [answer] = ask(bot, [position.view()], _clock_for(version), checkpoint=checkpoint)
        return (
            with_hint(game, fault=answer.message)
            if isinstance(answer, Fault)
            else with_hint(game, move=answer)
        )

    with ExitStack() as stack:
        seated: dict[int, _Opponent] = {}
        while position.waits_for_a_bot:
            checkpoint()
            if (seat := position.state.seat) not in seated:
                version = position.opponents[seat]
                sitting = Sitting(
                    game.rules, position.state.seats, _clock_for(version), checkpoint=checkpoint
                )
                player = stack.enter_context(closing(stack.enter_context(bots.bot(version)).sit(sitting)))
                seated[seat] = _Opponent(game, seat, player, remembers=KINDS[version.kind].is_upload)
            chair = seated[seat].choose(position)
            if chair.fault:
                position.forfeit(chair.fault.cause, chair.fault.message)
            else:
                position.apply(chair.move)
            position.make_quick_moves()
    return position.as_stored()


def _clock_for(version: UncheckedVersion) -> Clock:
    usual = Clock()
    return Clock(move_time_ms=max(version.move_time_ms or 0, usual.move_time_ms))


class _Opponent:
    """Follows the game on a copy of its own, which it can bring to any of its turns."""

    def __init__(self, game: StoredGame, seat: int, player: Player, *, remembers: bool) -> None:
        self._key = game.key
        self._seat = seat
        self._player = player
        self._remembers = remembers
        self._state = opening_state(game)
        self._moves_made = 0
        self._chairs: dict[int, Chair] = {}

    def choose(self, position: Position) -> Chair:
        """The chair, with its move or its fault."""
        state, round_number = self._state, position.state.round_number
        if round_number not in self._chairs:
            key = self._key + f" seat {self._seat} round {round_number}".encode()
            self._chairs[round_number] = Chair(state, 0, self._seat, key)
        chair = self._chairs[round_number]
        for move in position.moves[self._moves_made :]:
            was_asked = state.seat == self._seat and state.round.forced_move() == NO_MOVE
            if was_asked and state.round_number == round_number:
                chair.ask()
                if self._remembers and not self._answers(chair):
                    return chair
            state.apply(move)
        chair.ask()
        chair.dice = position.dice
        if self._answers(chair):
            state.apply(chair.move)
            self._moves_made = len(position.moves) + 1
        return chair

    def _answers(self, chair: Chair) -> bool:
        self._player.choose([chair])
        if not chair.answered:
            raise RuntimeError("a player left a turn unanswered")
        return chair.fault is None
