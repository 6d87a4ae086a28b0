"""A process that is kept for another table plays as a new one would, and never meets the same cards."""

import os
import signal

import psutil
import pytest

from eights import Rules
from eights.arena.admission import admit
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Cause, Clock, Thinking
from eights.arena.uploads import MEGABYTE, IdleProcesses, Sandbox, UploadedBot
from eights.engine.deals import Cards, Dealing
from eights.engine.rulesets import RULESETS
from tests.support.strategies import FIRST_MOVE, ROOMY, bundle_of, doing, doing_in_javascript, faults_in

# It keeps on a library's module what outlasts a game, as a cheat would.
REMEMBERS = doing("if view.turn == 1: sys.games.append(view.game); print(len(sys.games))", "import sys")
REMEMBERS = "import sys\nvars(sys).setdefault('games', [])\n" + REMEMBERS
RANDOM = "import random\ndef play(view):\n    return random.choice(view.legal_moves)\n"


@pytest.fixture
def sandbox():
    with Sandbox() as own:
        yield own


@pytest.fixture
def idle(sandbox):
    kept = IdleProcesses(1024 * MEGABYTE)
    yield kept
    kept.end_those_idle_for(0)


@pytest.fixture
def table(sandbox, idle):
    """Plays one piece against `greedy`, as a worker does. Gives the games and the upload."""

    def play(source, rival, deals=range(1), *, serves="v1", clock=ROOMY, kept=idle, **options):
        bot = UploadedBot(sandbox, source if not isinstance(source, str) else bundle_of(source))
        dealing = Dealing("seed", ["bot", rival])
        with kept.lending() as loan:
            bot.supply = loan.supply(serves, [Cards(dealing.identity, deals)])
            return play_deals([bot, HouseBot("greedy")], dealing, deals, Rules(), clock, **options), bot

    return play


def processes(sandbox):
    return psutil.Process(sandbox.server_pid()).children()


def test_two_processes_serve_every_table_and_neither_sees_both_sides_of_a_deal(table, sandbox):
    logs = [table(REMEMBERS, rival)[1].log.split() for rival in "abc"]
    assert logs == [["1", "1"], ["2", "2"], ["3", "3"]]
    assert [each.status() for each in processes(sandbox)] == [psutil.STATUS_STOPPED] * 2


def test_cards_that_come_again_are_dealt_to_new_processes(table):
    table(REMEMBERS, "a", range(2))
    assert table(REMEMBERS, "a", range(1, 2))[1].log.split() == ["1", "1"]
    assert table(REMEMBERS, "a", range(2, 3))[1].log.split() == ["3", "3"]


def test_a_process_serves_only_what_it_was_kept_for(table):
    table(REMEMBERS, "a")
    assert table(REMEMBERS, "b", serves="another tournament")[1].log.split() == ["1", "1"]


def test_no_other_work_gets_a_process_before_its_piece_is_stored(table, sandbox, idle):
    with pytest.raises(KeyError), idle.lending() as loan:
        (bot := UploadedBot(sandbox, bundle_of(REMEMBERS))).supply = loan.supply(
            "v1", [Cards(b"first", range(1))]
        )
        play_deals([bot, HouseBot("greedy")], Dealing("s", "ab"), range(1), Rules(), ROOMY)
        theirs = set(processes(sandbox))
        assert table(REMEMBERS, "c")[1].log.split() == ["1", "1"]
        raise KeyError("the commit failed")
    assert len(theirs) == len(idle) == 2
    assert theirs.isdisjoint(processes(sandbox))


@pytest.mark.parametrize(
    "source",
    [RANDOM, doing_in_javascript("if (Math.random() < 0.5) return view.legal_moves.at(-1)")],
    ids=["python", "javascript"],
)
def test_the_games_and_the_count_of_moves_are_those_of_a_new_process(table, source):
    table(source, "a", range(3))
    again, anew = [Thinking(), Thinking()], [Thinking(), Thinking()]
    games, _ = table(source, "b", range(3), thinking=again)
    assert games == table(source, "b", range(3), kept=IdleProcesses(0), thinking=anew)[0]
    assert again[0].moves == anew[0].moves > 0


def test_a_model_is_loaded_once_and_each_sitting_has_the_whole_time_for_set_up(table):
    loading = """
        import eights, sys, time
        @eights.once
        def load(number):
            print("loading")
            time.sleep(0.06)
        sys.sitting = getattr(sys, "sitting", 0) + 1
    """
    source = doing("if view.turn <= 6: load((sys.sitting, view.turn))\nload(0)", loading)
    for rival, loads in (("a", 7), ("b", 6)):
        games, bot = table(source, rival, clock=Clock(20, 30))
        assert not faults_in(games)
        assert bot.log.split() == ["loading"] * 2 * loads


def test_memory_that_earlier_tables_used_up_costs_no_game(table):
    source = "import numpy, sys\nvars(sys).setdefault('held', []).append(numpy.empty(300 * 2**20, 'b'))\n"
    assert [faults_in(table(source + FIRST_MOVE, rival)[0]) for rival in "ab"] == [[], []]


def test_a_bot_that_is_too_big_for_a_new_process_still_forfeits(table):
    table(source := doing("if view.game.startswith(('0', '1')): bytes(600 * 2**20)"), "a", range(1))
    faults = faults_in(table(source, "b", range(10))[0])
    assert faults and {fault.cause for fault in faults} == {Cause.MEMORY}


def test_a_kept_process_that_was_killed_costs_no_game(table, sandbox):
    table(RANDOM, "a")
    for each in processes(sandbox):
        os.kill(each.pid, signal.SIGKILL)
    assert table(RANDOM, "b")[0] == table(RANDOM, "b", kept=IdleProcesses(0))[0]


def test_no_more_are_kept_than_fit_by_what_they_really_hold(table, sandbox):
    big = "import eights\n@eights.once\ndef model(): return b'x' * 40 * 2**20\nmodel()\n" + FIRST_MOVE
    kept = IdleProcesses(70 * MEGABYTE)
    table(big, "a", kept=kept)
    assert len(kept) == len(processes(sandbox)) == 1
    kept.end_those_idle_for(3600)
    assert len(kept) == 1
    kept.end_those_idle_for(0)
    assert processes(sandbox) == []


@pytest.mark.parametrize(
    "bundle",
    [
        bundle_of(doing("print(view.rules.hand_size)")),
        doing_in_javascript("console.log(view.rules.hand_size)"),
    ],
    ids=["python", "javascript"],
)
def test_an_admission_takes_one_process_for_all_rulesets_and_leaves_none(sandbox, monkeypatch, bundle):
    spawn, spawned = sandbox.spawn, []
    monkeypatch.setattr(sandbox, "spawn", lambda *arguments: spawned.append(1) or spawn(*arguments))
    bot = UploadedBot(sandbox, bundle)
    assert admit(bot, ROOMY).ready
    assert {int(size) for size in bot.log.split()} == {each.rules.hand_size for each in RULESETS.values()}
    assert len(spawned) == 1
    assert not psutil.Process(sandbox.server_pid(bundle.language)).children()
