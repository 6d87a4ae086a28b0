import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import EIGHTS
from tests.support.starters import built_starter, need_toolchain


def test_debug_puts_the_very_position_of_a_fault_to_the_local_file(eights, log_in, write_bot):
    me = log_in().name
    write_bot("assert view.rules.hand_size != 6 or view.turn < 3, 'six cards'")
    eights("submit")
    assert "has no faults" in eights("debug", me, code=1).err
    eights(f"schedule {me} greedy --games 2 --watch --rules", '{"hand_size": 6}')
    fault = eights("faults --json", me).json["items"][-1]
    assert "six cards" in eights("faults", me).out
    assert "bot.py fails here too (exception)" in eights("debug", code=1).out

    write_bot("print(json.dumps(view.to_json()))", top="import json", file="mended.py")
    run = eights("debug mended.py --json --fault", fault["id"])
    assert run.json["move"] == fault["view"]["legal_moves"][0]
    assert json.loads(run.err) | {"game": None} == fault["view"] | {"game": None}


def test_debug_stops_a_loop_that_timed_out_on_the_server(eights, log_in, write_bot):
    me = log_in().name
    write_bot("while view.rules.hand_size == 6: pass")
    eights("submit")
    eights(f"schedule {me} greedy --games 2 --watch --time-bank-ms 0 --rules", '{"hand_size": 6}')
    assert eights(f"debug {me} bot.py --json", code=1).json["local_fault"]["cause"] == "timeout"


def test_debug_plays_a_failed_admission_again_and_stops_only_where_it_fails(eights, log_in, write_bot):
    me, fussy = log_in().name, "assert len(view.hand) < 20, 'too many cards'"
    write_bot("print('hm')", fussy)
    assert f"What it printed: eights logs {me}@1" in eights("submit", code=1).out
    assert "too many cards" in eights("debug", code=1).out.partition("bot.py fails here too")[2]

    write_bot("breakpoint()", fussy, file="stopping.py")
    typed = {"input": "p len(view.hand) * 1000\ncontinue\n", "capture_output": True, "text": True}
    run = subprocess.run([*EIGHTS, "debug", "stopping.py"], timeout=120, **typed)
    assert (run.returncode, run.stderr.count("(Pdb) 25000"), run.stderr.count("(Pdb)")) == (1, 1, 2)

    write_bot(file="mended.py")
    assert eights("debug mended.py --json").json["local_rejection"] is None


FUSSY = {
    "javascript": ("function play(view) {", 'if (view.rules.hand_size == 6) throw new Error("six cards");'),
    "rust": (
        "rules: Json) -> &'a str {",
        'assert!(rules.get("hand_size").number() != Some(6), "six cards");',
    ),
}


@pytest.mark.parametrize("language", FUSSY)
def test_debug_names_the_line_in_another_language(eights, log_in, language):
    need_toolchain(language)
    me, (place, check) = log_in().name, FUSSY[language]
    fussy = built_starter(
        language, Path("fussy").resolve(), lambda source: source.replace(place, place + check)
    )
    eights("submit", str(fussy))
    eights(f"schedule {me} greedy --games 2 --watch --rules", '{"hand_size": 6}')
    here = eights("debug", str(fussy), code=1).out.partition("fails here too (exception)")[2]
    assert "six cards" in here and re.search(r"bot\.(js|rs)\D+2\d\b", here)
    assert "which is legal" in eights("debug", str(built_starter(language, Path("mended").resolve()))).out
