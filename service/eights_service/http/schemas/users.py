"""Users, their tokens and invites, as they are sent and shown."""

from dataclasses import asdict
from typing import Any

from marshmallow import fields, pre_dump

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text, Time
from eights_service.model.identities import MAX_ID_LENGTH, clean_email, clean_id
from eights_service.model.names import MAX_USER_NAME, clean_user_name
from eights_service.model.users import GROUP_ROLES, PLAYER, ROLES
from eights_service.operations.accounts.invites import DEFAULT_USES, NewInvite
from eights_service.operations.accounts.links import STATUSES


def name_field(
    description: str = "A person's or a team's name, unique whatever its case.", **options: Any
) -> Text:
    return Text(description, min_length=1, max_length=MAX_USER_NAME, clean=clean_user_name, **options)


def email_field(**options: Any) -> Text:
    return Text("Where sign-in links go.", min_length=3, max_length=255, clean=clean_email, **options)


def _id(description: str) -> Text:
    return Text(description, min_length=1, max_length=MAX_ID_LENGTH, clean=clean_id)


class IdsSchema(Schema):
    """What a person is known by, as text."""

    student_id = _id("The institution's number for them.")
    login = _id("Their user name in the course system.")
    lms_id = _id("The course system's own number for them.")
    github = _id("Their user name on GitHub.")


class NewUserSchema(Schema):
    name = name_field(required=True)
    role = Choice(ROLES, load_default=PLAYER)
    email = email_field()


class DisplayNameSchema(Schema):
    display_name = name_field("What other players see in place of your name.", required=True)


class UserChangeSchema(Schema):
    name = name_field()
    email = email_field(allow_none=True)
    ids = fields.Nested(IdsSchema)
    display_name = name_field("What other players see. Null for the default.", allow_none=True)
    private = Boolean("Whether they and their bots are hidden from those outside their groups.")
    role = Choice(ROLES)
    disabled = Boolean("A disabled user's token is refused. Their bots and results stay.")


class MembershipSchema(Schema):
    id = Text(attribute="group_id", required=True)
    name = Text(attribute="group", required=True)
    role = Choice(GROUP_ROLES, required=True)
    team = Text(required=True, allow_none=True)
    archived = Boolean(required=True)


class UserSchema(Schema):
    name = Text(required=True)
    role = Choice(ROLES, required=True)
    email = Text(required=True, allow_none=True)
    disabled = Boolean(required=True)
    created_at = Time(required=True)
    ids = fields.Nested(IdsSchema, required=True)
    display_name = Text("What other players see.", attribute="shown_name", required=True)
    private = Boolean("Whether they are hidden from those outside their groups.", required=True)
    groups = fields.List(fields.Nested(MembershipSchema), attribute="memberships", required=True)


class MeSchema(UserSchema):
    default_bot_name = Text("For a submission that names no bot.", required=True)


class CredentialsSchema(Schema):
    name = Text(attribute="user.name", required=True)
    role = Choice(ROLES, attribute="user.role", required=True)
    token = Text("Shown only this once.", required=True)


class NewInviteSchema(Schema):
    note = Text("For yourself: whom it is for.", max_length=1000)
    max_uses = Integer("How many people may sign up with it.", min=1, load_default=DEFAULT_USES)
    expires_at = Time("Without one, the code lasts until it is withdrawn.")
    group = Text("The id of a group that they join as students.", max_length=100)


class InviteSchema(Schema):
    id = Text(required=True)
    note = Text(required=True, allow_none=True)
    max_uses = Integer(required=True)
    uses = Integer(required=True)
    expires_at = Time(required=True, allow_none=True)
    created_at = Time(required=True)
    group = Text(attribute="group_id", required=True, allow_none=True)


class InviteCodeSchema(InviteSchema):
    code = Text("Shown only this once.", required=True)

    @pre_dump
    def _flatten(self, made: NewInvite, **_: Any) -> dict[str, Any]:
        return {**asdict(made.invite), "code": made.code}


class InvitationSchema(Schema):
    code = Text("An invite code, in any case, with or without its dashes.", max_length=100, required=True)


class SignUpSchema(InvitationSchema):
    name = name_field(required=True)


class LinkCodeSchema(Schema):
    code = Text("The `code` in a sign-in link.", max_length=100, required=True)


class LinkRequestSchema(Schema):
    email = email_field(required=True)


class LinkSchema(Schema):
    name = Text(required=True)
    email = Text(required=True, allow_none=True)
    status = Choice(STATUSES, "`waiting` is for mail that there was no time for: ask again.", required=True)
    link = Text("Shown only this once, and never if it is mailed.", required=True, allow_none=True)
    reason = Text(
        "Why it was refused or waits, or that it was mailed to another address.",
        required=True,
        allow_none=True,
    )


class LinksSchema(Schema):
    items = fields.List(fields.Nested(LinkSchema), required=True)
