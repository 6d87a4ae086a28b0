"""The page that a sign-in link opens, and asking for a new link."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.users import LinkRequestSchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.visitors import begin_session
from eights_service.model.errors import Forbidden
from eights_service.operations.accounts import links, sessions

blueprint = Blueprint("sign_in_links", __name__)


@blueprint.get(links.PATH)
def show() -> ResponseReturnValue:
    """Changes nothing, since mail scanners open every link."""
    if not (code := request.args.get("code")):
        return _request_page(Form.blank({}))
    try:
        user = links.user_of_link(current_context(), code)
    except Forbidden as refusal:
        return _request_page(Form.blank({}), notice=refusal.detail), refusal.status
    return render_template("accounts/use_link.html", name=user.name, code=code)


@blueprint.post(links.PATH)
def use() -> ResponseReturnValue:
    try:
        credentials = links.use_link(current_context(), request.form.get("code", ""))
    except Forbidden as refusal:
        return _request_page(Form.blank({}), notice=refusal.detail), refusal.status
    begin_session(credentials)
    return render_template(
        "accounts/link_used.html",
        credentials=credentials,
        days=sessions.LIFE.days,
        reload_at=url_for("web.accounts.account"),
    )


@blueprint.post("/sign-in/new-link")
def request_link() -> ResponseReturnValue:
    form = Form.sent("email")
    with form.catching():
        given = load_form(LinkRequestSchema(), form.filled("email"), form.blanks("email"))
        links.request_link(current_context(), **given)
        return _request_page(form, notice="If an account has this email, a link is on its way to it.")
    return _request_page(form), form.status


def _request_page(form: Form, notice: str | None = None) -> str:
    return render_template("accounts/request_link.html", form=form, notice=notice)
