import os
import re
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest

from eights.arena.uploads import user_cache
from eights.engine.rules import Effect
from tests.support.commands import rows_by_bot
from tests.support.starters import built_starter, need_program, need_toolchain
from tests.support.strategies import POSITION


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("GOCACHE", os.environ.get("GOCACHE") or str(user_cache().parents[1] / "go-build"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


def test_the_starter_bot_is_admitted_without_a_warning_and_beats_random(eights):
    eights("new")
    assert eights("check --json").json == {"status": "ready", "rejection": None, "warnings": []}
    assert (
        rows_by_bot(eights("play bot.py random --games 200 --seed 1 --json"))["bot"]["win_rate_interval"][0]
        > 0.5
    )


def test_new_never_overwrites_a_file(eights):
    Path("mine.py").write_text("precious")
    assert "mine.py exists" in eights("new mine", code=1).err
    assert Path("mine.py").read_text() == "precious"


def test_the_ending_chooses_the_language_and_the_files_beside_it_are_kept(eights):
    Path("json.rs").write_text("precious")
    assert "--target wasm32-wasip1 mine.rs -o bot.wasm" in eights("new mine.rs").out
    assert "mine.rs -o bot.wasm" in Path("mine.rs").read_text()
    assert Path("json.rs").read_text() == "precious"
    assert "json.rs of its own" in eights("new other/json.rs", code=1).err
    assert "--target wasm32-wasip1 mine.rs" in eights("check mine.rs", code=1).out


def test_the_type_declarations_have_every_field(eights):
    eights("new --language javascript")
    declared = Path("eights.d.ts").read_text()
    shapes = {"View": POSITION.to_json(), "Rules": POSITION.rules.to_json(), "Effect": asdict(Effect())}
    for name, shape in shapes.items():
        body = declared.split(f"interface {name} {{")[1].split("\n  }")[0]
        assert set(re.findall(r"^ +(\w+)\??:", body, re.MULTILINE)) == set(shape)


@pytest.mark.parametrize(
    ("language", "build", "program"),
    [
        ("javascript", None, "node bot.js"),
        ("rust", "rustc -O bot.rs", "./bot"),
        ("go", "go build bot.go", "./bot"),
        ("c", "cc -O2 bot.c -o bot", "./bot"),
    ],
)
def test_a_starter_is_also_a_program(eights, language, build, program):
    need_program((build or program).split()[0])
    eights(f"new --language {language}")
    if build:
        subprocess.run(build.split(), check=True)
    assert eights(f"check --json -- {program}").json["status"] == "ready"


@pytest.mark.parametrize(
    ("language", "after", "mistake"),
    [
        ("javascript", "function play(view) {", "view.hands.length;"),
        ("rust", "rules: Json) -> &'a str {", "None::<u8>.unwrap();"),
        ("go", "rules Rules) string {", "_ = turn.Hand[99]"),
        ("c", "Json play(Json turn, Json rules) {", "if (turn) abort();"),
    ],
)
def test_check_names_the_line_of_a_mistake(eights, tmp_path, language, after, mistake):
    need_toolchain(language)
    lines = []

    def spoil(source):
        lines.append(source[: source.index(after)].count("\n") + 1)
        return source.replace(after, after + mistake)

    file = built_starter(language, tmp_path / "mine", spoil)
    rejection = eights(f"check {file.parent} --json", code=1).json["rejection"]
    assert re.search(rf"bot\.\w+(:|, line ){lines[0]}\b", rejection), rejection
