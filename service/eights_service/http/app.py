"""The Flask application: the API and the pages."""

import io
import pkgutil
from functools import partial
from importlib import import_module
from typing import IO, Any

import flask_smorest
from flask import Flask, Request, Response
from flask.json.provider import DefaultJSONProvider
from flask.typing import ResponseReturnValue
from werkzeug.routing import BaseConverter

import eights_service.http.api
from eights_service.config.settings import Settings
from eights_service.http import cors, links, serving, telemetry, transfer, web
from eights_service.http.api.plumbing.document import new_api
from eights_service.http.streams import start_stream
from eights_service.operations.context import Context


class _Json(DefaultJSONProvider):
    sort_keys = False
    ensure_ascii = False

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        # A lone surrogate has no UTF-8, and Python's escape for one is JSON's too.
        return super().dumps(obj, **kwargs).encode(errors="backslashreplace").decode()


class _Request(Request):
    def _get_file_stream(self, *args: Any, **kwargs: Any) -> IO[bytes]:
        """Werkzeug's documented hook. An upload is read into memory anyway, and a disk may be full."""
        return io.BytesIO()


class _App(Flask):
    request_class = _Request

    def dispatch_request(self) -> ResponseReturnValue:
        answer = super().dispatch_request()
        if isinstance(answer, Response) and answer.is_streamed and not answer.direct_passthrough:
            start_stream(answer)
        return answer


class _UserName(BaseConverter):
    """A name may hold a slash, as in "Kumar A/L Raj", but is never one of the routes beside it."""

    regex = r"(?!roster\Z)[^/].*?(?<!/token)"
    part_isolating = False


def create_app(settings: Settings) -> Flask:
    """Connects to nothing until a request needs it.

    Each module of the `api` package gives its routes as `blueprint`.
    """
    app = _App("eights_service", static_folder=None)
    app.json = _Json(app)
    app.config["MAX_CONTENT_LENGTH"] = settings.limits.max_upload_bytes + settings.limits.max_body_bytes
    app.url_map.merge_slashes = False
    app.url_map.converters["user_name"] = _UserName
    serving.attach_context(app, Context(settings))
    app.after_request(_forbid_sniffing)

    api = new_api(app, settings.public_url)
    for found in pkgutil.iter_modules(eights_service.http.api.__path__, "eights_service.http.api."):
        blueprint = getattr(import_module(found.name), "blueprint", None)
        if isinstance(blueprint, flask_smorest.Blueprint):
            api.register_blueprint(blueprint)
    web.register(app)
    telemetry.watch_requests(app)
    # Flask runs these from the last to the first.
    if settings.cors_origins:
        app.after_request(partial(cors.allow_origins, settings.cors_origins))
    app.after_request(transfer.compress)
    app.after_request(transfer.answer_if_changed)
    if settings.public_url:
        links.serve_at(app, settings.public_url)
    return app


def _forbid_sniffing(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
