"""Tournaments among made-up bots whose true strengths are known, to check the statistics against.

`python -m tests.support.simulations` prints the tables in docs/ranking.md.

A seat's performance is its bot's strength plus Gumbel noise, and the best performance wins. So a bot's true
win rate is the softmax of the strengths, and its true rating is its strength. `luck` is the share of deals in
which each seat's noise is the same in every rotation, as if the cards decided: 0 is fresh deals, and 0.45
cuts the variance between equals by as much as duplicate deals do.
"""

from collections import Counter
from itertools import accumulate

import numpy as np

from eights.ranking.duel import DuelTest, Outcome
from eights.ranking.rates import Wins
from eights.ranking.ratings import CENTRE, ELO_PER_LOGIT
from eights.ranking.schedules import round_robin
from eights.ranking.scoreboard import EntrantName, Scoreboard
from eights.ranking.standings import compute_standings
from eights.ranking.tallies import SHARES, EntrantTally, MatchTally, PairTally, pairs_of

FRESH, DUPLICATE = 0.0, 0.45


def performances(rng, strengths, deals, luck):
    """By deal, rotation and bot."""
    seats = len(strengths)
    noise = rng.gumbel(size=(deals, seats, seats))
    by_seat = np.where(rng.random((deals, 1, 1)) < luck, noise[:, :1], noise)
    return np.stack([np.roll(by_seat[:, turn], turn, axis=1) for turn in range(seats)], axis=1) + strengths


def strengths_for(rate, seats):
    """The first bot wins at `rate` against equal others."""
    return np.array([np.log(rate * (seats - 1) / (1 - rate))] + [0.0] * (seats - 1))


def first_bots_shares(rng, rate, seats, deals, luck):
    played = performances(rng, strengths_for(rate, seats), deals, luck)
    return SHARES * (played.argmax(axis=2) == 0).sum(axis=1)


def win_rate_coverage(rate, games, luck, runs, seats=2):
    """How often the interval of one match holds the true rate."""
    rng, deals, held = np.random.default_rng(1), games // seats, 0
    for _ in range(runs // 500):
        shares = first_bots_shares(rng, rate, seats, 500 * deals, luck).reshape(500, deals)
        sums = shares.sum(axis=1)
        wins = Wins.none(seats, (500,))
        wins.add(slice(None), 1, deals, sums, (shares**2).sum(axis=1) - sums**2 // deals)
        low, high = wins.interval()
        held += ((low <= rate) & (rate <= high)).sum()
    return held / runs


def finished_round_robin(rng, strengths, seats, games, luck):
    names = [EntrantName(f"bot{place:02}") for place in range(len(strengths))]
    board, deals = Scoreboard(names, seats), games // seats
    for table in round_robin(len(names), seats):
        played = performances(rng, strengths[list(table)], deals, luck)
        won = [played.argmax(axis=2) == place for place in range(seats)]
        ahead = [played[:, :, first] > played[:, :, second] for first, second in pairs_of(seats)]
        tally = MatchTally(
            tuple(EntrantTally(*_sums(each), 0, 0, 0, 0) for each in won),
            tuple(PairTally(*_sums(each), 0) for each in ahead),
        )
        board.add_match([names[place] for place in table], tally)
    return compute_standings(board, finished=True)


def _sums(won):
    shares = SHARES * won.sum(axis=1)
    return len(shares), int(shares.sum()), int(shares @ shares)


def falsely_settled(entrants, seats, games, luck, runs):
    """How often first place is called settled among identical bots."""
    rng = np.random.default_rng(2)
    finished = (finished_round_robin(rng, np.zeros(entrants), seats, games, luck) for _ in range(runs))
    return sum(standings.first_place.settled for standings in finished) / runs


def field_coverage(entrants, seats, games, luck, runs):
    """In a field spread over 300 Elo, how often the intervals hold the true win rate, rating and rank."""
    rng = np.random.default_rng(3)
    ratings = np.linspace(150, -150, entrants)
    strengths, rates = ratings / ELO_PER_LOGIT, np.zeros(entrants)
    tables = [list(table) for table in round_robin(entrants, seats)]
    for table in tables:
        odds = np.exp(strengths[table])
        rates[table] += odds / odds.sum() / (len(tables) * seats / entrants)
    held = np.zeros(3)
    for _ in range(runs):
        for row in finished_round_robin(rng, strengths, seats, games, luck).items:
            place = int(row.bot.removeprefix("bot"))
            truths = rates[place], CENTRE + ratings[place], place + 1
            bounds = row.win_rate_interval, row.rating_interval, row.rank_range
            held += [low <= truth <= high for truth, (low, high) in zip(truths, bounds, strict=True)]
    return held / (runs * entrants)


def duels(rate, luck, runs, test, max_games=20_000):
    """The share of duels that name the "first" or the "second", or end otherwise; and their mean games."""
    rng, ends, games = np.random.default_rng(4), Counter(), 0
    for _ in range(runs):
        shares = first_bots_shares(rng, rate, 2, max_games // 2, luck)
        steps = zip(accumulate(shares.tolist()), accumulate((shares**2).tolist()), strict=True)
        for deals, (total, squares) in enumerate(steps, 1):
            outcome = test.outcome(deals, total, squares - total**2 // deals)
            if outcome is not Outcome.UNDECIDED:
                break
        leader = "first" if total > deals * SHARES else "second"
        ends[leader if outcome is Outcome.WINNER else outcome.value] += 1 / runs
        games += 2 * deals
    return ends, games / runs


def main():
    lucks = {"fresh": FRESH, "duplicate": DUPLICATE}
    print("Coverage of one match's interval, over true rates 0.2, 0.3 ... 0.8; 10,000 runs each")
    for seats, games in [(2, 200), (2, 2000), (4, 200), (8, 200)]:
        for name, luck in lucks.items():
            held = [win_rate_coverage(rate / 10, games, luck, 10_000, seats) for rate in range(2, 9)]
            print(f"  {seats} seats, {games} games, {name}: {min(held):.1%} to {max(held):.1%}", flush=True)
    print("Round robins at 200 games a match: coverage of win rate, rating and rank; falsely settled")
    for entrants, seats, runs in [(2, 2, 10_000), (3, 2, 4000), (10, 2, 1000), (6, 4, 1000), (8, 8, 1000)]:
        for name, luck in lucks.items():
            held = ", ".join(f"{share:.1%}" for share in field_coverage(entrants, seats, 200, luck, runs))
            settled = falsely_settled(entrants, seats, 200, luck, runs)
            print(f"  {entrants} at {seats} seats, {name}, {runs} runs: {held}; {settled:.1%}", flush=True)
    print("Duels at margin 0.02, alpha 0.05 and at most 20,000 games; 2,000 runs each")
    for rate in (0.5, 0.51, 0.52, 0.55):
        for name, luck in lucks.items():
            ends, games = duels(rate, luck, 2000, DuelTest(0.02, 0.05))
            shares = ", ".join(f"{end} {ends[end]:.1%}" for end in ("first", "second", "level", "undecided"))
            print(f"  true rate {rate}, {name}: {shares}; {games:,.0f} games", flush=True)


if __name__ == "__main__":
    main()
