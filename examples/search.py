"""Guesses the hidden cards, tries every move on each guess, and plays the round out."""

import eights

PLAYOUTS = 40


def play(view):
    guesses = [eights.Game.from_view(view) for _ in range(max(2, PLAYOUTS // len(view.legal_moves)))]
    return max(view.legal_moves, key=lambda move: sum(lead(view, guess.copy(), move) for guess in guesses))


def lead(view, game, move):
    """How many points better off than the average seat the move leaves us when the round is over."""
    game.apply(move)
    totals = game.play_out_round() if game.round == view.round else game.totals
    return sum(totals) / len(totals) - totals[view.seat]
