"""Plays pieces of matches, in this process or spread over the machine's cores."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import NamedTuple

from eights.arena.match import play_deals
from eights.arena.players import Bot
from eights.arena.records import PlayedGame, Thinking
from eights.arena.uploads import Sandbox, UploadedBot, user_cache
from eights.formats import Table
from eights.local._conditions import Conditions
from eights.local._loading import Recipe

_MOST_PROCESSES = 32


class Piece(NamedTuple):
    table: Table
    duplicate: bool
    deals: range
    rotations: range | None = None


class PlayedPiece(NamedTuple):
    games: list[PlayedGame]
    seconds: float
    thinking: list[Thinking]
    """By place at the table."""


class ProcessDied(RuntimeError):
    """One that was playing a piece."""


def play_piece(piece: Piece, conditions: Conditions, bots: Mapping[str, Bot]) -> PlayedPiece:
    started, thinking = time.monotonic(), [Thinking() for _ in piece.table]
    games = play_deals(
        [bots[name.bot] for name in piece.table],
        conditions.format.dealing(conditions.seed, piece.table, duplicate=piece.duplicate),
        piece.deals,
        conditions.rules,
        conditions.clock,
        rotations=piece.rotations,
        thinking=thinking,
    )
    return PlayedPiece(games, time.monotonic() - started, thinking)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_PROCESSES)


class PiecePool:
    """Processes that each have a copy of every bot. `logs` has what the sandboxed copies printed, by name.

    The standard library's pools can't be stopped in the middle of a piece without a risk of hanging.
    """

    def __init__(self, size: int, conditions: Conditions, recipes: Mapping[str, Recipe]) -> None:
        self.logs: dict[str, str] = {}
        self._threads = ThreadPoolExecutor(size)
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._processes = []
        context = multiprocessing.get_context("spawn")
        for _ in range(size):
            ours, theirs = context.Pipe()
            with theirs, _safe_start():
                process = context.Process(target=_serve, args=(theirs, conditions, recipes), daemon=True)
                process.start()
            self._processes.append(process)
            self._idle.put(ours)

    def submit(self, piece: Piece) -> Future[PlayedPiece]:
        return self._threads.submit(self._play, piece)

    def close(self) -> None:
        """Drop whatever is being played."""
        for process in self._processes:
            process.kill()
            process.join()
        self._threads.shutdown(cancel_futures=True)

    def _play(self, piece: Piece) -> PlayedPiece:
        connection = self._idle.get()
        try:
            connection.send(piece)
            answer: tuple[PlayedPiece, dict[str, str]] = connection.recv()
        except (EOFError, OSError):
            raise ProcessDied("A process that was playing games has died.") from None
        finally:
            self._idle.put(connection)
        played, logs = answer
        self.logs = logs | self.logs
        return played


@contextmanager
def _safe_start() -> Iterator[None]:
    """A process started in here is deaf to Ctrl-C, and takes no author's random.py for the library's."""
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        if "PYTHONSAFEPATH" not in os.environ:
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
        yield


def _serve(connection: Connection, conditions: Conditions, recipes: Mapping[str, Recipe]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this process.
    with Sandbox(user_cache()) as sandbox, suppress(EOFError, ConnectionError):
        bots = {name: recipe.make(sandbox) for name, recipe in recipes.items()}
        while True:
            piece = connection.recv()
            played = play_piece(piece, conditions, bots)
            connection.send((played, _logs(bots, [name.bot for name in piece.table])))


def _logs(bots: Mapping[str, Bot], names: Sequence[str]) -> dict[str, str]:
    return {name: bot.log for name in names if isinstance(bot := bots[name], UploadedBot) and bot.log}
