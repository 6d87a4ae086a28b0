"""./run with the real scripts and setup.py, around a project small enough to compile in a test."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.installs import borrowing_venv
from tests.support.servers import environment, refusing_port, short_error

ROOT = Path(__file__).parents[2]

FILES = {
    "pyproject.toml": """
        build-system = {requires = ["setuptools"], build-backend = "setuptools.build_meta"}
        project = {name = "toy", version = "1", scripts = {eights-server = "eights.game:main"}}
        tool.setuptools.packages.find.where = ["core"]
        tool.eights.compiled = ["core/eights/game.py"]
    """,
    "requirements.txt": "",
    "requirements-test.txt": "",
    "core/eights/__init__.py": "",
    "core/eights/rules.py": "from typing import Final\nTARGET: Final = 100\n",
    "core/eights/game.py": (
        "import os, sys\nfrom eights.rules import TARGET\n"
        "def main() -> None:\n"
        "    kind = str(sys.modules['eights.game'].__file__)[-2:]\n"
        "    print(TARGET, kind, sys.argv[1:], os.environ['EIGHTS_HOME'])\n"
    ),
}


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path.resolve() / "a checkout"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    for name in ("run", "setup.py"):
        shutil.copy(ROOT / name, root)
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    borrowing_venv(root / ".venv")
    (root / ".venv" / "place.stamp").write_bytes(bytes(root))
    return root


def run(checkout, *arguments, **variables):
    variables = environment(PYTHONPATH="", CFLAGS="-O0", **variables)
    return subprocess.run(
        [checkout / "run", *arguments], cwd="/", env=variables, capture_output=True, text=True
    )


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_it_compiles_once_and_never_runs_a_stale_build(checkout):
    first = run(checkout, "--no-demo")
    assert first.stdout == f"100 so ['up', '--no-demo'] {checkout}/.eights\n", first.stderr

    again = run(checkout, "token", EIGHTS_HOME="elsewhere")
    assert (again.stdout, again.stderr) == ("100 so ['token'] elsewhere\n", "")

    # The constant lives in a module that is not compiled, but was compiled into one that is.
    rules = checkout / "core/eights/rules.py"
    rules.write_text(rules.read_text().replace("100", "2500"))
    uncompiled = run(checkout, CC="no-such-compiler")
    assert uncompiled.stdout.startswith("2500 py"), uncompiled.stderr
    assert "The engine is not compiled" in uncompiled.stderr


def test_bytecode_is_kept_even_where_the_shell_forbids_it(checkout):
    ran = run(checkout, PYTHONDONTWRITEBYTECODE="1", EIGHTS_COMPILE="false")
    assert list(checkout.glob("core/eights/__pycache__/rules.*.pyc")), ran.stderr


def test_no_network_on_the_first_start_is_said_briefly(checkout):
    (checkout / "requirements.txt").write_text("flask==0.12\n")
    with refusing_port() as port:
        ran = run(checkout, PIP_INDEX_URL=f"http://127.0.0.1:{port}", EIGHTS_COMPILE="false")
    assert "the first start needs the network" in short_error(ran)


def test_the_want_of_a_suitable_python_is_said_briefly(checkout):
    assert "needs Python 3.11 to 3.14" in short_error(run(checkout, PYTHON="false"))
