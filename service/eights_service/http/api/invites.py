"""Routes for invite codes and signing up."""

from typing import Any

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, created, page_of
from eights_service.http.schemas.users import (
    CredentialsSchema,
    InviteCodeSchema,
    InviteSchema,
    NewInviteSchema,
    SignUpSchema,
)
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.accounts import invites
from eights_service.operations.accounts.invites import Invite
from eights_service.operations.context import Context

blueprint = Blueprint("invites", "Codes with which people sign themselves up.")


@blueprint.post(
    "/v1/invites",
    Access.ADMIN,
    body=NewInviteSchema,
    example={"max_uses": 200},
    answer=InviteCodeSchema,
    status=201,
)
def create_invite(ctx: Context, user: User, body: dict[str, Any]) -> object:
    """Make an invite code"""
    made = invites.create_invite(ctx, user, **body)
    return created(made, ".get_invite", id=made.invite.id)


@blueprint.get("/v1/invites", Access.ADMIN, query=PageQuery, answer=page_of(InviteSchema))
def list_invites(ctx: Context, user: User, paging: Paging) -> Page[Invite]:
    """List the invites, without their codes"""
    return invites.list_invites(ctx, user, paging)


@blueprint.get("/v1/invites/<id>", Access.ADMIN, answer=InviteSchema)
def get_invite(ctx: Context, user: User, id: str) -> Invite:
    """Show an invite, without its code"""
    return invites.get_invite(ctx, user, id)


@blueprint.delete("/v1/invites/<id>", Access.ADMIN, status=204)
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
