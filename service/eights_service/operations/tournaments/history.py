"""Writing a ladder's standings into its history."""

from datetime import timedelta

from eights_service.operations.tournaments.catching_up import too_early_to_rank
from eights_service.operations.tournaments.ranking import read_ranking
from eights_service.store import entrants, history, tournaments
from eights_service.store.database import Connection
from eights_service.store.tournaments import Tournament

RECORD_SECONDS = 10
"""How often a ladder that has not caught up records its moves, so that one slow bot holds up no history."""
_MOST_EARLIER_GAMES = 0.1


def note_change(conn: Connection, ladder: Tournament) -> None:
    """Call it when entries have changed, before their matches are laid out."""
    history.set_previous_ranks(conn, ladder.id)
    if ladder.games_done >= ladder.games_total:
        tournaments.resume_clocks(conn, ladder.id)


def record_history(conn: Connection, ladder_id: str, *, all_played: bool) -> Tournament:
    """Records what is new, if that is due. Gives the ladder as it now is. It must be locked."""
    ladder = tournaments.get(conn, ladder_id)
    assert ladder is not None
    overdue = ladder.read_at >= (ladder.recorded_at or ladder.read_at) + timedelta(seconds=RECORD_SECONDS)
    if ladder.revision == ladder.recorded_revision or not (all_played or overdue):
        return ladder

    everyone = entrants.of_tournament(conn, ladder.id, former_too=True)
    ranking = read_ranking(conn, ladder, everyone)
    standings = ranking.standings()
    unready = {row.name for row in too_early_to_rank(standings, ranking.catching_up)} | {
        name
        for name, progress in ranking.catching_up.items()
        if progress.version == name.version
        and progress.earlier_games > _MOST_EARLIER_GAMES * progress.games_total
    }
    by_name = {each.name: each for each in everyone if each.plays}
    rows = [(by_name[row.name], row) for row in standings.items if row.games and row.name not in unready]
    history.add(conn, ladder.id, rows, moves_only=not all_played)
    history.set_ladder_recorded(conn, ladder.id)
    return ladder
