"""Creating a thing once, however often the request for it arrives."""

from collections.abc import Callable
from dataclasses import dataclass

from eights_service.model.errors import Invalid
from eights_service.model.users import User
from eights_service.store import idempotency as store
from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class IdempotencyKey:
    """The caller's key, and a hash of the request that it came with."""

    text: str
    fingerprint: bytes


def create_once(conn: Connection, user: User, key: IdempotencyKey | None, create: Callable[[], str]) -> str:
    """Call `create`, which gives the id of what it made, unless this user's key has an id already.

    Call it first in the transaction that `create` works in: the key and the thing are then stored together
    or not at all, and a repeat that arrives meanwhile waits for the outcome.
    """
    if key is None:
        return create()
    if first := store.claim_key(conn, user.id, key.text, key.fingerprint):
        fingerprint, result = first
        if fingerprint != key.fingerprint:
            raise Invalid({"Idempotency-Key": "This key was used for a different request. Use a new one."})
        return result
    result = create()
    store.set_result(conn, user.id, key.text, result)
    return result
