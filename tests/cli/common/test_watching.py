from tests.support.commands import Terminal
from tests.support.work import schedule


def test_on_a_terminal_watch_shows_the_table_live_until_the_end(log_in, server):
    log_in()
    cup = schedule(server.admin, ["greedy", "random"], games_per_match=10, open=True)
    with Terminal("standings", cup, "--watch") as watcher:
        watcher.expect("not started")
        server.admin.post(f"/v1/tournaments/{cup}/start")
        watcher.expect("finished, 10 games")
        assert watcher.exit_code() == 0
