"""An HTTP bot's address and options, as its owner gives them."""

from dataclasses import dataclass, field

from eights.arena.endpoints.addresses import AddressGuard, AddressRefused
from eights.arena.endpoints.signing import check_secret, new_secret
from eights_service.config.settings import Settings
from eights_service.model.errors import Invalid
from eights_service.store import endpoints
from eights_service.store.database import Connection
from eights_service.store.endpoints import EndpointSettings

DEFAULT_BATCH_SIZE = 32
MAX_BATCH_SIZE = 256
DEFAULT_CONCURRENCY = 4
MAX_CONCURRENCY = 64


@dataclass(frozen=True, slots=True)
class EndpointChange:
    """What is None stays as it was or, for a new bot, gets its default."""

    url: str | None = field(default=None, repr=False)
    secret: str | None = field(default=None, repr=False)
    batch_size: int | None = None
    max_concurrency: int | None = None
    move_time_ms: int | None = None
    """For the version's next admission. A submission has its own."""

    def check(self, settings: Settings) -> None:
        """Raises Invalid. It may look up a host name, so call it outside a transaction."""
        try:
            if self.secret is not None:
                check_secret(self.secret)
        except ValueError as error:
            raise Invalid({"secret": str(error)}) from None
        try:
            if self.url is not None:
                AddressGuard(settings.bot_networks).check(self.url)
        except AddressRefused as error:
            raise Invalid({"url": str(error)}) from None

    def applied_to(self, before: EndpointSettings | None) -> EndpointSettings:
        before = before or EndpointSettings(
            "", new_secret(), DEFAULT_BATCH_SIZE if self.url else MAX_BATCH_SIZE, DEFAULT_CONCURRENCY
        )
        return EndpointSettings(
            self.url or before.url,
            self.secret or before.secret,
            self.batch_size or before.batch_size,
            self.max_concurrency or before.max_concurrency,
        )


def note_submitted(conn: Connection, bot_id: int, number: int, change: EndpointChange) -> None:
    """What came with a new version waits for its admission, since earlier ones may be playing."""
    in_effect = endpoints.in_effect(conn, bot_id)
    if in_effect is None or change.url is None:
        endpoints.set_in_effect(conn, bot_id, change.applied_to(in_effect))
    else:
        before = endpoints.pending(conn, bot_id).get(number - 1, in_effect)
        endpoints.set_pending(conn, bot_id, number, change.applied_to(before))


def change_now(conn: Connection, bot_id: int, number: int | None, change: EndpointChange) -> None:
    """For every version. With a number: for that one if it is not admitted, or else for all that are."""
    pending = endpoints.pending(conn, bot_id)
    for each, endpoint in pending.items():
        if number in (None, each):
            endpoints.set_pending(conn, bot_id, each, change.applied_to(endpoint))
    if number not in pending:
        endpoints.set_in_effect(conn, bot_id, change.applied_to(endpoints.in_effect(conn, bot_id)))
