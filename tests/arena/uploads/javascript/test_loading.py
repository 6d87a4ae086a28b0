"""JavaScript as people write it: in either sort of module, in several files, with data."""

import json

import pytest

from eights.arena.admission import admit
from eights.arena.records import Cause, Clock
from eights.arena.uploads import ON_LOADING, read_bundle
from tests.support.strategies import POSITION, answer_of, doing_in_javascript, games_of, javascript


@pytest.mark.parametrize(
    "source",
    [
        "function play(view) { return '7H' }",
        "const play = (view) => '7H' // no line break follows",
        "play = () => '7H'",
        "#!/usr/bin/env node\n'use strict'\nfunction play() { return '7h' }",
        "async function play() { await null; return '7H' }",
        "export function play() { return '7H' }",
        "export const play = () => '7H'",
        "export default function (view) { return '7H' }",
        "export default { play: () => '7H' }",
        "const move = await Promise.resolve('7H'); function play() { return move }",
        "module.exports = { play: () => '7H' }",
        "module.exports = () => '7H'",
        "exports.play = () => '7H'; if (require.main === module) throw new Error('not a program')",
    ],
)
def test_play_is_found_however_it_is_defined(anywhere, source):
    assert answer_of(anywhere(javascript(source))) == "7H"


@pytest.mark.parametrize(
    "files",
    [
        {
            "bot.js": "const { rank } = require('./lib'); exports.play = () => rank + require('./d').suit",
            "lib/index.js": "require('../bot.js'); exports.rank = require('./rank.cjs')",
            "lib/rank.cjs": "module.exports = '7'",
            "d.json": '{"suit": "H"}'.encode("utf-16"),
        },
        {
            "mine/bot.js": """
                import { rank, turn } from "./lib/a.mjs";
                import data from "./d.json" with { type: "json" };
                import { nothing } from "./c.js";
                export function play() { turn(); return rank + data.suit + nothing }
            """,
            "mine/lib/a.mjs": "import '../bot.js'; export let rank; export const turn = () => rank = '7'",
            "mine/c.js": "exports.nothing = ''",
            "mine/d.json": b'\xef\xbb\xbf{"suit": "H"}',
        },
        {
            "bot.js": "exports.play = async () => (await import('./a')).move",
            "a.js": "export const move = '7H'",
        },
    ],
    ids=["CommonJS", "ES modules", "both"],
)
def test_a_zip_holds_modules_and_data(anywhere, files):
    assert answer_of(anywhere(javascript(files))) == "7H"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_source_plays_however_it_was_saved(confined, encoding):
    source = "// Zoë\r\nconst play = () => ('é'.length === 1 ? '7H' : 'KD')\r\n"
    assert answer_of(confined(read_bundle(source.encode(encoding), "Bot.JS"))) == "7H"


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("function plai() {}", ["mine.js has no function named play"]),
        ("\nlet let", ["SyntaxError", "(mine.js, line 2)"]),
        ("export const a = 1\n\nlet let", ["SyntaxError", "(mine.js, line 3)"]),
        ("function play() {\n  return '7H'\n", ["ends too soon"]),
        ("\nconst fs = require('fs')", ["'fs' is part of Node.js", "eights connect", "(mine.js, line 2)"]),
        ("\nimport fs from 'node:fs'", ["'node:fs' is part of Node.js", "(mine.js, line 2)"]),
        ("require('lodash')", ["'lodash' is not in the upload", "esbuild"]),
        ("require('./helper')", ["'./helper' is not in the upload. Send a zip"]),
        ("process.exit()", ["process is not defined (mine.js, line 1)", "eights connect"]),
        ("await new Promise(() => {})", ["nothing will ever settle"]),
        (
            {"bot.js": "import './a.js'", "a.js": "import './bot.js'\nimport './b'"},
            ["'./b'", "(a.js, line 2)"],
        ),
        ({"bot.js": "import { b } from './a.js'", "a.js": "export const a = 1"}, ["export 'b'"]),
        ({"bot.js": "import './a.js'", "a.js": "\nnull.a"}, ["TypeError", "(a.js, line 2)"]),
        ({"bot.js": "require('./a.js')", "a.js": "export const a = 1"}, ["use import"]),
        ({"bot.js": "require('./a.json')", "a.json": "{,"}, ["a.json is not JSON"]),
        ({"bot.js": "require('./a.csv')", "a.csv": "1,2"}, ["only JavaScript and JSON"]),
    ],
)
def test_a_mistake_in_loading_is_explained(anywhere, source, told):
    fault = answer_of(anywhere(javascript(source)))
    assert (fault.cause, fault.message.startswith(ON_LOADING)) == (Cause.EXCEPTION, True)
    assert all(words in fault.message for words in told), fault.message


def test_the_view_is_the_protocols_turn_with_the_rules(anywhere):
    bot = anywhere(doing_in_javascript("console.log(JSON.stringify({ ...structuredClone(view) }))"))
    answer_of(bot)
    shown = json.loads(bot.log)
    assert shown == json.loads(
        json.dumps(POSITION.to_json() | {"game": shown["game"], "hand": ["2C", "KD", "7H", "8S"]})
    )


def test_a_view_that_is_kept_still_has_its_own_history(anywhere, upload):
    bot = anywhere(
        doing_in_javascript(
            "if (views.push(view) === 6) console.log(views.map((each) => each.history.length).join())",
            "const views = []",
        )
    )
    twin = upload("""
        lengths = []
        def play(view):
            lengths.append(len(view.history))
            if view.turn == 6: print(*lengths, sep=",")
            return view.legal_moves[0]
    """)
    assert games_of(bot) == games_of(twin)
    assert bot.log == twin.log != ""


def test_a_view_is_the_strategys_own_to_change(anywhere):
    changing = """function play(view) {
        const first = view.legal_moves[0];
        view.legal_moves.reverse();
        view.history.push("mine");
        view.discard_pile = 7;
        return view.history.at(-1) === "mine" && { ...view }.discard_pile === 7 && first;
    }"""
    assert answer_of(anywhere(javascript(changing))) == POSITION.legal_moves[0]


def test_the_console_shows_values_readably(anywhere):
    logs = """
        const loop = { a: [1, "b", null], c: new Map([[1, new Set([2])]]) }; loop.loop = loop;
        console.log("é", 1n, loop); console.error("%s has %d", "Zoë", 3, undefined);
    """
    bot = anywhere(doing_in_javascript(logs))
    answer_of(bot)
    assert (
        bot.log == 'é 1 {a: [1, "b", null], c: Map {1 => Set {2}}, loop: [Circular]}\nZoë has 3 undefined\n'
    )


def test_admission_warns_of_slow_files_in_this_languages_terms(confined):
    bot = confined(doing_in_javascript("", "for (let i = 0; i < 1e6; i++);"))
    [warning] = admit(bot, Clock(), slow=True).warnings
    assert "keep them as JSON" in warning
