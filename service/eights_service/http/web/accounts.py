"""Signing in with a token, signing up with an invite code, getting a new token, and signing out."""

import re

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.users import SignUpSchema
from eights_service.http.serving import current_context
from eights_service.http.web import drafts
from eights_service.http.web.forms import Form, idempotency_key, load_form, see_other
from eights_service.http.web.visitors import begin_session, end_session, visitor
from eights_service.model.errors import Invalid
from eights_service.operations.access import require_user
from eights_service.operations.accounts import invites, users

blueprint = Blueprint("accounts", __name__)

# A browser reads "//host" and "/\host" as another site, and drops tabs and line breaks before it looks.
_OUR_PATH = re.compile(r"/(?![/\\])[^\x00-\x20\x7f]*")


TOKEN_PAGES = ("web.accounts.sign_up", "web.accounts.renew_token", "web.sign_in_links.use")
"""They show a new token once, in answer to a form."""


@blueprint.get("/sign-in")
def sign_in_form() -> str:
    return _sign_in_page(Form.blank({"next": request.args.get("next", "")}))


def sign_in_needed() -> str:
    """In place of a page that needs a user. It leads back there, or to the form that was just sent."""
    return _sign_in_page(Form.blank({"next": drafts.page_to_return_to()}), needed=True)


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    form = Form.sent("token")
    with form.catching():
        token = form.values.get("token", "").strip()
        if not token:
            raise Invalid(form.blanks("token"))
        begin_session(users.Credentials(users.authenticate(current_context(), token), token))
        return drafts.send_on() or see_other(_onward(form) or url_for("web.home.front"))
    return _sign_in_page(form), form.status


@blueprint.get("/sign-up")
def sign_up_form() -> str:
    given = {name: request.args.get(name, "") for name in ("code", "next")}
    return render_template("accounts/sign_up.html", form=Form.blank(given))


@blueprint.post("/sign-up")
def sign_up() -> ResponseReturnValue:
    form = Form.sent("code", "name")
    with form.catching():
        given = load_form(SignUpSchema(), form.filled("code", "name"), form.blanks("code", "name"))
        credentials = invites.sign_up(current_context(), **given, token=_token_for_this_form())
        return _token_page(credentials, _onward(form), newcomer=True), 201
    return render_template("accounts/sign_up.html", form=form), form.status


@blueprint.get("/account")
def account() -> str:
    require_user(visitor())
    return render_template("accounts/account.html", onward=_onward(Form.blank(request.args)))


@blueprint.post("/account/token")
def renew_token() -> str:
    return _token_page(users.renew_token(current_context(), visitor()), _onward(Form.sent()))


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    response = see_other(url_for("web.home.front"))
    end_session(response)
    return response


def _token_for_this_form() -> str | None:
    """The same each time that one browser sends one drawing of the form, and unknowable to anyone else."""
    key = idempotency_key()
    return users.token_from(key.fingerprint) if key else None


def _sign_in_page(form: Form, *, needed: bool = False) -> str:
    return render_template("accounts/sign_in.html", form=form, needed=needed, draft=drafts.hidden_fields())


def _token_page(credentials: users.Credentials, onward: str | None, *, newcomer: bool = False) -> str:
    begin_session(credentials)
    return render_template(
        "accounts/new_token.html",
        credentials=credentials,
        newcomer=newcomer,
        onward=onward,
        reload_at=url_for("web.accounts.account", next=onward),
    )


def _onward(form: Form) -> str | None:
    """The page that the visitor was on their way to, if it is one of ours."""
    path = form.values.get("next", "")
    return path if _OUR_PATH.fullmatch(path) else None
