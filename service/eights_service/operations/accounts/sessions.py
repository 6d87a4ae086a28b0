"""A browser's session: a secret that stands in for a token on the pages, and means nothing to the API."""

import secrets
from datetime import timedelta

from eights_service.model.users import User
from eights_service.operations.accounts.users import Credentials, digest
from eights_service.operations.context import Context
from eights_service.store import sessions as store

LIFE = timedelta(days=30)
MOST_PER_USER = 50
"""Signing in once more ends the oldest."""


def begin(ctx: Context, credentials: Credentials) -> str:
    """The new session's secret, which is stored only as a hash."""
    secret = secrets.token_hex(20)
    with ctx.db.transaction() as conn:
        store.add(conn, digest(secret), credentials.user.id, digest(credentials.token), LIFE)
        store.keep_newest(conn, credentials.user.id, MOST_PER_USER)
    return secret


def user_of(ctx: Context, secret: str) -> User | None:
    """None once the session has ended or expired, its token is replaced, or its user is disabled."""
    with ctx.db.connection() as conn:
        return store.find_user(conn, digest(secret))


def end(ctx: Context, secret: str) -> None:
    with ctx.db.transaction() as conn:
        store.remove(conn, digest(secret))
