"""What goes wrong at a start is said in one or two lines."""

import socket

import pytest

from tests.support.servers import eights_server, refusing_port, short_error


@pytest.fixture
def fails(tmp_path):
    def run(*arguments, **settings):
        defaults = {"EIGHTS_HOME": tmp_path / "home", "EIGHTS_PORT": 0}
        return short_error(eights_server(*arguments, **defaults | settings))

    return run


def test_a_taken_port(fails):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is taken" in fails("up", EIGHTS_PORT=port)


def test_a_bad_setting(fails):
    assert fails("up", EIGHTS_WORKERS="many").startswith("EIGHTS_WORKERS must be a whole number")


def test_a_data_folder_that_is_a_file(fails, tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot keep data in" in fails("up", EIGHTS_HOME=tmp_path / "file")


def test_no_network_on_the_first_start(fails, tmp_path):
    with refusing_port() as port:
        proxy = f"http://127.0.0.1:{port}"
        offline = {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
        assert "The first start needs the network" in fails("up", EIGHTS_CACHE=tmp_path / "cache", **offline)
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["lock"]


def test_a_postgres_or_a_redis_that_is_not_there(fails, stores):
    with refusing_port() as port:
        database = fails("migrate", DATABASE_URL=f"postgresql://me:hunter2@127.0.0.1:{port}/cup")
        broker = fails("up", DATABASE_URL=stores.postgres.url, REDIS_URL=f"redis://:hunter2@127.0.0.1:{port}")
    assert "DATABASE_URL" in database and "REDIS_URL" in broker
    assert "hunter2" not in database + broker


def test_a_part_with_no_stores(fails):
    assert "Set DATABASE_URL and REDIS_URL" in fails("worker")


def test_a_part_on_a_database_that_was_never_migrated(fails, stores):
    assert "eights-server migrate" in fails(
        "api", DATABASE_URL=stores.empty_database(), REDIS_URL=stores.redis.url
    )


def test_a_token_for_a_folder_that_no_server_has_used(fails, tmp_path):
    assert "No server has kept data in" in fails("token")
    assert not (tmp_path / "home").exists()


def test_data_of_another_postgres(fails, tmp_path):
    (data := tmp_path / "home" / "postgres").mkdir(parents=True)
    (data / "PG_VERSION").write_text("15\n")
    assert "made by Postgres 15" in fails("up")
