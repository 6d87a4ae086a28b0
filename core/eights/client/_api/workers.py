"""What a server's workers have done lately. For admins."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import route


@dataclass(frozen=True)
class Worker(Record):
    """A worker, with the sums of its latest attempts. Its name begins with its machine's."""

    name: str
    alive: bool
    slots: int | None
    attempts: int
    failed_attempts: int
    games: int
    timeouts: int
    unreachable: int
    last_attempt_at: datetime | None


@dataclass(frozen=True)
class Attempt(Record):
    """One worker's try at admitting a `bot`, or at playing some deals of a `match`."""

    worker: str
    bot: str | None
    version: int | None
    tournament: str | None
    match: str | None
    first_deal: int | None
    deals: int | None
    attempt: int
    started_at: datetime
    ended_at: datetime
    outcome: str
    games: int
    timeouts: int
    unreachable: int


class WorkerMethods(BaseClient):
    def workers(self, *, tournament: str | None = None) -> Iterator[Worker]:
        """The live ones first. With a tournament, only its attempts are summed."""
        return self._list(Worker, route("workers", tournament=tournament))

    def attempts(
        self, *, tournament: str | None = None, worker: str | None = None, troubled: bool = False
    ) -> Iterator[Attempt]:
        """Newest first. A `troubled` one failed, or had a bot time out or be unreachable."""
        return self._list(Attempt, route("attempts", tournament=tournament, worker=worker, troubled=troubled))
