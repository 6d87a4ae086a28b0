import os
from pathlib import Path

from eights.cli.local.dialling.changes import Watcher


def looks(watcher, number=3):
    return [watcher.has_changed() for _ in range(number)]


def test_a_change_is_reported_once_and_only_when_the_file_is_at_rest():
    (file := Path("bot.py")).write_text("1")
    watcher = Watcher([file])
    first = watcher.checksum
    assert looks(watcher) == [False, False, False]
    for text in ("22", "333"):
        file.write_text(text)
        assert not watcher.has_changed()
    assert looks(watcher) == [True, False, False]
    assert first != watcher.checksum == Watcher([file]).checksum


def test_saving_the_same_text_or_rebuilding_the_same_file_is_no_change():
    (file := Path("bot")).write_text("1")
    watcher = Watcher([file])
    os.utime(file, (1, 1))
    assert not any(looks(watcher))
    file.unlink()
    assert not any(looks(watcher))
    file.write_text("1")
    assert not any(looks(watcher))


def test_in_a_folder_only_the_authors_own_files_count():
    for name in ("__pycache__", ".git", "node_modules", "lib"):
        Path("src", name).mkdir(parents=True)
    watcher = Watcher([Path("src")])
    for name in (
        "__pycache__/bot.pyc",
        ".git/index",
        "node_modules/a.js",
        ".bot.py.swp",
        "bot.py~",
        "run.log",
    ):
        Path("src", name).write_text("1")
    assert not any(looks(watcher))
    Path("src/lib/helper.py").write_text("1")
    assert any(looks(watcher))


def test_what_a_bot_writes_in_its_own_folder_is_no_change_unless_it_is_watched():
    (home := Path("mine")).mkdir()
    (weights := home / "weights.json").write_text("1")
    watcher = Watcher([weights], home)
    (home / "cache.json").write_text("1")
    assert not any(looks(watcher))
    for file in (home / "helper.py", weights):
        file.write_text("22")
        assert any(looks(watcher))
