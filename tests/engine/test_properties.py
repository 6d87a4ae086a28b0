"""What holds under any valid rules, at 2 to 8 seats."""

import json
from collections import Counter
from itertools import islice

import pytest

from eights import Game, View
from eights.engine.cards import CARDS, MOVES
from eights.engine.codes import NO_MOVE
from eights.engine.knowledge import Knowledge
from eights.engine.stock import take_at
from tests.support.random_rules import positions, random_game

GAMES_PER_CASE = 25
each_batch = pytest.mark.parametrize(
    "seeds", [range(first, first + GAMES_PER_CASE) for first in range(0, 200, GAMES_PER_CASE)], ids=str
)


def cards_in_play(game):
    now = game._state.round
    lying = [now.top, *now.stock.cards.getvalue(), *now.buried.getvalue()]
    return Counter(
        [CARDS[card] for card in lying] + [c for seat in range(game.seats) for c in game.hand(seat)]
    )


def final_hands(replayed):
    """Uses nothing of the engine: only the deal and the events, as JSON."""
    hands = [list(hand) for hand in replayed["hands"]]
    for event in replayed["events"]:
        if event["type"] == "play":
            hands[event["seat"]].remove(event["card"])
        elif event["type"] in ("draw", "penalty"):
            hands[event["seat"]].append(event["card"])
    return hands


@each_batch
def test_every_card_is_in_one_place_there_is_a_legal_move_and_the_game_ends(seeds):
    for seed in seeds:
        game = random_game(seed)
        deck = Counter(game.rules.deck)
        for _ in islice(positions(game), 50_000):
            moves, forced = game.legal_moves(), game._state.round.forced_move()
            assert cards_in_play(game) == deck, seed
            assert len(set(moves)) == len(moves) > 0, seed
            assert (None if forced == NO_MOVE else MOVES[forced]) == (None if moves[1:] else moves[0]), seed
        assert game.over, seed
        assert game.winners, seed


def test_a_round_allows_its_legal_moves_and_no_other_number():
    for seed in range(100):
        for game in islice(positions(random_game(seed)), 0, 150, 3):
            now = game._state.round
            allowed = {number for number in [*range(-2, len(MOVES) + 60), 0xFFFF] if now.allows(number)}
            assert allowed == set(now.legal_moves()), seed


@each_batch
def test_a_replay_rebuilds_every_hand_and_the_tallies_equal_the_cards_held(seeds):
    for seed in seeds:
        game = random_game(seed)
        played = list({id(each._state.round): each._state.round for each in positions(game)}.values())
        rounds = json.loads(json.dumps([each.to_json() for each in game.rounds()]))
        for replayed, ended in zip(rounds, played, strict=True):
            hands = final_hands(replayed)
            held = [sorted(CARDS[card] for card in hand.cards()) for hand in ended.hands]
            assert [sorted(hand) for hand in hands] == held, seed
            assert replayed["points"] == [sum(map(game.rules.points_of, hand)) for hand in hands], seed
        assert game.totals == [
            sum(column) for column in zip(*(each["points"] for each in rounds), strict=True)
        ]


def with_other_hidden_cards(game):
    """The same public past, with the other hands and the stock passed round, and other cards drawn."""
    twin = game.copy()
    now = twin._state.round
    others = [hand for seat, hand in enumerate(now.hands) if seat != game.seat]
    hidden = [take_at(now.stock.cards, 0) for _ in range(len(now.stock.cards))]
    for hand in others:
        for card in hand.cards():
            hand.remove(card)
            hidden.append(card)
            hand.add(hidden.pop(0))
    for card in hidden:
        now.stock.cards.append(card)
    for place in range(0, len(now.events), 2):
        kind, seat = divmod(now.events[place], 8)
        if kind < 2 and seat != game.seat:
            now.events[place + 1] = (now.events[place + 1] + 1) % 52
    now.stock.dice.key, now.dealt = b"other", now.dealt[::-1]
    return twin


@each_batch
def test_a_view_never_depends_on_hidden_cards(seeds):
    differed = 0
    for seed in seeds:
        for game in islice(positions(random_game(seed)), 0, 300, 7):
            twin = with_other_hidden_cards(game)
            assert twin.view()._packed == game.view()._packed, seed
            differed += twin.hand((game.seat + 1) % game.seats) != game.hand((game.seat + 1) % game.seats)
    assert differed > 100


@each_batch
def test_a_sampled_game_shows_the_same_view_and_holds_the_whole_deck(seeds):
    for seed in seeds:
        for game in islice(positions(random_game(seed)), 0, 300, 5):
            view = game.view()
            sample = Game.from_view(View.from_json(json.loads(json.dumps(view.to_json()))), seed)
            real, guessed = game._state.round, sample._state.round
            assert sample.view() == view, seed
            assert cards_in_play(sample) == Counter(game.rules.deck), seed
            assert (guessed.plays, guessed.idle_passes) == (real.plays, real.idle_passes), seed
            assert guessed.buried.getvalue() == real.buried.getvalue(), seed


def fits(cards, places):
    """Whether each card can be given a place of its own that allows it."""
    holder = {}

    def seat(card, tried):
        for place in [p for p, allowed in enumerate(places) if allowed >> cards[card] & 1]:
            if place not in tried:
                tried.add(place)
                if place not in holder or seat(holder[place], tried):
                    holder[place] = card
                    return True
        return False

    return all(seat(card, set()) for card in range(len(cards)))


@pytest.mark.parametrize("rules", ["classic", "aces-draw-four", "aces-unload", "queen-of-spades"])
def test_the_true_hands_and_the_sampled_ones_are_among_those_that_the_history_allows(rules):
    for seed in range(3):
        for game in islice(positions(Game(2 + seed, rules, seed)), 0, 600, 3):
            hidden = Knowledge(game.view()).hidden
            for world in (game, Game.from_view(game.view(), seed)):
                for seat in set(range(game.seats)) - {game.seat}:
                    assert fits(world._state.round.hands[seat].cards(), hidden[seat])
