"""The OpenAPI document, and the page that browses it with nothing fetched from another host."""

import json
from functools import cache
from http import HTTPStatus
from importlib.resources import files
from typing import Any

import flask
import flask_smorest
from flask import Flask, Response

from eights_service.http.api.plumbing import problems
from eights_service.http.api.plumbing.describing import PROBLEMS, SECURITY_SCHEME
from eights_service.http.api.plumbing.tidying import tidy

_DESCRIPTION = """\
Submit bots that play Crazy Eights, schedule tournaments among them, and read the results.

Send `Authorization: Bearer <token>` to write, and to read what is private. Errors are RFC 9457 problems.
Unknown fields are refused by name. Times are RFC 3339, with an offset. Answers may gain fields.
A read has an `ETag`: send it as `If-None-Match` to get a 304 while nothing has changed."""

_RETRY_AFTER = {"description": "Seconds to wait.", "schema": {"type": "integer"}}

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Eights API</title>
<link rel="icon" href="docs/assets/favicon-32x32.png">
<link rel="stylesheet" href="docs/assets/swagger-ui.css">
<div id="api"></div>
<script src="docs/assets/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
_START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#api", deepLinking: true, validatorUrl: null});\n'
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


class _Api(flask_smorest.Api):  # type: ignore[misc]
    ERROR_SCHEMA = problems.ProblemSchema
    DEFAULT_ERROR_RESPONSE_NAME = None


def new_api(app: Flask, public_url: str) -> Any:
    """The flask-smorest Api on which to register blueprints. It serves /openapi.json and /docs."""
    app.config.update(API_TITLE="Eights", API_VERSION="1", OPENAPI_VERSION="3.1.0")
    servers = {"servers": [{"url": public_url}]} if public_url else {}
    api = _Api(app, spec_kwargs={"info": {"description": _DESCRIPTION}, **servers})
    api.spec.components.security_scheme(SECURITY_SCHEME, {"type": "http", "scheme": "bearer"})
    for status, (name, description) in PROBLEMS.items():
        api.spec.components.response(name, _problem_response(status, description))
    problems.register(app)
    app.register_blueprint(_docs_blueprint(api))
    return api


def _problem_response(status: HTTPStatus, description: str) -> dict[str, Any]:
    response = {
        "description": description,
        "content": {problems.MEDIA_TYPE: {"schema": problems.ProblemSchema}},
    }
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response["headers"] = {"Retry-After": _RETRY_AFTER}
    return response


def _docs_blueprint(api: Any) -> flask.Blueprint:
    """flask-smorest's own page has its script inline, which the policy here forbids."""
    assets = str(files("flask_swagger_ui") / "dist")
    docs = flask.Blueprint("docs", __name__, static_folder=assets, static_url_path="/docs/assets")

    @cache
    def document_text() -> str:
        return json.dumps(tidy(api.spec.to_dict()), indent=2, ensure_ascii=False) + "\n"

    @docs.get("/openapi.json")
    def document() -> Response:
        return Response(document_text(), mimetype="application/json")

    @docs.get("/docs")
    def page() -> Response:
        return Response(_PAGE, mimetype="text/html", headers={"Content-Security-Policy": _POLICY})

    @docs.get("/docs/start.js")
    def start() -> Response:
        return Response(_START, mimetype="text/javascript")

    return docs
