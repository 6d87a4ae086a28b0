"""Choosing the version that each entrant plays, as of the tournament's deadline."""

from datetime import UTC

from eights.formats.terms import Terms
from eights_service.operations.tournaments.sizes import Headcount
from eights_service.store import entrants, extensions, pins, teams, tournaments
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant, Entry
from eights_service.store.pins import Pin
from eights_service.store.tournaments import Tournament


def pin_at_start(conn: Connection, tournament: Tournament) -> bool:
    """False if it has to wait, or has failed for want of entrants. Its `reason` then says which."""
    if not pins.hold_entered_bots(conn, tournament.id):
        return False
    everyone = pins.at_deadline(conn, tournament.id, qualified=tournament.entrants_from is not None)
    found = [pin for pin in everyone if _is_due(pin, tournament)]
    if checking := _count_checking(found):
        tournaments.set_reason(conn, tournament.id, waiting_for_admissions(checking))
        return False

    version_ids, exclusions = _pins_and_exclusions(found)
    exclusions |= {pin.entrant_id: extensions.WAITS for pin in everyone if not _is_due(pin, tournament)}
    entrants.exclude(conn, tournament.id, exclusions)
    shortage = Headcount.of(tournament.format, entrants.by_ids(conn, list(version_ids))).shortage()
    extensions.close_passed(conn, tournament.id, tournament.read_at)
    if extensions.last_open(conn, tournament.id):
        shortage.pop("entrants", None)
    if shortage:
        tournaments.set_planned_games(conn, tournament.id, 0)
        tournaments.end(conn, tournament.id, "failed", " ".join(["It could not start.", *shortage.values()]))
        return False
    entrants.pin(conn, version_ids)
    ids = {each.name: each.id for each in entrants.of_tournament(conn, tournament.id) if each.plays}
    if order := tournament.format.seeding(list(ids), tournament.seed, drawn=tournament.open):
        entrants.set_seeding(conn, [ids[name] for name in order])
    return True


def takes_extensions(terms: Terms) -> bool:
    return terms.format.takes_late_work and not terms.format.is_ladder and terms.entrants_from is None


def awaits_extension(conn: Connection, tournament: Tournament) -> bool:
    """Whether an entry has yet to be pinned. If so, the `reason` of a running tournament says until when."""
    last = extensions.last_open(conn, tournament.id) if tournament.extended else None
    if tournament.extended and tournament.status == "running":
        until = (
            f"Waiting for an extension, until {last.astimezone(UTC):%Y-%m-%d %H:%M} UTC." if last else None
        )
        tournaments.set_reason(conn, tournament.id, until)
    return last is not None


def pin_extended(conn: Connection, tournament: Tournament) -> set[int]:
    """Pins the entries whose own deadline has passed, unless a verdict is awaited. Gives those changed."""
    if not (
        tournament.extended
        and tournament.status == "running"
        and extensions.any_passed(conn, tournament.id, tournament.read_at)
        and pins.hold_entered_bots(conn, tournament.id)
    ):
        return set()
    awaited = extensions.awaited_entrants(conn, tournament.id)
    due = [
        pin
        for pin in pins.at_deadline(conn, tournament.id)
        if pin.entrant_id in awaited and _is_due(pin, tournament)
    ]
    if _count_checking(due):
        return set()
    version_ids, exclusions = _pins_and_exclusions(due)
    for entrant_id, reason in exclusions.items():
        extensions.set_excluded(conn, entrant_id, reason)
    everyone = entrants.of_tournament(conn, tournament.id, former_too=True)
    by_version = {each.version_id: each for each in everyone}
    changed: set[int] = set()
    for entrant in everyone:
        if version_id := version_ids.get(entrant.id):
            changed |= {entrant.entry_id, _repin(conn, entrant, version_id, by_version.get(version_id))}
    extensions.close_passed(conn, tournament.id, tournament.read_at)
    tournaments.touch(conn, tournament.id)
    return changed


def _repin(conn: Connection, entrant: Entrant, version_id: int, holder: Entrant | None) -> int:
    """Gives the entry that stands for the version now. `holder` is the entrant that has, or had, it."""
    if holder:
        if holder.id != entrant.id:
            teams.copy_credits(conn, entrant.id, holder.id)
            entrants.remove(conn, [entrant.id])
        extensions.set_on_time(conn, holder.id)
        return holder.entry_id
    entrant_id = entrant.id
    # One that has played keeps its matches, which stop counting.
    if entrant.version_id:
        entrants.remove(conn, [entrant.id])
        [entrant_id] = entrants.add(
            conn, entrant.tournament_id, [Entry(entrant.bot_id, entrant.asked_version_id)]
        )
        teams.copy_credits(conn, entrant.id, entrant_id)
    entrants.pin(conn, {entrant_id: version_id})
    return entrant_id


def _is_due(pin: Pin, tournament: Tournament) -> bool:
    return pin.deadline is None or pin.deadline <= tournament.read_at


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
