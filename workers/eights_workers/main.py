"""One whole worker: a process for each play slot, one for all the HTTP slots, and a sweeper.

This process only starts the others, and starts again any that dies. It has no thread and no connection, so
it is safe to fork, and they share what it has imported.
"""

import gc
import logging
import multiprocessing
import os
import secrets
import signal
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from celery.platforms import set_pdeathsig

from eights.arena.uploads import LANGUAGES, PYTHON, Language, Sandbox, SandboxUnavailable
from eights_service.config.logs import configure_logging
from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from eights_service.store.workers import APPLICATION_NAME, Worker
from eights_workers.app import consume
from eights_workers.leases import DRAIN_SECONDS, StopOrder
from eights_workers.sweeper import sweep_until_stopped

_LISTEN_SECONDS = 0.25
_RESTART_SECONDS = 0.5
_SECONDS_TO_GIVE_BACK = 4.0

Role = Callable[[Context], None]

log = logging.getLogger(__name__)


def main(settings: Settings) -> None:
    """Works until SIGTERM or SIGINT. Jobs in hand are then finished, or given back if they take too long."""
    configure_logging(settings)
    os.environ["PGAPPNAME"] = APPLICATION_NAME
    stop = StopOrder()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.give())

    name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
    worker = Worker(name, settings.workers, settings.http_slots, *_prove_sandboxes())
    roles: dict[str, Role] = {
        f"play-{number}": partial(consume, worker=worker, queue="play", stop=stop)
        for number in range(1, worker.slots + 1)
    }
    roles["http"] = partial(consume, worker=worker, queue="http", stop=stop)
    roles["sweeper"] = partial(sweep_until_stopped, worker=worker, stop=stop)

    # The children's collectors then pass over all that is imported, and leave its pages shared.
    gc.freeze()
    children = {role: _start(settings, role, roles[role]) for role in roles}
    log.info("worker started", extra={"worker": name, "slots": worker.slots})
    while not stop.given:
        if wait([child.sentinel for child in children.values()], _LISTEN_SECONDS):
            time.sleep(_RESTART_SECONDS)
        for role, child in children.items():
            if not child.is_alive() and not stop.given:
                log.warning("a worker process died", extra={"role": role, "exit_code": child.exitcode})
                children[role] = _start(settings, role, roles[role])
    _drain(list(children.values()))
    log.info("worker stopped", extra={"worker": name})


def _prove_sandboxes() -> tuple[str | None, dict[str, str]]:
    """Why it can run no uploads, if so; or else why it can't run some languages."""
    with ThreadPoolExecutor() as pool:
        found = dict(zip(LANGUAGES, pool.map(_problem_with, LANGUAGES.values()), strict=True))
    if problem := found[PYTHON.name]:
        log.warning("this worker will run no uploads", extra={"reason": problem})
        return problem, {}
    problems = {language: problem for language, problem in found.items() if problem}
    for language, problem in problems.items():
        log.warning("this worker lacks a language", extra={"language": language, "reason": problem})
    return None, problems


def _problem_with(language: Language) -> str | None:
    try:
        with closing(Sandbox()) as sandbox:
            sandbox.prove(language)
    except SandboxUnavailable as problem:
        return str(problem)
    return None


def _start(settings: Settings, name: str, role: Role) -> BaseProcess:
    parent = os.getpid()

    def run() -> None:
        set_pdeathsig("SIGKILL")
        if os.getppid() == parent:
            ctx = Context(settings)
            with closing(ctx.db):
                role(ctx)

    child = multiprocessing.get_context("fork").Process(target=run, name=name)
    child.start()
    return child


def _drain(children: list[BaseProcess]) -> None:
    deadline = time.monotonic() + DRAIN_SECONDS + _SECONDS_TO_GIVE_BACK
    for child in children:
        child.terminate()
    for child in children:
        child.join(max(0, deadline - time.monotonic()))
        child.kill()
        child.join()
