"""The table of bot kinds, as SQL."""

from collections.abc import Callable

from eights.kinds import KINDS, Kind
from eights_service.store.database import Connection


def of_kind(column: str, fact: Callable[[Kind], str]) -> str:
    """An expression for one of our own words about the kind that the column names."""
    cases = " ".join(f"WHEN '{kind.name}' THEN '{fact(kind)}'" for kind in KINDS.values())
    return f"CASE {column} {cases} END"


PUBLIC_KIND = of_kind("v.kind", lambda kind: kind.public_name)
QUEUE = of_kind("v.kind", lambda kind: kind.queue)
"""Both are about the version `v`."""


def of_version(conn: Connection, version_id: int) -> Kind:
    [(name,)] = conn.execute("SELECT kind FROM versions WHERE id = %s", [version_id])
    return KINDS[name]
