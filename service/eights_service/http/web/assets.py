"""Styles, scripts, fonts and the deck of cards. They are the same for everyone, and need no database."""

from functools import cache

from flask import Blueprint, Response, render_template, request

from eights.formats import FORMATS

blueprint = Blueprint("assets", __name__, static_folder="static", static_url_path="/static")

_HOUR = 3600


@cache
def _drawn_deck() -> str:
    return render_template("deck.svg")


@blueprint.get("/static/deck.svg")
def deck() -> Response:
    response = Response(_drawn_deck(), mimetype="image/svg+xml")
    response.add_etag()
    response.make_conditional(request)
    return response


@blueprint.get("/static/formats.css")
def formats() -> Response:
    """Has the schedule form show only the fields of the format that is chosen."""
    others = (
        f'form:has([name="format"][value="{name}"]:checked) [data-for]:not([data-for~="{name}"])'
        for name in FORMATS
    )
    return Response(",\n".join(others) + " { display: none; }\n", mimetype="text/css")


@blueprint.after_request
def _let_pictures_and_fonts_be_kept(response: Response) -> Response:
    # Styles and scripts are checked at each use instead, since they must match the page after an upgrade.
    if request.path.endswith((".svg", ".woff2")) and response.status_code in (200, 304):
        response.headers["Cache-Control"] = f"public, max-age={_HOUR}"
    return response
