"""Random valid rules, and random play under them."""

import random

from eights import Game, Rules, RulesError
from eights.engine.cards import CARDS


def _effect(chance, key):
    effect = {chance.choice(["skip", "reverse", "again", "draw", "draw", "wild"]): True}
    if "draw" in effect:
        effect = {"draw": chance.choice([1, 2, 5, 52])}
        effect |= {name: chance.random() < 0.5 for name in ("stacks", "blockable", "keeps_turn")}
    else:
        effect["blocks"] = chance.random() < 0.3
    return {"wild": chance.random() < 0.15, "unload": key[0] != "X" and chance.random() < 0.25} | effect


def random_game(seed):
    """A short game of 2 to 8 seats under a mix of every option."""
    chance = random.Random(seed)
    while True:
        keys = chance.sample([*"A23456789TJQKX", *chance.sample(CARDS, 4)], chance.randint(0, 10))
        options = {
            "hand_size": chance.choice([1, 2, 3, 5, 7, 11, 23]),
            "decks": chance.choice([1, 1, 2]),
            "extra_cards": chance.choices([*CARDS, *["XX"] * 20], k=chance.choice([0, 0, 2, 6, 56])),
            "draw_limit": chance.choice([1, 2, 5, None]),
            "play_after_draw": chance.choice(["must", "may"]),
            "target_score": chance.choice([None, 1, 60]),
            "points": {key: chance.choice([0, 7, 200]) for key in chance.sample(keys, len(keys) // 3)},
            "effects": {key: _effect(chance, key) for key in keys},
            "last_card_penalty": chance.choice([0, 0, 1, 52]),
            "special_finish_penalty": chance.choice([0, 0, 2, 52]),
            "max_plays": chance.choice([1, 20, 80, 80, 150]),
            "voluntary_draw": chance.random() < 0.25,
            **{flag: chance.random() < 0.6 for flag in ("reshuffle", "starter_effect", "pairs")},
        }
        try:
            return Game(chance.randint(2, 8), Rules().with_options(options), seed)
        except RulesError:
            continue


def positions(game, seed=0):
    """Yields the game before each random move, until it is over."""
    chance = random.Random(seed)
    while not game.over:
        yield game
        game.apply(chance.choice(game.legal_moves()))
