"""`@eights.once` is free for loading, and not for thinking."""

import pytest

from eights import Rules, once
from eights.arena.match import ask
from eights.arena.records import Cause, Clock
from tests.support.strategies import POSITION, TIGHT, answer_of, doing, faults_in, games_of


def test_once_runs_once_for_each_process_and_set_of_arguments(either):
    setup = "import eights\n@eights.once\ndef made(rules, size=0): print(size)"
    bot = either(doing("made(view.rules); made(view.rules, size=1)", setup))
    games_of(bot, bot)
    assert bot.log.split() == ["0", "1"] * 4


@pytest.mark.parametrize(("call", "seconds"), [("ready()", 0.2), ("", 2)])
def test_set_up_under_once_is_not_charged_to_a_game(upload, call, seconds):
    setup = f"""
        import eights, time
        @eights.once
        def ready():
            while time.thread_time() < {seconds}: pass
        {call}
    """
    assert answer_of(upload(doing("ready()", setup)), TIGHT) == "KD"


def test_once_refuses_an_argument_that_belongs_to_one_game(either):
    fault = answer_of(either(doing("made(view)", "import eights\n@eights.once\ndef made(view): pass")))
    assert fault.cause is Cause.EXCEPTION
    assert "made is marked @eights.once" in fault.message
    assert "not View" in fault.message


def test_once_works_outside_a_match():
    made = once(lambda rules: object())
    assert made(Rules()) is made(Rules())
    assert made(Rules()) is not made(Rules(hand_size=7))


# Sleep is charged by the amount asked for, so nothing here hangs on the machine's speed.
SLOW = """
    import eights, time
    @eights.once
    def slow(*args, **named): time.sleep(0.11)
"""
NO_BANK = Clock(100, 0)


@pytest.mark.parametrize(
    "position",
    ["view.game, view.turn", "key=f'{view.game}/{view.turn}'", "tuple(view.hand)", "*view.legal_moves"],
)
def test_thinking_about_a_position_is_charged_to_the_game(upload, position):
    fault = answer_of(upload(doing(f"slow({position})", SLOW)), NO_BANK)
    assert fault.cause is Cause.TIMEOUT
    assert "@eights.once is charged to the game if it is given a position" in fault.message


@pytest.mark.parametrize(
    "thinking",
    [
        "slow(hash(view.game))",
        "exec(f'@eights.once\\ndef f{view.game}(): time.sleep(0.11)\\nf{view.game}()')",
    ],
)
def test_thinking_that_hides_its_position_is_free_in_only_eight_moves(upload, thinking):
    answers = ask(upload(doing(thinking, SLOW)), [POSITION] * 10, NO_BANK)
    assert [getattr(answer, "cause", answer) for answer in answers] == ["KD"] * 8 + [Cause.TIMEOUT] * 2


def test_thinking_while_a_later_game_loads_is_limited_too(upload):
    bot = upload(doing("pass", SLOW + "    import random; slow(random.random())"))
    answers = ask(bot, [POSITION] * 10, NO_BANK)
    assert [getattr(answer, "cause", answer) for answer in answers] == ["KD"] * 9 + [Cause.TIMEOUT]


def test_loading_from_play_stays_free_however_late_and_in_however_many_calls(upload):
    action = """
        small(view.game, view.turn); small(view.turn)
        if view.turn == 1: slow(view.rules); slow(view.rules.deck); slow(view.seat)
        if view.turn == 12: [slow(f"layer{number}.npy") for number in range(9)]; print("late")
    """
    bot = upload(doing(action, SLOW + "    @eights.once\n    def small(*args): time.sleep(0.006)"))
    assert not faults_in(games_of(bot, deals=range(2), rotations=range(1), clock=NO_BANK))
    assert "late" in bot.log
