"""Which version of each entrant will play, as things stand."""

from dataclasses import dataclass

from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import Entrant, Overview
from eights_service.store import pins
from eights_service.store.bots import CHECKING, READY
from eights_service.store.pins import Pin


@dataclass(frozen=True, slots=True)
class Outlook:
    version: int | None
    """None if no version can play."""
    checking: bool = False
    """Whether that version has yet to be admitted."""


def outlooks(ctx: Context, overview: Overview) -> dict[int, Outlook]:
    """By the id of each entrant that the overview shows."""
    waiting: dict[int, Pin] = {}
    tournament = overview.tournament
    if tournament.status == "scheduled" or tournament.extended:
        with ctx.db.connection() as conn:
            waiting = {
                pin.entrant_id: pin
                for pin in pins.at_deadline(conn, tournament.id)
                if not tournament.extended or (pin.deadline and pin.deadline > tournament.read_at)
            }
    return {each.id: _outlook(each, waiting.get(each.id)) for each in overview.everyone}


def _outlook(entrant: Entrant, pin: Pin | None) -> Outlook:
    if pin is None or entrant.disqualified_reason is not None:
        return Outlook(entrant.version if entrant.version_id and entrant.plays else None)
    if pin.retired or pin.status not in (READY, CHECKING):
        return Outlook(None)
    return Outlook(pin.version, pin.status == CHECKING)
