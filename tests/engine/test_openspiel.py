"""Random rounds played in step by our engine and by OpenSpiel 2.0.2.

The seat to move and the legal moves must agree at every move, and the hands at the end. The exceptions:

- Scores aren't compared: OpenSpiel scores an ace 10, and a number card by its id.
- DEBT_COUNTS_AS_PASS: it counts a debt that empties the stock as a pass, so it may call a round blocked
  one pass before we do. Such a round is compared up to there.

A longer run: python -m tests.engine.test_openspiel 1000000
"""

import random
import re
import sys
from collections import Counter
from itertools import count, islice

import pytest

from eights.engine.cards import CARDS, MOVES, parse_card, parse_move
from eights.engine.codes import UNFINISHED
from eights.engine.events import read_events
from eights.engine.round import Round
from eights.engine.stock import Dice, Stock, pile_of
from eights.engine.tables import tables_for
from tests.support.openspiel import openspiel_rules

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no build for this platform")

THEIR_CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
ACTIONS = {name: action for action, name in enumerate([*THEIR_CARDS, "draw", "pass", *"CDHS"])}
DEALER = 52
DEBT_COUNTS_AS_PASS = "a debt that emptied the stock counted as a pass"


def chance_cards(state, chance):
    """Let OpenSpiel deal or draw for as long as it wants to, and return the cards."""
    cards = []
    while state.is_chance_node():
        actions, weights = zip(*state.chance_outcomes(), strict=True)
        action = chance.choices(actions, weights)[0]
        state.apply_action(action)
        cards.append(THEIR_CARDS[action])
    return cards


def their_moves(state):
    """Its legal actions as our moves: it names an eight's suit by a second action."""
    moves = set()
    for action in state.legal_actions():
        name = list(ACTIONS)[action]
        after = state.child(action)
        if name[0] == "8" and not after.is_terminal():
            moves |= {f"{name}:{list(ACTIONS)[suit]}" for suit in after.legal_actions()}
        else:
            moves.add(name)
    return moves


def their_hand(state, seat, decks):
    """The observation starts with a bit for each number of each card that could be held, none included."""
    bits = iter(state.observation_tensor(seat))
    return sorted(card for card in THEIR_CARDS for _ in range(list(islice(bits, decks + 1)).index(1)))


def deal_alike(seats, special_cards, chance):
    parameters = {"players": seats, "use_special_cards": special_cards, "reshuffle": False}
    state = pyspiel.load_game("crazy_eights", parameters).new_initial_state()
    dealer = chance.randrange(seats)
    state.apply_action(DEALER + dealer)
    tables = tables_for(openspiel_rules(seats, special_cards))
    stock = Stock(pile_of(tables.deck), Dice(b"never used"))
    stock.stacked = bytes(map(parse_card, chance_cards(state, chance)))
    ours = Round(tables, seats, dealer, stock)
    ours.deal()
    return ours, state


def play_in_step(seats, special_cards, seed):
    """Returns the number of moves compared, and the exception met, if any."""
    chance = random.Random(seed)
    ours, theirs = deal_alike(seats, special_cards, chance)
    moves = 0
    while ours.ending == UNFINISHED and not theirs.is_terminal():
        legal = [MOVES[move] for move in ours.legal_moves()]
        assert (ours.seat, set(legal)) == (theirs.current_player(), their_moves(theirs))
        move = chance.choice(legal)
        for name in move.split(":"):
            theirs.apply_action(ACTIONS[name])
        ours.stock.stacked = bytes(map(parse_card, chance_cards(theirs, chance)))
        ours.apply(parse_move(move))
        assert not ours.stock.stacked
        moves += 1

    assert theirs.is_terminal()
    for seat, hand in enumerate(ours.hands):
        assert sorted(CARDS[card] for card in hand.cards()) == their_hand(
            theirs, seat, ours.tables.rules.decks
        )
    assert ours.stock.dice.blocks_made == 0
    if ours.ending != UNFINISHED:
        return moves, None
    last_events = " ".join(event.type for event in read_events(ours.events.getvalue()))
    assert re.search(rf"penalty( pass){{{seats}}}$", last_events)
    return moves, DEBT_COUNTS_AS_PASS


@pytest.mark.parametrize("special_cards", [False, True])
@pytest.mark.parametrize("seats", range(2, 9))
def test_we_agree_with_openspiel_at_every_move(seats, special_cards):
    rounds = [play_in_step(seats, special_cards, seed) for seed in range(30)]
    assert sum(moves for moves, _ in rounds) > 1000


if __name__ == "__main__":
    seen = Counter()
    for seed in count():
        moves, exception = play_in_step(2 + seed % 7, seed % 2 == 1, seed)
        seen.update({"rounds": 1, "moves": moves, DEBT_COUNTS_AS_PASS: int(exception is not None)})
        if seen["moves"] >= int(sys.argv[1]):
            print(dict(seen))
            break
