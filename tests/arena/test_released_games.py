"""A seed gives the games that release 5692146 gave, however they are now batched and timed."""

import hashlib
from contextlib import closing

import pytest

from eights.arena.endpoints import AddressGuard, Endpoint, HttpBot
from eights.arena.match import HouseBot, play_deals
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from eights.engine.stored import spelled_out
from tests.support.endpoints import StubEndpoint
from tests.support.strategies import ROOMY

UPLOAD = """
    import eights, random
    seen = []

    @eights.once
    def table(size):
        return [int(99 * random.random()) for _ in range(size)]

    def play(view):
        seen.append(int(99 * random.random()) + int(view.game, 16) + view.turn + len(view.history))
        return view.legal_moves[(sum(seen) + sum(table(len(view.hand)))) % len(view.legal_moves)]
"""
RULESET_NAMES = ("classic", "aces-unload", "zimbabwe-crazy", "pesten")
AS_RELEASED = {
    "upload upload": "acc7e9d99eab5894",
    "upload counter": "a02bf94bec65555f",
    "http upload": "5bd2b32f8afa6d2f",
    "upload greedy http": "d7f3e4e5cbebe10e",
    "upload random upload counter": "d84b46f0d8bb610f",
}
"""By table, a digest of the games that this test played under that release."""


@pytest.mark.parametrize("table", AS_RELEASED)
def test_fair_bots_play_the_same_games_as_ever(upload, table):
    names, digest = table.split(), hashlib.sha256()
    guard = AddressGuard(["127.0.0.1/32"])
    with StubEndpoint() as stub, closing(HttpBot(lambda: Endpoint(stub.url, None, 32), guard)) as called:
        others = {"upload": upload(UPLOAD), "http": called}
        bots = [others.get(name) or HouseBot(name) for name in names]
        dealing = Dealing("5e" * 32, [f"bot@{place}" for place in range(len(bots))], "http" not in names)
        for ruleset in RULESET_NAMES:
            rules = RULESETS[ruleset].rules
            short = rules.with_options({"target_score": 30}) if rules.target_score else rules
            for game in play_deals(bots, dealing, range(3), short, ROOMY, width=2):
                assert not game.faults
                replay = spelled_out(game.replay, short)
                digest.update(repr((game.number, game.seating, game.winner_seats, replay)).encode())
    assert digest.hexdigest()[:16] == AS_RELEASED[table]
