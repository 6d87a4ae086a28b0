"""The engine as bot authors and researchers use it."""

import random
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, Final, Self

from librt.strings import BytesWriter

from eights.bots.simple import Greedy
from eights.engine.arranging import Arrangement
from eights.engine.cards import CARDS, MOVES, Card, Move, parse_move
from eights.engine.codes import NO_MOVE
from eights.engine.game_state import GameState
from eights.engine.knowledge import sample_game
from eights.engine.packing import catch_up, pack_view
from eights.engine.replay import RoundReplay, read_replay
from eights.engine.rules import Rules
from eights.engine.rulesets import rules_from
from eights.engine.tables import tables_for
from eights.engine.view import View, words

_PLAY_OUT: Final = -1
_Cards = str | Iterable[str]


class IllegalMoveError(ValueError):
    """A well-formed move that the rules don't allow just now."""


class Game:
    """A game with all its cards, hidden ones included.

    `rules` is a ruleset's name, options over classic, or a `Rules`. The same `seed` gives the same cards;
    without one they come from `random`, which in a tournament is seeded for each game and seat.

    It is pickled as its beginning and the moves since, which are made again when it is loaded.
    """

    def __init__(
        self,
        seats: int = 2,
        rules: Rules | str | Mapping[str, Any] = "classic",
        seed: int | str | None = None,
    ) -> None:
        rules = rules_from(rules)
        rules.check_table(seats)
        self._begin(rules, seats, _key(seed))

    def _begin(
        self, origin: Rules | View, seats: int, key: bytes, arrangement: Arrangement | None = None
    ) -> None:
        self._origin, self._arrangement = origin, arrangement
        self._steps: list[int] = []
        self._choices_made = [0] * seats
        if isinstance(origin, View):
            self._state, self._id = sample_game(origin, key), origin.game
            if arrangement:
                arrangement.apply_to(self._state.round, origin)
            self._choices_made[origin.seat] = origin.turn - 1
        else:
            self._state = GameState(tables_for(origin), seats, key)
            self._id = blake2b(key, digest_size=8, person=b"game-id").hexdigest()

    @classmethod
    def from_view(
        cls,
        view: View,
        seed: int | str | None = None,
        *,
        hands: Sequence[_Cards] | None = None,
        stock: _Cards | None = None,
    ) -> Self:
        """A game that agrees with all that the view shows, its hidden cards dealt at random.

        The history is respected: a seat that had to draw is given no card that it could have played.
        For a sampler of one's own, give every seat's `hands`, and perhaps the `stock` in its order.
        """
        if not isinstance(view, View):
            raise TypeError(f"this takes a View, not a {type(view).__name__}: see View.from_json")
        arrangement = None
        if hands is not None:
            arrangement = Arrangement(
                [_cards(hand) for hand in hands], None if stock is None else _cards(stock)
            )
            arrangement.check(view)
        elif stock is not None:
            raise TypeError("a stock goes with hands")
        game = cls.__new__(cls)
        game._begin(view, len(view.hand_sizes), _key(seed), arrangement)
        game._origin = _snapshot(view)
        return game

    @classmethod
    def from_hands(
        cls,
        hands: Sequence[_Cards],
        top_card: str,
        stock: _Cards | None = None,
        *,
        rules: Rules | str | Mapping[str, Any] = "classic",
        seed: int | str | None = None,
        **fields: Any,
    ) -> Self:
        """A chosen position: `Game.from_hands(["8S 7H", "2C KD"], "7D", "AS 5H")`. Seat 0 is to move.

        `stock` is the whole of it, in the order of drawing; the cards that aren't named are then discards.
        Without it they are the stock, shuffled by `seed`. `fields` are any others that `View.of` takes.
        """
        if isinstance(hands, str):
            raise TypeError('give a hand for each seat, as in ["8S 7H", "2C KD"]')
        held, seat = [_cards(hand) for hand in hands], fields.get("seat", 0)
        rules_from(rules).check_table(len(held))
        if seat not in range(len(held)) or not all(held):
            raise ValueError("every seat needs a hand of at least one card, the seat to move among them")
        if stock is not None:
            stock = _cards(stock)
            fields["stock_size"] = len(stock)
        view = View.of(held[seat], top_card, rules=rules, hand_sizes=[len(hand) for hand in held], **fields)
        return cls.from_view(view, seed, hands=held, stock=stock)

    def copy(self) -> Self:
        """An independent game in the same position, with the same cards to come."""
        twin = type(self).__new__(type(self))
        twin._state, twin._id, twin._origin = self._state.copy(), self._id, self._origin
        twin._arrangement = self._arrangement
        twin._steps, twin._choices_made = self._steps.copy(), self._choices_made.copy()
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._origin, self.seats, self._state.key, self._steps, self._arrangement

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        origin, seats, key, steps, *arrangement = saved  # The first release's pickles have no arrangement.
        self._begin(origin, seats, key, *arrangement)
        for step in steps:
            if step == _PLAY_OUT:
                self.play_out_round()
            else:
                self.apply(MOVES[step])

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
        self._steps.append(code)
        self._state.apply(code)

    def play_out_round(self) -> list[int]:
        """Let `greedy` play every seat to the end of the round, at the engine's speed. Returns the totals."""
        state, greedy = self._state, Greedy()
        now = state.round
        self._steps.append(_PLAY_OUT)
        while state.round is now and not state.over:
            self._choices_made[now.seat] += now.forced_move() == NO_MOVE
            state.apply(greedy.choose(now, now.stock.dice))
        return self.totals

    def _play_forced_moves(self) -> None:
        state = self._state
        while not state.over and (forced := state.round.forced_move()) != NO_MOVE:
            self._steps.append(forced)
            state.apply(forced)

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


def _cards(given: _Cards) -> list[Card]:
    return [Card(card) for card in words(given)]


def _snapshot(view: View) -> View:
    """A view that stays as it is when a bot changes its own."""
    twin = View()
    vars(twin).update({name: v.copy() if type(v) is list else v for name, v in vars(view).items()})
    return twin


def _key(seed: int | str | None) -> bytes:
    if seed is None:
        return random.getrandbits(256).to_bytes(32, "big")
    return blake2b(str(seed).encode(), digest_size=32, person=b"eights-game-1").digest()
