"""A webhook's receiver, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
        self.server.may_answer.wait()
        self.send_response(self.server.status)
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """`calls` are pairs of a body and its headers. It answers with `status`, once `may_answer` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.calls, self.status, self.retry_after = [], 204, "0"
        self.may_answer = threading.Event()
        self.may_answer.set()

    def messages(self, kind=None):
        every = [json.loads(body) for body, _ in self.calls]
        return [message for message in every if kind in (None, message["type"])]


@contextmanager
def receiving():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.may_answer.set()
            receiver.shutdown()
