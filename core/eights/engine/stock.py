"""Where chance comes from: a stream of bytes that follows from a key, and the stock drawn by it."""

from hashlib import blake2b
from typing import Final

BLOCK_SIZE: Final = 64


class Dice:
    """Block i of the stream is BLAKE2b-512 of the key followed by i as four big-endian bytes."""

    def __init__(self, key: bytes) -> None:
        self.key = key
        self.blocks_made = 0
        self.block = b""
        self.used = BLOCK_SIZE

    def below(self, count: int) -> int:
        """A number from 0 to `count` - 1, each as likely as the others. `count` is at most 256."""
        while True:
            if self.used == BLOCK_SIZE:
                self.block = blake2b(self.key + self.blocks_made.to_bytes(4, "big")).digest()
                self.blocks_made += 1
                self.used = 0
            byte = self.block[self.used]
            self.used += 1
            number = byte % count
            # The last, incomplete lap of `count` would favour the low numbers.
            if byte - number + count <= 256:
                return number

    def take(self, items: list[int]) -> int:
        """Remove an item at random, moving the last one into its place."""
        place = self.below(len(items))
        item = items[place]
        items[place] = items[-1]
        items.pop()
        return item

    def fork(self) -> "Dice":
        """New dice whose first block is ready, so that copies of them needn't each make it."""
        forked = Dice(bytes([self.below(256) for _ in range(8)]))
        forked.below(1)
        return forked

    def copy(self) -> "Dice":
        twin = Dice(self.key)
        twin.blocks_made, twin.block, twin.used = self.blocks_made, self.block, self.used
        return twin


class Stock:
    """The face-down cards.

    They are shuffled as they are drawn: each draw takes a card at random. That deals as a full shuffle
    would, costs nothing for cards never drawn, and puts a returned card in a random place.
    Cards listed in `stacked` come first, in that order, which is how a test lays out a deal.
    """

    def __init__(self, cards: list[int], dice: Dice) -> None:
        self.cards = cards
        self.dice = dice
        self.stacked: list[int] = []

    def take(self) -> int:
        if not self.stacked:
            return self.dice.take(self.cards)
        card = self.stacked.pop(0)
        self.cards.remove(card)
        return card

    def copy(self) -> "Stock":
        twin = Stock(self.cards.copy(), self.dice.copy())
        twin.stacked = self.stacked.copy()
        return twin
