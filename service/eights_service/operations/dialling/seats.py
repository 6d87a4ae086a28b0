"""What a worker needs in order to seat a bot that dials in. No route may call this: it authorises nobody."""

from dataclasses import dataclass

from eights_service.operations.context import Context
from eights_service.store import presence, tournaments
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.pieces import Seated


@dataclass(frozen=True, slots=True)
class Seat:
    bot_id: int
    version: int
    batch_size: int
    tournament_id: str | None
    """None for an admission."""
    waits_for_bot: bool
    """Whether the job is put off while the bot is absent, rather than forfeited."""


def seat_of(ctx: Context, version: Seated | UncheckedVersion) -> Seat:
    entrant_id = version.entrant_id if isinstance(version, Seated) else None
    with ctx.db.connection() as conn:
        batch_size, tournament_id = presence.batch_size_and_tournament(conn, version.bot_id, entrant_id)
        tournament = tournaments.get(conn, tournament_id) if tournament_id else None
    waits = tournament is None or tournament.following
    return Seat(version.bot_id, version.number, batch_size, tournament_id, waits)
