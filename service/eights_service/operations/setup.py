"""What a server needs in its database before the first request: the house bots and an admin."""

from dataclasses import replace

from eights.bots.house import HOUSE_BOTS
from eights.kinds import HOUSE
from eights_service.model.users import ADMIN, User
from eights_service.operations.accounts.users import ADMIN_NAME as ADMIN_NAME
from eights_service.operations.accounts.users import digest, enrol, issue_token
from eights_service.operations.context import Context
from eights_service.store import bots, users
from eights_service.store.database import Connection


def prepare(ctx: Context) -> str | None:
    """Safe to repeat, and to run from several processes at once.

    Gives the admin's token if one was made up now. With EIGHTS_ADMIN_TOKEN set, that is the token.
    """
    with ctx.db.transaction() as conn:
        users.hold_all_users(conn)
        for name, house_bot in HOUSE_BOTS.items():
            if bot_id := bots.add_bot(conn, name, HOUSE, owner_id=None):
                bots.add_version(conn, bot_id, HOUSE, note=house_bot.description)
        made = None if users.find_by_name(conn, ADMIN_NAME) else enrol(conn, ADMIN_NAME, ADMIN).token
        if ctx.settings.admin_token is None:
            return made
        users.set_token(conn, _restored_admin(conn).id, digest(ctx.settings.admin_token))
        return None


def renew_admin_token(ctx: Context) -> str:
    """A new token for the user `admin`, for an organiser who has the machine but not the old one."""
    prepare(ctx)
    with ctx.db.transaction() as conn:
        return issue_token(conn, _restored_admin(conn)).token


def _restored_admin(conn: Connection) -> User:
    """Whoever runs the server gets back in, even if another admin has disabled or demoted this user."""
    admin = users.find_by_name(conn, ADMIN_NAME)
    assert admin is not None, "this user is never renamed or erased"
    users.save_user(conn, replace(admin, role=ADMIN, disabled=False))
    return admin
