"""Who is looking at a page, and the guards on every page's request and response.

A browser sends its cookies to every port of a host, so the cookie holds a session's secret and never a token.
"""

import hmac
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from flask import Response, current_app, g, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wrappers import Response as AnyResponse

from eights_service.config.limits import setting_name
from eights_service.http.schemas.fields import unstorable
from eights_service.http.serving import count_request, current_context
from eights_service.http.web import drafts
from eights_service.model.errors import Forbidden, Invalid, TooLarge, Unauthorized
from eights_service.model.users import User
from eights_service.operations.accounts import sessions
from eights_service.operations.accounts.users import Credentials

SESSION_COOKIE = "eights_session"
GUEST_COOKIE = "eights_guest"

PAGE_HEADERS = {
    # Firefox judges <use href> by default-src, so that can't be 'none'.
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; frame-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

View = TypeVar("View", bound=Callable[..., object])

_UPLOAD_VIEWS: set[object] = set()
_SIGN_OUT = "web.accounts.sign_out"
# Each bot that is ticked on the schedule form is a field of its own.
_SPARE_FORM_FIELDS = 100


class OutdatedForm(Forbidden):
    """It was drawn for another session than the one that sent it."""


def takes_a_file(view: View) -> View:
    """Marks a view whose form, from a user, may be as large as an upload."""
    _UPLOAD_VIEWS.add(view)
    return view


def visitor() -> User | None:
    """Whoever is signed in; None for a guest, and until `identify` has run."""
    user: User | None = g.get("visitor")
    return user


def identify() -> None:
    if "visitor" not in g and (secret := request.cookies.get(SESSION_COOKIE)):
        g.visitor = sessions.user_of(current_context(), secret)


def check_request() -> None:
    """Before every page: who it is, their request rate, and that a form is one of ours."""
    identify()
    count_request(visitor())
    if any(map(unstorable, (request.path, *request.args.values()))):
        raise Invalid({"address": "Must not hold a NUL character."})
    if request.method == "POST":
        _check_form_is_ours()


def add_headers_and_cookies(response: Response) -> Response:
    response.headers.update(PAGE_HEADERS)
    if "guest_secret" in g:
        _set_cookie(response, GUEST_COOKIE, g.pop("guest_secret"))
    if "new_session" in g:
        _set_cookie(response, SESSION_COOKIE, g.new_session, sessions.LIFE)
    return response


def begin_session(credentials: Credentials) -> None:
    """The page that answers this request is already the user's."""
    _forget_session()
    g.visitor, g.new_session = credentials.user, sessions.begin(current_context(), credentials)


def end_session(response: AnyResponse) -> None:
    _forget_session()
    response.delete_cookie(SESSION_COOKIE, _cookie_path())


def form_token() -> str:
    """What each form carries to show that it came from our page. Only this browser's cookies can make it."""
    secret = g.get("new_session") or request.cookies.get(SESSION_COOKIE if visitor() else GUEST_COOKIE)
    if not secret:
        secret = g.setdefault("guest_secret", secrets.token_hex(16))
    return hmac.new(secret.encode(errors="replace"), b"form", "sha256").hexdigest()


def _forget_session() -> None:
    if secret := request.cookies.get(SESSION_COOKIE):
        sessions.end(current_context(), secret)


def _check_form_is_ours() -> None:
    # SameSite alone would let in another port of this host, where someone's HTTP bot may be listening.
    if request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        raise Forbidden("This form was sent from another site, so nothing was done.")
    sent = _read_form_token().encode(errors="replace")
    # Whoever is disabled has a session to end, and no page since then to give them a new form.
    if hmac.compare_digest(sent, form_token().encode()) or (request.endpoint == _SIGN_OUT and not visitor()):
        return
    if visitor() is None and (SESSION_COOKIE in request.cookies or drafts.is_kept()):
        raise Unauthorized("This browser is no longer signed in.")
    raise OutdatedForm(
        "This form is out of date, or cookies are off. Go back, reload the page and send it again."
    )


def _read_form_token() -> str:
    limits = current_context().settings.limits
    upload = current_app.view_functions.get(request.endpoint or "") in _UPLOAD_VIEWS and visitor() is not None
    # A spreadsheet comes back from its preview in base64.
    size = limits.max_body_bytes + (limits.max_upload_bytes * 4 // 3 if upload else 0)
    request.max_content_length = request.max_form_memory_size = size
    request.max_form_parts = limits.max_entrants + _SPARE_FORM_FIELDS
    try:
        return request.form.get("form_token", "")
    except RequestEntityTooLarge:
        limit = "max_upload_bytes" if upload else "max_body_bytes"
        raise TooLarge(
            f"What was sent is larger than {getattr(limits, limit):,} bytes ({setting_name(limit)})."
        ) from None


def _set_cookie(response: AnyResponse, name: str, value: str, life: timedelta | None = None) -> None:
    # Behind a proxy that ends TLS, only the browser's Origin may tell that the page came over HTTPS.
    secure = request.is_secure or request.headers.get("Origin", "").startswith("https:")
    response.set_cookie(name, value, life, path=_cookie_path(), secure=secure, httponly=True, samesite="Lax")


def _cookie_path() -> str:
    return request.script_root or "/"
