"""Describes a move as numbers."""

NAMES = ("lays_a_card", "points", "wild", "same_suit", "same_rank")


def features(view, move):
    if not move.card:
        return [0] * len(NAMES)
    rest = [card for card in view.hand if card != move.card]
    wild = view.effect(move.card).wild
    return [
        1,
        0 if wild else view.points(move.card),
        wild,
        sum(card.suit == (move.suit or move.card.suit) for card in rest),
        sum(card.rank == move.card.rank for card in rest),
    ]
