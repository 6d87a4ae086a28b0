"""Routes for users and their tokens."""

from typing import Any

from eights_service.api.plumbing import Access, Blueprint, PageQuery, created, page_of
from eights_service.context import Context
from eights_service.operations import users
from eights_service.operations.users import Credentials, User
from eights_service.paging import Page, Paging
from eights_service.schemas.users import CredentialsSchema, NewUserSchema, UserChangeSchema, UserSchema

blueprint = Blueprint("users", "People and their tokens.")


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


@blueprint.get("/v1/users", Access.ADMIN, query=PageQuery, answer=page_of(UserSchema))
def list_users(ctx: Context, user: User, paging: Paging) -> Page[User]:
    """List the users"""
    return users.list_users(ctx, user, paging)


@blueprint.get("/v1/users/<name>", Access.ADMIN, answer=UserSchema)
def get_user(ctx: Context, user: User, name: str) -> User:
    """Show a user"""
    return users.get_user(ctx, user, name)


@blueprint.patch("/v1/users/<name>", Access.ADMIN, body=UserChangeSchema, answer=UserSchema, problems=[409])
def change_user(ctx: Context, user: User, name: str, body: dict[str, Any]) -> User:
    """Disable a user, enable them again, or change their role"""
    return users.change_user(ctx, user, name, **body)


@blueprint.post("/v1/users/<name>/token", Access.ADMIN, answer=CredentialsSchema)
def renew_token(ctx: Context, user: User, name: str) -> Credentials:
    """Replace a user's token

    The old one stops working at once.
    """
    return users.renew_token(ctx, user, name)
