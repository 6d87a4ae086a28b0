"""The server behind a real nginx, and its database behind a real PgBouncer."""

import os
import re
import shutil
import socket
import tempfile
import textwrap
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urljoin

import pytest
from psycopg.conninfo import conninfo_to_dict

from eights_service.store.database import connect
from eights_service.store.migrate import pending
from tests.support.clients import HttpClient
from tests.support.main_job import do_main_job
from tests.support.servers import Program, eights_server, free_port, short_error
from tests.support.waiting import wait_until

MANUAL = Path(__file__).parents[2] / "docs" / "server.md"


def installed(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(
        f"{name} is not installed"
    )


@contextmanager
def listening(command, log_file, port, **options):
    def answers():
        assert program.running, program.log
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    program = Program(command, log_file, {}, **options).start()
    try:
        wait_until(answers)
        yield
    finally:
        program.kill()


@contextmanager
def nginx(folder, port, server):
    """With the manual's own `location`."""
    location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    temporary = "".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port};"
        f"{location.replace('http://127.0.0.1:8808', server.url)} }} }}"
    )
    with listening(
        [installed("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"], folder / "nginx.log", port
    ):
        yield


def test_behind_nginx_with_a_prefix_every_link_leads_back_through_it(start_server, tmp_path):
    port = free_port()
    public = f"http://127.0.0.1:{port}/eights"
    server = start_server(EIGHTS_PUBLIC_URL=public, EIGHTS_WORKERS=1)
    with nginx(tmp_path, port, server):
        client = HttpClient(public, server.admin_token)
        tournament, _ = do_main_job(client)
        following = client.get("/v1/bots?limit=1").json()["next"]
        assert following.startswith(f"{public}/v1/bots?") and client.get(following).json()["items"]

        browser = HttpClient(public)
        for page in "/", "/docs", "/sign-in", f"/tournaments/{tournament}", "/bots/mine":
            answer = browser.get(page)
            assert answer.status_code == 200, page
            links = re.findall(r'(?:href|src|action)="([^"#]+)', answer.text)
            assert links and all(urljoin(public + page, link).startswith(f"{public}/") for link in links), (
                page
            )
        assert {cookie.path.rstrip("/") for cookie in browser.cookies} == {"/eights"}


@contextmanager
def pgbouncer(database_url, log_folder):
    """Gives the URL of the same database through a pool of few sessions, lent out in turn."""
    program, port, parts = installed("pgbouncer"), free_port(), conninfo_to_dict(database_url)
    # PgBouncer refuses to run as root, so it runs as Postgres's user, who can reach the socket.
    account = {"user": Path(parts["host"]).stat().st_uid} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        (config := Path(name) / "pgbouncer.ini").write_text(
            textwrap.dedent(f"""
            [databases]
            cup = host={parts["host"]} port={parts["port"]} dbname={parts["dbname"]} user={parts["user"]}
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = {port}
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = 4
            server_round_robin = 1
            """)
        )
        config.chmod(0o644)
        with listening([program, config], log_folder / "pgbouncer.log", port, **account):
            yield f"postgresql://eights@127.0.0.1:{port}/cup"


def test_through_pgbouncer_in_transaction_mode_the_main_job_works(start_server, stores, tmp_path):
    with pgbouncer(stores.empty_database(), tmp_path) as url:
        server = start_server(DATABASE_URL=url)
        tournament, _ = do_main_job(server.admin)
        assert {server.admin.get(f"/v1/tournaments/{tournament}").status_code for _ in range(40)} == {200}
        assert server.admin.delete(f"/v1/tournaments/{tournament}").status_code == 204
        server.stop()
    assert "Traceback" not in server.log


def test_backup_and_restore_leave_pgbouncers_sessions_fit_for_use(stores, tmp_path):
    assert (
        eights_server("backup", tmp_path / "cup.dump", DATABASE_URL=stores.migrated_database()).returncode
        == 0
    )
    with pgbouncer(stores.empty_database(), tmp_path) as url:
        assert eights_server("restore", tmp_path / "cup.dump", DATABASE_URL=url).returncode == 0
        assert "transaction mode" in short_error(eights_server("backup", tmp_path / "x", DATABASE_URL=url))
        with connect(url) as conn:
            assert not any(pending(conn) for _ in range(10))
