"""A strategy reaches nothing outside its process. Every target here is one that the test made."""

import errno
import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import py_landlock
import pytest

from eights.arena.match import ask
from eights.arena.records import Cause, Clock
from eights.arena.uploads import Sandbox, SandboxUnavailable, UploadedBot
from eights.arena.uploads.host import launcher, watchdog
from tests.support.strategies import (
    FIRST_MOVE,
    POSITION,
    TIGHT,
    Interrupted,
    answer_of,
    bundle_of,
    doing,
    faults_in,
    games_of,
)

NOBODY = 65534
SECRET = "canary-in-the-environment"
# The loader's list of modules confines nothing, so these tests go around it, down to the C library.
TOOLS = """
import sys
ctypes, os, sockets, signals = (sys.modules[name] for name in ("ctypes", "posix", "_socket", "_signal"))
libc = ctypes.CDLL(None, use_errno=True)
def call(name, *args):
    if getattr(libc, name)(*args) == -1:
        raise OSError(ctypes.get_errno(), name)
"""


def start_sandbox(before_main=""):
    """A sandbox whose fork server, started with a secret in our environment, first runs some code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EIGHTS_ADMIN_TOKEN", SECRET)
        patch.setattr(
            launcher, "_START", launcher._START.replace("; main()", f"; {before_main or 'pass'}; main()")
        )
        sandbox = Sandbox()
        sandbox.start()
    return sandbox


@pytest.fixture(scope="module", params=["root", "ordinary user"])
def host(request):
    """A sandbox, and a file, a listener and a process that its user would be free to use."""
    if request.param == "root" and os.getuid() != 0:
        pytest.skip("needs root")
    user = NOBODY if request.param != "root" and os.getuid() == 0 else None
    # Modules are loaded first, since root's Python may be in a folder that is closed to others.
    demote = f"import os, pyseccomp, eights.arena.uploads.python.offered as o; o.preload(); os.setuid({user})"
    with (
        start_sandbox(demote if user else "") as sandbox,
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=user) as victim,
    ):
        Path(folder).chmod(0o777)
        file = Path(folder, "file")
        file.write_text("private")
        file.chmod(0o666)
        names = f"FILE, ADDRESS, VICTIM = {str(file).encode()}, {listener.getsockname()}, {victim.pid}\n"
        yield SimpleNamespace(sandbox=sandbox, user=user, tools=TOOLS + names)


def strategy(host, action):
    return UploadedBot(host.sandbox, bundle_of(doing(action, host.tools)))


ATTEMPTS = {
    "read a file": "open(FILE).read()",
    "read a file from C": "call('open', FILE, os.O_RDONLY)",
    "write a file": "os.open(FILE, os.O_WRONLY)",
    "create a file": "os.open(FILE + b'.new', os.O_CREAT)",
    "make a folder": "os.mkdir(FILE + b'.folder')",
    "change a file": "os.truncate(FILE, 7)",
    "look up a file": "os.stat(FILE)",
    "test for a file": "call('access', FILE, 0)",
    "list a folder": "os.listdir(FILE[:-5])",
    "enter a folder": "os.chdir(FILE[:-5])",
    "open a socket": "sockets.socket().connect(ADDRESS)",
    "make a socket pair": "sockets.socketpair()",
    "start a process": "os.fork() or os._exit(0)",
    "run a program": "os.execv('/bin/true', ['true'])",
    "signal a process": "os.kill(VICTIM, signals.SIGCONT)",
    "hold a process": "call('syscall', 434, VICTIM, 0)  # pidfd_open",
    "slow a process": "os.setpriority(os.PRIO_PROCESS, VICTIM, 19)",
    "read a process's limits": "call('prlimit', VICTIM, 0, None, ctypes.create_string_buffer(16))",
    "outlive its parent": "call('prctl', 1, 0, 0, 0, 0)",
    "make a file in memory": "call('memfd_create', b'more', 0)",
    "map shared memory": "sys.modules['mmap'].mmap(-1, 4096)",
}
# A host's own policy may refuse these to anyone, so they have no unconfined twin.
TRACING = {
    "trace a process": "call('ptrace', 0x4206, VICTIM, 0, 0)",
    "read a process's memory": "call('process_vm_readv', VICTIM, None, 0, None, 0, 0)",
    "lift a limit": "call('setrlimit', 9, b'\\xff' * 16)",
}


@pytest.mark.parametrize("attempt", [*ATTEMPTS, *TRACING])
def test_an_upload_cannot(host, attempt):
    fault = answer_of(strategy(host, (ATTEMPTS | TRACING)[attempt]))
    assert fault.message.startswith(f"PermissionError: [Errno {errno.EPERM}]")


def test_the_same_attempts_succeed_outside_the_sandbox(host):
    become = f"os.setuid({host.user})" if host.user else ""
    in_order = sorted(ATTEMPTS.values(), key=lambda attempt: "execv" in attempt)
    program = "\n".join(["import ctypes, mmap, signal, socket", host.tools, become, *in_order, "os._exit(1)"])
    subprocess.run([sys.executable, "-c", program], check=True)


def inspected(bot, look):
    """What `look` finds in the bot's process while it waits between two turns."""
    watched = Interrupted(bot, lambda: look(psutil.Process(bot.sandbox.server_pid()).children()[0].pid))
    games_of(watched, deals=range(1))
    return watched.result


def test_a_process_has_no_privilege_and_no_descriptor_but_its_own(host):
    def look(pid):
        links = [link.readlink().name.partition(":")[0] for link in sorted(Path(f"/proc/{pid}/fd").iterdir())]
        return Path(f"/proc/{pid}/status").read_text(), links

    status, descriptors = inspected(strategy(host, "pass"), look)
    assert descriptors == ["null", "null", "null", "socket"]
    for line in ("CapPrm:\t0{16}", "CapEff:\t0{16}", "NoNewPrivs:\t1", "Seccomp:\t2"):
        assert re.search(line, status)
    assert f"Uid:\t{host.user or os.getuid()}\t" in status


def test_a_process_shares_writable_memory_with_its_worker_alone(host):
    maps = inspected(strategy(host, "pass"), lambda pid: Path(f"/proc/{pid}/maps").read_text())
    assert re.findall(r" .w.s .* (/\S+)", maps) == ["/memfd:board"]


def memory_of(pid):
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, access = line.split()[:2]
            start, end = (int(address, 16) for address in span.split("-"))
            if access.startswith("rw"):
                memory.seek(start)
                yield memory.read(end - start)


def test_a_process_holds_no_secret_no_seed_and_no_other_bots_code(host):
    games_of(strategy(host, "'a rival'"))
    sought = [b"my own code", b"a rival", SECRET.encode(), b"5e" * 32, bytes.fromhex("5e" * 32)]
    found = inspected(
        strategy(host, "'my own code'"),
        lambda pid: {text for region in memory_of(pid) for text in sought if text in region},
    )
    assert found == {b"my own code"}


def test_a_bot_that_stops_its_own_timer_is_stopped_by_the_worker(host):
    bot = strategy(host, "signals.setitimer(signals.ITIMER_PROF, 0)\nwhile True: pass")
    assert answer_of(bot, TIGHT).cause is Cause.TIMEOUT


def test_a_bot_that_breaks_its_own_clock_gets_no_more_than_its_games_clocks_together(upload, monkeypatch):
    monkeypatch.setattr(watchdog, "SETUP_SECONDS", 0)
    action = """
        sys.modules["eights.arena.uploads.guest.meter"].thread_time = lambda: 0
        end = time.thread_time() + 0.2
        while time.thread_time() < end: pass
    """
    answers = ask(upload(doing(action, "import sys, time")), [POSITION] * 8, Clock(1, 1))
    assert [answer.cause for answer in answers if answer != "KD"] == [Cause.TIMEOUT]


FIND_BOARD = "[board] = [o for o in sys.modules['gc'].get_objects() if type(o).__name__ == 'Board']\n"


@pytest.mark.parametrize(
    "garbage",
    [
        "os.write(3, b'junk')",
        "os.write(3, b'\\0done' * 2)",
        "while True: os.write(3, os.urandom(65536))",
        "os.write(3, b'\\0done'); queue.Queue().get()",
        FIND_BOARD + "board._memory[:] = b'\\xfe' * len(board._memory); os._exit(0)",
        FIND_BOARD + "board._memory[:] = random.randbytes(len(board._memory)); os.write(3, b'\\0done')",
    ],
)
def test_garbage_from_a_process_is_its_own_fault_and_harms_no_other_seat(upload, garbage):
    bot = upload(doing(garbage, "import os, queue, random, sys"))
    games = games_of(bot, upload(FIRST_MOVE), clock=Clock(1000, 1000))
    assert all([game.seating[fault.seat] for fault in game.faults] == [0] for game in games)
    # The garbage was really written: the strategy didn't fail on its way there.
    assert not any(re.search(r"\w+Error", fault.message) for fault in faults_in(games))
    assert len(bot.log.encode()) < 300_000


def test_writing_to_the_standard_descriptors_does_not_touch_the_protocol(upload):
    bot = upload(doing("os.write(1, bytes(99_999)); os.write(2, b'\\0done')", "import os"))
    assert games_of(bot) == games_of(upload(FIRST_MOVE))


WITHOUT_FILTER = (
    "import eights.arena.uploads.guest.seal as s; s._prctl = lambda *args: None; s._limit = s._prctl"
)


def test_the_proof_passes_in_a_sandbox(host):
    assert host.sandbox.prove() is None


def test_the_proof_fails_without_the_filter():
    with start_sandbox(WITHOUT_FILTER) as sandbox, pytest.raises(SandboxUnavailable, match="it could"):
        sandbox.prove()


def test_landlock_stands_behind_the_filter(tmp_path):
    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        pytest.skip("this kernel has no Landlock")
    (file := tmp_path / "file").write_text("private")
    with start_sandbox(WITHOUT_FILTER) as sandbox:
        fault = answer_of(UploadedBot(sandbox, bundle_of(doing(f"open({str(file)!r})"))))
    assert fault.message.startswith(f"PermissionError: [Errno {errno.EACCES}]")
