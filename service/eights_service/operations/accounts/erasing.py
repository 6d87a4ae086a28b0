"""Erasing a user."""

from eights_service.model.errors import Conflict
from eights_service.model.names import name_key, random_word
from eights_service.model.users import User
from eights_service.operations.access import require_user
from eights_service.operations.accounts.users import ADMIN_NAME, find_to_take_over
from eights_service.operations.context import Context
from eights_service.store import erasure, groups, teams, users


def erase_user(ctx: Context, user: User | None, name: str) -> None:
    """Their name, email, ids, sources, logs and own tournaments go for good. Others' results stand.

    A team keeps its bots. Their other bots stay in past standings, under names that tell nothing.
    """
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        find_to_take_over(conn, caller, name)
        users.hold_all_users(conn)
        erased = find_to_take_over(conn, caller, name)
        if erased.id == caller.id or name_key(erased.name) == ADMIN_NAME:
            raise Conflict(f"You can't erase yourself, nor the server's own user '{ADMIN_NAME}'.")
        for membership in erased.memberships:
            groups.lock(conn, membership.group_id)
            teams.move(conn, membership.group_id, {erased.id: None})
        if playing := erasure.playing_in(conn, erased.id):
            raise Conflict(
                f"A bot of theirs is still needed in the tournament {playing[0]}. "
                "Wait for its end, or take the bot out or disqualify it."
            )
        users.outdate_standings(conn, [erased.id])
        for bot_id, bot_name in erasure.bot_names(conn, erased.id).items():
            # The cards were dealt from the name, so one that tells nothing is kept for `eights verify`.
            if not groups.RANDOM_BOT_NAME.fullmatch(bot_name):
                erasure.rename_bot(conn, bot_id, bot_name, f"erased-{random_word(7)}")
        erasure.erase(conn, erased.id)
