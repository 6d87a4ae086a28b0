"""What went wrong in a bot's games, for its owner."""

import re

from eights_service.model.errors import NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import READ_OUTPUT, viewer
from eights_service.operations.bots.catalog import find_permitted, version_in
from eights_service.operations.context import Context
from eights_service.store import faults
from eights_service.store.faults import StoredFault as StoredFault

_FAULT_ID = re.compile(r"[1-9][0-9]{0,17}")


def list_faults(
    ctx: Context,
    user: User | None,
    name: str,
    paging: Paging,
    *,
    tournament_id: str | None = None,
    retired_too: bool = False,
) -> Page[StoredFault]:
    """Newest first. `name@2` keeps to one version."""
    with ctx.db.connection() as conn:
        bot = find_permitted(conn, user, READ_OUTPUT, name, retired_too=retired_too)
        rows = faults.newest_first(
            conn,
            viewer(user),
            bot.id,
            version=version_in(name),
            tournament_id=tournament_id,
            before=paging.cursor,
            limit=paging.fetch,
        )
    return paging.page(rows, lambda fault: fault.id)


def get_fault(ctx: Context, user: User | None, name: str, fault_id: str) -> StoredFault:
    with ctx.db.connection() as conn:
        bot = find_permitted(conn, user, READ_OUTPUT, name)
        fault = (
            faults.get(conn, viewer(user), bot.id, int(fault_id)) if _FAULT_ID.fullmatch(fault_id) else None
        )
    if fault is None or version_in(name) not in (None, fault.version):
        kept = ctx.settings.limits.max_faults_per_bot
        raise NotFound(f"'{bot.name}' has no such fault. Only a bot's newest {kept:,} are kept.")
    return fault
