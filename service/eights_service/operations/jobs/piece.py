"""A piece as a slot has it."""

from dataclasses import dataclass, field

from eights.engine.deals import Dealing
from eights.ranking.scoreboard import EntrantName
from eights_service.operations.jobs import pacing
from eights_service.store import matches
from eights_service.store.database import Connection
from eights_service.store.jobs import Job
from eights_service.store.matches import Match
from eights_service.store.pieces import Seated
from eights_service.store.tournaments import Tournament


@dataclass(frozen=True, slots=True)
class Piece:
    """Some deals of a match, leased, with all that it takes to play them."""

    job: Job
    match: Match
    table: list[Seated]
    tournament: Tournament
    seed: str = field(repr=False)
    companions: tuple["Piece", ...] = ()
    """Pieces of other matches, each with a job of its own, that are to be played together with it."""

    @property
    def block(self) -> tuple["Piece", ...]:
        return (self, *self.companions)

    @property
    def entrants(self) -> list[Seated]:
        """Those of the whole block, each once."""
        return list({entrant.entrant_id: entrant for each in self.block for entrant in each.table}.values())

    @property
    def slow(self) -> bool:
        return any(pacing.is_slow(entrant, len(self.table)) for entrant in self.table)

    @property
    def dealing(self) -> Dealing:
        table = tuple(EntrantName(entrant.name, entrant.number) for entrant in self.table)
        duplicate, redeal = self.match.duplicate, self.match.redeal
        return self.tournament.format.dealing(self.seed, table, duplicate=duplicate, redeal=redeal)


def assemble(conn: Connection, job: Job, match: Match, table: list[Seated], tournament: Tournament) -> Piece:
    seed = matches.seed_of(conn, match) if match.redeal else tournament.seed
    return Piece(job, match, table, tournament, seed)
