"""The first bot's win rate in a two-seat match."""

from statistics import fmean, stdev


def win_rate_and_margin(games):
    """The margin is of a 95% interval, a deal's two games being one observation."""
    wins = [fmean(game.seating[seat] == 0 for seat in game.winner_seats) for game in games]
    by_deal = [fmean(wins[first : first + 2]) for first in range(0, len(wins), 2)]
    return fmean(by_deal), 1.96 * stdev(by_deal) / len(by_deal) ** 0.5
