import math
import time

import pytest

from eights.arena import admission as admission_module
from eights.arena.admission import Admission, admit
from eights.arena.match import HouseBot
from eights.arena.records import Clock
from eights.arena.uploads import LocalBot, UploadedBot
from eights.arena.uploads.python import runtime
from tests.support.strategies import FIRST_MOVE, ROOMY, TIGHT, bundle_of, doing


@pytest.fixture
def verdict(sandbox, monkeypatch):
    """Never warns of a slow reload, which would hang on the machine's speed."""
    monkeypatch.setattr(admission_module, "SLOW_LOAD_SECONDS", math.inf)
    return lambda source, clock=ROOMY: admit(UploadedBot(sandbox, bundle_of(source)), clock)


def test_a_bot_that_picks_from_its_legal_moves_is_ready_with_no_warning(verdict):
    assert verdict(FIRST_MOVE) == Admission(ready=True)
    assert admit(HouseBot("counter"), Clock()) == Admission(ready=True)


def test_a_failure_to_load_is_told_without_a_position(verdict):
    rejection = "The strategy failed to load. NameError: name 'x' is not defined (mine.py, line 2)"
    assert verdict("y = 1\nx") == Admission(ready=False, rejection=rejection)


def test_an_illegal_move_is_told_with_the_view_the_answer_and_the_legal_moves(verdict):
    rejection = verdict("def play(view): return view.legal_moves[0].card").rejection
    assert "hand: 8C 8H, top_card: KD" in rejection
    assert "legal_moves: 8C:C 8C:D" in rejection
    assert rejection.endswith("Its answer: 8C")


@pytest.mark.parametrize(
    "blind_spot",
    [
        "all(card.rank == '8' for card in view.hand)",
        "view.stock_size == 0",
        "len(view.hand) == 25",
        "view.suit != view.top_card.suit",
        "view.round == 3",
        "len(view.hand_sizes) == 4",
    ],
)
def test_awkward_positions_are_put_to_the_bot(verdict, blind_spot):
    admission = verdict(doing(f"if {blind_spot}: raise LookupError"))
    assert not admission.ready
    assert admission.rejection.startswith("LookupError (mine.py, line 3, in play)")


def test_every_position_adds_up_for_a_bot_that_counts_cards(verdict):
    counting = """
        if view.rules == Rules() and not any(event.type == "reshuffle" for event in view.history):
            pile = [view.starter] + [event.card for event in view.history if event.type == "play"]
            assert pile[-1] == view.top_card and len(set(pile + view.hand)) == len(pile + view.hand)
            assert len(pile) + sum(view.hand_sizes) + view.stock_size == 52
            for seat, size in enumerate(view.hand_sizes):
                kinds = [event.type for event in view.history if event.seat == seat]
                assert size == 5 + kinds.count("draw") - kinds.count("play")
    """
    assert verdict(doing(counting, "from eights import Rules")) == Admission(ready=True)


def test_a_loop_is_rejected_with_its_line(verdict):
    assert "(mine.py, line 3, in play)" in verdict(doing("while True: pass"), TIGHT).rejection


def test_a_fault_under_other_rulesets_is_one_warning(verdict):
    admission = verdict(doing("[move.card.rank for move in view.legal_moves]"))
    assert admission.ready
    [warning] = admission.warnings
    assert "pesten" in warning
    assert "AttributeError" in warning


@pytest.mark.parametrize(
    ("mark", "seconds", "warned"), [("", 0.006, True), ("", 0.004, False), ("@eights.once", 0.006, False)]
)
def test_a_slow_reload_earns_a_warning_that_points_to_once(monkeypatch, mark, seconds, warned):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    monkeypatch.setattr(runtime, "perf_counter", lambda: sum(slept))
    source = f"import eights, time\n{mark}\ndef table(): time.sleep({seconds})\ntable()\n{FIRST_MOVE}"
    admission = admit(LocalBot(bundle_of(source)), ROOMY)
    assert admission.ready
    assert ["@eights.once" in warning for warning in admission.warnings] == [True] * warned


def test_a_sandbox_reports_a_slow_reload_too(sandbox):
    bot = UploadedBot(sandbox, bundle_of(f"import time\ntime.sleep(0.006)\n{FIRST_MOVE}"))
    [warning] = admit(bot, ROOMY).warnings
    assert "@eights.once" in warning


def test_a_slow_bot_is_asked_only_four_times():
    bot = LocalBot(bundle_of(doing("print('asked')")))
    assert admit(bot, ROOMY, slow=True).ready
    assert bot.log.count("asked") == 4
