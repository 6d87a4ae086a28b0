"""Tells our part of a database from its provider's: a hosted one comes with extensions and schemas."""

import re
from dataclasses import dataclass

from eights_service.store.database import Connection
from eights_service.store.migrate import migrations

_TABLE = re.compile(r"^\d+; \d+ \d+ TABLE (?!DATA |ATTACH )(\S+) (\S+) (.*)$", re.MULTILINE)


def dump_options(conn: Connection) -> list[str]:
    """What pg_dump is to leave out: extensions, other schemas, and others' tables that we may not read."""
    query = """
        WITH ours AS (SELECT relnamespace, relowner FROM pg_class WHERE oid = 'schema_migrations'::regclass)
        SELECT format('--exclude-schema=%I', nspname) FROM pg_namespace, ours
        WHERE oid <> ours.relnamespace AND nspname !~ '^pg_'
        UNION ALL
        SELECT format('--exclude-table=%s.%I', c.relnamespace::regnamespace, relname) FROM pg_class c, ours
        WHERE c.relnamespace = ours.relnamespace AND c.relowner <> ours.relowner
            AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND NOT has_table_privilege(c.oid, 'SELECT')
    """
    others = [option for (option,) in conn.execute(query)]
    return ["--exclude-extension=*", "--no-publications", "--no-subscriptions", *others]


@dataclass(frozen=True, slots=True)
class Contents:
    schema: str
    listing: str
    """For pg_restore's --use-list."""


def our_contents(listing: str) -> Contents | None:
    """Our entries among those that `pg_restore --list` printed; None if it is no backup of ours.

    They are in the schema of our tables, and belong to a user who owns one of those.
    """
    tables = _TABLE.findall(listing)
    places = {(schema, name) for schema, name, _ in tables}
    # Other programs have a schema_migrations too.
    schemas = [
        schema for schema, name, _ in tables if name == "bots" and (schema, "schema_migrations") in places
    ]
    if not schemas:
        return None
    names = {name for step in migrations() for name in re.findall(r"CREATE TABLE (\w+)", step.sql)}
    owners = {owner for schema, name, owner in tables if schema == schemas[0] and name in names}
    owners |= {owner for *place, owner in tables if place == [schemas[0], "schema_migrations"]}
    ours = rf"^\d+; \d+ \d+ [A-Z ]+ {re.escape(schemas[0])} .* (?:{'|'.join(map(re.escape, owners))})$"
    return Contents(schemas[0], "\n".join(re.findall(ours, listing, re.MULTILINE)) + "\n")
