"""Writes and builds the starter bots, by the commands that `eights new` gives."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from eights.cli.authoring.new import new
from tests.support.waiting import wait_until

REQUIRED = "EIGHTS_TEST_TOOLCHAINS"
"""If this is set, a missing toolchain fails a test that would otherwise be skipped."""


def _output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def _all_called(name):
    return [found for folder in os.get_exec_path() if (found := shutil.which(name, path=folder))]


@functools.cache
def _rust():
    """A compiler that has the library for WASI, and its name for that target."""
    for rustc in _all_called("rustc"):
        for target in ("wasm32-wasip1", "wasm32-wasi"):
            if Path(_output(rustc, "--print", "sysroot"), "lib/rustlib", target).is_dir():
                return rustc, target
    return None


@functools.cache
def missing_toolchain(language):
    if language == "rust" and not _rust():
        return "no rustc has the target wasm32-wasip1"
    if language == "go" and not shutil.which("go"):
        return "go is not installed"
    if language == "c":
        build = ["clang", "--target=wasm32-wasi", "-x", "c", "-", "-o", os.devnull]
        source = b"#include <stdio.h>\nint main(void) { return 0; }"
        if not shutil.which("clang") or subprocess.run(build, input=source, capture_output=True).returncode:
            return "no clang can build for wasm32-wasi"
    return None


def need_toolchain(language):
    if missing := missing_toolchain(language):
        _do_without(missing)


def need_program(name):
    if not shutil.which(name):
        _do_without(f"{name} is not installed")


def _do_without(missing):
    (pytest.fail if os.environ.get(REQUIRED) else pytest.skip)(
        f"{missing}; see scripts/install_toolchains.sh"
    )


def built_starter(language, folder, edit=lambda source: source):
    """The file to upload. `edit` changes the source first."""
    folder.mkdir(parents=True)
    run = CliRunner().invoke(new, [str(folder), "--language", language, "--json"], catch_exceptions=False)
    written = json.loads(run.stdout)
    file = Path(written["file"])
    file.write_text(edit(file.read_text()))
    if not (command := written.get("build")):
        return file
    if language == "rust":
        rustc, target = _rust()
        command = command.replace("wasm32-wasip1", target).replace("rustc", rustc, 1)
    subprocess.run(command, shell=True, cwd=folder, check=True)
    return folder / "bot.wasm"


def upload_file(client, name, file):
    """Submits it, and waits until it is ready."""
    made = client.post("/v1/bots", data={"name": name}, files={"file": (file.name, file.read_bytes())})
    assert made.status_code == 201, made.text
    wait_until(lambda: client.get(f"/v1/bots/{name}?wait=10").json()["status"] != "checking", 400)
    bot = client.get(f"/v1/bots/{name}").json()
    assert bot["status"] == "ready", bot["rejection"]
    return bot
