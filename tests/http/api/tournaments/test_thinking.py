from eights.arena.records import Thinking
from eights_service.store import thinking
from tests.support.tournaments import Cup, ready


def test_pieces_add_up_and_a_private_tournament_shows_a_player_only_their_own(app):
    player = app.player()
    bot = ready(app, player)
    cup = Cup(app.admin, entrants=[bot, "counter", "greedy"], visibility="private")
    own, counter, greedy = (each for (each,) in app.sql("SELECT id FROM entrants ORDER BY id"))
    with app.ctx.db.transaction() as conn:
        thinking.add(conn, {own: Thinking(10, 0.02, 0.009, 0.25), counter: Thinking(1, 0.001, 0.001, 0.001)})
        thinking.add(conn, {own: Thinking(30, 0.06, 0.004, 0.5), greedy: Thinking()})

    row = {"bot": bot, "version": 1, "mean_ms": 2, "worst_ms": 9, "clock_share": 0.5}
    assert cup.read("/thinking", player)["items"] == [row]
    assert [each["bot"] for each in cup.read("/thinking")["items"]] == [bot, "counter"]
