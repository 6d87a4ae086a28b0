"""Users, their tokens and invites, as they are sent and shown."""

from dataclasses import asdict
from typing import Any

from marshmallow import fields, pre_dump

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text, Time
from eights_service.model.names import MAX_USER_NAME, clean_user_name
from eights_service.model.users import PLAYER, ROLES
from eights_service.operations.accounts.invites import DEFAULT_USES, NewInvite
from eights_service.operations.accounts.rosters import OUTCOMES


def _name() -> Text:
    return Text(
        "A person's or a team's name, unique whatever its case.",
        min_length=1,
        max_length=MAX_USER_NAME,
        clean=clean_user_name,
        required=True,
    )


class NewUserSchema(Schema):
    name = _name()
    role = Choice(ROLES, load_default=PLAYER)


class UserChangeSchema(Schema):
    role = Choice(ROLES)
    disabled = Boolean("A disabled user's token is refused. Their bots and results stay.")


class UserSchema(Schema):
    name = Text(required=True)
    role = Choice(ROLES, required=True)
    email = Text("From a roster.", required=True, allow_none=True)
    disabled = Boolean(required=True)
    created_at = Time(required=True)


class CredentialsSchema(Schema):
    name = Text(attribute="user.name", required=True)
    role = Choice(ROLES, attribute="user.role", required=True)
    token = Text("Shown only this once.", required=True)


class EnrolmentSchema(Schema):
    name = Text(attribute="user.name", required=True)
    email = Text(attribute="user.email", required=True, allow_none=True)
    role = Choice(ROLES, attribute="user.role", required=True)
    status = Choice(OUTCOMES, required=True)
    token = Text("Null for someone who keeps the token they have.", required=True, allow_none=True)


class RosterSchema(Schema):
    items = fields.List(fields.Nested(EnrolmentSchema), required=True)


class NewInviteSchema(Schema):
    note = Text("For yourself: whom it is for.", max_length=1000)
    max_uses = Integer("How many people may sign up with it.", min=1, load_default=DEFAULT_USES)
    expires_at = Time("Without one, the code lasts until it is withdrawn.")


class InviteSchema(Schema):
    id = Text(required=True)
    note = Text(required=True, allow_none=True)
    max_uses = Integer(required=True)
    uses = Integer(required=True)
    expires_at = Time(required=True, allow_none=True)
    created_at = Time(required=True)


class InviteCodeSchema(InviteSchema):
    code = Text("Shown only this once.", required=True)

    @pre_dump
    def _flatten(self, made: NewInvite, **_: Any) -> dict[str, Any]:
        return {**asdict(made.invite), "code": made.code}


class SignUpSchema(Schema):
    code = Text("An invite code, in any case, with or without its dashes.", max_length=100, required=True)
    name = _name()
