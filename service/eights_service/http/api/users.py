"""Routes for users and their tokens."""

from dataclasses import fields
from typing import Any

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, created, page_of
from eights_service.http.schemas.fields import Schema, Text
from eights_service.http.schemas.users import (
    CredentialsSchema,
    DisplayNameSchema,
    MeSchema,
    NewUserSchema,
    UserChangeSchema,
    UserSchema,
)
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.accounts import erasing, users
from eights_service.operations.accounts.users import Credentials
from eights_service.operations.bots.naming import default_bot_name
from eights_service.operations.context import Context

blueprint = Blueprint("users", "People and their tokens.")


class MeQuery(Schema):
    tournament = Text("Give the `default_bot_name` for a submission to this one.", max_length=100)


@blueprint.get("/v1/me", Access.USER, query=MeQuery, answer=MeSchema)
def get_me(ctx: Context, user: User, tournament: str | None = None) -> object:
    """Show whose token this is"""
    own = {each.name: getattr(user, each.name) for each in fields(user)}
    return {**own, "shown_name": user.shown_name, "default_bot_name": default_bot_name(ctx, user, tournament)}


@blueprint.patch("/v1/me", Access.USER, body=DisplayNameSchema, answer=MeSchema, problems=[409])
def change_me(ctx: Context, user: User, body: dict[str, Any]) -> object:
    """Choose the name that other players see"""
    return get_me(ctx, users.choose_display_name(ctx, user, **body))


@blueprint.post("/v1/me/token", Access.USER, answer=CredentialsSchema)
def renew_my_token(ctx: Context, user: User) -> Credentials:
    """Replace your token

    The old one stops working at once.
    """
    return users.renew_token(ctx, user)


@blueprint.post(
    "/v1/users", Access.ADMIN, body=NewUserSchema, answer=CredentialsSchema, status=201, problems=[409]
)
def create_user(ctx: Context, user: User, body: dict[str, Any]) -> object:
    """Add a user, and get their token"""
    credentials = users.create_user(ctx, user, **body)
    return created(credentials, ".get_user", name=credentials.user.name)


@blueprint.get("/v1/users", Access.ADMIN, query=PageQuery, answer=page_of(UserSchema))
def list_users(ctx: Context, user: User, paging: Paging) -> Page[User]:
    """List the users"""
    return users.list_users(ctx, user, paging)


@blueprint.get("/v1/users/<user_name:name>", Access.ADMIN, answer=UserSchema)
def get_user(ctx: Context, user: User, name: str) -> User:
    """Show a user"""
    return users.get_user(ctx, user, name)


@blueprint.patch(
    "/v1/users/<user_name:name>", Access.USER, body=UserChangeSchema, answer=UserSchema, problems=[409]
)
def change_user(ctx: Context, user: User, name: str, body: dict[str, Any]) -> User:
    """Change a user

    For an admin. Staff may change the name, email, ids and display name of an account that has no rights
    outside their groups.
    """
    return users.change_user(ctx, user, name, **body)


@blueprint.delete("/v1/users/<user_name:name>", Access.USER, status=204, problems=[409])
def erase_user(ctx: Context, user: User, name: str) -> None:
    """Erase a user

    Their name, email, ids, sources and logs go for good, and others' results stand. For an admin, and for
    staff if the account has no rights outside their groups.
    """
    erasing.erase_user(ctx, user, name)


@blueprint.post("/v1/users/<user_name:name>/token", Access.USER, answer=CredentialsSchema)
def renew_token(ctx: Context, user: User, name: str) -> Credentials:
    """Replace a user's token

    The old one stops working at once. For an admin, and for staff if the account has no rights outside their
    groups.
    """
    return users.renew_token(ctx, user, name)
