"""Brings the checkout's .venv up to date for ./run, doing only what has changed. --test adds the test tools.

Eights is installed in editable mode, and Python prefers a compiled module to its source. So whenever that
source changes, the compiled modules are removed and built again.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PINS = ROOT / "requirements.txt"
TEST_PINS = ROOT / "requirements-test.txt"

_OUR_IMPORT = re.compile(r"^\s*(?:from|import) (eights[\w.]*)(?: import ([\w, ]+))?", re.MULTILINE)


class SetupError(Exception):
    pass


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    sources = with_imports(ROOT / name for name in project["tool"]["eights"]["compiled"])
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _venv_works():
            _create_venv()
        tools = ["-c", TEST_PINS.name, *project["build-system"]["requires"]]
        _if_changed("build-tools", [TEST_PINS], lambda: _install("the build tools", *tools))
        with ThreadPoolExecutor() as background:
            inputs = [ROOT / "pyproject.toml", ROOT / "setup.py", *sources]
            build = background.submit(_if_changed, "eights", inputs, _build, os.getenv("EIGHTS_COMPILE", ""))
            _install_pins(PINS)
            if "--test" in sys.argv:
                _install_pins(TEST_PINS)
            build.result()


def with_imports(sources: Iterable[Path]) -> list[Path]:
    """`sources` and the modules of ours that they import, whose constants and types are built into them."""
    found: set[Path] = set()
    waiting = list(sources)
    while waiting:
        source = waiting.pop()
        if source.is_file() and source not in found:
            found.add(source)
            for module, names in _OUR_IMPORT.findall(source.read_text(encoding="utf-8")):
                path = ROOT.joinpath("core", *module.split("."))
                waiting += [
                    path.with_suffix(".py"),
                    *(path / f"{name.strip()}.py" for name in names.split(",")),
                ]
    return sorted(found)


def _if_changed(name: str, inputs: list[Path], step: Callable[[], None], setting: str = "") -> None:
    stamp = VENV / f"{name}.stamp"
    content = b"\0".join(path.read_bytes() for path in inputs)
    fingerprint = hashlib.sha256(content + setting.encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != fingerprint:
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(fingerprint)


def _venv_works() -> bool:
    """False too for a checkout that has been moved or copied, whose .venv still points at the old place."""
    place = VENV / "place.stamp"
    return PYTHON.exists() and place.exists() and place.read_bytes() == bytes(ROOT)


def _create_venv() -> None:
    _say(f"Making a virtual environment in {VENV}...")
    shutil.rmtree(VENV, ignore_errors=True)
    made = subprocess.run([sys.executable, "-m", "venv", VENV], capture_output=True, text=True)
    if made.returncode != 0:
        said = made.stdout + made.stderr
        cause = "On Debian or Ubuntu, install python3-venv." if "ensurepip is not" in said else said.strip()
        raise SetupError(f"{sys.executable} cannot make a virtual environment. {cause}")
    (VENV / "place.stamp").write_bytes(bytes(ROOT))


def _install_pins(file: Path) -> None:
    _if_changed(file.stem, [file], lambda: _install(file.name, "--no-deps", "-r", file.name))


def _install(what: str, *arguments: str) -> None:
    _say(f"Installing {what}...")
    log = VENV / "install.log"
    if not _pip_install(log, "--retries=2", *arguments):
        said = log.read_text(errors="replace")
        offline = re.search(r"connection broken|ConnectionError|ProxyError|timed out", said)
        cause = "PyPI cannot be reached, and the first start needs the network" if offline else "pip failed"
        raise SetupError(f"Could not install {what}: {cause}.\nSee {log}.")


def _build() -> None:
    _say("Compiling the engine...")
    for stale in _compiled_files():
        stale.unlink()
    log = VENV / "build.log"
    editable = ["--no-build-isolation", "--no-deps", "--editable", "."]
    built = _pip_install(log, "--verbose", *editable)
    if not built and not _pip_install(VENV / "plain-build.log", *editable, EIGHTS_COMPILE="false"):
        raise SetupError(f"Could not install Eights.\nSee {log}.")
    if not _compiled_files():
        _say(f"The engine is not compiled, so games will be slower. See {log}.")


def _compiled_files() -> list[Path]:
    return list((ROOT / "core").rglob("*.so"))


def _pip_install(log: Path, *arguments: str, **environment: str) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-compile", *arguments]
    with log.open("w") as output:
        ran = subprocess.run(command, cwd=ROOT, env=os.environ | environment, stdout=output, stderr=output)
    return ran.returncode == 0


def _say(message: str) -> None:
    sys.stderr.write(message + "\n")


if __name__ == "__main__":
    try:
        main()
    except (SetupError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
