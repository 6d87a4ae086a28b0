"""Stepping a table of bots through its deals."""

import pytest

from eights import Rules, View
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Cause, Clock
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from eights.engine.stored import stored_rounds


class Scripted:
    """A bot, and its own player, that answers for each chair with a function."""

    def __init__(self, decide=lambda chair, sitting: chair.play(chair.legal[0])):
        self.decide, self.batches, self.sat, self.closed = decide, [], 0, 0

    def sit(self, sitting):
        self.sitting, self.sat = sitting, self.sat + 1
        return self

    def choose(self, chairs):
        self.batches.append([chair.view() for chair in chairs])
        for chair in chairs:
            if not self.sitting.strikes.out:
                self.decide(chair, self.sitting)

    def close(self):
        self.closed += 1


def play(bots, deals=range(10), ruleset="classic", **options):
    dealing = Dealing("s", [f"bot@{place}" for place in range(len(bots))])
    return play_deals(bots, dealing, deals, RULESETS[ruleset].rules, Clock(), **options)


def test_games_do_not_depend_on_batching_or_on_where_the_work_is_cut():
    bots = [Scripted(), HouseBot("random"), HouseBot("counter")]
    whole = play(bots, range(6))
    assert [game.number for game in whole] == list(range(18))
    assert whole == play(bots, range(2), width=1) + play(bots, range(2, 6), width=3, attempt=2)


def test_a_bot_is_asked_in_batches_and_only_when_it_has_a_choice():
    bot = Scripted()
    play([bot, HouseBot("greedy")], range(20), width=8)
    views = [view for batch in bot.batches for view in batch]
    assert max(len({view.game for view in batch}) for batch in bot.batches) == 8
    assert min(len(view.legal_moves) for view in views) == 2
    turns = [[view.turn for view in views if view.game == game] for game in {view.game for view in views}]
    assert len(turns) == 40
    assert all(each == list(range(1, len(each) + 1)) for each in turns)


def test_each_rotation_has_new_players():
    bot = Scripted()
    play([bot, HouseBot("greedy"), HouseBot("random")], range(2))
    assert (bot.sat, bot.closed) == (3, 3)


def test_a_game_holds_what_its_replay_does():
    for game in play([HouseBot("random")] * 3):
        rounds = stored_rounds(game.replay, Rules())
        assert game.points == tuple(points for each in rounds for points in each.points)
        assert (game.first_dealer, game.endings) == (rounds[0].dealer, "".join(r.ending[0] for r in rounds))
        assert sum(game.rounds_won) == game.endings.count("o")


def test_a_fault_forfeits_that_game_only_and_a_stand_in_finishes_it():
    def slip_once(chair, sitting):
        chair.answer(
            "eight\0\ud800" if chair.turn == 3 and chair.seed[0] < 64 else chair.view().legal_moves[0]
        )

    games, clean = play([Scripted(slip_once), HouseBot("random")]), play([Scripted(), HouseBot("random")])
    assert 0 < sum(bool(game.faults) for game in games) < len(games)
    for game, twin in zip(games, clean, strict=True):
        assert (game.replay, game.totals) == (twin.replay, twin.totals)
        for fault in game.faults:
            assert (fault.cause, fault.answer) == (Cause.ILLEGAL_MOVE, "eight\\x00\\ud800")
            assert (game.seating[fault.seat], game.winner_seats) == (0, (1 - fault.seat,))
            assert (fault.view["turn"], len(fault.view["history"])) == (3, fault.event)
            assert ", ".join(fault.view["legal_moves"]) in fault.message


def test_a_game_that_every_seat_forfeits_has_no_winner():
    bots = [Scripted(lambda chair, sitting: chair.play(-1)) for _ in range(2)]
    assert {(len(game.faults), game.winner_seats) for game in play(bots)} == {(2, ())}


def test_after_five_strikes_the_rest_of_the_piece_is_forfeited_unasked():
    def time_out(chair, sitting):
        sitting.strikes.add(Cause.TIMEOUT, "too slow")
        chair.forfeit(Cause.TIMEOUT, "too slow")

    faults = [game.faults[0] for game in play([Scripted(time_out), HouseBot("random")])]
    assert {fault.cause for fault in faults} == {Cause.TIMEOUT}
    assert (len(faults), sum(fault.message == "too slow" for fault in faults)) == (20, 5)


def test_a_checkpoint_abandons_the_work_and_the_players_are_closed():
    def abandon():
        raise InterruptedError

    bot = Scripted()
    with pytest.raises(InterruptedError):
        play([bot, HouseBot("random")], checkpoint=abandon)
    assert (bot.sat, bot.closed) == (1, 1)


def test_earlier_turns_are_the_views_that_the_seat_was_shown():
    shown = {}

    def remember(chair, sitting):
        assert [twin.pack() for twin in chair.earlier_turns()] == shown.setdefault(chair.game_id, [])
        shown[chair.game_id].append(chair.pack())
        chair.play(chair.legal[-1 if chair.turn % 3 == 0 else 0])

    play([Scripted(remember), HouseBot("random"), Scripted()], range(2), "aces-draw-four")
    assert View.unpack(max(shown.values(), key=len)[-1], Rules()).round > 1
