"""Who may do what."""

from eights_service.model.errors import Forbidden, Unauthorized
from eights_service.model.users import User
from eights_service.operations.context import Context

_SEND_A_TOKEN = "Send the header 'Authorization: Bearer <token>'."


def require_reader(ctx: Context, user: User | None) -> None:
    """For what is public, unless the server asks a token for everything."""
    if user is None and not ctx.settings.public_read:
        raise Unauthorized(f"This server shows nothing without a token. {_SEND_A_TOKEN}")


def require_user(user: User | None) -> User:
    if user is None:
        raise Unauthorized(f"This needs a token. {_SEND_A_TOKEN}")
    return user


def require_admin(user: User | None) -> User:
    user = require_user(user)
    if not user.is_admin:
        raise Forbidden("Only an admin may do this.")
    return user
