"""The Flask application: the API and the pages."""

import pkgutil
from importlib import import_module
from typing import Any

import flask_smorest
from flask import Flask, Response
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import BaseConverter

import eights_service.http.api
from eights_service.config.settings import Settings
from eights_service.http import links, serving, web
from eights_service.http.api.plumbing.document import new_api
from eights_service.operations.context import Context


class _Json(DefaultJSONProvider):
    sort_keys = False
    ensure_ascii = False

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        # A lone surrogate has no UTF-8, and Python's escape for one is JSON's too.
        return super().dumps(obj, **kwargs).encode(errors="backslashreplace").decode()


class _UserName(BaseConverter):
    """A name may hold a slash, as in "Kumar A/L Raj", but is never one of the routes beside it."""

    regex = r"(?!roster\Z)[^/].*?(?<!/token)"
    part_isolating = False


def create_app(settings: Settings) -> Flask:
    """Connects to nothing until a request needs it.

    Each module of the `api` package gives its routes as `blueprint`.
    """
    app = Flask("eights_service", static_folder=None)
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
    if settings.public_url:
        links.serve_at(app, settings.public_url)
    return app


def _forbid_sniffing(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
