"""Private: the pages, served beside the API and over the same operations."""

from flask import Blueprint, Flask, request

from eights_service.http.web import (
    accounts,
    assets,
    bots,
    downloads,
    error_pages,
    games,
    home,
    scheduling,
    templating,
    tournaments,
    visitors,
)


def register(app: Flask) -> None:
    """Add the pages to the app, and have it answer errors outside the API with a page."""
    pages = Blueprint("web", __name__, template_folder="templates")
    for module in (assets, home, accounts, tournaments, downloads, scheduling, games, bots):
        pages.register_blueprint(module.blueprint)
    pages.before_request(lambda: None if _is_for_an_asset() else visitors.receive())
    pages.after_request(lambda response: response if _is_for_an_asset() else visitors.see_off(response))
    app.register_blueprint(pages)
    app.extensions["eights.error_page"] = error_pages.render
    templating.prepare(app)


def _is_for_an_asset() -> bool:
    return request.blueprint == "web.assets"
