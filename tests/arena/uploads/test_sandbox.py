"""Every language is run behind the same walls, and proves it."""

import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from eights.arena.uploads import (
    LANGUAGES,
    MEGABYTE,
    Bundle,
    BundleError,
    LocalBot,
    Sandbox,
    SandboxUnavailable,
    process_memory,
)
from eights.arena.uploads.common.limits import MEMORY_LIMIT_MB
from eights.arena.uploads.host import launcher

every_language = pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)


@every_language
def test_the_proof_passes_and_the_fork_server_is_within_the_memory_budget(sandbox, language):
    sandbox.prove(language)
    inherited = psutil.Process(sandbox.server_pid(language)).memory_info().vms
    assert inherited + MEMORY_LIMIT_MB * MEGABYTE < process_memory()


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
@every_language
def test_the_proof_fails_without_the_filter(language, monkeypatch):
    unsealed = "import eights.arena.uploads.guest.seal as s; s._prctl = s._limit = lambda *args: None; main()"
    monkeypatch.setattr(launcher, "_START", launcher._START.replace("; main()", f"; {unsealed}"))
    with Sandbox() as sandbox, pytest.raises(SandboxUnavailable, match="it could"):
        sandbox.prove(language)


@every_language
def test_a_fork_server_loads_no_other_languages_runtime(sandbox, language):
    maps = Path(f"/proc/{sandbox.server_pid(language)}/maps").read_text()
    libraries = {"python": "numpy", "javascript": "quickjs", "wasm": "wasmtime"}
    assert [name for name, library in libraries.items() if library in maps] == [language.name]


def test_a_missing_runtime_is_named(sandbox):
    language = replace(LANGUAGES["javascript"], runtime=("no_such_module", "its-package"))
    with pytest.raises(SandboxUnavailable, match="JavaScript needs the Python package its-package"):
        sandbox.prove(language)
    with pytest.raises(BundleError, match="its-package"):
        LocalBot(Bundle({"bot.js": b""}, "bot.js", language))
