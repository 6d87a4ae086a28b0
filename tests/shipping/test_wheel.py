"""A wheel built on a machine with no C compiler, and installed away from the checkout."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.installs import borrowing_venv
from tests.support.main_job import do_main_job
from tests.support.servers import Server, environment, serving

ROOT = Path(__file__).parents[2]
FOLDERS = ("core", "service", "workers")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    leftovers = shutil.ignore_patterns("__pycache__", "*.so", "*.egg-info", ".*")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=leftovers)
    for file in ("pyproject.toml", "setup.py", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    command = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "."]
    subprocess.run(command, cwd=source, env=environment(CC="no-such-compiler"), check=True)
    [built] = source.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    python = borrowing_venv(tmp_path_factory.mktemp("venv"))
    install = [python, "-m", "pip", "install", "--no-deps", "--no-compile", "--ignore-installed", wheel]
    subprocess.run(install, env=environment(PYTHONPATH=""), check=True)
    return python


def test_the_wheel_holds_every_file_of_the_three_packages_and_nothing_else(source, wheel):
    files = {
        path.relative_to(source / folder).as_posix()
        for folder in FOLDERS
        for path in (source / folder).rglob("*")
        if path.is_file() and ".egg-info" not in str(path)
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == files


def test_a_git_url_installs_the_same_files_as_the_wheel(source, wheel, tmp_path):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        subprocess.run([*git, *arguments], cwd=source, check=True)
    options = ["--no-build-isolation", "--no-deps", "--no-compile", "--target", tmp_path]
    install = [sys.executable, "-m", "pip", "install", *options, f"git+{source.as_uri()}"]
    subprocess.run(install, env=environment(EIGHTS_COMPILE="false"), check=True)
    with zipfile.ZipFile(wheel) as built:
        for name in built.namelist():
            assert ".dist-info/" in name or (tmp_path / name).read_bytes() == built.read(name)
    assert (tmp_path / "bin" / "eights-server").exists()


def test_the_check_of_a_built_wheel_refuses_one_that_is_not_compiled(python):
    checked = subprocess.run([python, "-I", ROOT / "scripts/check_wheel.py"], capture_output=True, text=True)
    assert checked.returncode == 1 and "not compiled" in checked.stderr and "engine.round" in checked.stderr


def test_installed_from_the_wheel_the_server_does_the_main_job(python, tmp_path, stores):
    # Our processes must not import a file of the user's for a library's.
    (tmp_path / "random.py").write_text("raise SystemExit('imported from the working folder')")
    settings = {"DATABASE_URL": stores.empty_database(), "PYTHONPATH": ""}
    command = [python.with_name("eights-server"), "up", "--no-demo"]
    with serving(Server(tmp_path, settings, command=command, cwd=tmp_path)) as server:
        do_main_job(server.admin)
        assert server.health()["engine_compiled"] is False
