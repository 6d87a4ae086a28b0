"""Finding a group, as far as a user's membership lets them."""

from eights_service.model.errors import Conflict, NotFound
from eights_service.model.users import User
from eights_service.operations.access import SEE_GROUP, Permission, may, require, require_user
from eights_service.store import groups as store
from eights_service.store.database import Connection
from eights_service.store.groups import Group


def find_group(
    conn: Connection, user: User | None, group_id: str, permission: Permission[Group] = SEE_GROUP
) -> Group:
    """Raises NotFound, too, for a group that the user is not in."""
    require_user(user)
    group = store.get(conn, group_id)
    if group is None or not may(user, SEE_GROUP, group):
        raise NotFound("There is no such group.")
    require(user, permission, group)
    return group


def require_active(group: Group, field: str | None = None) -> Group:
    if group.archived:
        raise Conflict(f"The group '{group.name}' is archived. Its staff can bring it back.", field=field)
    return group
