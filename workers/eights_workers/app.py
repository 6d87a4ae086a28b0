"""The Celery app. Its one task is a wake-up, which may be lost, late or doubled without harm."""

import signal
from contextlib import closing
from functools import partial
from typing import Any

from celery.platforms import EX_OK
from celery.worker import state
from celery.worker.consumer import Consumer

from eights.kinds import Queue
from eights_service.operations.broker import celery_app
from eights_service.operations.context import WORK_TASK, Context
from eights_service.operations.jobs import stalls
from eights_service.store.workers import Worker
from eights_workers.leases import StopOrder
from eights_workers.slots import Slots

_CONFIGURATION = {
    "task_ignore_result": True,
    "accept_content": ["json"],
    "worker_prefetch_multiplier": 1,
    "worker_enable_remote_control": False,
    "worker_enable_prefetch_count_reduction": False,
    "worker_cancel_long_running_tasks_on_connection_loss": False,
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    "broker_channel_error_retry": True,
}
_REDIS_SILENCE_SECONDS = 3
_LONGEST_RECONNECT_PAUSE_SECONDS = 2


class QuickReconnectConsumer(Consumer):  # type: ignore[misc]
    """Celery's own pauses between tries grow to 32 s while Redis is away, and no setting shortens them."""

    def ensure_connected(self, conn: Any) -> Any:
        conn.ensure_connection = partial(
            conn.ensure_connection, interval_max=_LONGEST_RECONNECT_PAUSE_SECONDS
        )
        return super().ensure_connected(conn)


def consume(ctx: Context, worker: Worker, queue: Queue, stop: StopOrder) -> None:
    """Runs one Celery worker in this process, until SIGTERM. Embedded, it leaves logging as it is."""
    # The wait for a message is not under the socket's timeout. It is the health check that ends a silent one.
    app = celery_app(
        ctx.settings.redis_url,
        _REDIS_SILENCE_SECONDS,
        health_check_interval=_REDIS_SILENCE_SECONDS,
        socket_keepalive=True,
        # An acknowledgement that failed would keep its slot from ever taking another message.
        ack_emulation=False,
    )
    app.set_current()
    app.conf.update(_CONFIGURATION)
    signal.signal(signal.SIGTERM, _stop_when_idle)
    with closing(Slots(ctx, worker, queue, stop)) as slots:

        @app.task(name=WORK_TASK)  # type: ignore[untyped-decorator]
        def work() -> None:
            slots.drain()
            stalls.note_visit(ctx, queue)

        # The solo pool takes no message while it is busy, which leaves each wake-up to an idle slot.
        app.WorkController(
            hostname=f"{queue}@{worker.name}",
            queues=[queue],
            consumer_cls=QuickReconnectConsumer,
            pool_cls="solo" if queue == "play" else "threads",
            concurrency=1 if queue == "play" else worker.http_slots,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _stop_when_idle(*_: object) -> None:
    state.should_stop = EX_OK
