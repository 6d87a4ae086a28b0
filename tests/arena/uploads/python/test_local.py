import os
import subprocess
import sys

import pytest

from eights.arena.uploads import LocalBot, LocalGames
from eights.engine.cards import MOVE_IDS, MOVES
from tests.support.strategies import POSITION, answer_of, bundle_of, doing


def run(program, typed=""):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONBREAKPOINT": ""}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, input=typed, env=environment, text=True, capture_output=True, check=True)


def test_breakpoint_stops_in_the_authors_own_file(tmp_path):
    (path := tmp_path / "mine.py").write_text(doing("luck = 6 * 7\nbreakpoint()"))
    program = f"""
from eights.arena.uploads import LocalBot
from eights.engine.cards import MOVE_IDS
from tests.support.strategies import answer_of
print(answer_of(LocalBot({str(path)!r}, echo=True)))
"""
    session = run(program, typed="p luck\nlist\ncontinue\n")
    assert session.stdout == "KD\n"
    assert f"{path}(" in session.stderr
    assert "(Pdb) 42" in session.stderr
    assert "luck = 6 * 7" in session.stderr


def test_it_needs_nothing_that_only_linux_has():
    program = """
import os, select, signal, socket, sys
sys.modules.update(dict.fromkeys(["resource", "pyseccomp", "py_landlock", "fcntl"]))
del os.fork, os.register_at_fork, os.sysconf, select.poll
del socket.AF_UNIX, socket.MSG_NOSIGNAL, signal.SIGKILL, signal.SIGPROF, signal.setitimer
from eights.arena.admission import admit
from eights.arena.uploads import LocalBot
from eights.engine.cards import MOVE_IDS
from tests.support.strategies import FIRST_MOVE, ROOMY, bundle_of
print(admit(LocalBot(bundle_of(FIRST_MOVE)), ROOMY, slow=True).ready)
"""
    assert run(program).stdout == "True\n"


@pytest.mark.parametrize("echo", [False, True])
def test_printing_reaches_the_terminal_only_when_asked(capsys, echo):
    bot = LocalBot(bundle_of(doing("print('hello')")), echo=echo)
    answer_of(bot)
    assert (bot.log, *capsys.readouterr()) == ("hello\n", "", "hello\n" * echo)


def test_ctrl_c_ends_the_run_and_not_just_the_game():
    with pytest.raises(KeyboardInterrupt):
        answer_of(LocalBot(bundle_of(doing("raise KeyboardInterrupt"))))


def test_each_lane_keeps_its_own_game_between_calls():
    games = LocalGames(LocalBot(bundle_of("moves = iter(['KD', '7H'])\ndef play(view): return next(moves)")))
    games.answer([(4, b"seed", POSITION)])
    moves = games.answer([(9, b"seed", POSITION), (4, None, POSITION)])
    assert [MOVES[move] for move in moves] == ["KD", "7H"]


def test_with_real_files_a_strategy_sees_the_disk(tmp_path):
    (tmp_path / "move.txt").write_text("7H")
    (tmp_path / "mine.py").write_text("def play(view): return open(__file__[:-7] + 'move.txt').read()")
    bot, turn = LocalBot(tmp_path / "mine.py"), (0, bytes(16), POSITION)
    assert LocalGames(bot, real_files=True).answer([turn]) == [MOVE_IDS["7H"]]
    assert "FileNotFoundError" in LocalGames(bot).answer([turn])[0].message
