from tests.support.pages import Visitor, links_on, words_of
from tests.support.work import admitted, finished, schedule

SLOW_IN_PLAY = """
import time

def play(view):
    while view.rules.target_score == 3:
        time.process_time()
    return view.legal_moves[0]
"""


def test_an_admin_sees_on_which_worker_bots_timed_out(server):
    bot = admitted(server.player(), "stalls", source=SLOW_IN_PLAY)
    clock = {"move_time_ms": 20, "time_bank_ms": 0, "rules": {"target_score": 3}}
    cup = schedule(server.admin, [bot, "greedy"], games_per_match=4, seed="workers", **clock)
    finished(server.admin, cup)
    [match] = server.admin.get(f"/v1/tournaments/{cup}/matches").json()["items"]
    admin = Visitor(server.url, server.admin_token)
    [own_page] = {link for link in links_on(admin.get("/workers")).values() if "worker=" in link}
    assert f"Match {match['id']} Stored" in words_of(admin.get(own_page))
    assert f"Match {match['id']} " not in words_of(admin.get("/workers?worker=another"))
