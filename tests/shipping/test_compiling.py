"""What can be known here of compiling the engine for Windows and macOS, and of checking a built wheel."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.installs import run

ROOT = Path(__file__).parents[2]

# The libraries are imported first, since they would take the platform at its word.
BUILD_AS_ON_WINDOWS = """
import runpy, sys, mypyc.build, setuptools
setuptools.setup = lambda ext_modules, **_: print(len(ext_modules))
sys.platform = "win32"
runpy.run_path("setup.py")
"""
IMPORT_AS_ON_WINDOWS = """
import mmap, os, runpy, signal, socket, subprocess, sys, time, numpy, urllib3
sys.platform = "win32"
del os.fork, os.getuid, os.killpg, os.sysconf, os.sched_getaffinity, os.memfd_create, mmap.MAP_PRIVATE
del signal.SIGPROF, signal.SIGKILL, signal.SIGALRM, signal.setitimer, socket.AF_UNIX, time.clock_gettime
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios", "pyseccomp", "py_landlock"]))
print(runpy.run_path("scripts/check_wheel.py")["uncompiled_modules"]())
"""


def test_every_compiled_module_imports_without_what_windows_lacks():
    assert run(sys.executable, "-c", IMPORT_AS_ON_WINDOWS, cwd=ROOT).startswith("[")


@pytest.mark.long
def test_the_c_is_generated_on_windows_too(tmp_path):
    shutil.copytree(ROOT / "core", tmp_path / "core", ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    for file in ("pyproject.toml", "setup.py"):
        shutil.copy(ROOT / file, tmp_path)
    assert int(run(sys.executable, "-c", BUILD_AS_ON_WINDOWS, cwd=tmp_path).split()[-1]) > 1


@pytest.mark.long
def test_a_compiled_install_passes_the_check_of_a_built_wheel():
    assert "plays as its source does" in run(sys.executable, ROOT / "scripts/check_wheel.py")
