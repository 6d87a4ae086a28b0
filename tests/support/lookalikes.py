"""Games that look the same to one seat, and differ in the cards that it can't see."""

import random
from dataclasses import dataclass, replace

from librt.strings import BytesWriter

from eights.arena.live_games import LiveGame
from eights.engine.codes import PASS
from eights.engine.game_state import GameState
from eights.engine.packing import catch_up
from eights.engine.round import Round
from eights.engine.stock import Dice, Stock, pile_of
from eights.engine.tables import Tables, tables_for

_SWAPS_TRIED = 60


@dataclass(frozen=True)
class Script:
    """A game's first deck and its moves. Bot 0 watches, and plays its first legal move."""

    tables: Tables
    number: int
    seating: tuple[int, ...]
    deck: bytes
    moves: dict
    """By round and number of events. A pass that ends a run is no event, so it is left out."""

    def state(self):
        key, seats = b"game %d" % self.number, len(self.seating)
        first = Round(self.tables, seats, self.number % seats, Stock(pile_of(self.deck), Dice(key)))
        first.deal()
        return GameState(self.tables, seats, key, first)

    def live(self):
        seat_keys = [b"%d %d" % (self.number, seat) for seat in range(len(self.seating))]
        return LiveGame(self.number, 0, 0, self.seating, self.state(), seat_keys)

    def next_move(self, state):
        seat, move = self.moves.get(_place(state), (None, None))
        return move if seat == state.seat else PASS

    def seen(self):
        """All that the watching seat could see at the table, or None if these cards don't allow the moves."""
        state, watcher, seen = self.state(), self.seating.index(0), []
        while not state.over:
            now, move = state.round, self.next_move(state)
            if move not in now.legal_moves():
                return None
            if now.seat == watcher:
                seen.append((now.hands[watcher].cards(), now.legal_moves(), now.starter, state.totals.copy()))
            state.apply(move)
            if state.over or state.round is not now:
                catch_up(events := BytesWriter(), now.events, watcher)
                seen.append((now.starter, events.getvalue()))
        return seen

    def lookalike(self):
        """The same moves from other hidden cards, and with the watcher's opponents in each other's seats."""
        chance, seen, found = random.Random(self.number), self.seen(), self
        for _ in range(_SWAPS_TRIED):
            deck = bytearray(found.deck)
            one, other = chance.sample(range(len(deck)), 2)
            deck[one], deck[other] = deck[other], deck[one]
            if (swapped := replace(found, deck=bytes(deck))).seen() == seen:
                found = swapped
        others = chance.sample(range(1, len(self.seating)), len(self.seating) - 1)
        return replace(found, seating=tuple(others[bot - 1] if bot else 0 for bot in self.seating))


def random_script(rules, seats, number):
    chance, tables = random.Random(number), tables_for(rules)
    script = Script(tables, number, tuple(chance.sample(range(seats), seats)), tables.deck, {})
    state = script.state()
    while not state.over:
        legal = state.legal_moves()
        move = chance.choice(legal) if script.seating[state.seat] else legal[0]
        if not (move == PASS and state.round.in_run()):
            script.moves[_place(state)] = state.seat, move
        state.apply(move)
    return script


def _place(state):
    return state.round_number, len(state.round.events)


class Actor:
    """A player that follows the scripts, and notes where it had a choice."""

    def __init__(self, scripts):
        self._scripts = {script.state().key: script for script in scripts}
        self.choices = set()

    def choose(self, chairs):
        for chair in chairs:
            script = self._scripts[chair.game.key]
            self.choices.add((script.number, *_place(chair.game)))
            chair.play(script.next_move(chair.game))
