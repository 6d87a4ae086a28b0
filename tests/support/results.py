"""Made-up results, and a plain recount of published games."""

import json
from collections import defaultdict
from fractions import Fraction

from eights.arena.records import Cause, Fault, PlayedGame
from tests.support.waiting import wait_until

# It passes admission, and under these rules forfeits in the second round.
FAILING_BOT = """
def play(view):
    return "no such move" if view.rules.target_score == 77 and view.round == 2 else view.legal_moves[-1]
"""
FAILING_RULES = {"target_score": 77}


def scored(totals, *, deal=0, rotation=0, forfeits=()):
    """A one-round game. `totals` and `forfeits` are by place at the table, not by seat."""
    seating = tuple((seat + rotation) % len(totals) for seat in range(len(totals)))
    by_seat = tuple(totals[place] for place in seating)
    standing = [seat for seat, place in enumerate(seating) if place not in forfeits]
    fewest = min((by_seat[seat] for seat in standing), default=None)
    return PlayedGame(
        deal=deal,
        rotation=rotation,
        attempt=0,
        seating=seating,
        totals=by_seat,
        winner_seats=tuple(seat for seat in standing if by_seat[seat] == fewest),
        rounds_won=tuple(int(total == 0) for total in by_seat),
        first_dealer=0,
        endings="o" if 0 in by_seat else "b",
        points=by_seat,
        replay=b"",
        faults=tuple(
            Fault(seating.index(place), 1, 0, Cause.EXCEPTION, f"deal {deal}", {"turn": 1}, None)
            for place in forfeits
        ),
    )


def match_of(results, first_deal=0):
    """Games from each one's totals, in order."""
    seats = len(results[0])
    return [
        scored(totals, deal=first_deal + number // seats, rotation=number % seats)
        for number, totals in enumerate(results)
    ]


def won(first, second):
    """The totals of two-seat games, of which the first bot wins `first` and then the second wins `second`."""
    return [(0, 100)] * first + [(100, 0)] * second


def recount(games):
    """By bot, the plain figures of its row, from games as the API shows them, by none of our code."""
    sums = defaultdict(lambda: defaultdict(int))
    for game in (game for game in games if game["counts"]):
        for seat, entrant in enumerate(game["seats"]):
            own = sums[entrant["bot"]]
            own["games"] += 1
            own["wins"] += Fraction(1, len(game["winner_seats"])) if seat in game["winner_seats"] else 0
            own["points"] += game["totals"][seat]
            own["rounds_played"] += len(game["rounds"])
            own["rounds_won"] += sum(r["ending"] == "out" and r["points"][seat] == 0 for r in game["rounds"])
            own["fault_count"] += sum(fault["seat"] == seat for fault in game["faults"])
    for own in sums.values():
        own["win_rate"] = round(float(own["wins"] / own["games"]), 4)
        own["wins"] = round(float(own["wins"]), 4)
        own["mean_points"] = round(own.pop("points") / own["games"], 2)
    return {bot: dict(own) for bot, own in sums.items()}


def plain_figures(items):
    """The same of rows of the standings."""
    fields = ("games", "wins", "win_rate", "mean_points", "rounds_played", "rounds_won", "fault_count")
    return {item["bot"]: {field: item[field] for field in fields} for item in items}


def every_item(client, path):
    items = []
    while path:
        answer = client.get(path)
        assert answer.status_code == 200, answer.text
        items += answer.json()["items"]
        path = answer.json()["next"]
    return items


def published(client, tournament_id):
    """Once it has ended, all that the API shows of a tournament, as the arguments of `verify`."""
    path = f"/v1/tournaments/{tournament_id}"
    wait_until(lambda: client.get(f"{path}/standings?wait=10").json()["final"], 240, what="final standings")
    return {
        "tournament": client.get(path).json(),
        "matches": every_item(client, f"{path}/matches"),
        "games": [json.loads(line) for line in client.get(f"{path}/games.jsonl").iter_lines()],
        "standings": client.get(f"{path}/standings").json(),
    }
