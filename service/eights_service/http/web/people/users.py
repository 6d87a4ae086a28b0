"""The server's users, for admins."""

from functools import partial

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.users import NewUserSchema, UserChangeSchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import every_item
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.groups import layout
from eights_service.http.web.groups.layout import done, erase_if_sure, render
from eights_service.http.web.visitors import visitor
from eights_service.model.names import name_key
from eights_service.model.users import PLAYER, User
from eights_service.operations.access import require_admin
from eights_service.operations.accounts import users

blueprint = Blueprint("users", __name__)

_FLAGS = ("disabled", "private")


@blueprint.get("/users")
def index() -> ResponseReturnValue:
    return _index_page(Form.blank({"role": PLAYER}))


@blueprint.post("/users")
def add() -> ResponseReturnValue:
    admin, form = require_admin(visitor()), Form.sent("name", "email", "role")
    with form.catching():
        given = load_form(NewUserSchema(), form.filled("name", "email", "role"), form.blanks("name"))
        return done(".show", "added", name=users.create_user(current_context(), admin, **given).user.name)
    return _index_page(form)


@blueprint.get("/user")
def show() -> ResponseReturnValue:
    user = _named()
    return render("people/user.html", None, _as_they_are(user), user=user)


@blueprint.post("/user")
def change() -> ResponseReturnValue:
    user, form = _named(), Form.sent("name", "email", "role", "display_name", *layout.ID_FIELDS)
    with form.catching():
        given = {**layout.details_given(form), "display_name": None, **form.filled("display_name")}
        given |= {flag: flag in form.values for flag in _FLAGS}
        changes = load_form(UserChangeSchema(), given, form.blanks("name"))
        if changes.get("email", "") == user.email:
            del changes["email"]  # To send it again would vouch for it.
        changed = users.change_user(current_context(), visitor(), user.name, **changes)
        return done(".show", "saved", name=changed.name)
    return render("people/user.html", None, form, user=user)


@blueprint.post("/user/erase")
def erase() -> ResponseReturnValue:
    user = _named()
    form = _as_they_are(user)
    with form.catching():
        erase_if_sure(user.name)
        return done(".index", "erased")
    return render("people/user.html", None, form, user=user)


def _named() -> User:
    return users.get_user(current_context(), visitor(), request.args.get("name", ""))


def _as_they_are(user: User) -> Form:
    flags = {flag: "true" for flag in _FLAGS if getattr(user, flag)}
    return Form.blank({**layout.details_of(user), "display_name": user.display_name or "", **flags})


def _index_page(form: Form) -> ResponseReturnValue:
    everyone = every_item(partial(users.list_users, current_context(), visitor()))
    page = layout.searched(sorted(everyone, key=lambda user: name_key(user.name)))
    return render("people/users.html", None, form, page=page)
