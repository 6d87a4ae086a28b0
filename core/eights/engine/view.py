"""What a bot sees when it is asked for a move."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Final, NoReturn, Self

from eights.engine import packing
from eights.engine.cards import CARD_IDS, CARDS, MOVES, SUIT_NAMES, Card, Move, parse_suit
from eights.engine.codes import NO_SUIT
from eights.engine.effects import Effect
from eights.engine.events import Event, read_events, write_events
from eights.engine.packing import Field
from eights.engine.round import Round
from eights.engine.rules import Rules
from eights.engine.rulesets import rules_from
from eights.engine.stock import Dice, Stock, pile_of
from eights.engine.tables import tables_for


class View:
    """One seat's knowledge of a game. It is the bot's own copy: changing it affects nothing else."""

    game = Field(packing.read_game_id)
    turn = Field(packing.read_turn)
    seat = Field[int](itemgetter(packing.SEAT))
    dealer = Field[int](itemgetter(packing.DEALER))
    round = Field[int](itemgetter(packing.ROUND))
    hand = Field(packing.read_hand)
    top_card = Field(lambda packed: CARDS[packed[packing.TOP]])
    suit = Field(packing.read_suit)
    legal_moves = Field(packing.read_legal_moves)
    hand_sizes = Field(packing.read_hand_sizes)
    totals = Field(packing.read_totals)
    stock_size = Field[int](itemgetter(packing.STOCK_SIZE))
    direction = Field(lambda packed: 1 if packed[packing.CLOCKWISE] else -1)
    drawn = Field[int](itemgetter(packing.DRAWN))
    debt = Field(packing.read_debt)
    starter = Field(lambda packed: CARDS[packed[packing.STARTER]])
    history = Field[list[Event]](packing.read_history)
    rules: Rules
    _packed: bytes

    @cached_property
    def discard_pile(self) -> list[Card]:
        """With the top card last. After a reshuffle it begins again from the card that was left."""
        pile = packing.discards_after(CARD_IDS[self.starter], history_log(self))
        # A view made up for a test may have a top card that its history doesn't explain.
        return pile if pile[-1] == self.top_card else [*pile, self.top_card]

    def points(self, card: str) -> int:
        """What the card costs if it is held when the round ends."""
        return self.rules.points_of(card)

    def effect(self, card: str) -> Effect:
        """What the card does when it is laid."""
        return self.rules.effect_of(card)

    @classmethod
    def unpack(cls, packed: bytes, rules: Rules) -> Self:
        """Private: a view over the engine's bytes."""
        view = cls()
        view._packed = packed
        view.rules = rules
        return view

    @classmethod
    def of(
        cls,
        hand: str | Iterable[str],
        top_card: str,
        *,
        rules: Rules | str | Mapping[str, Any] = "classic",
        **fields: Any,
    ) -> Self:
        """A position for a test: `View.of("8S 7H 2C", "7D")`.

        Any other field may be given. Those left out are as at the start of a two-seat game, and the
        legal moves are worked out. `rules` is a ruleset's name, options over classic, or a `Rules`.
        """
        unknown = fields.keys() - _SHOWN
        if unknown:
            raise TypeError(_no_such_field(min(unknown)))
        rules = rules_from(rules)
        cards, top = [Card(card) for card in words(hand)], Card(top_card)
        seat = fields.get("seat", 0)
        seats = len(fields.get("hand_sizes") or fields.get("totals") or range(max(2, seat + 1)))
        sizes = fields.get("hand_sizes") or [
            len(cards) if each == seat else rules.hand_size for each in range(seats)
        ]
        usual = {
            "game": "test",
            "turn": 1,
            "seat": seat,
            "dealer": (seat - 1) % seats,
            "round": 1,
            "suit": None if top == "XX" else top.suit,
            "legal_moves": [],
            "hand_sizes": sizes,
            "totals": [0] * seats,
            "stock_size": max(0, len(rules.deck) - sum(sizes) - 1 - _plays(fields.get("history", ()))),
            "direction": 1,
            "drawn": 0,
            "debt": 0,
            "starter": top,
            "history": [],
        }
        view = cls.from_json({**usual, **fields, "hand": cards, "top_card": top, "rules": rules})
        if "legal_moves" not in fields:
            view.legal_moves = _legal_moves(view)
        return view

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. An HTTP request's turn needs the request's "rules" added."""
        missing = [name for name in (*FIELDS, "rules") if name not in fields]
        if missing:
            raise ValueError(f"the view lacks {', '.join(missing)}")
        view = cls()
        vars(view).update({name: fields[name] for name in FIELDS})
        view.hand = [Card(card) for card in fields["hand"]]
        view.top_card, view.starter = Card(fields["top_card"]), Card(fields["starter"])
        view.suit = SUIT_NAMES[parse_suit(fields["suit"])]
        view.legal_moves = [Move(move) for move in words(fields["legal_moves"])]
        view.hand_sizes, view.totals = list(fields["hand_sizes"]), list(fields["totals"])
        view.history = read_events(write_events(fields["history"]))
        if "discard_pile" in fields:
            view.discard_pile = [Card(card) for card in words(fields["discard_pile"])]
        rules = fields["rules"]
        view.rules = rules if isinstance(rules, Rules) else Rules.from_json(rules)
        return view

    def to_json(self) -> dict[str, Any]:
        """Every field, as an HTTP bot would get it, and the rules."""
        return {name: getattr(self, name) for name in _SHOWN} | {"rules": self.rules.to_json()}

    def __getitem__(self, name: str) -> Any:
        """For those who think of it as the dict that an HTTP bot gets."""
        if name not in _SHOWN and name != "rules":
            raise KeyError(_no_such_field(str(name)))
        return getattr(self, name)

    __iter__ = None

    if not TYPE_CHECKING:  # A type checker would take it to mean that a view has every attribute.

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(name if name.startswith("_") else _no_such_field(name))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_layout": packing.LAYOUT}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        own = vars(self)
        own.update(state)
        if own.pop("_layout", 1) == 1 and "_packed" in own:
            self._packed = packing.from_first_layout(self._packed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self.to_json() == other.to_json()

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in FIELDS if name != "history")
        return f"View({shown}, history=<{len(self.history)} events>)"


def view_over(packed: bytes, rules: Rules, legal_moves: list[Move]) -> View:
    """For a bot, which is sure to read the legal moves. Compiled code would set attributes more slowly."""
    view = View()
    view._packed = packed
    view.rules = rules
    view.legal_moves = legal_moves
    return view


FIELDS: Final = tuple(name for name, value in vars(View).items() if isinstance(value, Field))
_SHOWN: Final = (*FIELDS, "discard_pile")
_OTHER_NAMES: Final = {
    **dict.fromkeys(("cards", "my_hand", "my_cards"), "hand"),
    **dict.fromkeys(("moves", "legal", "valid_moves", "actions", "options", "playable"), "legal_moves"),
    **dict.fromkeys(("top", "card", "current_card"), "top_card"),
    **dict.fromkeys(("score", "scores"), "totals"),
    **dict.fromkeys(("discard", "discards", "pile"), "discard_pile"),
    **dict.fromkeys(("deck", "deck_size", "stock", "draw_pile"), "stock_size"),
    **dict.fromkeys(("player", "me"), "seat"),
    "current_suit": "suit",
    "events": "history",
}


def _no_such_field(name: str) -> str:
    close = get_close_matches(
        name.lower(), [*_SHOWN, "rules", "points", "effect", *_OTHER_NAMES], n=1, cutoff=0.7
    )
    hint = (
        f"Did you mean {_OTHER_NAMES.get(close[0], close[0])!r}?"
        if close
        else f"Its fields are {', '.join(_SHOWN)}."
    )
    return f"a view has no field {name!r}. {hint}"


def words(given: str | Iterable[str]) -> Iterable[str]:
    return given.replace(",", " ").split() if isinstance(given, str) else given


def _plays(history: Sequence[Mapping[str, Any]]) -> int:
    return sum(event.get("type") == "play" for event in history)


def history_log(view: View) -> bytes:
    """The history in the engine's codes, without building its events if they are still packed."""
    return write_events(view.history) if "history" in vars(view) else packing.read_history_log(view._packed)


def visible_round(view: View, stock: Stock) -> Round:
    """A round over `stock` that holds what the view shows, and none of the hidden cards."""
    shown = Round(tables_for(view.rules), len(view.hand_sizes), view.dealer, stock)
    for card in view.hand:
        shown.hands[view.seat].add(CARD_IDS[card])
    shown.set_top(CARD_IDS[view.top_card], parse_suit(view.suit) if view.suit else NO_SUIT)
    shown.starter = CARD_IDS[view.starter]
    shown.give_turn(view.seat)
    shown.direction, shown.drawn, shown.debt = view.direction, view.drawn, view.debt
    return shown


def _legal_moves(view: View) -> list[Move]:
    # Which cards lie face down makes no difference to the legal moves: only whether there are any.
    shown = visible_round(view, Stock(pile_of(bytes(view.stock_size)), Dice(b"")))
    shown.buried = pile_of(bytes(max(0, len(view.rules.deck) - sum(view.hand_sizes) - view.stock_size - 1)))
    return [MOVES[move] for move in shown.legal_moves()]
