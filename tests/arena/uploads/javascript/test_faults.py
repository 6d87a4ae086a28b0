"""A strategy in JavaScript that misbehaves forfeits its own game, for the right cause."""

import psutil
import pytest

from eights.arena.match import ask
from eights.arena.records import Cause, Clock
from eights.arena.uploads import LANGUAGES
from tests.support.strategies import POSITION, TIGHT, answer_of, doing_in_javascript, faults_in, games_of

HERE = "(mine.js, line 3, in play)"


@pytest.mark.parametrize(
    ("action", "cause", "told"),
    [
        ("return 'AS'", Cause.ILLEGAL_MOVE, "'AS' is not a legal move"),
        ("return 'banana\\0\\ud800'", Cause.ILLEGAL_MOVE, "is not a move. The legal moves were KD, 7H"),
        ("return", Cause.BAD_REPLY, "play returned undefined"),
        ("return view.legal_moves.slice(0, 1)", Cause.BAD_REPLY, 'play returned ["KD"]'),
        (
            "view.hands.length",
            Cause.EXCEPTION,
            f"TypeError: cannot read property 'length' of undefined {HERE}",
        ),
        ("return Promise.reject(new RangeError('no'))", Cause.EXCEPTION, f"RangeError: no {HERE}"),
        ("throw 'oops'", Cause.EXCEPTION, "It threw 'oops'"),
        ("throw new Error('\\0\\ud800'.repeat(99999))", Cause.EXCEPTION, HERE),
        ("throw Object.create(null)", Cause.EXCEPTION, "It threw"),
        ("play(view)", Cause.EXCEPTION, f"Maximum call stack size exceeded {HERE}"),
    ],
)
def test_a_mistake_has_the_same_cause_in_a_sandbox_and_out(anywhere, action, cause, told):
    fault = answer_of(anywhere(doing_in_javascript(action)))
    assert (fault.cause, told in fault.message) == (cause, True), fault.message


@pytest.mark.parametrize(
    ("action", "told"),
    [
        ("while (true);", "in play)"),
        ("while (true) try { while (true); } catch {}", "in play)"),
        ("while (true) console.log('flood'.repeat(999))", "in play)"),
        ("/(a+)+b/.test('a'.repeat(99))", "Out of time"),
        ("(function again() { Promise.resolve().then(again) })()", "Out of time"),
        ("throw { get name() { while (true); } }", "Out of time"),
    ],
)
def test_an_endless_loop_is_stopped_and_leaves_no_process(confined, sandbox, action, told):
    bot = confined(doing_in_javascript(action))
    fault = answer_of(bot, TIGHT)
    assert (fault.cause, told in fault.message, "killed" in fault.message) == (Cause.TIMEOUT, True, False)
    assert len(bot.log) < bot.log_bytes + 100
    assert psutil.Process(sandbox.server_pid(LANGUAGES["javascript"])).children() == []


@pytest.mark.parametrize(
    "action", ["new Uint8Array(2 ** 30)", "while (true) kept.push(new ArrayBuffer(5e7))"]
)
def test_memory_growth_is_a_memory_fault(confined, action):
    fault = answer_of(confined(doing_in_javascript(action, "const kept = []")))
    assert (fault.cause, HERE in fault.message) == (Cause.MEMORY, True), fault.message


def test_games_side_by_side_share_the_memory(confined):
    answers = ask(
        confined(doing_in_javascript("", "var kept = new ArrayBuffer(2e8); play = () => kept && 'KD'")),
        [POSITION] * 3,
        Clock(5000, 5000),
    )
    assert [getattr(answer, "cause", answer) for answer in answers] == ["KD", "KD", Cause.MEMORY]


def test_finished_games_give_their_memory_back(confined):
    bot = confined(doing_in_javascript("kept.length", "const kept = new Uint8Array(1e8)"))
    assert not faults_in(games_of(bot, deals=range(6), width=2))


@pytest.mark.parametrize("failure", ["null.a", "while (true);", "new Uint8Array(2 ** 30)"])
def test_a_fault_in_one_position_forfeits_that_game_alone(confined, failure):
    def strategy(unlucky):
        action = f"""
            sum += Math.floor(Math.random() * 99);
            if (view.turn === 1) console.log(view.game);
            if (view.game === "{unlucky}" && view.turn === 9) {{ {failure} }}
            return view.legal_moves[sum % view.legal_moves.length];
        """
        return confined(doing_in_javascript(action, "let sum = 0"))

    expected = games_of(sound := strategy(None), deals=range(6), width=4)
    unlucky = sound.log.split()[2]
    games = games_of(strategy(unlucky), deals=range(6), width=4, clock=Clock(100, 100))
    assert [(fault.view["game"], fault.view["turn"]) for fault in faults_in(games)] == [(unlucky, 9)]
    assert sum(game == twin for game, twin in zip(games, expected, strict=True)) == len(games) - 1
