import json
import subprocess

from tests.support.commands import EIGHTS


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
