"""Whose work stands still: a disabled player's admissions, and the tournaments that they have scheduled."""


def is_paused(owner_id: str) -> str:
    """SQL about the user with this id. An admin's tournaments are everyone's, so they go on."""
    return f"EXISTS (SELECT FROM users o WHERE o.id = {owner_id} AND o.disabled AND o.role <> 'admin')"


TOURNAMENT_PAUSED = is_paused("t.owner_id")
"""About the tournament `t`."""
ADMISSION_PAUSED = is_paused("(SELECT owner_id FROM bots WHERE id = v.bot_id)")
"""About the version `v`."""
