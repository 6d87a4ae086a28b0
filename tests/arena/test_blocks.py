"""Tables that are played together give the games that they would give alone, in fewer batches."""

from collections import Counter
from itertools import combinations

import pytest

from eights import Rules
from eights.arena.blocks import Block, Table
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Cause
from eights.arena.uploads import UploadedBot
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from tests.support.strategies import FIRST_MOVE, ROOMY, Interrupted, doing, doing_in_javascript, faults_in
from tests.support.work import RANDOM_BOT

SHORT = Rules().with_options({"target_score": 30})


class Noting:
    """Plays its first legal move, and notes each of its players' batches."""

    def __init__(self):
        self.players = []

    def sit(self, sitting):
        self.players.append([])
        return self

    def choose(self, chairs):
        self.players[-1].append([(chair.lane, chair.game_id, chair.turn, chair.game.key) for chair in chairs])
        for chair in chairs:
            chair.play(chair.legal[0])

    def close(self):
        pass

    @property
    def asks(self):
        return [ask for player in self.players for batch in player for ask in batch]


def tables_of(count, seats=2, deals=range(4), **dealing):
    return [
        Table(places, Dealing("seed", [f"bot-{place}" for place in places], **dealing), deals)
        for places in combinations(range(count), seats)
    ]


def alone(bots, tables, rules):
    return {
        place: play_deals([bots[each] for each in table.bots], table.dealing, table.deals, rules, ROOMY)
        for place, table in enumerate(tables)
    }


@pytest.mark.parametrize(("ruleset", "seats"), [("classic", 2), ("aces-unload", 2), ("pesten", 3)])
def test_the_games_are_those_of_each_table_alone(sandbox, upload, ruleset, seats):
    bots = [
        upload(RANDOM_BOT),
        HouseBot("counter"),
        upload(doing("if view.turn == 3 and view.game < '4': 1 / 0")),
        HouseBot("random"),
        UploadedBot(sandbox, doing_in_javascript("if (Math.random() < 0.5) return view.legal_moves.at(-1)")),
    ]
    rules, tables = RULESETS[ruleset].rules.with_options({"target_score": 30}), tables_of(5, seats, range(3))
    together = Block(bots, tables, rules, ROOMY).play(64, 2)
    assert together == alone(bots, tables, rules)
    assert any(faults_in(games) for games in together.values())


def test_a_bot_is_asked_about_all_its_tables_at_once_and_each_game_has_a_lane_to_itself():
    together, apart, tables = [Noting() for _ in range(5)], [Noting() for _ in range(5)], tables_of(5)
    Block(together, tables, SHORT, ROOMY).play(64, 4)
    alone(apart, tables, SHORT)
    for one, other in zip(together, apart, strict=True):
        assert len(one.asks) == len(other.asks)
        assert 2 * sum(map(len, one.players)) < sum(map(len, other.players))
        for player in one.players:
            assert sorted({ask[:2] for batch in player for ask in batch})[-1][0] == 15
            assert len({ask[:2] for batch in player for ask in batch}) == 16


@pytest.mark.parametrize(("duplicate", "players"), [(True, 2), (False, 1)])
def test_rotations_share_a_player_only_where_they_share_no_cards(duplicate, players):
    bots = [Noting() for _ in range(3)]
    Block(bots, tables_of(3, duplicate=duplicate), SHORT, ROOMY).play(64, 4)
    assert [len(bot.players) for bot in bots] == [players] * 3
    for player in bots[0].players:
        met = {(game, cards) for batch in player for _, game, _, cards in batch}
        assert len({cards for _, cards in met}) == len(met) == 16 // players


def test_tables_with_the_same_cards_are_refused():
    dealing = Dealing("seed", ["*", "baseline"])
    tables = [Table([0, 2], dealing, range(4)), Table([1, 2], dealing, range(3, 6))]
    with pytest.raises(ValueError, match="same cards"):
        Block([Noting()] * 3, tables, SHORT, ROOMY)


@pytest.mark.parametrize(
    "source",
    [
        "import numpy\nheld = numpy.empty(60 * 2**20, 'b')\n" + RANDOM_BOT,
        doing("if view.turn == 2: held.append(numpy.empty(60 * 2**20, 'b'))", "import numpy\nheld = []"),
    ],
    ids=["while loading", "in the middle of its games"],
)
def test_a_bot_without_room_for_all_its_tables_forfeits_nothing_and_gets_no_second_try(upload, source):
    bots, tables = [upload(source), Noting(), upload(RANDOM_BOT), upload(FIRST_MOVE)], tables_of(4)
    together = Block(bots, tables, Rules(), ROOMY).play(2, 4)
    assert len(bots[1].players) > 2, "it never ran out of room"
    assert set(Counter(ask[1:3] for ask in bots[1].asks).values()) == {1}
    assert not any(faults_in(games) for games in together.values())
    assert together == alone(bots, tables, Rules())


def test_a_bot_that_has_no_room_at_one_table_either_forfeits_as_it_would_there(upload):
    bots = [upload(doing("if view.game < '2': bytes(600 * 2**20)")), upload(FIRST_MOVE), HouseBot("greedy")]
    together = Block(bots, tables := tables_of(3, deals=range(8)), SHORT, ROOMY).play(8, 8)
    assert {fault.cause for games in together.values() for fault in faults_in(games)} == {Cause.MEMORY}
    assert together == alone(bots, tables, SHORT)


def test_a_dropped_table_is_played_no_further_and_changes_no_other():
    bots, tables = [Noting() for _ in range(3)], tables_of(3)
    block = Block([Interrupted(bots[0], lambda: block.drop([1, 2])), *bots[1:]], tables, Rules(), ROOMY)
    assert block.play(64, 4) == alone([Noting()] * 3, tables[:1], Rules())
    assert [len(player) < 10 for player in bots[2].players] == [True]
