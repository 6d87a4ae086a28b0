"""A way to play, as one frozen and checked value."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Final, Self

from eights.engine import codes
from eights.engine.cards import CARD_IDS, CARDS, Card
from eights.engine.effects import MAX_DRAW, Effect, read_effect
from eights.engine.frozen import FrozenDict
from eights.engine.options import RulesError, by_rank_or_card, check_flag, check_names, check_number

__all__ = ["Rules", "RulesError"]

# The upper limits bound a game's length, and keep a count of cards in one byte and a total in two.
MAX_EXTRA_CARDS: Final = 56
MAX_CARD_POINTS: Final = 200
_RANGES: Final = {
    "hand_size": (1, 79),
    "decks": (1, 2),
    "draw_limit": (1, 160),
    "target_score": (1, 10_000),
    "last_card_penalty": (0, MAX_DRAW),
    "special_finish_penalty": (0, MAX_DRAW),
    "max_plays": (1, 5_000),
}
_NULLABLE: Final = ("draw_limit", "target_score")
_FLAGS: Final = ("voluntary_draw", "reshuffle", "starter_effect", "pairs")
_USUAL_POINTS: Final = dict(
    zip("A23456789TJQKX", (1, 2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 50), strict=True)
)
_NO_POINTS: Final[Mapping[str, int]] = FrozenDict()
_WILD_EIGHT: Final[Mapping[str, Effect]] = FrozenDict({"8": Effect(wild=True)})
_NO_EFFECT: Final = Effect()


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Every option of the game. `Rules()` is classic. Raises RulesError for rules that can't be played."""

    hand_size: int = 5
    decks: int = 1
    extra_cards: tuple[Card, ...] = ()
    draw_limit: int | None = 5
    play_after_draw: str = "must"
    voluntary_draw: bool = False
    reshuffle: bool = True
    target_score: int | None = 100
    points: Mapping[str, int] = _NO_POINTS
    effects: Mapping[str, Effect] = _WILD_EIGHT
    starter_effect: bool = False
    pairs: bool = False
    last_card_penalty: int = 0
    special_finish_penalty: int = 0
    max_plays: int = 1000

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            check_number(name, getattr(self, name), low, high, nullable=name in _NULLABLE)
        for name in _FLAGS:
            check_flag(name, getattr(self, name))
        if self.play_after_draw not in ("must", "may"):
            raise RulesError("play_after_draw", 'must be "must" or "may"')
        points = by_rank_or_card("points", self.points)
        for key, cost in points.items():
            check_number(f"points.{key}", cost, 0, MAX_CARD_POINTS)
        effects = by_rank_or_card("effects", self.effects)
        vars(self).update(
            extra_cards=_read_extra_cards(self.extra_cards),
            points=FrozenDict(points),
            effects=FrozenDict({key: read_effect(key, given) for key, given in effects.items()}),
        )
        self.check_table(codes.MIN_SEATS)

    @classmethod
    def from_json(cls, options: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. An option left out is classic; `effects` and `points` stand as given."""
        _check_options(options)
        return cls(**options)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """These rules with `options` over them. `effects` and `points` merge by key; None removes a key."""
        _check_options(options)
        changes = dict(options)
        for name in ("points", "effects"):
            merged = {**getattr(self, name), **by_rank_or_card(name, options.get(name, {}))}
            changes[name] = {key: value for key, value in merged.items() if value is not None}
        return replace(self, **changes)

    def to_json(self) -> dict[str, Any]:
        """Every option, written out."""
        return {name: getattr(self, name) for name in _OPTIONS} | {
            "extra_cards": [str(card) for card in self.extra_cards],
            "points": dict(self.points),
            "effects": {key: effect.to_json() for key, effect in self.effects.items()},
        }

    def __getitem__(self, option: str) -> Any:
        """An option as it is in JSON, so that code written for an HTTP bot's view works unchanged."""
        return self.to_json()[option]

    def check_table(self, seats: int) -> None:
        """Raise RulesError unless a round can always be dealt to this many seats."""
        check_number("seats", seats, codes.MIN_SEATS, codes.MAX_SEATS)
        starters = sum(card.rank != "X" and not self.effect_of(card).wild for card in self.deck)
        if starters <= seats * self.hand_size:
            raise RulesError(
                "hand_size",
                f"the deck is too small: {seats} hands take {seats * self.hand_size} cards, "
                f"and only {starters} cards could start the discard pile (wild cards and jokers can't); "
                "lower hand_size, seat fewer players or add cards with decks or extra_cards",
            )

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        """Every card in play, by suit and rank."""
        return tuple(sorted(CARDS[: codes.JOKER] * self.decks + self.extra_cards, key=CARD_IDS.__getitem__))

    def points_of(self, card: str) -> int:
        """What the card costs if it is held when the round ends."""
        cost = self._costs.get(card)
        return self._costs[Card(card)] if cost is None else cost

    def effect_of(self, card: str) -> Effect:
        """What the card does when it is laid."""
        card = card if isinstance(card, Card) else Card(card)
        return self.effects.get(card, self.effects.get(card.rank, _NO_EFFECT))

    @cached_property
    def _costs(self) -> Mapping[str, int]:
        costs = {**_USUAL_POINTS, **self.points}
        return {card: costs.get(card, costs[card.rank]) for card in CARDS}


_OPTIONS: Final = [option.name for option in fields(Rules)]


def _check_options(options: object) -> None:
    if not isinstance(options, Mapping):
        raise RulesError("rules", "must be an object of options")
    check_names(options, _OPTIONS, "option")


def _read_extra_cards(given: object) -> tuple[Card, ...]:
    if not isinstance(given, list | tuple) or len(given) > MAX_EXTRA_CARDS:
        raise RulesError("extra_cards", f'must be a list of at most {MAX_EXTRA_CARDS} cards, such as ["XX"]')
    try:
        return tuple(Card(card) for card in given)
    except ValueError as error:
        raise RulesError("extra_cards", str(error)) from None
