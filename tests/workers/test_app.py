import itertools
from unittest.mock import Mock

from celery import Celery
from kombu.utils import functional

from eights_workers.app import QuickReconnectConsumer


def test_a_worker_keeps_trying_redis_every_few_seconds_however_long_it_is_away(monkeypatch):
    slept, tried_at = [], []
    monkeypatch.setattr(functional, "sleep", slept.append)
    app = Celery(broker="memory://", set_as_current=False)
    app.conf.broker_connection_max_retries = None
    conn = app.connection_for_read()
    connect = conn._connection_factory

    def connect_after_ten_minutes():
        tried_at.append(sum(slept))
        if sum(slept) < 600:
            raise conn.recoverable_connection_errors[0]
        return connect()

    conn._connection_factory = connect_after_ten_minutes
    consumer = QuickReconnectConsumer(print, app=app, hostname="here", timer=Mock(), controller=Mock())

    assert consumer.ensure_connected(conn).connected
    assert max(later - earlier for earlier, later in itertools.pairwise(tried_at)) <= 4
