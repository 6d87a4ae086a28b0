"""Choosing the version that each entrant plays, as of the tournament's deadline."""

from eights_service.operations.tournaments.sizes import Headcount
from eights_service.store import entrants, pins, tournaments
from eights_service.store.database import Connection
from eights_service.store.pins import Pin
from eights_service.store.tournaments import Tournament


def pin_at_start(conn: Connection, tournament: Tournament) -> bool:
    """False if it has to wait, or has failed for want of entrants. Its `reason` then says which."""
    if not pins.hold_entered_bots(conn, tournament.id):
        return False
    found = pins.at_deadline(conn, tournament.id)
    if checking := _count_checking(found):
        tournaments.set_reason(conn, tournament.id, waiting_for_admissions(checking))
        return False

    version_ids, exclusions = _pins_and_exclusions(found)
    entrants.exclude(conn, tournament.id, exclusions)
    if shortage := Headcount.of(tournament.format, entrants.by_ids(conn, list(version_ids))).shortage():
        tournaments.set_planned_games(conn, tournament.id, 0)
        tournaments.end(conn, tournament.id, "failed", " ".join(["It could not start.", *shortage.values()]))
        return False
    entrants.pin(conn, version_ids)
    ids = {each.name: each.id for each in entrants.of_tournament(conn, tournament.id) if each.plays}
    if order := tournament.format.seeding(list(ids), tournament.seed, drawn=tournament.open):
        entrants.set_seeding(conn, [ids[name] for name in order])
    return True


def waiting_for_admissions(count: int) -> str:
    return f"Waiting for the admission of {'1 version' if count == 1 else f'{count:,} versions'}."


def count_ready(conn: Connection, tournament_id: str) -> int:
    """How many would be pinned now; 0 while an admission is awaited."""
    found = pins.at_deadline(conn, tournament_id)
    return 0 if _count_checking(found) else len(_pins_and_exclusions(found)[0])


def _count_checking(found: list[Pin]) -> int:
    return sum(pin.status == "checking" and not pin.retired for pin in found)


def _pins_and_exclusions(found: list[Pin]) -> tuple[dict[int, int], dict[int, str]]:
    """By entrant: the versions that play, and why each of the others is excluded."""
    entrant_ids: dict[int, int] = {}
    exclusions = {}
    for pin in found:
        if pin.retired:
            exclusions[pin.entrant_id] = "It was retired before the start."
        elif pin.version_id is None:
            exclusions[pin.entrant_id] = "No version was received by the start time."
        elif pin.status == "rejected":
            # The rejection itself may quote the source, which is for the owner alone.
            exclusions[pin.entrant_id] = (
                f"Version {pin.version} was rejected, and no other could play instead."
            )
        elif pin.status == "unchecked":
            exclusions[pin.entrant_id] = (
                f"Version {pin.version} was not checked: it had not dialled in, or its owner was disabled."
            )
        elif pin.version_id in entrant_ids:
            exclusions[pin.entrant_id] = f"It stands for version {pin.version}, which is entered already."
        else:
            entrant_ids[pin.version_id] = pin.entrant_id
    return {entrant_id: version_id for version_id, entrant_id in entrant_ids.items()}, exclusions
