"""URLs that are told of a tournament's events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import json_body, route, without_none


@dataclass(frozen=True)
class Webhook(Record):
    """`secret` signs its messages. `last_error` says why it has taken none since `delivered_at`."""

    id: str
    url: str = field(repr=False)
    secret: str = field(repr=False)
    events: tuple[str, ...]
    delivered_at: datetime | None
    last_error: str | None


class WebhookMethods(BaseClient):
    def add_webhook(
        self, tournament: str, url: str, *, events: Sequence[str] | None = None, secret: str | None = None
    ) -> Webhook:
        """Have `url` told of version.checked, ranks.changed and tournament.ended. For the organiser."""
        body = without_none(url=url, events=None if events is None else list(events), secret=secret)
        return self._post(Webhook, route("tournaments", tournament, "webhooks"), json_body(body))

    def webhooks(self, tournament: str) -> Iterator[Webhook]:
        """A tournament's webhooks. For the organiser."""
        return self._list(Webhook, route("tournaments", tournament, "webhooks"))

    def remove_webhook(self, tournament: str, webhook: str) -> None:
        """Send the webhook with this id nothing more."""
        self._delete(route("tournaments", tournament, "webhooks", webhook))
