"""One plain HTTP server that answers at random, for both Eights and kaggle-environments.

It prints its port. GET gives the turns that it has answered and its CPU seconds. At /lean it says
that it reads only the legal moves.
"""

import json
import random
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import process_time

_batches: list[int] = []


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        turns = request.get("turns")
        _batches.append(len(turns) if turns else 1)
        if turns:
            reply = {"moves": [random.choice(turn["legal_moves"]) for turn in turns]}
            self._reply(reply | {"turn_fields": ["legal_moves"]} if self.path == "/lean" else reply)
        else:
            self._reply({"action": random.randrange(3)})

    def do_GET(self) -> None:
        self._reply([sum(_batches), process_time()])

    def _reply(self, document: object) -> None:
        body = json.dumps(document).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Logging would be most of the cost."""


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
