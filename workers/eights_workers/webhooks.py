"""Delivers webhooks' messages from the sweeper's process, so that a slow receiver holds no slot."""

import logging
import threading
from contextlib import suppress

from eights_service.operations.context import Context
from eights_service.operations.webhooks import delivery
from eights_service.store.errors import TransientDatabaseError
from eights_service.store.webhooks import Webhook

_MOST_AT_ONCE = 32

log = logging.getLogger(__name__)


class WebhookSender:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._places = threading.Semaphore(_MOST_AT_ONCE)

    def send_due(self) -> None:
        """Starts a thread for each webhook that has something to be told, as far as there are places."""
        while self._places.acquire(blocking=False):
            webhook = None
            try:
                webhook = delivery.claim(self._ctx)
            finally:
                if webhook is None:
                    self._places.release()
            if webhook is None:
                return
            threading.Thread(target=self._send, args=[webhook], name="webhook", daemon=True).start()

    def _send(self, webhook: Webhook | None) -> None:
        """Goes on while there is more to send. After any failure, the lease runs out."""
        try:
            with suppress(TransientDatabaseError):
                while webhook:
                    delivery.deliver(self._ctx, webhook)
                    webhook = delivery.claim(self._ctx)
        except Exception:
            log.exception("could not deliver to a webhook")
        finally:
            self._places.release()
