"""Clients generated from a server's own OpenAPI document do the main job on it.

The generators are fetched from npm and PyPI, at the versions pinned beside each program.
"""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.installs import run

pytestmark = pytest.mark.long

HERE = Path(__file__).parent


@pytest.fixture
def document(server, tmp_path):
    (tmp_path / "openapi.json").write_bytes(server.anonymous.get("/openapi.json").content)
    return server.anonymous.get("/openapi.json").json()


@pytest.fixture
def do(server, tmp_path):
    return lambda *command, **settings: run(
        *command, cwd=tmp_path, EIGHTS_URL=server.url, EIGHTS_TOKEN=server.admin_token, **settings
    )


def test_openapi_typescript_gives_types_that_compile_strictly(document, do, tmp_path):
    shutil.copytree(HERE / "typescript", tmp_path, dirs_exist_ok=True)
    tools = tmp_path / "node_modules" / ".bin"
    do("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")

    do(tools / "openapi-typescript", "openapi.json", "--output", "eights.ts")
    do(tools / "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "main_job.ts")

    do("node", "main_job.js")


def test_openapi_python_client_gives_every_route_with_its_answer(document, do, tmp_path):
    shutil.copytree(HERE / "python", tmp_path, dirs_exist_ok=True)
    tools = tmp_path / "venv" / "bin"
    do(sys.executable, "-m", "venv", "--without-pip", "venv")
    do(
        sys.executable,
        "-m",
        "pip",
        "--python",
        tools / "python",
        "install",
        "--no-deps",
        "-r",
        "requirements.txt",
    )

    generate = ["generate", "--path", "openapi.json", "--meta", "none", "--output-path", "generated"]
    do(tools / "openapi-python-client", *generate, PATH=tools)

    modules = {file.stem: file.read_text() for file in tmp_path.glob("generated/api/*/*.py")}
    for methods in document["paths"].values():
        for operation in (each for method, each in methods.items() if method != "parameters"):
            for status in operation["responses"]:
                assert f"status_code == {status}:" in modules[operation["operationId"]], operation["summary"]
    do(tools / "python", "main_job.py")
