"""Private: the pages, served beside the API and over the same operations."""

import pkgutil
from importlib import import_module

from flask import Blueprint, Flask, Response, request
from flask.typing import ResponseReturnValue

from eights_service.http.web import error_pages, templating, visitors


def register(app: Flask) -> None:
    """Add the pages to the app, and have it answer errors outside the API with a page.

    Each module of this package that has pages gives them as `blueprint`.
    """
    pages = Blueprint("web", __name__, template_folder="templates")
    for found in pkgutil.walk_packages(__path__, f"{__name__}."):
        if blueprint := getattr(import_module(found.name), "blueprint", None):
            pages.register_blueprint(blueprint)
    pages.before_request(_before_a_page)
    pages.after_request(_after_a_page)
    app.register_blueprint(pages)
    app.extensions["eights.error_page"] = error_pages.render
    templating.configure(app)


def _before_a_page() -> ResponseReturnValue | None:
    try:
        if not _is_for_an_asset():
            visitors.check_request()
    except visitors.OutdatedForm as refusal:
        return error_pages.answer_outdated_form(refusal)
    return None


def _after_a_page(response: Response) -> Response:
    return response if _is_for_an_asset() else visitors.add_headers_and_cookies(response)


def _is_for_an_asset() -> bool:
    return request.blueprint == "web.assets"
