"""Writes a game that was played on this machine as a line of a server's export."""

from operator import add
from typing import Any

from eights.arena.records import PlayedGame
from eights.engine.rules import Rules
from eights.engine.stored import stored_rounds
from eights.formats import Table


def replay_json(game: PlayedGame, table: Table, match: int, rules: Rules) -> dict[str, Any]:
    """What `eights.client.Replay.from_json` reads. `match` is the table's number, from 1."""
    rounds, totals = [], [0] * len(table)
    for played in stored_rounds(game.replay, rules):
        totals = list(map(add, totals, played.points))
        rounds.append({**played.to_json(), "totals": totals})
    return {
        "id": f"{match}-{game.number}",
        "tournament": "local",
        "match": str(match),
        "counts": True,
        "deal": game.deal,
        "rotation": game.rotation,
        "attempt": game.attempt,
        "seats": [table[place].to_json() for place in game.seating],
        "totals": game.totals,
        "winner_seats": game.winner_seats,
        "faults": [
            {"seat": f.seat, "cause": f.cause, "round": f.round, "event": f.event} for f in game.faults
        ],
        "rules": rules.to_json(),
        "rounds": rounds,
    }
