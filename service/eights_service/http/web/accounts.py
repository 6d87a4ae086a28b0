"""Signing in with a token, signing up with an invite code, and signing out."""

import re

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.users import SignUpSchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form, see_other
from eights_service.http.web.visitors import begin_session, end_session
from eights_service.model.errors import Invalid
from eights_service.operations.accounts import invites, users

blueprint = Blueprint("accounts", __name__)

# A browser reads "//host" and "/\host" as another site, and drops tabs and line breaks before it looks.
_OUR_PATH = re.compile(r"/(?![/\\])[^\x00-\x20\x7f]*")


@blueprint.get("/sign-in")
def sign_in_form() -> str:
    return render_template("accounts/sign_in.html", form=Form.blank({"next": request.args.get("next", "")}))


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    form = Form.sent("token")
    with form.catching():
        token = form.values.get("token", "").strip()
        if not token:
            raise Invalid(form.blanks("token"))
        begin_session(users.Credentials(users.authenticate(current_context(), token), token))
        onward = form.values.get("next", "")
        return see_other(onward if _OUR_PATH.fullmatch(onward) else url_for("web.home.front"))
    return render_template("accounts/sign_in.html", form=form), form.status


@blueprint.get("/sign-up")
def sign_up_form() -> str:
    return render_template("accounts/sign_up.html", form=Form.blank({"code": request.args.get("code", "")}))


@blueprint.post("/sign-up")
def sign_up() -> ResponseReturnValue:
    form = Form.sent("code", "name")
    with form.catching():
        given = load_form(SignUpSchema(), form.filled("code", "name"), form.blanks("code", "name"))
        credentials = invites.sign_up(current_context(), **given)
        begin_session(credentials)
        return render_template("accounts/signed_up.html", credentials=credentials), 201
    return render_template("accounts/sign_up.html", form=form), form.status


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    response = see_other(url_for("web.home.front"))
    end_session(response)
    return response
