"""Sheds its costliest plain card, and keeps its eights for when it is stuck."""


def play(view):
    plain = [move for move in view.legal_moves if move.card and move.card.rank != "8"]
    if plain:
        return max(plain, key=lambda move: view.points(move.card))
    return view.legal_moves[0]
