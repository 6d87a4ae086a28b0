"""Wake-ups go to the very Redis, and database, that the client uses."""

import shutil
import subprocess
import tempfile
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from kombu import pools
from redis import Redis, RedisError

from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from eights_service.server.programs import programs_folder
from tests.support.servers import Program, free_port, refusing_port
from tests.support.waiting import wait_until

PASSWORD = "p@ss/w;rd+%41"


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """One with a password, on a port, a unix socket, and a TLS port that is certified for localhost."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder, port, tls_port = tmp_path_factory.mktemp("redis"), free_port(), free_port()
    certify = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=localhost"
    subprocess.run([*certify.split(), "-addext", "subjectAltName=DNS:localhost"], cwd=folder, check=True)
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        command = [programs_folder() / "redis-server", "--save", "", "--requirepass", PASSWORD]
        command += (
            f"--bind 127.0.0.1 --port {port} --unixsocket {sockets}/redis --tls-port {tls_port}".split()
        )
        command += ["--tls-cert-file", "cert", "--tls-key-file", "key", "--tls-auth-clients", "no"]
        server = Program(command, folder / "redis.log", {}, cwd=folder).start()
        wait_until(lambda: "Ready to accept" in server.log or not server.running)
        assert server.running, server.log
        words = {"port": port, "tls": tls_port, "socket": f"{sockets}/redis", "cert": folder / "cert"}
        with closing(Redis("127.0.0.1", port, db=3, password=PASSWORD)) as client:
            yield SimpleNamespace(client=client, words=words | {"secret": quote(PASSWORD, safe="")})
        server.kill()


def woken_through(redis, url):
    """A Context on `url`, and how many of its wake-ups have reached database 3."""
    redis.client.flushall()
    # Kombu would lend the connection of an earlier test, which differs only in its TLS options.
    pools.connections.clear()
    pools.producers.clear()
    ctx = Context(Settings.from_env({"REDIS_URL": url.format(**redis.words)}))
    ctx.wake("play")
    return ctx, redis.client.llen("play")


@pytest.mark.parametrize(
    "url",
    [
        "redis://:{secret}@127.0.0.1:{port}/3",
        "redis://:{secret}@127.0.0.1:{port}?db=3",
        "redis://default:{secret}@127.0.0.1:{port}/1?db=3&socket_timeout=9",
        "unix://:{secret}@{socket}?db=3",
        "unix://{socket}?password={secret}&db=3",
        "rediss://:{secret}@localhost:{tls}/3?ssl_ca_certs={cert}",
        "rediss://:{secret}@127.0.0.1:{tls}/3?ssl_cert_reqs=none",
    ],
)
def test_each_way_to_write_the_url_leads_both_to_one_database(redis, url):
    ctx, arrived = woken_through(redis, url)
    assert arrived == ctx.redis.llen("play") == 1


@pytest.mark.parametrize(
    "url",
    ["rediss://:{secret}@localhost:{tls}/3", "rediss://:{secret}@127.0.0.1:{tls}/3?ssl_ca_certs={cert}"],
    ids=["unknown issuer", "another name"],
)
def test_a_certificate_that_cannot_be_verified_is_refused_by_both(redis, url):
    ctx, arrived = woken_through(redis, url)
    assert arrived == 0
    with pytest.raises(RedisError, match="certificate"):
        ctx.redis.ping()


@pytest.mark.parametrize("variable", ["CELERY_BROKER_URL", "CELERY_BROKER_WRITE_URL"])
def test_another_programs_celery_settings_are_ignored(redis, monkeypatch, variable):
    with refusing_port() as port:
        monkeypatch.setenv(variable, f"redis://127.0.0.1:{port}")
        assert woken_through(redis, "redis://:{secret}@127.0.0.1:{port}/3")[1] == 1
