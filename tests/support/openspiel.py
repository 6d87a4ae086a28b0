"""OpenSpiel's `crazy_eights` in our terms."""

from eights import Rules


def openspiel_rules(seats, special_cards=False):
    """Its game with `reshuffle` off, which is its default."""
    special = {"Q": {"skip": True}, "A": {"reverse": True}, "2": {"draw": 2, "stacks": True}}
    return Rules().with_options(
        {
            "hand_size": 7 if seats == 2 else 5,
            "decks": 2 if seats >= 6 else 1,
            "voluntary_draw": True,
            "starter_effect": True,
            "reshuffle": False,
            "max_plays": 100,
            "target_score": None,
            "effects": special if special_cards else {},
        }
    )
