"""Making a block of a piece that has just been claimed, inside that claim."""

from dataclasses import replace

from eights_service.operations.jobs import pacing
from eights_service.operations.jobs.blocks import choose_companions, count_uploads
from eights_service.operations.jobs.piece import Piece, assemble
from eights_service.store import companions, jobs, matches, pieces
from eights_service.store.companions import Uncut
from eights_service.store.database import Connection


def may_have_companions(piece: Piece, barred: set[int]) -> bool:
    """It must be the short end of a match between light bots, whose cards no other match has."""
    return (
        piece.job.queue == "play"
        and not piece.tournament.format.tables_share_cards
        and piece.job.deals.stop == piece.match.deals_total
        and piece.job.deal_count <= pacing.SHORT_DEALS
        and all(map(pacing.is_light, piece.table))
        and barred.isdisjoint(piece.match.entrant_ids)
    )


def add_companions(
    conn: Connection, piece: Piece, barred: set[int], *, uploads: int, seconds: float
) -> Piece:
    """Leases it as many as fit, with none of the `barred` entrants."""
    if uploads <= count_uploads(piece.table):
        return piece
    own = piece.match.entrant_ids
    near = companions.opponents_to_come(conn, own, pacing.LIGHT_SECONDS) - barred
    if not near:
        return piece
    found = pieces.seated(conn, sorted(near.union(own)))
    seated = {entrant.entrant_id: entrant for entrant in found if pacing.is_light(entrant)}
    seated |= {entrant.entrant_id: entrant for entrant in piece.table}
    first = Uncut(piece.match.id, own, piece.job.deal_count)
    others = companions.among(conn, seated, pacing.SHORT_DEALS)
    chosen = choose_companions(first, others, seated, uploads=uploads, seconds=seconds)
    locked = matches.lock_uncut(conn, [each.match_id for each in chosen])
    if not locked:
        return piece
    tables = {match.id: [seated[each] for each in match.entrant_ids] for match in locked}
    everyone = set(own).union(*(match.entrant_ids for match in locked))
    job, *rest = jobs.add_companions(
        conn,
        piece.job,
        {match_id: count_uploads(table) for match_id, table in tables.items()},
        count_uploads(seated[each] for each in everyone),
    )
    added = [
        assemble(conn, each, match, tables[match.id], piece.tournament)
        for each, match in zip(rest, locked, strict=True)
    ]
    return replace(piece, job=job, companions=tuple(added))
