from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.sweeping import tidy
from tests.support.apps import problem
from tests.support.jobs import Desk, play
from tests.support.tournaments import HOUSE, Cup, ok


def played(app, games):
    cup, desk = Cup(app.admin, entrants=HOUSE, games_per_match=games), Desk(app.ctx)
    desk.set_pace(0.0001)
    while piece := desk.claim():
        commit_piece(app.ctx, piece, play(piece))
    return cup


def test_deleting_a_tournament_gives_its_space_back_and_leaves_the_others(app):
    kept, cup = played(app, 2), played(app, 600)
    standings, [match] = kept.finish(), cup.matches()
    [(before,)] = app.sql("SELECT pg_table_size('games')")

    ok(app.admin.delete(cup.path), 204)
    assert app.sql("SELECT pg_table_size('games')") == [(before,)]
    tidy(app.ctx)

    [(after, games)] = app.sql("SELECT pg_table_size('games'), count(*) FROM games")
    assert (games, kept.finish()) == (2, standings)
    assert after < before / 4
    for path in (cup.path, f"{cup.path}/standings", f"/v1/matches/{match['id']}/games"):
        problem(app.admin.get(path), 404)


def test_work_in_hand_when_its_tournament_is_deleted_is_dropped(app):
    cup = Cup(app.admin, entrants=HOUSE)
    piece = Desk(app.ctx).claim()

    ok(app.admin.delete(cup.path), 204)

    assert not commit_piece(app.ctx, piece, play(piece))
    assert app.sql("SELECT number FROM games WHERE match_id = %s", piece.match.id) == []


def test_a_player_may_delete_their_own_tournament_and_no_other(app):
    owner, other = app.player(), app.player()
    cup = Cup(owner, entrants=HOUSE)

    problem(other.delete(cup.path), 403)
    ok(owner.delete(cup.path), 204)

    problem(owner.get(cup.path), 404)
