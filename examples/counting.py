"""Counts cards: leaves a card on top that it can follow and that the next player probably can't."""


def play(view):
    plays = [move for move in view.legal_moves if move.card]
    if not plays:
        return view.legal_moves[0]
    unseen = unseen_cards(view)
    missing = suits_missing(view, (view.seat + view.direction) % len(view.hand_sizes))

    def worth(move):
        suit = move.suit or move.card.suit
        mine = sum(card.suit == suit for card in view.hand if card != move.card)
        theirs = sum(card.suit == suit or card.rank == move.card.rank for card in unseen)
        keep_for_later = 100 if view.effect(move.card).wild else 0
        return view.points(move.card) + 3 * mine - theirs + 8 * (suit in missing) - keep_for_later

    return max(plays, key=worth)


def unseen_cards(view):
    """The cards in the stock and in other hands."""
    pile = [view.starter]
    for event in view.history:
        if event.type == "play":
            pile.append(event.card)
        elif event.type == "reshuffle":
            pile = pile[-1:]
    unseen = list(view.rules.deck)
    for card in pile + view.hand:
        if card in unseen:
            unseen.remove(card)
    return unseen


def suits_missing(view, seat):
    """The suit on which the seat last had to draw, unless it has played that suit twice since."""
    suit, missing = view.starter.suit, {}
    for event in view.history:
        if event.type == "draw" and event.seat == seat:
            missing = {suit: 0}
        elif event.type == "play":
            suit = event.suit or event.card.suit
            if event.seat == seat and event.card.suit in missing:
                missing[event.card.suit] += 1
    return {suit for suit, played in missing.items() if played < 2}
