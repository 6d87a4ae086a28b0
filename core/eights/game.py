"""The engine as bot authors and researchers use it."""

import random
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, Self

from librt.strings import BytesWriter

from eights.bots.simple import Greedy
from eights.engine.cards import CARDS, MOVES, Card, Move, parse_move
from eights.engine.codes import NO_MOVE
from eights.engine.game import GameState
from eights.engine.knowledge import sample_game
from eights.engine.packing import catch_up, pack_view
from eights.engine.replay import RoundReplay, read_replay
from eights.engine.rules import Rules
from eights.engine.rulesets import rules_from
from eights.engine.tables import tables_for
from eights.engine.view import View


class IllegalMoveError(ValueError):
    """A well-formed move that the rules don't allow just now."""


class Game:
    """A game with all its cards, hidden ones included.

    `rules` is a ruleset's name, options over classic, or a `Rules`. The same `seed` gives the same cards;
    without one they come from `random`, which in a tournament is seeded for each game and seat.
    """

    def __init__(
        self,
        seats: int = 2,
        rules: Rules | str | Mapping[str, Any] = "classic",
        seed: int | str | None = None,
    ) -> None:
        rules = rules_from(rules)
        rules.check_table(seats)
        key = _key(seed)
        self._state = GameState(tables_for(rules), seats, key)
        self._id = blake2b(key, digest_size=8, person=b"game-id").hexdigest()
        self._choices_made = [0] * seats

    @classmethod
    def from_view(cls, view: View, seed: int | str | None = None) -> Self:
        """A game that agrees with all that the view shows, its hidden cards dealt at random.

        The history is respected: a seat that had to draw is given no card that it could have played.
        """
        choices_made = [0] * len(view.hand_sizes)
        choices_made[view.seat] = view.turn - 1
        return cls._over(sample_game(view, _key(seed)), view.game, choices_made)

    @classmethod
    def _over(cls, state: GameState, game_id: str, choices_made: list[int]) -> Self:
        game = cls.__new__(cls)
        game._state, game._id, game._choices_made = state, game_id, choices_made
        return game

    def copy(self) -> Self:
        """An independent game in the same position, with the same cards to come."""
        return self._over(self._state.copy(), self._id, self._choices_made.copy())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    @property
    def rules(self) -> Rules:
        return self._state.tables.rules

    @property
    def seats(self) -> int:
        return self._state.seats

    @property
    def seat(self) -> int:
        """The seat to move."""
        return self._state.seat

    @property
    def round(self) -> int:
        """The round being played, from 1; the last one, once the game is over."""
        return self._state.round_number

    @property
    def over(self) -> bool:
        return self._state.over

    @property
    def totals(self) -> list[int]:
        """Each seat's points from the finished rounds."""
        return self._state.totals.copy()

    @property
    def winners(self) -> list[int]:
        """The seats that share the win; empty until the game is over."""
        return self._state.winners() if self.over else []

    def hand(self, seat: int) -> list[Card]:
        return [CARDS[card] for card in self._state.round.hands[self._checked(seat)].cards()]

    def legal_moves(self) -> list[Move]:
        """One or more moves until the game is over. A bot in a tournament is spared the forced ones."""
        return [MOVES[move] for move in self._state.legal_moves()]

    def apply(self, move: str) -> None:
        """Make a move for the seat to move. The move that ends a round also deals the next."""
        code, legal = parse_move(move), self._state.legal_moves()
        if code not in legal:
            instead = f"the legal moves are {', '.join(self.legal_moves())}" if legal else "the game is over"
            raise IllegalMoveError(f"{MOVES[code]} is not legal: {instead}")
        self._choices_made[self.seat] += len(legal) > 1
        self._state.apply(code)

    def play_out_round(self) -> list[int]:
        """Let `greedy` play every seat to the end of the round, at the engine's speed. Returns the totals."""
        state, greedy = self._state, Greedy()
        now = state.round
        while state.round is now and not state.over:
            self._choices_made[now.seat] += now.forced_move() == NO_MOVE
            state.apply(greedy.choose(now, now.stock.dice))
        return self.totals

    def view(self, seat: int | None = None) -> View:
        """What a seat knows: by default the seat to move. Any other has no legal moves."""
        state = self._state
        seat = state.seat if seat is None else self._checked(seat)
        legal = state.legal_moves() if seat == state.seat else []
        history = BytesWriter()
        catch_up(history, state.round.events, seat)
        packed = pack_view(state, seat, legal, self._id.encode(), self._choices_made[seat] + 1, history)
        return View.unpack(packed, self.rules)

    def rounds(self) -> list[RoundReplay]:
        """The rounds finished so far, each with its deal, events, ending and points."""
        return read_replay(self._state.replay())

    def _checked(self, seat: int) -> int:
        if seat not in range(self.seats):
            raise ValueError(f"there is no seat {seat!r}: the seats are 0 to {self.seats - 1}")
        return seat

    def __repr__(self) -> str:
        stage = "over" if self.over else f"round {self.round}, seat {self.seat} to move"
        return f"<Game {stage}, totals {self.totals}>"


def _key(seed: int | str | None) -> bytes:
    if seed is None:
        return random.getrandbits(256).to_bytes(32, "big")
    return blake2b(str(seed).encode(), digest_size=32, person=b"eights-game-1").digest()
