"""Where chance comes from: a stream of bytes that follows from a key, and the stock drawn by it.

A pile of cards is a `BytesWriter`, the growable array of bytes that mypyc compiles to plain memory access.
"""

from hashlib import blake2b
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import mypyc_attr

from eights.engine.native import i64, u8, u32

BLOCK_SIZE: Final = 64
# mypyc reads a module's own constants directly, but looks an imported name up each time.
_EMPTY_HASH: Final = blake2b()
_copy: Final = blake2b.copy
_update: Final = blake2b.update
_digest: Final = blake2b.digest
_NUMBERS_KEPT: Final = 256
_DIGITS: Final = [b"%d" % number for number in range(_NUMBERS_KEPT)]


def pile_of(cards: bytes) -> BytesWriter:
    pile = BytesWriter()
    pile.write(cards)
    return pile


def put(pile: BytesWriter, byte: i64) -> None:
    """`pile.append`, in the form that mypyc compiles inline."""
    pile.append(u8(byte))


def take_at(pile: BytesWriter, place: i64) -> i64:
    """Remove a card, moving the last one into its place."""
    card = pile[place]
    size: i64 = len(pile)
    pile[place] = pile[size - 1]
    pile.truncate(size - 1)
    return i64(card)


def hash_of(data: bytes) -> bytes:
    """BLAKE2b-512. Copying an empty hash is quicker than making one."""
    made = _copy(_EMPTY_HASH)
    _update(made, data)
    return _digest(made)


def digits(number: int) -> bytes:
    """The number in decimal."""
    return _DIGITS[number] if 0 <= number < _NUMBERS_KEPT else b"%d" % number


@final
@mypyc_attr(acyclic=True)
class Dice:
    """Block n of the stream, from 0, is BLAKE2b-512 of the key followed by the text " n"."""

    def __init__(self, key: bytes) -> None:
        self.key = key
        self.blocks_made = 0
        self.block = b""
        self.used: i64 = BLOCK_SIZE

    def below(self, count: i64) -> i64:
        """A number from 0 to `count` - 1, each as likely as the others. `count` is at most 256."""
        while True:
            if self.used == BLOCK_SIZE:
                self._make_block()
            byte: i64 = self.block[self.used]
            self.used += 1
            number = i64(u32(byte) % u32(count))  # Much quicker than a signed division of 64 bits.
            # The last, incomplete lap of `count` would favour the low numbers.
            if byte - number + count <= 256:
                return number

    def _make_block(self) -> None:
        name = b" 0" if self.blocks_made == 0 else b" " + digits(self.blocks_made)
        self.block = hash_of(self.key + name)
        self.blocks_made += 1
        self.used = 0

    def take(self, pile: BytesWriter) -> i64:
        return take_at(pile, self.below(len(pile)))

    def fork(self) -> "Dice":
        """New dice whose first block is ready, so that copies of them needn't each make it."""
        forked = Dice(bytes([self.below(256) for _ in range(8)]))
        forked.below(1)
        return forked

    def copy(self) -> "Dice":
        twin = Dice(self.key)
        twin.blocks_made, twin.block, twin.used = self.blocks_made, self.block, self.used
        return twin


@final
@mypyc_attr(acyclic=True)
class Stock:
    """The face-down cards.

    They are shuffled as they are drawn: each draw takes a card at random. That deals as a full shuffle
    would, costs nothing for cards never drawn, and puts a returned card in a random place.
    Cards in `stacked` come first, in that order, which is how a test lays out a deal.
    """

    def __init__(self, cards: BytesWriter, dice: Dice) -> None:
        self.cards = cards
        self.dice = dice
        self.stacked = b""

    def take(self) -> i64:
        if len(self.stacked) == 0:
            cards = self.cards
            return take_at(cards, self.dice.below(len(cards)))
        return self._take_stacked()

    def _take_stacked(self) -> i64:
        card, self.stacked = self.stacked[0], self.stacked[1:]
        return take_at(self.cards, self.cards.getvalue().index(card))

    def copy(self) -> "Stock":
        twin = Stock(pile_of(self.cards.getvalue()), self.dice.copy())
        twin.stacked = self.stacked
        return twin
