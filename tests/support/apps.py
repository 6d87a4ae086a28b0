"""The Flask app served by threads of the test's own process, on real Postgres and Redis, with no workers."""

import secrets
import threading
from contextlib import contextmanager
from dataclasses import replace

from werkzeug.serving import WSGIRequestHandler, make_server

from eights_service.config.limits import Limits
from eights_service.http.app import create_app
from eights_service.operations.setup import prepare
from tests.support.clients import Reachable


class App(Reachable):
    """Has the same clients as a whole server, and `.ctx`, the app's own Context."""

    def __init__(self, flask, url):
        self.flask, self.url = flask, url
        self.ctx = flask.extensions["eights.context"]
        self.admin_token = self.ctx.settings.admin_token

    def sql(self, query, *values):
        with self.ctx.db.connection() as conn:
            cursor = conn.execute(query, values or None)
            return cursor.fetchall() if cursor.description else None


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_):
        pass


@contextmanager
def serving_app(settings, **changes):
    """Serve for the block. `changes` are fields of Settings or of Limits."""
    limits = {name: changes.pop(name) for name in list(changes) if name in Limits.__slots__}
    changes = {"admin_token": secrets.token_urlsafe(), "limits": replace(settings.limits, **limits)} | changes
    flask = create_app(replace(settings, **changes))
    http = make_server("127.0.0.1", 0, flask, threaded=True, request_handler=_Quiet)
    app = App(flask, f"http://127.0.0.1:{http.port}")
    prepare(app.ctx)
    threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield app
    finally:
        http.shutdown()
        app.ctx.db.close()


def problem(answer, status):
    """The body of an answer that must be a problem with this status."""
    assert answer.status_code == status, answer.text
    assert answer.headers["Content-Type"] == "application/problem+json"
    body = answer.json()
    assert body["status"] == status
    assert body["title"]
    assert body["detail"]
    return body
