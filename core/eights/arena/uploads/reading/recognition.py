"""Tells which language a file is in, and what to do about one that can't be uploaded."""

import re
from pathlib import PurePosixPath

from eights.arena.uploads.common.languages import JAVASCRIPT, LANGUAGES, PYTHON, WASM, Language
from eights.arena.uploads.common.text import decode
from eights.arena.uploads.reading.limits import BundleError

OTHER_MAIN_FILES = " In JavaScript the main file is bot.js, and in WebAssembly bot.wasm."

_WASM_START, _MODULE_VERSION = b"\0asm", b"\x01\0\0\0"
_SUFFIXES = {
    suffix: language
    for language in LANGUAGES.values()
    for suffix in (*language.source_suffixes, PurePosixPath(language.main_file).suffix)
}
_SNIFFED_BYTES = 100_000
_JAVASCRIPT_PLAY = re.compile(
    r"^[ \t]*((export +)?(async +)?(function|const|let|var) +play\b"
    r"|export +default\b|module\.exports\b|exports\.play\b)",
    re.M,
)
_PYTHON_PLAY = re.compile(r"^([ \t]*def +play\b|class +play\b|from \S+ import\b|play *=)", re.M)
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0", b"MZx\0")

_DIAL_IN = "let it dial in from your own machine: eights connect -- {}"
_BUILD = "Build it, and send the {} file: {}\nOr " + _DIAL_IN.format("COMMAND")
_RUST = "rustc -O --target wasm32-wasip1 {name} -o bot.wasm (or cargo build --release --target wasm32-wasip1)"
_C = "clang{} --target=wasm32-wasi -O2{} {{name}} -o bot.wasm"
_CPP = ("C++", _BUILD.format(".wasm", _C.format("++", " -fno-exceptions")))
_TYPESCRIPT = (
    "TypeScript",
    _BUILD.format(".js", "npx esbuild {name} --bundle --format=esm --outfile=bot.js"),
)
_OTHERS = {
    ".rs": ("Rust", _BUILD.format(".wasm", _RUST)),
    ".go": ("Go", _BUILD.format(".wasm", "GOOS=wasip1 GOARCH=wasm go build -o bot.wasm {name}")),
    ".c": ("C", _BUILD.format(".wasm", _C.format("", ""))),
    **dict.fromkeys((".cpp", ".cc", ".cxx"), _CPP),
    **dict.fromkeys((".ts", ".mts"), _TYPESCRIPT),
    ".zig": ("Zig", _BUILD.format(".wasm", "zig build-exe {name} -target wasm32-wasi -O ReleaseSmall")),
    ".wat": ("WebAssembly text", _BUILD.format(".wasm", "wat2wasm {name} -o bot.wasm")),
    **{
        suffix: (title, "Instead, " + _DIAL_IN.format(command))
        for suffix, title, command in (
            (".java", "Java", "java {name}"),
            (".jar", "Java", "java -jar {name}"),
            (".kt", "Kotlin", "COMMAND"),
            (".cs", "C#", "dotnet run"),
            (".rb", "Ruby", "ruby {name}"),
            (".php", "PHP", "php {name}"),
            (".swift", "Swift", "swift {name}"),
        )
    },
}


def language_of(content: bytes, name: str) -> Language:
    """Of a single file. Raises BundleError for one in a language that can't be uploaded."""
    if content.startswith(_WASM_START):
        return WASM
    if content.startswith(_PROGRAM_STARTS):
        raise BundleError(
            "This is a program for one kind of machine. Build it for WebAssembly (WASI preview 1), or "
            + _DIAL_IN.format("COMMAND")
        )
    refuse_other_language(name)
    if language := _SUFFIXES.get(_suffix(name)):
        return language
    text = decode(content[:_SNIFFED_BYTES]).replace("\r", "\n")
    return JAVASCRIPT if _JAVASCRIPT_PLAY.search(text) and not _PYTHON_PLAY.search(text) else PYTHON


def refuse_other_language(path: str) -> None:
    """Raises BundleError, with the command that would build it, if the name is that of such a file."""
    if path.endswith(".d.ts") or not (other := _OTHERS.get(_suffix(path))):
        return
    title, advice = other
    name = path if re.fullmatch(r"\w[\w./+-]{0,80}", path) else f"bot{_suffix(path)}"
    raise BundleError(
        f"{name} is {title}, and an upload is Python, JavaScript or WebAssembly. {advice.format(name=name)}"
    )


def check_module(content: bytes) -> None:
    """Raises BundleError unless it begins as a WebAssembly module does."""
    if not content.startswith(_WASM_START):
        raise BundleError("This is not a WebAssembly module. Send the .wasm file that your compiler wrote.")
    if len(content) >= len(_WASM_START + _MODULE_VERSION) and not content.startswith(_MODULE_VERSION, 4):
        raise BundleError(
            "This is a WebAssembly component, or is damaged. Build it for WASI preview 1 (wasip1), not 2."
        )


def _suffix(path: str) -> str:
    return PurePosixPath(path.lower()).suffix
