"""A bundle's files as JavaScript sees them: found by `require` and `import`, and compiled once."""

import functools
import json
import posixpath
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import resources

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.languages import JAVASCRIPT
from eights.arena.uploads.common.text import decode
from eights.arena.uploads.javascript.errors import DIAL_IN, Thrown

MAIN_FILE = JAVASCRIPT.main_file
OWN_FILES = ("eights:prelude", "eights:extras")

_ENDINGS = ("", *JAVASCRIPT.source_suffixes, ".json", "/index.js")
_NODE_MODULE = re.compile(
    r"node:|(assert|buffer|child_process|crypto|events|fs|https?|module|net|os|path|perf_hooks|process"
    r"|readline|stream|url|util|worker_threads)(/|$)"
)
_MODULE_SYNTAX = re.compile(r"^\s*(import\s*[\w{*\"']|export\b)", re.MULTILINE)
# Both keep the author's line numbers, and hand out a `play` that was not exported.
_FIND_PLAY = 'return typeof play === "function" ? play : undefined'
_AS_SCRIPT = "(function (exports, require, module, __filename, __dirname) {%s\n;" + _FIND_PLAY + "})"
_AS_MODULE = "%s\n;export function eights$play() {" + _FIND_PLAY + "}"


@dataclass(frozen=True, slots=True)
class Code:
    compiled: bytes
    is_module: bool
    """If not, it is a script whose value is a function, as CommonJS has it."""


Compiler = Callable[[str, str, bool], bytes]
"""Takes source, its file's name, and whether it is an ES module. Raises `Thrown` for a mistake in it."""


class Modules:
    """Its methods raise `Thrown`, for the strategy's own code to be given."""

    def __init__(
        self, bundle: Bundle, compiler: Compiler, setting_up: Callable[[], AbstractContextManager[object]]
    ) -> None:
        self.names = {file: bundle.main_name if file == MAIN_FILE else file for file in bundle.files}
        """The author's name for each file."""
        self._files = bundle.files
        self.compiler = compiler
        self._setting_up = setting_up
        self._code: dict[str, Code] = {}
        self._bridges: dict[tuple[str, str], bytes] = {}
        self.resolve = functools.lru_cache(1024)(self._resolve)

    def _resolve(self, importer: str, wanted: str) -> str:
        """The file that `importer` means."""
        if wanted in OWN_FILES:
            return wanted
        if wanted.startswith((".", "/")):
            path = posixpath.normpath(posixpath.join("/", posixpath.dirname(importer), wanted)).lstrip("/")
            for ending in _ENDINGS:
                if (file := (path + ending).lstrip("/")) in self._files:
                    return file
            problem = "is not in the upload. Send a zip, or a folder, with bot.js and the files that it needs"
        elif _NODE_MODULE.match(wanted):
            problem = (
                "is part of Node.js, and uploads have no files and no network. "
                f'Load data with require("./data.json"). {DIAL_IN}'
            )
        else:
            problem = (
                'is not in the upload. Paths to your own files begin with "./". To use a package, '
                "bundle it: npx esbuild main.js --bundle --format=esm --outfile=bot.js"
            )
        raise Thrown("Error", f"{wanted[:80]!r} {problem}", self._place_of(importer, wanted))

    def _place_of(self, importer: str, wanted: str) -> str:
        """A stack of one frame. Imports are resolved before any code runs, so they have none."""
        source = self._files.get(importer, b"")
        found = re.search(rb"""["'`]%b["'`]""" % re.escape(wanted[:200].encode()), source)
        return "    at {}:{}".format(importer, source.count(b"\n", 0, found.start()) + 1) if found else ""

    def data(self, file: str) -> str | None:
        """A JSON file's text; None for any other file."""
        return decode(self._files[file]) if file.lower().endswith(".json") else None

    def code(self, file: str) -> Code:
        if file not in self._code:
            with self._setting_up():
                self._code[file] = own_code(self.compiler, file) if file in OWN_FILES else self._code_of(file)
        return self._code[file]

    def _code_of(self, file: str) -> Code:
        """Its syntax says which sort it is, whatever its name or a package.json says."""
        if not file.endswith(JAVASCRIPT.source_suffixes):
            raise Thrown("Error", f"{file[:80]!r} can't be loaded: only JavaScript and JSON files can")
        source = re.sub(r"\A#!", "//", self._files[file].decode())
        try:
            return Code(self.compiler(_AS_SCRIPT % source, file, False), is_module=False)
        except Thrown as error:
            as_script = error
        try:
            return Code(self.compiler(_AS_MODULE % source, file, True), is_module=True)
        except Thrown:
            # Compiled bare, so that a brace left open is not blamed on our own last line.
            is_module = bool(_MODULE_SYNTAX.search(source))
            self.compiler(source, file, is_module)
            raise (Thrown("SyntaxError", "it can't be compiled") if is_module else as_script) from None

    def bridge(self, file: str, names: str) -> bytes:
        """An ES module that stands for a JSON or CommonJS file, whose exports have these names, in JSON."""
        if (file, names) not in self._bridges:
            lines = [f"const all = require({json.dumps('/' + file)}); export default all;"]
            for number, name in enumerate(map(json.dumps, json.loads(names))):
                lines.append(f"const _{number} = all[{name}]; export {{ _{number} as {name} }};")
            self._bridges[file, names] = self.compiler("".join(lines), file, True)
        return self._bridges[file, names]


@functools.lru_cache(len(OWN_FILES))
def own_code(compiler: Compiler, name: str) -> Code:
    """One of OWN_FILES. A sandbox can read no file, so its fork server calls this first."""
    source = resources.files(__package__).joinpath(f"{name.partition(':')[2]}.js").read_text("utf-8")
    return Code(compiler(source, name, False), is_module=False)
