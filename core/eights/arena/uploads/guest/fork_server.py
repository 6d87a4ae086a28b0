"""A clean interpreter that forks sandboxed processes. It never sees a secret, a seed or a strategy.

It serves one worker, for the language in its first argument, over the socket that is its stdin, and
ends when that closes. Its children die with it.
"""

import array  # noqa: F401 (from Python 3.14 `recv_fds` imports it on first use, when there is no path)
import functools
import gc
import importlib
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, cast

from eights.arena.uploads.common.languages import LANGUAGES, Language
from eights.arena.uploads.common.wire import END, ERRAND, PAUSE, READY, RESUME, SPAWN, Board
from eights.arena.uploads.guest import child, errands
from eights.arena.uploads.guest.interpreter import CompilerModule
from eights.arena.uploads.guest.seal import Seal

_HIGHEST_DESCRIPTOR = 1024


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    language = LANGUAGES[sys.argv[1]]
    module = cast(CompilerModule, importlib.import_module(language.interpreter_module))
    module.prepare()
    child.prepare()
    try:
        seal = Seal(language.absent_calls)
    except OSError as error:
        sys.exit(str(error))
    lives = {
        SPAWN: functools.partial(child.serve, language, module),
        ERRAND: functools.partial(errands.serve, module),
    }
    _forget_the_host(language)
    gc.collect()
    gc.freeze()  # So that a child's collections neither visit nor copy what it shares with us.
    control.send(READY)
    children: set[int] = set()
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, 64, 2)
        if request in lives:
            children.add(reply := _spawn(seal, lives[request], *descriptors))
        elif request:
            action, number = request.split()
            reply = _ACTIONS[action](pid := int(number))
            if action == END:
                children.remove(pid)
        else:
            break
        control.send(b"%d" % reply)
    for pid in children:
        _end(pid)
    os._exit(0)


def _forget_the_host(language: Language) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
    os.close(nowhere)
    sys.argv[:] = [language.main_file]
    sys.path.clear()
    # What a worker ignores or blocks would otherwise be inherited.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())


def _spawn(seal: Seal, serve: Callable[[Board], None], channel: int, board: int) -> int:
    pid = os.fork()
    if pid == 0:
        _become_child(seal, serve, channel, board)
    os.close(channel)
    os.close(board)
    return pid


def _become_child(
    seal: Seal, serve: Callable[[Board], None], channel: int, board_descriptor: int
) -> NoReturn:
    try:
        board = Board(board_descriptor)
        os.dup2(channel, child.CHANNEL)
        os.closerange(child.CHANNEL + 1, _HIGHEST_DESCRIPTOR)
        seal.apply(board.size)
        serve(board)
    except BaseException as error:
        os.write(child.CHANNEL, f"{type(error).__name__}: {error}".encode(errors="replace"))
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    """A child is reaped only here, so its pid means no other process while the worker still uses it."""
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _pause(pid: int) -> int:
    """1 once it has stopped. 0 if it is dead, or if someone else has set it going again."""
    os.kill(pid, signal.SIGSTOP)
    change = os.waitid(os.P_PID, pid, os.WSTOPPED | os.WCONTINUED | os.WEXITED | os.WNOWAIT)
    return int(change is not None and change.si_code == os.CLD_STOPPED)


def _resume(pid: int) -> int:
    os.kill(pid, signal.SIGCONT)
    with suppress(ChildProcessError):  # It is dead.
        os.waitid(os.P_PID, pid, os.WCONTINUED | os.WNOHANG)  # Or the next pause would hear of this.
    return 1


_ACTIONS = {END: _end, PAUSE: _pause, RESUME: _resume}
