"""The endpoint's side of the bot protocol, in front of a strategy that runs in this process."""

import functools
import json
import os
import secrets
import socket
import socketserver
import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from itertools import count
from typing import Any

from standardwebhooks import Webhook, WebhookVerificationError

from eights.arena.contract import PROTOCOL, TurnError
from eights.arena.records import Cause
from eights.arena.uploads import ON_LOADING, Failure, LocalBot, LocalGames
from eights.cli.common import terminal
from eights.engine.cards import MOVES
from eights.engine.events import Event, read_events, write_events
from eights.engine.rules import Rules
from eights.engine.view import View

MAX_REQUEST_BYTES = 64 * 1024 * 1024
MAX_GAMES = 4096
"""Nobody tells an endpoint that a game has ended, so those that have been quiet for longest are forgotten."""

_IDLE_SECONDS = 300


@dataclass(slots=True)
class _Game:
    lane: int
    turn: int = 0
    answer: str | TurnError = ""


class ServedGames:
    """A strategy's games by their ids, each with its own globals. Thread-safe.

    An error is answered with its last line. Only with `tells_tracebacks` does source code leave the machine.
    """

    def __init__(self, bot: LocalBot, *, real_files: bool = False, tells_tracebacks: bool = False) -> None:
        self._tells_tracebacks = tells_tracebacks
        self._local = LocalGames(bot, any_module=True, real_files=real_files)
        self._games: OrderedDict[str, _Game] = OrderedDict()
        self._lanes = count()
        self._reported: set[str] = set()
        self._lock = threading.Lock()

    def load_problem(self) -> str | None:
        """Why the strategy's files don't load, if they don't."""
        lane = next(self._lanes)
        (outcome,) = self._local.answer([(lane, secrets.token_bytes(16), View.of("2D 7H", "7D"))])
        self._local.end(lane)
        return (
            outcome.message
            if isinstance(outcome, Failure) and outcome.message.startswith(ON_LOADING)
            else None
        )

    def answer(self, views: list[View]) -> list[str | TurnError]:
        """A move for each view. A turn that is sent again gets its first answer, and isn't played twice."""
        with self._lock:
            games = [self._game_of(view) for view in views]
            fresh = [(game, view) for game, view in zip(games, views, strict=True) if game.turn != view.turn]
            turns = [
                (game.lane, None if game.turn else secrets.token_bytes(16), view) for game, view in fresh
            ]
            numbers = [view.turn for _, view in fresh]  # A strategy may change its view.
            for (game, _), number, outcome in zip(fresh, numbers, self._local.answer(turns), strict=True):
                if isinstance(outcome, Failure):
                    game.turn, game.answer = 0, self._report(outcome)
                else:
                    game.turn, game.answer = number, MOVES[outcome]
            while len(self._games) > MAX_GAMES:
                self._local.end(self._games.popitem(last=False)[1].lane)
            return [game.answer for game in games]

    def _game_of(self, view: View) -> _Game:
        game = self._games.get(view.game) or self._games.setdefault(view.game, _Game(next(self._lanes)))
        self._games.move_to_end(view.game)
        if view.turn < game.turn:  # The same seed is being played again, from the start.
            game.turn = 0
        return game

    def _report(self, failure: Failure) -> str | TurnError:
        """Tell the author once, and give an answer that forfeits only this game and says why."""
        if failure.message not in self._reported and len(self._reported) < 100:
            self._reported.add(failure.message)
            terminal.note(failure.message, "red")
        last_line = failure.message.splitlines()[-1]
        if failure.cause not in (Cause.EXCEPTION, Cause.MEMORY):
            return f"({failure.cause}) {last_line}"
        return TurnError(error=failure.message if self._tells_tracebacks else last_line)


class BotServer(socketserver.ThreadingTCPServer):
    """Answers a POST at any path. With a secret, it answers only requests that are signed with it."""

    allow_reuse_address = os.name == "posix"  # On Windows this would let two servers share the port.
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address: tuple[str, int], bot: LocalBot, secret: str | None) -> None:
        host = address[0]
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__(address, _Handler)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_address[1]}/"
        self.games = ServedGames(bot)
        self.webhook = Webhook(secret) if secret else None


class _Handler(BaseHTTPRequestHandler):
    server: BotServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = _IDLE_SECONDS

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        self._reply(HTTPStatus.OK, {"status": "ok", "detail": "This is an Eights bot. It takes a POST."})

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or len(length) > 9 or int(length) > MAX_REQUEST_BYTES:
            self.close_connection = True
            self._reply(HTTPStatus.BAD_REQUEST, {"error": "Content-Length is missing or too large."})
            return
        body = self.rfile.read(int(length))
        try:
            if self.server.webhook:
                self.server.webhook.verify(body, dict(self.headers), json_parse=False)
            views = read_views(body)
        except WebhookVerificationError as error:
            self._reply(HTTPStatus.UNAUTHORIZED, {"error": f"The signature is wrong: {error}."})
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            self._reply(HTTPStatus.BAD_REQUEST, {"error": f"This is not a request for moves: {error}."})
        else:
            self._reply(HTTPStatus.OK, {"moves": self.server.games.answer(views)})

    def log_message(self, format: str, *args: object) -> None:
        """A tournament makes thousands of requests."""

    def _reply(self, status: HTTPStatus, document: object) -> None:
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)


def read_views(body: bytes) -> list[View]:
    """A request's turns."""
    return views_in(json.loads(body))


def views_in(request: dict[str, Any]) -> list[View]:
    if request["protocol"] != PROTOCOL:
        raise ValueError(f"this release of eights speaks protocol {PROTOCOL}")
    rules = Rules.from_json(request["rules"])
    views = [_read_view(turn, rules) for turn in request["turns"]]
    if not all(isinstance(view.game, str) and isinstance(view.turn, int) and view.turn > 0 for view in views):
        raise ValueError("game must be a string, and turn a number from 1")
    if len({view.game for view in views}) < len(views):
        raise ValueError("each turn must be from a different game")
    return views


def _read_view(turn: dict[str, Any], rules: Rules) -> View:
    # Most of a turn is its history, and the same few thousand events come again and again.
    view = View.from_json({**turn, "history": [], "rules": rules})
    view.history = [_read_event(*event.items()) for event in turn["history"]]
    return view


@functools.lru_cache(maxsize=8192)
def _read_event(*fields: tuple[str, Any]) -> Event:
    return read_events(write_events([dict(fields)]))[0]
