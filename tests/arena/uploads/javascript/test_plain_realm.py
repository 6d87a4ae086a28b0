"""On Windows, QuickJS's library exports none of its functions. An author can still try a bot there."""

import pytest

from eights.arena.uploads import LocalBot
from eights.arena.uploads.javascript import quickjs
from tests.support.strategies import answer_of, doing_in_javascript, games_of, javascript


@pytest.fixture(autouse=True)
def _as_on_windows(monkeypatch):
    def load():
        raise AttributeError("function 'JS_NewRuntime' not found")

    monkeypatch.setattr(quickjs, "load", load)


def test_it_plays_and_prints_as_a_server_would(confined):
    action = """
        console.log(++turns, view.history.at(-1), new Date().getFullYear() > 2001);
        return view.legal_moves[Math.floor(Math.random() * view.legal_moves.length)];
    """
    here, there = (make(doing_in_javascript(action, "let turns = 0")) for make in (LocalBot, confined))
    assert games_of(here, deals=range(1)) == games_of(there, deals=range(1))
    assert here.log == there.log != ""


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("export default async () => '7H'", "7H"),
        (
            {
                "bot.js": "exports.play = () => require('./a')",
                "a.js": "module.exports = require('./b')",
                "b.json": '"7H"',
            },
            "7H",
        ),
        (
            {"bot.js": "\nconst play = require('./a')", "a.js": "\n\nmodule.exports = () => null.a"},
            "(a.js, line 3",
        ),
        (
            "\nexport function play() { throw new RangeError('no') }",
            "RangeError: no (mine.js, line 2, in play)",
        ),
        ("export const a = 1\nlet let", "(mine.js, line 2)"),
        ("\nrequire('fs')", "eights connect -- node bot.js (mine.js, line 2)"),
        ({"bot.js": "import './a.js'", "a.js": ""}, "On Windows"),
    ],
)
def test_it_loads_and_names_the_line(source, told):
    answer = answer_of(LocalBot(javascript(source)))
    assert answer == told or (told != "7H" and told in answer.message), answer
