"""Users, their tokens and invites, as they are sent and shown."""

from eights_service.names import MAX_USER_NAME, clean_user_name
from eights_service.operations.users import PLAYER, ROLES
from eights_service.schemas.fields import Boolean, Choice, Schema, Text, Time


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
