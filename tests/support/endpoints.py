"""HTTP bots on loopback that behave, or misbehave, as a test tells them to."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Received:
    target: str
    headers: dict
    body: bytes
    client_port: int

    @property
    def turns(self):
        return json.loads(self.body)["turns"]


def first_moves(exchange):
    """The honest behaviour: each turn's first legal move."""
    exchange.reply({"moves": [turn["legal_moves"][0] for turn in exchange.request_seen.turns]})


def raw(data):
    """The behaviour of sending these bytes, and hanging up."""

    def behaviour(exchange):
        exchange.wfile.write(data)
        exchange.close_connection = True

    return behaviour


class Exchange(BaseHTTPRequestHandler):
    """What a behaviour is given: `request_seen`, `reply`, and `wfile` for raw bytes."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.request_seen = Received(self.path, headers, body, self.client_address[1])
        self.server.received.append(self.request_seen)
        self.server.behaviour(self)

    do_GET = do_POST

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        self.server.connections.append(self.connection)
        with suppress(OSError):  # the arena hangs up on an endpoint that misbehaves
            super().handle()

    def log_message(self, *args):
        pass


class StubEndpoint(ThreadingHTTPServer):
    """A context manager. Its port is held from the start, and refuses connections until it is `up`."""

    def __init__(self, behaviour=first_moves, *, up=True, tls=None):
        super().__init__(("127.0.0.1", 0), Exchange, bind_and_activate=False)
        self.socket.bind(self.server_address)
        self.port = self.socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self.behaviour = behaviour
        self.received = []
        self.connections = []
        self.stopping = threading.Event()
        self._serving = threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        if up:
            self.come_up()

    def come_up(self):
        self.server_activate()
        self._serving.start()

    def __exit__(self, *error):
        self.stopping.set()
        if self._serving.is_alive():
            self.shutdown()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()
