"""Routes for monitoring. Both answer while Postgres or Redis is away."""

from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

from flask import Response
from marshmallow import fields
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from eights.arena.records import Cause
from eights.kinds import UPLOADS
from eights_service.http import telemetry
from eights_service.http.api.plumbing import Access, Blueprint
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.jobs import monitoring
from eights_service.operations.jobs.monitoring import Health
from eights_service.operations.jobs.stalls import STALL_SECONDS

blueprint = Blueprint("monitoring", "Whether the server is well, and how busy it is.")


class HealthSchema(Schema):
    status = Choice(("ok", "degraded", "down"), required=True)
    database = Boolean("Whether Postgres answers.", required=True)
    broker = Boolean("Whether Redis answers.", required=True)
    workers = Integer("The playing processes of all live workers.", required=True)
    sandbox = Boolean("Whether a live worker can run uploaded bots.", required=True)
    sandbox_problem = Text("Why the live workers cannot.", required=True, allow_none=True)
    languages = fields.List(
        Choice(tuple(UPLOADS)),
        required=True,
        metadata={"description": "Those in which a live worker can run uploads."},
    )
    language_problems = fields.Dict(
        values=Text(),
        required=True,
        metadata={"description": "By language, why some live worker takes none of its jobs."},
    )
    engine_compiled = Boolean("False where the engine runs as plain Python, more slowly.", required=True)
    disk_full = Boolean("Whether Postgres stores nothing, being out of room or read-only.", required=True)
    stalled = Boolean(
        f"Whether work has waited {STALL_SECONDS} s with no worker coming for it.", required=True
    )


@blueprint.get("/health", Access.PROBE, answer=HealthSchema, also={503: HealthSchema})
def get_health(ctx: Context, user: None) -> tuple[Health, int]:
    """Show whether the server is well

    The answer is a 503 unless the status is `ok`: `down` without Postgres, and `degraded` without Redis or
    a live worker, with a full disk, or with stalled work. It comes within five seconds.
    """
    health = monitoring.health(ctx)
    return health, HTTPStatus.OK if health.status == "ok" else HTTPStatus.SERVICE_UNAVAILABLE


@blueprint.get("/metrics", Access.PUBLIC, media=["text/plain"])
def get_metrics(ctx: Context, user: User | None) -> Response:
    """Show metrics, for Prometheus"""
    return Response(generate_latest(_Metrics(ctx)), content_type="text/plain; version=0.0.4; charset=utf-8")


@dataclass(frozen=True, slots=True)
class _Metrics:
    """A figure whose source is away is left out, not shown as zero."""

    ctx: Context

    def collect(self) -> Iterator[Metric]:
        health = monitoring.health(self.ctx)
        yield GaugeMetricFamily("eights_database_up", "1 while Postgres answers.", health.database)
        yield GaugeMetricFamily("eights_broker_up", "1 while Redis answers.", health.broker)
        yield GaugeMetricFamily("eights_disk_full", "1 while Postgres can store nothing.", health.disk_full)
        if health.database:
            yield GaugeMetricFamily("eights_stalled", "1 while work waits and does not move.", health.stalled)
            yield GaugeMetricFamily("eights_workers", "Playing processes of live workers.", health.workers)
            yield from self._queue()
        if health.broker:
            yield from self._activity()
        yield from telemetry.request_metrics()

    def _queue(self) -> Iterator[Metric]:
        if backlog := monitoring.backlog(self.ctx):
            depth = GaugeMetricFamily("eights_queue_depth", "Work not yet done.", labels=["kind"])
            depth.add_metric(["games"], backlog.games)
            depth.add_metric(["admissions"], backlog.admissions)
            yield depth
            yield GaugeMetricFamily("eights_jobs_running", "Pieces and admissions in hand.", backlog.running)

    def _activity(self) -> Iterator[Metric]:
        if activity := monitoring.activity(self.ctx):
            yield CounterMetricFamily("eights_games", "Games stored.", activity.games)
            yield GaugeMetricFamily(
                "eights_games_per_second",
                f"Games stored a second, over the last {monitoring.RATE_SECONDS} s.",
                activity.games_per_second,
            )
            faults = CounterMetricFamily("eights_faults", "Bots' faults in those games.", labels=["cause"])
            for cause in Cause:
                faults.add_metric([cause], activity.faults_by_cause.get(cause, 0))
            yield faults
