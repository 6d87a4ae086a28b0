"""Staff may keep a token that they saw, or give an email of their own. Neither may gain them new rights."""

from collections.abc import Sequence

from eights_service.model.users import User
from eights_service.operations.access import ADMINISTER, may
from eights_service.store import exposure as store
from eights_service.store import groups
from eights_service.store.database import Connection


def note_tokens_shown(conn: Connection, user_ids: Sequence[int], viewer: User) -> None:
    """`viewer` has seen these users' new tokens, or the links that gave them."""
    # Whoever knew the viewer's old token could be the one who is asking, so their own clears nothing.
    store.note_token_shown(conn, [each for each in user_ids if each != viewer.id], _as_staff(viewer))


def note_emails_set(conn: Connection, user_ids: Sequence[int], setter: User) -> None:
    store.note_email_set(conn, user_ids, _as_staff(setter))
    if setter.id in user_ids and _as_staff(setter):
        store.note_email_set(conn, [setter.id], store.of_user(conn, setter.id).token_shown_to)


def email_is_trusted(conn: Connection, user_id: int) -> bool:
    """Whether a link to the account's email could give the staff who set it nothing new."""
    exposure = store.of_user(conn, user_id)
    if exposure.email_set_by is None or exposure.token_came_by_mail:
        return True
    return exposure.email_opens_every_group and not groups.reach_of(conn, [user_id])[user_id].beyond_groups


def _as_staff(user: User) -> int | None:
    return None if may(user, ADMINISTER) else user.id
