import multiprocessing
from pathlib import Path

import pytest

from eights.local import _tournament as tournament
from eights.local._pieces import PiecePool


@pytest.fixture(autouse=True)
def spread(monkeypatch):
    """The pieces that went to other processes, as all but the first now do."""
    pieces, submit = [], PiecePool.submit
    monkeypatch.setattr(tournament, "_SECONDS_TO_MEASURE", 0)
    monkeypatch.setattr(tournament, "_SECONDS_WORTH_SPREADING", 0)
    monkeypatch.setattr(PiecePool, "submit", lambda pool, piece: pieces.append(piece) or submit(pool, piece))
    return pieces


@pytest.mark.parametrize("options", ["counter random --games 30", "random --format duel --margin 0.1"])
def test_more_processes_change_no_result_and_end_with_the_command(eights, write_bot, spread, options):
    write_bot("if view.turn == 1: print('hello')", file="mine.py")
    Path("pickle.py").write_text("raise SystemExit('This is not the standard library.')")
    alone = eights(f"play mine.py {options} --seed 1 --json --jobs 1")
    assert spread == []
    together = eights(f"play mine.py {options} --seed 1 --json --jobs 2")
    assert len(spread) > 2
    assert together.json == alone.json
    assert "mine printed:\nhello" in together.err
    assert multiprocessing.active_children() == []


def test_a_file_that_is_being_debugged_stays_in_this_process(eights, write_bot, spread):
    write_bot()
    eights("play --games 30 --jobs 2 --in-process")
    assert spread == []


def test_a_process_that_dies_is_an_error_and_no_hang(eights, monkeypatch):
    submit = PiecePool.submit

    def kill_and_submit(pool, piece):
        for process in pool._processes:
            process.kill()
        return submit(pool, piece)

    monkeypatch.setattr(PiecePool, "submit", kill_and_submit)
    assert "has died" in eights("play greedy random --jobs 2", code=1).err
