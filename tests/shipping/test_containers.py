"""The container files, as docker-compose reads them. tests/server runs their commands as processes."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from eights_service.config.settings import Settings
from eights_service.server.command import main
from eights_service.server.programs import POSTGRES_MAJOR

ROOT = Path(__file__).parents[2]
SECRETS = {"POSTGRES_PASSWORD": "p@ss/word", "EIGHTS_ADMIN_TOKEN": "a-long-token"}
OURS = ("migrate", "api", "worker")


@pytest.fixture
def config(tmp_path):
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not installed")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def read(**variables):
        (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
        command = [compose, "config", "--format=json"]
        return subprocess.run(
            command, cwd=tmp_path, env={"HOME": str(tmp_path)}, capture_output=True, text=True
        )

    return read


@pytest.fixture
def services(config):
    return json.loads(config(**SECRETS, EIGHTS_PORT=9000, EIGHTS_PUBLIC_READ="false").stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_there_is_no_default_password_or_token(config, missing):
    ran = config(**{name: value for name, value in SECRETS.items() if name != missing})
    assert ran.returncode != 0 and f"set {missing} in .env" in ran.stderr


def test_only_the_apis_port_is_published(services):
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert {
        name: [(port["published"], port["target"]) for port in ports] for name, ports in published.items()
    } == {"api": [("9000", 8808)]}


@pytest.mark.parametrize("name", OURS)
def test_each_service_runs_a_real_command_with_settings_that_parse(services, name):
    assert services[name]["command"] == [name] and name in main.commands
    settings = Settings.from_env(services[name]["environment"])
    assert (settings.host, settings.port, settings.public_read) == ("0.0.0.0", 8808, False)


def test_the_api_and_the_workers_wait_for_migrations_and_healthy_stores(services):
    def waits(name):
        return {other: how["condition"] for other, how in services[name]["depends_on"].items()}

    assert waits("migrate") == {"postgres": "service_healthy"}
    assert (
        waits("api")
        == waits("worker")
        == {"migrate": "service_completed_successfully", "redis": "service_healthy"}
    )
    assert services["postgres"]["healthcheck"] and services["redis"]["healthcheck"]
    assert services["postgres"]["image"] == f"postgres:{POSTGRES_MAJOR}" and services["postgres"]["volumes"]


def test_the_image_is_not_root_and_copies_only_what_its_context_holds():
    instructions = [line.split() for line in (ROOT / "Dockerfile").read_text().splitlines() if line]
    [user] = [words[1] for words in instructions if words[0] == "USER"]
    assert int(user) > 0
    context = (ROOT / ".dockerignore").read_text().split()
    copied = [
        name for words in instructions if words[0] == "COPY" and "--" not in words[1] for name in words[1:-1]
    ]
    assert copied and all((ROOT / name).exists() and f"!{name}" in context for name in copied)
