"""Routes for invite codes and signing up."""

from typing import Any

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, created, page_of
from eights_service.http.schemas.fields import Text
from eights_service.http.schemas.users import (
    CredentialsSchema,
    InvitationSchema,
    InviteCodeSchema,
    InviteSchema,
    NewInviteSchema,
    SignUpSchema,
    UserSchema,
)
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.accounts import invites
from eights_service.operations.accounts.invites import Invite
from eights_service.operations.context import Context

blueprint = Blueprint("invites", "Codes with which people sign themselves up.")


class InvitesQuery(PageQuery):
    group = Text("Only those into the group with this id. Staff must give it.", max_length=100)


@blueprint.post(
    "/v1/invites",
    Access.USER,
    body=NewInviteSchema,
    example={"max_uses": 200},
    answer=InviteCodeSchema,
    status=201,
    problems=[403, 409],
)
def create_invite(ctx: Context, user: User, body: dict[str, Any]) -> object:
    """Make an invite code

    For an admin, or for a group's staff with its `group`.
    """
    made = invites.create_invite(ctx, user, **body)
    return created(made, ".get_invite", id=made.invite.id)


@blueprint.get("/v1/invites", Access.USER, query=InvitesQuery, answer=page_of(InviteSchema), problems=[403])
def list_invites(ctx: Context, user: User, paging: Paging, group: str | None = None) -> Page[Invite]:
    """List the invites, without their codes"""
    return invites.list_invites(ctx, user, paging, group)


@blueprint.get("/v1/invites/<id>", Access.USER, answer=InviteSchema)
def get_invite(ctx: Context, user: User, id: str) -> Invite:
    """Show an invite, without its code"""
    return invites.get_invite(ctx, user, id)


@blueprint.delete("/v1/invites/<id>", Access.USER, status=204)
def withdraw_invite(ctx: Context, user: User, id: str) -> None:
    """Withdraw an invite

    Those who signed up with it stay.
    """
    invites.withdraw_invite(ctx, user, id)


@blueprint.post(
    "/v1/signup", Access.OPEN, body=SignUpSchema, answer=CredentialsSchema, status=201, problems=[403, 409]
)
def sign_up(ctx: Context, user: None, body: dict[str, Any]) -> object:
    """Sign up as a player with an invite code, and get a token"""
    return created(invites.sign_up(ctx, **body), "users.get_me")


@blueprint.post("/v1/me/groups", Access.USER, body=InvitationSchema, answer=UserSchema, problems=[403])
def join_group(ctx: Context, user: User, body: dict[str, Any]) -> User:
    """Join a group with an invite code, keeping your account"""
    return invites.join_group(ctx, user, **body)
