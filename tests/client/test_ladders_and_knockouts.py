import math
from datetime import UTC, datetime, timedelta

from eights.client import Client
from tests.support.records import attributes_not_sent


def test_a_ladder_and_its_final_are_read_as_typed_records(server):
    with Client(server.url, server.player().token) as client:
        ends_at = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
        bots = ["greedy", "random", "counter"]
        ladder = client.schedule("Up", bots, ladder=True, ends_at=ends_at, games_per_match=10)
        final = client.schedule(
            "Cup", format="knockout", games_per_match=10, entrants_from={"tournament": ladder.id}
        )
        standings = client.standings(ladder.id, wait=math.inf)
        assert (standings.caught_up, standings.final, ladder.ends_at) == (True, False, ends_at)
        assert client.tournament(ladder.id, wait=0.1).status == "running"
        *_, latest = client.history(ladder.id, bot="random")
        assert latest.win_rate == next(row.win_rate for row in standings.items if row.bot == "random")

        client.end(ladder.id)
        winner = client.standings(final.id, wait=math.inf).items[0]
        bracket = client.bracket(final.id)
        bye, played = bracket.stages[0].pairings
        assert ([str(each) for each in bye.entrants], bye.wins) == ([str(standings.items[0])], None)
        assert sum(played.wins) >= 10
        assert bracket.stages[-1].pairings[0].winner.bot == winner.bot
        assert client.bracket(final.id, as_revealed=True).stages[-1].pairings[0].winner is None
        assert [client.reveal(final.id, **how).to_reveal for how in ({}, {"all": True}, {"count": 0})] == [
            1,
            0,
            2,
        ]
        for record in (ladder, standings, latest, bracket):
            assert attributes_not_sent(record) == set()
