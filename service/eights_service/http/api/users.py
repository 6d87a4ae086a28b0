"""Routes for users and their tokens."""

from typing import Any

from flask import Response, request

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, created, page_of
from eights_service.http.schemas.fields import Boolean, Choice, Schema
from eights_service.http.schemas.users import (
    CredentialsSchema,
    NewUserSchema,
    RosterSchema,
    UserChangeSchema,
    UserSchema,
)
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.accounts import rosters, users
from eights_service.operations.accounts.users import Credentials
from eights_service.operations.context import Context
from eights_service.sheets import spreadsheets

blueprint = Blueprint("users", "People and their tokens.")


class RosterQuery(Schema):
    format = Choice(["csv", "json"], "CSV, unless this or the `Accept` header asks for JSON.")
    renew_tokens = Boolean("Replace the tokens of players who are here already.", load_default=False)


@blueprint.get("/v1/me", Access.USER, answer=UserSchema)
def get_me(ctx: Context, user: User) -> User:
    """Show whose token this is"""
    return user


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


@blueprint.post(
    "/v1/users/roster",
    Access.ADMIN,
    query=RosterQuery,
    file=spreadsheets.MIMETYPE,
    example="name,email\nFirst Student,first@example.edu\n",
    answer=RosterSchema,
    media=[spreadsheets.MIMETYPE],
)
def import_roster(
    ctx: Context, user: User, content: bytes, renew_tokens: bool, format: str | None = None
) -> object:
    """Import a roster, and get a token for each new person

    The file needs a header with `name`, or `first name` and `last name`; `email` and `role` are optional.
    It is all or nothing, and an error names its row. Importing it again adds nobody twice.
    """
    people = rosters.import_roster(ctx, user, content, renew_tokens=renew_tokens)
    if format == "json" or (format is None and request.accept_mimetypes.best == "application/json"):
        return {"items": people}
    rows = [(one.user.name, one.user.email, one.user.role, one.status, one.token) for one in people]
    return Response(
        spreadsheets.stream_csv(("name", "email", "role", "status", "token"), rows),
        mimetype=spreadsheets.MIMETYPE,
        headers={"Content-Disposition": "attachment; filename=tokens.csv"},
    )


@blueprint.get("/v1/users", Access.ADMIN, query=PageQuery, answer=page_of(UserSchema))
def list_users(ctx: Context, user: User, paging: Paging) -> Page[User]:
    """List the users"""
    return users.list_users(ctx, user, paging)


@blueprint.get("/v1/users/<user_name:name>", Access.ADMIN, answer=UserSchema)
def get_user(ctx: Context, user: User, name: str) -> User:
    """Show a user"""
    return users.get_user(ctx, user, name)


@blueprint.patch(
    "/v1/users/<user_name:name>", Access.ADMIN, body=UserChangeSchema, answer=UserSchema, problems=[409]
)
def change_user(ctx: Context, user: User, name: str, body: dict[str, Any]) -> User:
    """Disable a user, enable them again, or change their role"""
    return users.change_user(ctx, user, name, **body)


@blueprint.post("/v1/users/<user_name:name>/token", Access.ADMIN, answer=CredentialsSchema)
def renew_token(ctx: Context, user: User, name: str) -> Credentials:
    """Replace a user's token

    The old one stops working at once.
    """
    return users.renew_token(ctx, user, name)
