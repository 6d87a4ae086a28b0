"""The languages that an upload may be written in. The code for each is in a package of its own."""

from dataclasses import dataclass
from importlib.util import find_spec


@dataclass(frozen=True, slots=True, kw_only=True)
class Language:
    name: str
    """As the API shows it, and the name of its package."""
    title: str
    main_file: str
    source_suffixes: tuple[str, ...] = ()
    """Files with these endings are text, and are stored in a bundle as UTF-8."""
    runtime: tuple[str, str] | None = None
    """The module that runs it, and what to install for that. Some machines can't have it."""
    is_compiled: bool = False
    """If so, an upload is its main file alone, which is compiled before it is run."""
    absent_calls: tuple[str, ...] = ()
    """System calls that its runtime does without, if it is told that the kernel lacks them."""
    sample: bytes
    """A main file that answers 7H."""
    load_advice: str = ""
    """For a strategy whose files are slow to run."""

    @property
    def interpreter_module(self) -> str:
        """Only a fork server imports it. `guest.interpreter` says what it must define."""
        return f"eights.arena.uploads.{self.name}.interpreter"

    def missing_runtime(self) -> str | None:
        """Says what this machine lacks, if anything."""
        if self.runtime is None or find_spec(self.runtime[0]):
            return None
        return f"{self.title} needs the Python package {self.runtime[1]}, which is not installed"


PYTHON = Language(
    name="python",
    title="Python",
    main_file="bot.py",
    source_suffixes=(".py",),
    sample=b"def play(view): return '7H'",
    load_advice="Move costly set-up into a function marked @eights.once.",
)
JAVASCRIPT = Language(
    name="javascript",
    title="JavaScript",
    main_file="bot.js",
    source_suffixes=(".js", ".mjs", ".cjs"),
    runtime=("_quickjs", "quickjs-ng"),
    sample=b"function play(view) { return '7H' }",
    load_advice="Work tables out beforehand, and keep them as JSON.",
)
WASM = Language(
    name="wasm",
    title="WebAssembly",
    main_file="bot.wasm",
    runtime=("wasmtime", "wasmtime"),
    is_compiled=True,
    absent_calls=("memfd_create",),
    sample=rb"""(module
        (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
        (memory (export "memory") 1)
        (data (i32.const 0) "\08\00\00\00\11\00\00\00{\"moves\":[\"7H\"]}\n")
        (func (export "_start")
            (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 32)))))""",
)

LANGUAGES = {language.name: language for language in (PYTHON, JAVASCRIPT, WASM)}
MAIN_FILES = {language.main_file: language for language in LANGUAGES.values()}
