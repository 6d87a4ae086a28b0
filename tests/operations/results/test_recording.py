"""From played games to the standings, with the test as the worker."""

import json
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psycopg
import pytest

from eights import Rules
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock
from eights.engine.deals import Dealing
from eights.engine.stored import stored_rounds
from eights.ranking.scoreboard import Scoreboard
from eights.ranking.standings import compute_standings
from eights.ranking.tallies import tally_games
from eights_service.model.errors import NotFound
from eights_service.model.paging import Paging
from eights_service.operations.bots.faults import list_faults
from eights_service.operations.results import exports, reports
from eights_service.operations.results.games import get_game, get_replay, list_games
from eights_service.operations.results.recording import Recording, record_games
from eights_service.operations.results.standings import get_standings
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.lifecycle import advance_due
from eights_service.operations.tournaments.viewing import list_matches
from eights_service.sheets import spreadsheets
from eights_service.store import games as stored
from eights_service.store import tournaments, users
from tests.support.results import match_of, plain_figures, recount, scored, won

EVERYTHING = Paging(limit=1000)
CLASSIC = Rules()


class Started:
    """A running tournament of house bots, whose games the test supplies."""

    def __init__(self, ctx, entrants=("greedy", "random"), **fields):
        self.ctx = ctx
        with ctx.db.connection() as conn:
            self.admin = users.find_by_name(conn, "admin")
        self.id = scheduling.create(ctx, self.admin, {"name": "Cup", "entrants": list(entrants), **fields})
        advance_due(ctx)
        self.matches = list_matches(ctx, self.admin, self.id, EVERYTHING).items
        self.match_id = self.matches[0].match.id

    def record(self, games, match=0, **limits):
        with self.ctx.db.transaction() as conn:
            tournaments.lock(conn, self.id)
            limits = replace(self.ctx.settings.limits, **limits)
            decided = record_games(conn, [Recording(self.matches[match].match, games)], limits)
            if decided:
                tournaments.end(conn, self.id, "finished")
            return decided

    def report(self):
        return get_standings(self.ctx, self.admin, self.id)

    def games(self):
        pages = (list_games(self.ctx, self.admin, str(each.match.id), EVERYTHING) for each in self.matches)
        return [game.to_json() for page in pages for game in page.items]

    def figures(self):
        return plain_figures(json.loads(self.report().rendered)["items"])

    def faults(self, bot):
        return [fault.message for fault in list_faults(self.ctx, self.admin, bot, EVERYTHING).items]


def real_games(deals, rules=CLASSIC):
    bots = [HouseBot("greedy"), HouseBot("random")]
    return play_deals(bots, Dealing("seed", ["greedy@1", "random@1"]), range(deals), rules, Clock())


def forfeited(deals):
    return [scored((0, 9), deal=deal, rotation=turn, forfeits=[1]) for deal in deals for turn in (0, 1)]


def test_a_game_comes_back_as_it_was_stored(ctx):
    cup, games = Started(ctx), real_games(3)
    cup.record(games)
    with ctx.db.connection() as conn:
        assert stored.of_match(conn, cup.match_id, after=-1, limit=10, replays=True) == games


def test_pieces_committed_at_once_and_in_any_order_give_the_standings_of_the_whole(ctx):
    cup, rng = Started(ctx, ["greedy", "random", "counter", "montecarlo"], table_size=3), random.Random(1)
    games = [match_of([tuple(rng.sample([0, 5, 5, 7, 7], 3)) for _ in range(60)]) for _ in cup.matches]
    pieces = [(played[at : at + 6], match) for match, played in enumerate(games) for at in range(0, 60, 6)]
    rng.shuffle(pieces)

    def commit_and_read(piece):
        cup.record(*piece)
        items = cup.report().standings.items
        assert sum(row.wins for row in items) == pytest.approx(sum(row.games for row in items) / 3)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(commit_and_read, pieces))

    assert cup.figures() == recount(cup.games())
    board = Scoreboard(cup.report().entrants, 3)
    for seated, played in zip(cup.matches, games, strict=True):
        board.add_match([each.name for each in seated.entrants], tally_games(played, 3))
    assert cup.report().standings == compute_standings(board, finished=False)


def test_a_piece_is_never_counted_twice(ctx):
    cup = Started(ctx)
    cup.record(match_of(won(2, 0)))
    with pytest.raises(psycopg.errors.UniqueViolation):
        cup.record(match_of(won(4, 0)))
    assert cup.figures()["greedy"]["games"] == len(cup.games()) == 2


def test_standings_are_computed_once_for_each_change_and_never_from_games(ctx):
    cup = Started(ctx)
    cup.record(match_of(won(2, 0)))
    assert cup.report() is cup.report()
    cup.record(match_of(won(0, 2), first_deal=1))
    with ctx.db.transaction() as conn:
        conn.execute("LOCK TABLE games NOWAIT")
        assert cup.figures()["greedy"]["games"] == 4


def test_only_a_large_fields_live_standings_may_lag(ctx, monkeypatch):
    monkeypatch.setattr(reports, "_LARGE_FIELD", 1)
    monkeypatch.setattr(reports, "_LAG_PER_PAIR", reports.timedelta(hours=1))
    cup = Started(ctx)
    before = cup.report()
    cup.record(match_of(won(2, 0)))
    assert cup.report() is before
    scheduling.cancel(ctx, cup.admin, cup.id)
    assert cup.figures()["greedy"]["games"] == 2


def test_the_least_recently_read_standings_are_let_go(ctx, monkeypatch):
    monkeypatch.setattr(reports, "_cache", reports._ResultsCache(most_pairs=8))
    cups = [Started(ctx) for _ in range(3)]
    first = [cup.report() for cup in cups]
    assert cups[1].report() is first[1]
    assert cups[0].report() is not first[0]


def test_a_duel_ends_on_the_same_deal_whichever_piece_comes_first(ctx):
    rng = random.Random(2)
    games = [
        scored((0, 50), deal=number // 2, rotation=number % 2, forfeits=[0] * (rng.random() < 0.3))
        for number in range(400)
    ]
    pieces = [games[at : at + 20] for at in range(0, 400, 20)]
    ends = []
    for order in (pieces, pieces[::-1], rng.sample(pieces, len(pieces)), [games]):
        duel = Started(ctx, format="duel", max_games=400, margin=0.1)
        assert any(duel.record(piece, max_faults_per_bot=1000) for piece in order)
        assert duel.figures() == recount(duel.games())
        faults = list_faults(ctx, duel.admin, "greedy", EVERYTHING, tournament_id=duel.id).items
        [seated] = list_matches(ctx, duel.admin, duel.id, EVERYTHING).items
        assert seated.match.games_total == seated.match.games_done == len(duel.games()) < 400
        assert len(faults) == duel.figures()["greedy"]["fault_count"]
        ends.append(duel.report().standings)
    assert ends[0].verdict.winner.bot == "greedy"
    assert ends == [ends[0]] * 4


def test_a_bot_keeps_the_details_of_its_newest_faults_and_every_game_keeps_its_own_mark(ctx):
    cup = Started(ctx)
    cup.record(forfeited(range(5)), max_faults_per_bot=3)
    assert cup.faults("random") == ["deal 0", "deal 0", "deal 1"]
    cup.record(forfeited([5]), max_faults_per_bot=3)
    assert cup.faults("random") == ["deal 5", "deal 5", "deal 0"]
    assert cup.faults("greedy") == []
    assert cup.figures()["random"]["fault_count"] == 12
    assert [fault.cause for fault in get_game(ctx, cup.admin, f"{cup.match_id}-9").faults] == ["exception"]


def test_the_view_of_round_tallies_agrees_with_the_games(ctx):
    cup = Started(ctx)
    cup.record(real_games(3))
    query = """
        SELECT match_id || '-' || game_number, round, seat, bot, dealer, ending, points, total
        FROM round_tallies WHERE tournament_id = %s AND counts ORDER BY game_number, round, seat
    """
    with ctx.db.connection() as conn:
        assert conn.execute(query, [cup.id]).fetchall() == [
            (
                game["id"],
                number,
                seat,
                who["bot"],
                r["dealer"],
                r["ending"],
                r["points"][seat],
                r["totals"][seat],
            )
            for game in cup.games()
            for number, r in enumerate(game["rounds"], 1)
            for seat, who in enumerate(game["seats"])
        ]


def test_a_tournaments_results_go_with_it_and_no_others(ctx):
    gone, kept = Started(ctx, format="duel"), Started(ctx, format="duel")
    for cup in (gone, kept):
        cup.record(forfeited(range(2)))
    scheduling.cancel(ctx, gone.admin, gone.id)
    scheduling.delete(ctx, gone.admin, gone.id)
    with ctx.db.connection() as conn:
        for table in ("games", "entrant_tallies", "pair_tallies", "duel_tests", "faults"):
            assert conn.execute(f"SELECT DISTINCT match_id FROM {table}").fetchall() == [(kept.match_id,)]


def copies(games, count):
    return [games[at % len(games)]._replace(deal=at // 2) for at in range(count)]


def test_a_classic_game_takes_under_400_bytes_with_its_indexes_and_tallies(ctx):
    Started(ctx).record(copies(real_games(100), 3000))
    query = "SELECT sum(pg_total_relation_size(name)) FROM unnest(%s::regclass[]) name"
    with ctx.db.connection() as conn:
        [(size,)] = conn.execute(query, [["games", "entrant_tallies", "pair_tallies"]])
    assert size / 3000 < 400


@pytest.mark.parametrize(("export", "other_lines"), [(exports.games_jsonl, 0), (exports.rounds_csv, 1)])
def test_an_export_holds_every_game_in_memory_that_does_not_grow(ctx, monkeypatch, export, other_lines):
    monkeypatch.setattr(exports, "_GAMES_PER_READ", 10)
    monkeypatch.setattr(spreadsheets, "_CHUNK_CHARACTERS", 500)
    games, peaks = real_games(5, Rules(target_score=None)), []
    for count in (30, 30, 300):  # the first run fills caches
        cup = Started(ctx, games_per_match=count, rules={"target_score": None})
        cup.record(played := copies(games, count))
        tracemalloc.start()
        lines = sum(chunk.count(b"\n") for chunk in export(ctx, cup.admin, cup.id))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert lines - other_lines == (sum(len(game.points) for game in played) if other_lines else count)
    assert peaks[2] - peaks[1] < 50_000  # holding the further games would take over 150,000


def test_a_long_replay_is_sent_in_chunks_that_make_one_line(ctx):
    rules = {"target_score": 2000}
    cup = Started(ctx, rules=rules)
    cup.record(played := real_games(1, Rules(**rules)))
    chunks = list(get_replay(ctx, cup.admin, f"{cup.match_id}-0").json_line())
    assert len(chunks) > 1
    [line] = b"".join(chunks).splitlines()
    shown = [each["events"] for each in json.loads(line)["rounds"]]
    assert shown == [list(each.events) for each in stored_rounds(played[0].replay, Rules(**rules))]


def test_huge_replays_are_read_a_few_at_a_time_and_all_exported(ctx, monkeypatch):
    played = copies(real_games(5), 20)
    monkeypatch.setattr(stored, "_REPLAY_BYTES_PER_READ", len(played[0].replay) + 1)
    cup = Started(ctx)
    cup.record(played)
    with ctx.db.connection() as conn:
        assert stored.of_match(conn, cup.match_id, after=-1, limit=20, replays=True) == played[:2]
    assert len(list(exports.games_jsonl(ctx, cup.admin, cup.id))) == 20


def test_an_export_fails_rather_than_end_early_when_its_tournament_is_deleted(ctx):
    cup = Started(ctx, entrants=("counter", "greedy", "random"))
    for match in range(3):
        cup.record(
            play_deals([HouseBot("random")] * 2, Dealing("s", ["a", "b"]), range(1), CLASSIC, Clock()), match
        )
    lines = exports.games_jsonl(ctx, cup.admin, cup.id).chunks
    next(lines)

    scheduling.delete(ctx, cup.admin, cup.id)

    with pytest.raises(NotFound):
        list(lines)
