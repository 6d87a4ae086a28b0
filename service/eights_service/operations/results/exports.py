"""Downloads. Each refuses at once or gives the file in chunks, holding no connection between chunks."""

from collections.abc import Iterator

from eights.arena.records import PlayedGame
from eights.engine.stored import stored_rounds
from eights_service.model.exports import Export
from eights_service.model.paging import Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.results.games import Replay, game_record
from eights_service.operations.results.standings import Report
from eights_service.operations.tournaments.viewing import (
    SeatedMatch,
    Tournament,
    get_visible,
    get_with_games,
    list_matches,
    sees_results,
)
from eights_service.sheets.spreadsheets import Cell, stream_csv
from eights_service.store import games

JSON_LINES = "application/x-ndjson"

_GAMES_PER_READ = 250
_MATCHES_PER_READ = 250

_STANDINGS_HEADER = (
    *("rank", "bot", "version", "games", "wins", "win_rate", "win_rate_low", "win_rate_high"),
    *("rating", "rating_low", "rating_high", "best_rank", "worst_rank", "tie_break"),
    *("mean_points", "rounds_played", "rounds_won", "fault_count"),
)
# A game's id is split in two columns, because a spreadsheet would read "3-12" as a date.
_ROUNDS_HEADER = (
    *("match", "game", "round", "seat", "bot", "version", "dealer", "ending", "points", "total"),
    *("won_game", "fault", "counts"),
)


def standings_csv(report: Report) -> Iterator[bytes]:
    rows = (
        (
            *(row.rank, row.bot, row.version, row.games, row.wins, row.win_rate, *row.win_rate_interval),
            *(row.rating, *row.rating_interval, *row.rank_range, row.tie_break),
            *(row.mean_points, row.rounds_played, row.rounds_won, row.fault_count),
        )
        for row in report.standings.items
    )
    return stream_csv(_STANDINGS_HEADER, rows)


def rounds_csv(ctx: Context, user: User | None, tournament_id: str) -> Export:
    """A row for each round and seat of every stored game."""
    tournament = get_with_games(ctx, user, tournament_id)
    rows = _round_rows(_stored_games(ctx, user, tournament_id, replays=False))
    return Export(stream_csv(_ROUNDS_HEADER, rows), _state_of_games(user, tournament))


def games_jsonl(ctx: Context, user: User | None, tournament_id: str) -> Export:
    """A line for every stored game, with its replay, by match and in order of play."""
    tournament = get_with_games(ctx, user, tournament_id)
    rules = tournament.game_rules
    replays = (
        Replay(game_record(seated, game), rules, stored_rounds(game.replay, rules))
        for seated, game in _stored_games(ctx, user, tournament_id, replays=True)
    )
    chunks = (chunk for replay in replays for chunk in replay.json_line())
    return Export(chunks, _state_of_games(user, tournament))


def _state_of_games(user: User | None, tournament: Tournament) -> object:
    """A student whose games have been released gets only those."""
    return tournament.revision, None if sees_results(user, tournament) else user and user.id


def _round_rows(stored: Iterator[tuple[SeatedMatch, PlayedGame]]) -> Iterator[tuple[Cell, ...]]:
    for seated, played in stored:
        game = game_record(seated, played)
        causes = {(fault.round, fault.seat): fault.cause for fault in game.faults}
        for number, score in enumerate(game.rounds, 1):
            for seat, name in enumerate(game.seats):
                yield (
                    *(game.match_id, game.number, number, seat, name.bot, name.version),
                    *(score.dealer, score.ending, score.points[seat], score.totals[seat]),
                    *(int(seat in game.winner_seats), causes.get((number, seat)), int(game.counts)),
                )


def _stored_games(
    ctx: Context, user: User | None, tournament_id: str, *, replays: bool
) -> Iterator[tuple[SeatedMatch, PlayedGame]]:
    cursor: int | None = 0
    while cursor is not None:
        page = list_matches(ctx, user, tournament_id, Paging(_MATCHES_PER_READ, cursor))
        cursor = page.cursor
        for seated in page.items:
            after, more = -1, True
            while more:
                with ctx.db.connection() as conn:
                    some = games.of_match(
                        conn, seated.match.id, after=after, limit=_GAMES_PER_READ, replays=replays
                    )
                for game in some:
                    yield seated, game
                    after = game.number
                more = bool(some) and after + 1 < seated.match.games_total
    # Deleted meanwhile, it would seem only to have fewer games. This raises instead.
    get_visible(ctx, user, tournament_id)
