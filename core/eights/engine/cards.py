"""Cards and moves as people write them: strings that also know their parts."""

from typing import Final, NoReturn, Self

from eights.engine import codes


def _spell(text: str) -> str:
    return text.strip().upper().replace("10", "T")


class _Word(str):
    """One shared object for each spelling, so it must not change."""

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__.lower()} can't be changed")

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)

    @classmethod
    def _make(cls, text: str, **parts: object) -> Self:
        word = str.__new__(cls, text)
        vars(word).update(parts)
        return word


class Card(_Word):
    """Rank and suit, such as "TH" or "8S". A joker is "XX": both its rank and its suit are "X"."""

    rank: str
    suit: str

    def __new__(cls, text: str) -> "Card":
        return CARDS[parse_card(text)]


class Move(_Word):
    """One of "7H", "8S:H" (a wild card and the suit it names), "draw" and "pass". "7H!" announces."""

    card: Card | None
    suit: str | None
    announced: bool

    def __new__(cls, text: str) -> "Move":
        return MOVES[parse_move(text)]


def _play(move: int) -> Move:
    card, manner = CARDS[codes.card_played(move)], codes.manner_played(move)
    suit, announced = SUIT_NAMES[codes.named_suit(manner)], manner >= codes.ANNOUNCED
    text = card + (f":{suit}" if suit else "") + ("!" if announced else "")
    return Move._make(text, card=card, suit=suit, announced=announced)


SUIT_NAMES: Final[tuple[str | None, ...]] = (*codes.SUITS, None)
CARDS: Final[tuple[Card, ...]] = (
    *(Card._make(rank + suit, rank=rank, suit=suit) for suit in codes.SUITS for rank in codes.RANKS),
    Card._make("XX", rank="X", suit="X"),
)
MOVES: Final[tuple[Move, ...]] = (
    *(Move._make(text, card=None, suit=None, announced=False) for text in ("draw", "pass")),
    *(_play(move) for move in range(codes.FIRST_PLAY, codes.MOVE_COUNT)),
)
CARD_IDS: Final[dict[str, int]] = {card: code for code, card in enumerate(CARDS)}
MOVE_IDS: Final[dict[str, int]] = {move: code for code, move in enumerate(MOVES)}
_MOVE_SPELLINGS: Final = {move.upper(): code for move, code in MOVE_IDS.items()}


def parse_card(text: str) -> int:
    """A card's code. Lower case, and 10 for T, are accepted."""
    code = CARD_IDS.get(_spell(text)) if isinstance(text, str) else None
    if code is None:
        raise ValueError(f"{text!r:.40} is not a card: write a rank and a suit, such as 'TH', or 'XX'")
    return code


def parse_move(text: str) -> int:
    """A move's code. Lower case, and 10 for T, are accepted."""
    code = _MOVE_SPELLINGS.get(_spell(text)) if isinstance(text, str) else None
    if code is None:
        raise ValueError(f"{text!r:.40} is not a move: write one such as '7H', '8S:H', 'draw' or 'pass'")
    return code


def parse_suit(text: str | None) -> int:
    """A suit's code, or NO_SUIT for None."""
    name = text.upper() if isinstance(text, str) else text
    if name not in SUIT_NAMES:
        raise ValueError(f"{text!r:.40} is not a suit: write C, D, H or S")
    return SUIT_NAMES.index(name)


def parse_rank_or_card(text: str) -> str:
    """The usual spelling of a rank ("T", "X") or of a card."""
    name = _spell(text) if isinstance(text, str) else ""
    if name not in CARD_IDS and name not in (*codes.RANKS, "X"):
        raise ValueError(f"{text!r:.40} is neither a rank (A, 2 to 9, T, J, Q, K, X) nor a card such as 'QS'")
    return name
