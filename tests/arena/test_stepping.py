"""Which games a bot is asked about together, and in what order, tells it nothing of hidden cards."""

import functools
import itertools
import json
import random
from contextlib import closing

import pytest

from eights import Rules
from eights.arena.endpoints import AddressGuard, Endpoint, HttpBot
from eights.arena.match import HouseBot, play_deals
from eights.arena.players import Sitting, Strikes, never_abandon
from eights.arena.records import Cause
from eights.arena.stepping import Lanes, Side, Stepper
from eights.engine.codes import NO_MOVE
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from tests.support.endpoints import StubEndpoint
from tests.support.lookalikes import Actor, random_script
from tests.support.random_rules import positions, random_game
from tests.support.strategies import ROOMY, doing

ONE_ROUND = {"target_score": None}
CLASSIC = Rules().with_options(ONE_ROUND)
TABLES = {
    "classic": (CLASSIC, 2),
    "three seats": (CLASSIC, 3),
    "five seats": (CLASSIC, 5),
    "several rounds": (Rules().with_options({"target_score": 30}), 2),
    "runs": (RULESETS["aces-unload"].rules, 2),
    "runs at three seats": (RULESETS["aces-unload"].rules, 3),
    "debts, and keeping a drawn card": (RULESETS["pesten"].rules, 2),
    "drawing by choice": (CLASSIC.with_options({"voluntary_draw": True, "max_plays": 12}), 2),
}


class Watcher:
    """A bot, and its own player, that notes its batches and plays its first legal move."""

    def __init__(self):
        self.batches = []

    def sit(self, sitting):
        return self

    def choose(self, chairs):
        self.batches.append([(chair.lane, chair.pack()) for chair in chairs])
        for chair in chairs:
            chair.play(chair.legal[0])

    def close(self):
        pass


@functools.cache
def two_sets_of_games(table):
    scripts = [random_script(*TABLES[table], number) for number in range(24)]
    return scripts, [script.lookalike() for script in scripts]


def play_scripts(bot, scripts, *, against_house=False):
    """In fewer lanes than games, so that lanes are filled again. Returns where the others had a choice."""
    seats, actor = len(scripts[0].seating), Actor(scripts)
    with closing(bot.sit(Sitting(scripts[0].tables.rules, seats, ROOMY))) as player:
        others = [Side(actor, Strikes(), is_house=against_house) for _ in range(seats - 1)]
        lanes = Lanes(list(range(seats)), (script.live() for script in scripts))
        Stepper(dict(enumerate([Side(player, Strikes()), *others])), [lanes], 9, never_abandon).play()
    assert [game.faults for game in lanes.played] == [()] * len(scripts)
    return actor.choices


@pytest.mark.parametrize("against_house", [False, True])
@pytest.mark.parametrize("table", TABLES)
def test_games_that_look_the_same_to_a_seat_come_in_the_same_batches(table, against_house):
    watchers = Watcher(), Watcher()
    one, other = (
        play_scripts(watcher, scripts, against_house=against_house)
        for watcher, scripts in zip(watchers, two_sets_of_games(table), strict=True)
    )
    assert one != other, "the hidden cards made no difference to which moves were forced"
    assert watchers[0].batches == watchers[1].batches


@pytest.mark.parametrize("table", TABLES)
def test_the_same_holds_for_a_bot_that_sits_at_several_tables(table):
    def batches(scripts):
        watcher, seats = Watcher(), len(scripts[0].seating)
        actors = [Side(Actor(scripts), Strikes(), is_house=number == seats) for number in range(seats + 1)]
        sides = dict(enumerate([actors[0], Side(watcher, Strikes()), *actors[1:]]))
        others = [place for place in sides if place != 1]
        tables = [
            Lanes([1, *others[first : first + seats - 1]], (script.live() for script in scripts[first::3]))
            for first in range(3)
        ]
        Stepper(sides, tables, 5, never_abandon).play()
        assert [len(each.played) for each in tables] == [8] * 3
        return watcher.batches

    one, other = map(batches, two_sets_of_games(table))
    assert one == other
    assert any(len({lane // 5 for lane, _ in batch}) > 1 for batch in one), "no batch had two tables' games"


def test_an_upload_is_given_games_that_look_the_same_in_the_same_order(either):
    bots = [either(doing("print(view.game, view.turn)")) for _ in range(2)]
    for bot, scripts in zip(bots, two_sets_of_games("classic"), strict=True):
        play_scripts(bot, scripts)
    assert bots[0].log == bots[1].log != ""


def test_an_endpoint_is_sent_games_that_look_the_same_in_the_same_requests():
    def requests_for(scripts):
        with StubEndpoint() as stub:
            bot = HttpBot(lambda: Endpoint(stub.url, None, 4), AddressGuard(["127.0.0.1/32"]))
            with closing(bot):
                play_scripts(bot, scripts)
        return [json.loads(request.body) for request in stub.received]

    one, other = map(requests_for, two_sets_of_games("classic"))
    assert one == other != []


def batches_against(*others, width=8):
    watcher, dealing = Watcher(), Dealing("s", "abcd"[: len(others) + 1])
    play_deals([watcher, *others], dealing, range(20), Rules(), ROOMY, width=width, rotations=range(1))
    return watcher.batches


@pytest.mark.parametrize("seats", [2, 3])
def test_an_opponents_forfeit_does_not_show(seats):
    class Quitter(Watcher):
        def choose(self, chairs):
            for chair in chairs:
                chair.forfeit(Cause.EXCEPTION, "gave up")

    rest = [Watcher() for _ in range(seats - 2)]
    assert batches_against(Quitter(), *rest) == batches_against(Watcher(), *rest)


def test_a_bot_among_house_bots_is_asked_about_all_its_games_every_time():
    batches = batches_against(HouseBot("counter"), HouseBot("random"), width=20)
    lanes = [[lane for lane, _ in batch] for batch in batches]
    assert lanes[0] == list(range(20))
    assert all(later == sorted(set(later) & set(earlier)) for earlier, later in itertools.pairwise(lanes))


def test_a_move_that_is_seen_to_be_forced_is_forced_whatever_else_the_seat_holds():
    chance, compared = random.Random(1), 0
    for game in (each for seed in range(150) for each in positions(random_game(seed))):
        now = game._state.round
        move = now.forced_move()
        if now.in_run() or move == NO_MOVE or not now.is_seen_to_be_forced(move) or not len(now.stock.cards):
            continue
        other = now.copy(now.stock.copy())
        hand, stranger = other.hands[other.seat], chance.choice(now.stock.cards.getvalue())
        hand.remove(chance.choice(hand.cards()))
        hand.add(stranger)
        # A seat that has drawn, and wasn't free to, is known to have held nothing that it could lay.
        known_to_be_false = now.drawn and not now.tables.voluntary_draw and other.playable() >> stranger & 1
        if move in other.legal_moves() and not known_to_be_false:
            compared += 1
            assert other.legal_moves() == [move]
    assert compared > 500
