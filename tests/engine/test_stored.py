import random

import pytest

from eights import Rules
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock
from eights.engine.deals import Dealing
from eights.engine.game_state import GameState, read_choices
from eights.engine.stored import spelled_out, store, stored_rounds
from eights.engine.tables import tables_for
from tests.support.random_rules import random_game

SHORT = Rules(target_score=30)
FIRST_WRITTEN = bytes.fromhex(
    "02022775ce45a61fea09e56cea4ea89d55adb5ed7e130fe4eb722f712c383f757ca29763617264732030c2271fcf2e32"
    "292b31b515101b0a0c05030da81113062c330e1c081834f7eaff051f21070c19171a1231242a800f8d082773"
)


def played(rules, seats, seed):
    chance = random.Random(seed)
    game = GameState(tables_for(rules), seats, b"key %d" % seed)
    game.make_forced_moves()
    while not game.over:
        game.choose(chance.choice(game.legal_moves()))
        game.make_forced_moves()
    return game


def test_a_stored_game_gives_back_every_card_and_move_under_any_rules():
    highest = 0
    for seed in range(200):
        sample = random_game(seed)
        game = played(sample.rules, sample.seats, seed)
        assert spelled_out(store(game), sample.rules) == game.replay()
        highest = max(highest, 0, *read_choices(game.choices.getvalue()))
    assert highest > 2 * 255  # so moves of one, two and three bytes were among them


def test_format_2_stays_as_it_was_first_written():
    [game, _] = play_deals(
        [HouseBot("random")] * 2, Dealing("seed", ["a@1", "b@1"]), range(1), SHORT, Clock()
    )
    assert game.replay == FIRST_WRITTEN
    rounds = stored_rounds(FIRST_WRITTEN, SHORT)
    assert [(each.dealer, each.starter, len(each.events), each.points) for each in rounds] == [
        (1, "QD", 222, (0, 39))
    ]


def test_a_game_of_format_1_is_read_whatever_the_rules():
    game = played(SHORT, 3, 1)
    assert stored_rounds(game.replay(), Rules(hand_size=2)) == stored_rounds(store(game), SHORT)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda stored: stored[:-1], "breaks off"),
        (lambda stored: stored + b"\0", "a move that its rules don't allow"),
        (lambda stored: stored[:-1] + b"\x01", "a move that its rules don't allow"),
        (lambda stored: b"\x03" + stored[1:], "format 3, which needs a newer release"),
    ],
)
def test_a_damaged_game_is_refused_in_words(spoil, said):
    with pytest.raises(ValueError, match=said):
        stored_rounds(spoil(store(played(SHORT, 2, 1))), SHORT)
