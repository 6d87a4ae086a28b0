"""A game's result depends on its deal and its bots, and on nothing that is played beside it."""

import random
import sys

import numpy as np

from eights.arena.uploads import LocalBot
from tests.support.strategies import FIRST_MOVE, answer_of, bundle_of, doing, faults_in, games_of

GAMBLER = """
    import random, eights, numpy as np
    from random import gauss
    offset, own, modern = random.randrange(9), random.Random(), np.random.default_rng()

    @eights.once
    def table(size):
        return [random.randrange(99) + np.random.randint(99) for _ in range(size)]

    @eights.once
    def die():
        return lambda: random.randrange(9)

    def play(view):
        draws = offset + own.randrange(9) + modern.integers(9) + np.random.randint(9) + int(9 * gauss(0, 1))
        draws += sum(table(len(view.hand))) + die()() + len(eights.Game().legal_moves())
        return view.legal_moves[draws % len(view.legal_moves)]
"""


def test_random_numbers_do_not_depend_on_the_games_alongside(either):
    together = games_of(either(GAMBLER), deals=range(4))
    assert not faults_in(together)
    assert games_of(either(GAMBLER), deals=range(4), width=1) == together
    assert games_of(either(GAMBLER), deals=range(2, 4)) == together[4:]


def test_a_strategy_plays_the_same_games_locally_as_in_the_sandbox(upload):
    assert games_of(LocalBot(bundle_of(GAMBLER))) == games_of(upload(GAMBLER))


def test_every_game_and_seat_has_its_own_random_numbers(either):
    bot = either("import random, numpy\nprint(random.random(), numpy.random.rand())\n" + FIRST_MOVE)
    games_of(bot, bot)
    assert len(set(bot.log.split())) == 2 * 2 * 6


def test_strings_hash_alike_in_every_sandbox(upload):
    assert answer_of(upload(doing("assert sys.flags.hash_randomization == 0", "import sys"))) == "KD"


def test_globals_and_class_attributes_last_for_one_game(either):
    files = {
        "bot.py": doing(
            """
            turns.append(view.game); Memory.turns += 1; helper.turns += 1
            assert turns == [view.game] * view.turn and Memory.turns == helper.turns == view.turn
            """,
            "import helper\nturns = []\nclass Memory: turns = 0",
        ),
        "helper.py": "turns = 0",
    }
    bot = either(files)
    assert not faults_in(games_of(bot, bot, deals=range(5), width=2))


def test_changing_the_view_or_the_generators_affects_no_one_else(either):
    vandal = """
        import random, numpy
        def play(view):
            move = view.legal_moves[0]
            view.hand.clear(); view.legal_moves.clear(); view.history.clear(); view.totals[0] = -5
            random.seed(1); numpy.random.seed(1); random.randbytes(999)
            return move
    """
    rival = "import random\ndef play(view): return random.choice(view.legal_moves)"
    assert games_of(either(vandal), either(rival)) == games_of(either(FIRST_MOVE), either(rival))


def test_seeding_gives_the_numbers_that_it_gives_anywhere(either):
    bot = either(
        doing(
            "random.seed(3); np.seed(3); print(random.random(), np.rand())",
            "import random, numpy.random as np",
        )
    )
    answer_of(bot)
    assert bot.log == f"{random.Random(3).random()} {np.random.RandomState(3).rand()}\n"


def test_a_local_bot_leaves_its_host_as_it_found_it():
    def host():
        return open, sys.stdout, random.random, np.random.rand, sys.modules["zipfile"], random.getstate()

    before = host()
    files = {"bot.py": doing("random.seed(1)", "import zipfile, random"), "zipfile.py": ""}
    assert not faults_in(games_of(LocalBot(bundle_of(files))))
    assert host() == before
    assert "bot" not in sys.modules
