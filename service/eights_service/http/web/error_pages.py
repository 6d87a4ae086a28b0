"""Errors as pages."""

from contextlib import suppress
from http import HTTPStatus

import psycopg
from flask import Response, make_response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights_service.http.web import accounts, drafts, visitors
from eights_service.http.web.forms import see_other

_HEADINGS = {
    HTTPStatus.FORBIDDEN: "Not yours to play",
    HTTPStatus.NOT_FOUND: "That card isn't in the deck",
    HTTPStatus.CONFLICT: "That can't be done just now",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "Too large",
    HTTPStatus.TOO_MANY_REQUESTS: "Too many requests",
    HTTPStatus.INTERNAL_SERVER_ERROR: "A misdeal, and it's ours",
    HTTPStatus.SERVICE_UNAVAILABLE: "Back in a moment",
}


def render(status: int, detail: str) -> Response:
    """The page for an error. Where a token is needed it is the sign-in form, which leads back here."""
    if request.url_rule is None:
        detail = "There is no page at this address." if status == HTTPStatus.NOT_FOUND else detail
        with suppress(psycopg.OperationalError):
            visitors.identify()
    if status == HTTPStatus.UNAUTHORIZED:
        page = accounts.sign_in_needed()
    else:
        heading = _HEADINGS.get(HTTPStatus(status), "That didn't work")
        page = render_template("error.html", status=status, heading=heading, detail=detail)
    return visitors.add_headers_and_cookies(make_response(page))


def answer_outdated_form(refusal: visitors.OutdatedForm) -> ResponseReturnValue:
    """Loses nothing where it can: the form comes back, and a token's page leads to a way to get one."""
    if visitors.visitor() and request.endpoint in accounts.TOKEN_PAGES:
        return see_other(url_for("web.accounts.account"))
    if visitors.visitor() and (page := drafts.show_again()):
        return page
    raise refusal
