"""An HTTP bot with nothing but Python's standard library. It sheds its costliest plain card first.

    export EIGHTS_BOT_SECRET=whsec_$(openssl rand -base64 32)
    python server.py &
    eights submit http://127.0.0.1:8809/ --name my-endpoint

PORT and HOST say where it listens. Without EIGHTS_BOT_SECRET it answers anyone.
"""

import base64
import hmac
import json
import os
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = base64.b64decode(os.environ.get("EIGHTS_BOT_SECRET", "").removeprefix("whsec_") + "==")
POINTS = {"A": 1, "8": 50, "X": 50, "T": 10, "J": 10, "Q": 10, "K": 10}


def choose(turn):
    """Pick one of turn["legal_moves"], which look like "7H", "8S:D", "draw" and "pass"."""
    suits = [card[1] for card in turn["hand"]]

    def merit(move):
        if move in ("draw", "pass"):
            return (0, 0)
        if ":" in move:  # a wild card: keep it for last, and name the longest suit
            return (1, suits.count(move[3]))
        return (2, POINTS.get(move[0]) or int(move[0]))

    return max(turn["legal_moves"], key=merit)


def is_signed(headers, body):
    """Check a Standard Webhooks signature, made in the last five minutes."""
    sent = headers.get("webhook-timestamp", "")
    if not sent.isdecimal() or abs(time.time() - int(sent)) > 300:
        return False
    signed = f"{headers.get('webhook-id')}.{sent}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(KEY, signed, "sha256"))
    given = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(expected, signature) for signature in given)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # keeps the connection open between requests
    disable_nagle_algorithm = True  # or a reply can wait 40 ms between its headers and its body

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if KEY and not is_signed(self.headers, body):
            self.reply(401, {"error": "bad signature"})
        else:
            self.reply(200, {"moves": [choose(turn) for turn in json.loads(body)["turns"]]})

    def reply(self, status, document):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code="-", size="-"):
        """A tournament makes thousands of requests, so only errors are logged."""


if __name__ == "__main__":
    host = os.environ.get("HOST", "127.0.0.1")
    server = ThreadingHTTPServer((host, int(os.environ.get("PORT", "8809"))), Handler)
    print(f"Listening on http://{host}:{server.server_port}/", flush=True)
    server.serve_forever()
