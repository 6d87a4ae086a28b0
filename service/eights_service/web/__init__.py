"""Private: the pages, served beside the API and over the same operations."""

from flask import Blueprint, Flask

from eights_service.web import (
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
    pages.before_request(visitors.receive)
    pages.after_request(visitors.see_off)
    for module in (home, accounts, tournaments, downloads, scheduling, games, bots):
        pages.register_blueprint(module.blueprint)
    app.register_blueprint(pages)
    app.register_blueprint(assets.blueprint)
    app.extensions["eights.error_page"] = error_pages.render
    templating.prepare(app)
