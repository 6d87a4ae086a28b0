"""What answers a server's requests here: a strategy file, a URL or a program."""

import importlib
import json
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import click

from eights.arena.contract import Answer, Request, TurnError, write_request
from eights.arena.endpoints import HttpBot
from eights.arena.endpoints.batches import turns_that_fit
from eights.arena.endpoints.connection import RequestFailed
from eights.arena.endpoints.protocol import RequestTooLarge
from eights.arena.players import never_abandon
from eights.arena.records import Cause
from eights.arena.turns import OPTIONAL
from eights.cli.local.bot_server import ServedGames, views_in
from eights.cli.local.bots import local_bot, program_bot, url_bot
from eights.cli.local.program import ProgramBot
from eights.cli.local.program_options import Program
from eights.client import MoveRequest

_compact = json.JSONEncoder(separators=(",", ":")).encode


class Responder(Protocol):
    def answer(self, request: MoveRequest) -> Answer:
        """Raises RequestFailed."""

    def close(self) -> None: ...


def load_responder(bot: Path | str | Program, secret: str | None) -> Responder:
    """Raises a ClickException for a file that doesn't load, or a program that doesn't start."""
    if isinstance(bot, Path):
        return _load_strategy(bot)
    return _Relay(url_bot(bot, secret) if isinstance(bot, str) else program_bot(bot, gives_up=False))


def _load_strategy(path: Path) -> Responder:
    """It works in its own folder, as an upload does, but with the real files there."""
    bot, is_unpacked = local_bot(path), path.suffix.lower() != ".zip"
    if is_unpacked:
        _move_into(path if path.is_dir() else path.parent)
    games = ServedGames(bot, real_files=is_unpacked, tells_tracebacks=True)
    if problem := games.load_problem():
        raise click.ClickException(problem)
    return _Strategy(games)


def _move_into(folder: Path) -> None:
    os.chdir(folder)
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    # Modules beside the bot are read again for a new version.
    importlib.invalidate_caches()
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        top = folder / name.partition(".")[0]
        if isinstance(file, str) and (Path(file) == top.with_suffix(".py") or Path(file).is_relative_to(top)):
            del sys.modules[name]


@dataclass(frozen=True)
class _Strategy:
    games: ServedGames

    def answer(self, request: MoveRequest) -> Answer:
        if not _is_whole(request):  # It was left for a program that played here before.
            raise RequestFailed(Cause.BAD_REPLY, "A Python strategy needs every field of a turn.")
        return Answer(self.games.answer(views_in(request.json)))

    def close(self) -> None:
        """It holds only memory."""


@dataclass(frozen=True)
class _Relay:
    bot: HttpBot | ProgramBot

    def answer(self, request: MoveRequest) -> Answer:
        """In as many parts as the bot's limit on size needs, which share the request's time."""
        ends_at = time.monotonic() + request.time_limit_ms / 1000
        rules, turns = _compact(request.rules), [_compact(turn).encode() for turn in request.turns]
        moves: list[str | TurnError] = []
        turn_fields = None
        while rest := turns[len(moves) :]:
            # A program's start is not on the clock here, and the server offers a late request again.
            limit_ms = max(round((ends_at - time.monotonic()) * 1000), request.time_limit_ms // 2)
            part = rest[: turns_that_fit(self.bot.max_request_bytes, limit_ms, rules, rest)]
            body = write_request(limit_ms, rules, part)
            try:
                answer = self.bot.request(
                    Request(body, len(part), limit_ms, _is_whole(request)), never_abandon
                )
            except RequestTooLarge:
                if len(part) == 1:
                    raise
                self.bot.max_request_bytes = len(body) // 2
            else:
                moves, turn_fields = moves + answer.moves, answer.turn_fields
        return Answer(moves, turn_fields)

    def close(self) -> None:
        self.bot.close()


def _is_whole(request: MoveRequest) -> bool:
    return all(name in request.turns[0] for name in OPTIONAL)
