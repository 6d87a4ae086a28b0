"""How long an upload takes over its moves is reported, and a process can't make nonsense of that."""

import pytest

from eights.arena.admission import admit
from eights.arena.match import ask
from eights.arena.records import Clock, Thinking
from eights.arena.uploads.common.wire import Board, board_size, memory_file
from tests.support.strategies import POSITION, ROOMY, TIGHT, doing, doing_in_javascript


def thinking_of(bot, clock, turns=1):
    ask(bot, [POSITION] * turns, clock, thinking=(thinking := Thinking()))
    return thinking


def test_moves_count_and_loading_does_not(upload):
    thinking = thinking_of(
        upload(doing("time.sleep(0.05)", "import time; time.sleep(0.2)")), Clock(100, 600), 2
    )
    assert thinking.moves == 2
    assert 0.05 <= thinking.worst_seconds < thinking.seconds < 0.15
    assert 0.1 <= thinking.clock_share < 0.2  # The second game's load left it 500 ms.


@pytest.mark.parametrize("action", ["while True: pass", "sum(range(10**15))"], ids=["stopped", "killed"])
def test_a_timeout_has_used_its_whole_clock(upload, action):
    thinking = thinking_of(upload(doing(action)), TIGHT)
    assert (thinking.moves, thinking.clock_share, thinking.worst_seconds >= 0.1) == (1, 1, True)


def test_admission_reports_it_for_any_language_and_gives_its_fault(anywhere):
    bot, thinking = anywhere(doing_in_javascript("if (view.hand.length > 20) return 'AS'")), Thinking()
    assert admit(bot, ROOMY, thinking=thinking).fault.answer == "AS"
    assert (thinking.moves, 0 < thinking.clock_share < 1) == (4, True)


@pytest.mark.parametrize(
    "posted", [(9, 1, 1, 1), (1, -1, -1, 0), (1, float("inf"), 1, 1), (1, 1, 2, 1), (1, 1, 1, float("nan"))]
)
def test_what_cannot_be_true_is_dropped(sandbox, posted):
    with memory_file(b"board") as file:
        file.truncate(board_size(0))
        board = Board(file.fileno())
    board.post_thinking(*posted)
    assert board.thinking(most_moves=2) == Thinking()
