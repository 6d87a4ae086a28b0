"""Rules compiled to the tables that the engine reads while it plays."""

from functools import lru_cache
from typing import Final, final

from mypy_extensions import mypyc_attr

from eights.engine.cards import CARD_IDS, CARDS
from eights.engine.codes import ALL_CARDS, CARD_KINDS, JOKER, NO_SUIT, cards_of_suit, only, rank_of, suit_of
from eights.engine.native import i64
from eights.engine.rules import Rules

NO_LIMIT: Final = 1_000_000


@final
@mypyc_attr(acyclic=True)
class CardRule:
    """All that the rules say of one card. `bit`, the run fields and `answers` are sets of cards."""

    def __init__(self, rules: Rules, card: i64, go_on_anything: i64) -> None:
        effect = rules.effect_of(CARDS[card])
        self.bit: i64 = only(card)
        self.suit: i64 = suit_of(card)
        self.points: i64 = rules.points_of(CARDS[card])
        self.special: bool = bool(effect)
        self.wild: bool = effect.wild
        self.skip: bool = effect.skip
        self.reverse: bool = effect.reverse
        self.again: bool = effect.again
        self.draw: i64 = effect.draw
        self.keeps_turn: bool = effect.keeps_turn
        self.same_rank: i64 = sum(
            [1 << other for other in range(CARD_KINDS) if rank_of(other) == rank_of(card)]
        )
        self._followers_of_any_suit: i64 = go_on_anything if self.wild else go_on_anything | self.same_rank
        self.run_by_rank: i64 = self.same_rank if rules.pairs else 0
        self.run_by_suit: i64 = cards_of_suit(self.suit) if effect.unload else 0
        self.answers: i64 = 0
        if effect.stacks:
            self.answers |= _cards_with(rules, "stacks")
        if effect.blockable:
            self.answers |= _cards_with(rules, "blocks")

    def followers(self, suit: i64) -> i64:
        """The set of cards that may be laid on it when `suit` is to be followed."""
        if suit == NO_SUIT:
            return ALL_CARDS
        return self._followers_of_any_suit | cards_of_suit(suit)


@final
@mypyc_attr(acyclic=True)
class Tables:
    def __init__(self, rules: Rules) -> None:
        self.rules: Rules = rules
        self.deck: bytes = bytes([CARD_IDS[card] for card in rules.deck])
        self.wild: i64 = _cards_with(rules, "wild")
        self.go_on_anything: i64 = self.wild | only(JOKER)
        self.cards: Final[list[CardRule]] = [
            CardRule(rules, card, self.go_on_anything) for card in range(CARD_KINDS)
        ]
        self.hand_size: i64 = rules.hand_size
        self.draw_limit: i64 = rules.draw_limit or NO_LIMIT
        self.may_keep_drawn: bool = rules.play_after_draw == "may"
        self.voluntary_draw: bool = rules.voluntary_draw
        self.reshuffle: bool = rules.reshuffle
        self.one_round: bool = rules.target_score is None
        self.target_score: i64 = rules.target_score or 0
        self.starter_effect: bool = rules.starter_effect
        self.last_card_penalty: i64 = rules.last_card_penalty
        self.special_finish_penalty: i64 = rules.special_finish_penalty
        self.max_plays: i64 = rules.max_plays


def _cards_with(rules: Rules, effect: str) -> i64:
    return sum([1 << code for code, card in enumerate(CARDS) if getattr(rules.effect_of(card), effect)])


@lru_cache(maxsize=64)
def tables_for(rules: Rules) -> Tables:
    return Tables(rules)
