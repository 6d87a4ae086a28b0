"""Removing all that tells who a user was. The games stay, since they are their opponents' results too."""

from eights_service.store.database import Connection

_BOTS = "(SELECT id FROM bots WHERE owner_id = %(user)s)"
_STATEMENTS = (
    """DELETE FROM tournaments t WHERE owner_id = %(user)s AND group_id IS NULL AND NOT open AND NOT EXISTS (
        SELECT FROM entrants e JOIN bots b ON b.id = e.bot_id
        WHERE e.tournament_id = t.id AND b.owner_id <> %(user)s)""",
    f"DELETE FROM entrants WHERE bot_id IN {_BOTS} AND version_id IS NULL",
    f"""UPDATE entrants SET disqualified_reason = 'The reason was erased.'
        WHERE bot_id IN {_BOTS} AND disqualified_reason IS NOT NULL""",
    f"""UPDATE redeals SET reason = 'The reason was erased.'
        WHERE entrant_id IN (SELECT id FROM entrants WHERE bot_id IN {_BOTS})""",
    f"DELETE FROM logs WHERE bot_id IN {_BOTS}",
    f"DELETE FROM presence WHERE bot_id IN {_BOTS}",
    f"DELETE FROM playable_bots WHERE bot_id IN {_BOTS}",
    f"DELETE FROM pending_endpoints WHERE version_id IN (SELECT id FROM versions WHERE bot_id IN {_BOTS})",
    "DELETE FROM webhooks WHERE owner_id = %(user)s",
    f"DELETE FROM faults WHERE bot_id IN {_BOTS}",
    f"""UPDATE versions SET source = CASE WHEN source IS NOT NULL THEN ''::bytea END, note = NULL,
        filename = NULL,
            rejection = NULL, warnings = '{{}}', status = CASE status WHEN 'ready' THEN 'ready'
                ELSE 'rejected' END
        WHERE bot_id IN {_BOTS}""",
    """UPDATE bots SET retired_at = coalesce(retired_at, now()), team_id = NULL,
            url = CASE WHEN url IS NOT NULL THEN 'http://erased.invalid/' END
        WHERE owner_id = %(user)s""",
    *(
        f"DELETE FROM {table} WHERE user_id = %(user)s"
        for table in (
            "members",
            "sessions",
            "sign_in_links",
            "idempotency_keys",
            "releases",
            "practice_games",
        )
    ),
    "UPDATE extensions SET deadline = least(deadline, now()) WHERE user_id = %(user)s",
    # No name that a user can choose has a key that begins with a space.
    """UPDATE users SET name = 'Erased user', name_key = ' ' || id, role = 'player', email = NULL, ids = '{}',
            display_name = 'Erased user', display_key = NULL, token_sha256 = NULL, disabled = true,
                erased = true, token_mailed_to = NULL
        WHERE id = %(user)s""",
)


def playing_in(conn: Connection, user_id: int) -> list[str]:
    """The ids of the tournaments that still need one of the user's bots."""
    query = f"""
        SELECT DISTINCT t.id FROM entrants e JOIN tournaments t ON t.id = e.tournament_id
        WHERE e.bot_id IN {_BOTS} AND e.disqualified_reason IS NULL AND e.excluded_reason IS NULL
            AND NOT e.former
            AND (t.status = 'running' AND e.version_id IS NOT NULL OR t.status = 'scheduled'
                AND e.baseline)"""
    return [tournament_id for (tournament_id,) in conn.execute(query, {"user": user_id})]


def erased_entrants(conn: Connection, tournament_id: str) -> set[int]:
    query = """SELECT e.id FROM entrants e JOIN bots b ON b.id = e.bot_id JOIN users u ON u.id = b.owner_id
               WHERE e.tournament_id = %s AND u.erased"""
    return {entrant_id for (entrant_id,) in conn.execute(query, [tournament_id])}


def erase(conn: Connection, user_id: int) -> None:
    for statement in _STATEMENTS:
        conn.execute(statement, {"user": user_id})


def bot_names(conn: Connection, user_id: int) -> dict[int, str]:
    return dict(conn.execute("SELECT id, name FROM bots WHERE owner_id = %s", [user_id]).fetchall())


def rename_bot(conn: Connection, bot_id: int, old: str, new: str) -> None:
    """Also in the names of its tournaments, which are often made of their entrants'."""
    values = {"bot": bot_id, "old": rf"(?<![\w.-]){old.replace('.', '[.]')}(?![\w-])", "new": new}
    conn.execute("UPDATE bots SET name = %(new)s, name_key = %(new)s WHERE id = %(bot)s", values)
    query = """
        UPDATE tournaments SET name = regexp_replace(name, %(old)s, %(new)s, 'g'),
            request = jsonb_set(request, '{name}', to_jsonb(regexp_replace(name, %(old)s, %(new)s, 'g')))
        WHERE name ~ %(old)s AND id IN (SELECT tournament_id FROM entrants WHERE bot_id = %(bot)s)"""
    conn.execute(query, values)
