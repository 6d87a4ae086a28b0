"""Where a practice game stands, worked out from its key and its moves. It reads and writes nothing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from eights.arena.chair import STAND_IN, Chair
from eights.arena.records import Cause
from eights.bots.house import HOUSE_BOTS
from eights.bots.simple import Reflex
from eights.engine.cards import CARDS
from eights.engine.codes import NO_MOVE
from eights.engine.events import read_events
from eights.engine.game_state import GameState
from eights.engine.replay import RoundReplay
from eights.engine.stock import Dice
from eights.engine.tables import tables_for
from eights.engine.view import View
from eights.kinds import HOUSE, KINDS, queue_for
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.practice import Forfeit, StoredGame

PERSON: Final = 0
"""The person's seat."""

Versions = Mapping[int, UncheckedVersion]
"""By id: a game's opponents, and whoever has been asked for a hint."""


def reflex_of(version: UncheckedVersion) -> Reflex | None:
    """Set for a house bot that needs no time to think, and so no worker."""
    strategy = HOUSE_BOTS[version.name].strategy if version.kind == HOUSE.name else None
    return strategy if isinstance(strategy, Reflex) else None


def opening_state(game: StoredGame) -> GameState:
    return GameState(tables_for(game.rules), 1 + len(game.version_ids), game.key)


class Position:
    """It holds every hidden card."""

    def __init__(self, game: StoredGame, versions: Versions) -> None:
        self.state = opening_state(game)
        self.moves: list[int] = []
        self.forfeits = list(game.forfeits)
        self.opponents = {seat: versions[each] for seat, each in enumerate(game.version_ids, 1)}
        self._game = game
        self._choices_made = 0
        for move in game.moves:
            self.apply(move)

    @property
    def waits_for_a_bot(self) -> bool:
        return not self.state.over and self.state.seat != PERSON

    @property
    def dice(self) -> Dice:
        """For a house bot's next move."""
        return Dice(self._game.key + f" move {len(self.moves)}".encode())

    def apply(self, move: int) -> None:
        """It must be legal."""
        self._choices_made += self.state.seat == PERSON and self.state.round.forced_move() == NO_MOVE
        self.state.apply(move)
        self.moves.append(move)

    def forfeit(self, cause: Cause, message: str) -> None:
        """For the bot that is to move. A stand-in plays its cards from here on."""
        state = self.state
        self.forfeits.append(
            Forfeit(state.seat, cause, state.round_number, len(state.round.events) // 2, message)
        )

    def make_quick_moves(self) -> None:
        """Goes on until the person is to move, or a bot that has to think."""
        while self.waits_for_a_bot:
            move = self.state.round.forced_move()
            if move == NO_MOVE:
                if not (reflex := self._reflex_at(self.state.seat)):
                    return
                move = reflex.choose(self.state.round, self.dice)
            self.apply(move)

    def view(self) -> View:
        """The person's. It has legal moves only when they are to move."""
        chair = Chair(self.state, 0, PERSON, self._game.key + b" person")
        chair.turn = self._choices_made + 1
        chair.offered = [] if self.waits_for_a_bot else self.state.legal_moves()
        return chair.view()

    def round_in_play(self) -> RoundReplay | None:
        if self.state.over:
            return None
        now, seats = self.state.round, self.state.seats
        dealt = [CARDS[card] for card in now.dealt]
        return RoundReplay(
            dealer=now.dealer,
            ending="",
            points=(0,) * seats,
            hands=tuple(tuple(dealt[(seat - now.dealer - 1) % seats :: seats]) for seat in range(seats)),
            starter=CARDS[now.starter],
            events=tuple(read_events(now.events.getvalue())),
        )

    def as_stored(self) -> StoredGame:
        """The game at this position, with no hint, and with what a worker has to do next."""
        seats = self.opponents if self.waits_for_a_bot else {}
        thinkers = [version for seat, version in seats.items() if not self._reflex_at(seat)]
        return replace(
            self._game,
            moves=tuple(self.moves),
            forfeits=tuple(self.forfeits),
            hint_version_id=None,
            hint_move=None,
            hint_fault=None,
            queue=queue_for(KINDS[each.kind] for each in thinkers) if thinkers else None,
            thinker_ids=[each.version_id for each in thinkers],
        )

    def _reflex_at(self, seat: int) -> Reflex | None:
        has_forfeited = any(each.seat == seat for each in self.forfeits)
        return STAND_IN if has_forfeited else reflex_of(self.opponents[seat])
