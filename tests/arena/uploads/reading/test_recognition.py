"""An upload's language is worked out, and one that can't be uploaded is told what to do."""

import pytest

from eights.arena.uploads import LANGUAGES, BundleError, read_bundle, read_path
from eights.arena.uploads.reading import recognition
from eights.cli.common import bot_files
from eights.kinds import UPLOADS
from tests.support.strategies import FIRST_MOVE, zipped

MODULE = b"\0asm\1\0\0\0\r\n"
SCRIPT = b"function play(view) {}\n"


def test_the_tables_of_languages_agree():
    assert list(UPLOADS) == list(LANGUAGES)
    assert list(bot_files.MAIN_FILES) == [language.main_file for language in LANGUAGES.values()]


@pytest.mark.parametrize(
    ("content", "name", "language"),
    [
        (b"", "mine.js", "javascript"),
        (b"", "C:\\bots\\MINE.MJS", "javascript"),
        (SCRIPT, "bot.js.txt", "javascript"),
        (SCRIPT.decode().encode("utf-16"), None, "javascript"),
        (b"// mine\rmodule.exports = {}", None, "javascript"),
        (SCRIPT, "mine.py", "python"),
        (b'"""\n' + SCRIPT + b'"""\n' + FIRST_MOVE.encode(), None, "python"),
        (MODULE, "a.out", "wasm"),
        (MODULE, "mine.py", "wasm"),
        (zipped({"mine/Bot.js": "", "mine/tools/bot.py": ""}), "a.zip", "javascript"),
        (zipped({"bot.js": "", "bot.py": "", "bot.wasm": MODULE}), "a.zip", "python"),
        (zipped({"bot.wasm": MODULE, "bot.rs": ""}), "a.zip", "wasm"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_language_is_worked_out(content, name, language):
    assert read_bundle(content, name).language.name == language


@pytest.mark.parametrize("name", ["bot.js", "bot.rs"])
def test_a_language_that_is_given_counts_whatever_the_name(name):
    """So a version that was stored as Python stays Python."""
    assert read_bundle(FIRST_MOVE.encode(), name, language=LANGUAGES["python"]).files.keys() == {"bot.py"}


@pytest.mark.parametrize(
    ("content", "name", "told"),
    [
        (b"", "mine.rs", "rustc -O --target wasm32-wasip1 mine.rs -o bot.wasm"),
        (b"", "mine.go", "GOOS=wasip1 GOARCH=wasm go build -o bot.wasm mine.go"),
        (b"", "mine.c", "clang --target=wasm32-wasi -O2 mine.c"),
        (b"", "mine.CPP", "clang++ --target=wasm32-wasi"),
        (b"", "mine.ts", "npx esbuild mine.ts"),
        (b"", "Mine.java", "eights connect -- java Mine.java"),
        (b"", "$(reboot) {x}.go", "go build -o bot.wasm bot.go"),
        (zipped({"Mine.class": ""}), "mine.jar", "eights connect -- java -jar mine.jar"),
        (zipped({"Cargo.toml": "", "src/main.rs": ""}), "a.zip", "cargo build --release"),
        (zipped({"index.js": "", "eights.d.ts": ""}), "a.zip", "In JavaScript the main file is bot.js"),
        (b"\x7fELF\2\1", "bot", "Build it for WebAssembly"),
        (b"(module)", "mine.wasm", "not a WebAssembly module"),
        (zipped({"bot.wasm": ""}), "a.zip", "not a WebAssembly module"),
        (b"\0asm\x0d\0\1\0", "mine.wasm", "WASI preview 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_uploaded_is_told_what_to_do(content, name, told):
    with pytest.raises(BundleError) as refusal:
        read_bundle(content, name)
    assert told in str(refusal.value)


def test_a_projects_folder_gives_its_module_alone_once_that_is_built(tmp_path):
    (tmp_path / "bot.go").touch()
    with pytest.raises(BundleError, match="go build"):
        read_path(tmp_path)
    (tmp_path / "bot.wasm").write_bytes(MODULE)
    assert read_path(tmp_path).files == {"bot.wasm": MODULE}


@pytest.mark.parametrize(
    "source",
    [
        "export default function (view) { return view.legal_moves[0] }",
        "export default (view) => view.legal_moves[0]",
        "  function play(view) { return view.legal_moves[0] }",
        "\tmodule.exports = (view) => view.legal_moves[0]",
    ],
)
def test_pasted_javascript_is_known_with_no_name_or_indented_but_not_inside_python(source):
    assert recognition.language_of(source.encode(), "").name == "javascript"
    for python in ("def play(view): ...", "if True:\n    def play(view): ..."):
        assert recognition.language_of(f"'''\n{source}\n'''\n{python}".encode(), "").name == "python"
