"""Making, reading and changing groups."""

from dataclasses import replace
from typing import Any

from eights.formats.terms import Terms
from eights_service.model.errors import Conflict, Forbidden, Invalid, NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import (
    RUN_GROUP,
    SCHEDULE_PUBLIC,
    Permission,
    may,
    require_admin,
    require_user,
    viewer,
)
from eights_service.operations.accounts.memberships import find_group, require_active
from eights_service.operations.context import Context
from eights_service.store import groups as store
from eights_service.store import teams
from eights_service.store.database import Connection
from eights_service.store.groups import Group as Group


def create_group(ctx: Context, user: User | None, name: str, **settings: Any) -> Group:
    """`settings` are as for `change_group`."""
    require_admin(user)
    with ctx.db.transaction() as conn:
        return _change(conn, find_group(conn, user, store.add(conn, name)), settings)


def list_groups(ctx: Context, user: User | None, paging: Paging) -> Page[Group]:
    """The user's own, or for an admin all. Newest first."""
    with ctx.db.connection() as conn:
        groups = store.newest_first(conn, viewer(require_user(user)), paging)
    return paging.page(groups, lambda group: group.position)


def get_group(ctx: Context, user: User | None, group_id: str) -> Group:
    with ctx.db.connection() as conn:
        return find_group(conn, user, group_id)


def change_group(ctx: Context, user: User | None, group_id: str, **changes: Any) -> Group:
    """Takes `name`, `team_size`, `students_form_teams` and `archived`."""
    with ctx.db.transaction() as conn:
        store.lock(conn, find_group(conn, user, group_id, RUN_GROUP).id)
        return _change(conn, find_group(conn, user, group_id), changes)


def lock(
    conn: Connection, user: User | None, group_id: str, permission: Permission[Group] = RUN_GROUP
) -> Group:
    """For a change to its members or teams, which an archived group refuses."""
    store.lock(conn, find_group(conn, user, group_id, permission).id)
    return require_active(find_group(conn, user, group_id))


def within_group(conn: Connection, user: User, terms: Terms, before: Terms | None = None) -> Terms:
    """The terms under which this user may schedule a tournament, or change one from `before`."""
    if before and before.group not in (None, terms.group):
        raise Invalid({"group": "A tournament stays in its group. Schedule a new one."})
    if terms.group is not None:
        try:
            require_active(find_group(conn, user, terms.group, RUN_GROUP), "group")
        except NotFound as refusal:
            raise Invalid({"group": refusal.detail}) from None
        except Forbidden:
            raise Forbidden("Only its staff may schedule a tournament for a group.", field="group") from None
    return terms if may(user, SCHEDULE_PUBLIC, terms) else replace(terms, visibility="private")


def _change(conn: Connection, group: Group, changes: dict[str, Any]) -> Group:
    group = replace(group, **changes)
    if group.students_form_teams and group.team_size is None:
        raise Invalid({"team_size": "Students can form teams only up to a size. Give one."})
    largest = max(teams.of_group(conn, group.id), key=lambda team: team.size, default=None)
    if largest and group.team_size and largest.size > group.team_size:
        raise Conflict(f"The team '{largest.name}' has {largest.size} members.", field="team_size")
    store.save(conn, group)
    return group
