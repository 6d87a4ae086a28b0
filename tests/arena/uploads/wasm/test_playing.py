"""A program gets one turn, in an instance of its own, and reaches nothing else."""

import json

import pytest

from eights.arena.records import Clock
from eights.arena.uploads import LocalBot
from tests.arena.uploads.wasm.programs import ANSWER, numbers_shown, printing, program
from tests.support.strategies import FIRST_MOVE, POSITION, answer_of, games_of

SHOW = "(call $show (i64.load (i32.const 512)))"
RANDOM = f"(drop (call $random_get (i32.const 512) (i32.const 8))) {SHOW}"
TIME = f"(drop (call $clock_time_get (i32.const 0) (i64.const 0) (i32.const 512))) {SHOW}"
YEAR_2000, YEAR_2001 = 946_684_800 * 10**9, 978_307_200 * 10**9


def test_it_plays_the_same_games_as_python(anywhere, upload):
    assert games_of(anywhere(program())) == games_of(upload(FIRST_MOVE))


def test_the_request_is_one_line_with_one_turn(anywhere):
    bot = anywhere(
        program(
            "(call $write (i32.const 2) (i32.const 4096) (call $read))"
            " (call $show (i64.extend_i32_u (call $read)))"
        )
    )
    answer_of(bot, Clock(250, 9000))
    line, then = bot.log.splitlines()
    request = json.loads(line)
    [turn] = request["turns"]
    assert turn | {"rules": request["rules"]} == json.loads(
        json.dumps(POSITION.to_json() | {"game": turn["game"], "hand": ["2C", "KD", "7H", "8S"]})
    )
    assert (request["protocol"], request["time_limit_ms"], int(then, 16)) == (1, 250, 0)


@pytest.mark.parametrize(
    "bundle",
    [
        printing('{"moves": ["7H"]}'),
        printing('\n{"moves": ["7h"], "why": "é"}\r\n\n', "(call $exit (i32.const 0))"),
        printing('{"moves": ["7H"]}\n', "(loop $more (drop (call $read)) (br $more))"),
    ],
    ids=["no line break", "blank lines", "never sees the end of its input"],
)
def test_an_answer_counts_however_the_program_ends(anywhere, bundle):
    assert answer_of(anywhere(bundle)) == "7H"


def test_each_turn_starts_afresh(anywhere):
    count = "(i64.store (i32.const 512) (i64.add (i64.load (i32.const 512)) (i64.const 1)))"
    games_of(bot := anywhere(program(count + SHOW + ANSWER)), deals=range(1))
    assert len(shown := numbers_shown(bot)) > 10
    assert set(shown) == {1}


@pytest.mark.parametrize("reading", [RANDOM, TIME], ids=["random bytes", "the clock"])
def test_chance_and_time_differ_by_turn_and_repeat_anywhere(confined, reading):
    bundle = program(reading + reading + ANSWER)
    games_of(first := confined(bundle), deals=range(2))
    games_of(second := LocalBot(bundle), deals=range(2), width=1)
    shown = numbers_shown(first)
    assert len(set(shown)) == len(shown) > 20
    assert sorted(shown) == sorted(numbers_shown(second))


def test_the_clock_moves_with_work_and_with_sleep_which_takes_no_time(confined):
    work = """(local.set 0 (i32.const 1000000))
        (loop $on (br_if $on (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))"""
    hour = 3600 * 10**9
    sleep = f"""(i64.store (i32.const 624) (i64.const {hour}))
        (drop (call $poll_oneoff (i32.const 600) (i32.const 700) (i32.const 1) (i32.const 8)))"""
    bot = confined(program(f"(local i32) {TIME} {work} {TIME} {sleep} {TIME} {ANSWER}"))
    assert answer_of(bot) == "KD"
    start, worked, slept = numbers_shown(bot)
    assert YEAR_2000 <= start < YEAR_2001
    assert 10**6 < worked - start < 10**7
    assert hour < slept - worked < hour + 10**6


def test_there_are_no_files_no_sockets_and_no_memory_but_its_own(anywhere, tmp_path):
    (file := tmp_path / "private").write_text("not for bots")
    zero, end = "(i32.const 0)", "(i32.const 262140)"
    calls = [
        f"$path_open (i32.const 3) {zero} (i32.const 1024) (i32.const {len(str(file))})"
        f" {zero} (i64.const 2) (i64.const 2) {zero} {zero}",
        f"$sock_accept (i32.const 3) {zero} {zero}",
        f"$fd_prestat_get (i32.const 3) {zero}",
        f"$fd_write (i32.const 3) {zero} {zero} {zero}",
        f"$fd_read (i32.const 3) {zero} {zero} {zero}",
        f"$fd_write (i32.const 2) {end} (i32.const 1) {zero}",
        f"$random_get {end} (i32.const -1)",
        f"$clock_time_get {zero} (i64.const 0) (i32.const -8)",
    ]
    body = "".join(f"(call $show (i64.extend_i32_u (call {call})))" for call in calls)
    bot = anywhere(program(body + ANSWER, str(file)))
    assert answer_of(bot) == "KD"
    not_capable, bad_descriptor, bad_address = 76, 8, 21
    assert numbers_shown(bot) == [not_capable] * 2 + [bad_descriptor] * 3 + [bad_address] * 3
