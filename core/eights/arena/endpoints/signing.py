"""Secrets and signatures, by the Standard Webhooks scheme."""

import base64
import secrets
from datetime import UTC, datetime

from standardwebhooks import Webhook

_PREFIX = "whsec_"
_KEY_BYTES = range(24, 65)


def new_secret() -> str:
    """A random secret, in the form that every Standard Webhooks library reads."""
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def check_secret(text: str) -> None:
    """Raise ValueError, without repeating the text, unless it is a secret as the scheme defines one."""
    encoded = text.removeprefix(_PREFIX)
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) not in _KEY_BYTES:
        raise ValueError(
            "A secret is whsec_ followed by 24 to 64 random bytes in base64, "
            "as from: echo whsec_$(openssl rand -base64 32)"
        )


def new_message_id() -> str:
    """An id for one request, kept when the request is sent again."""
    return f"msg_{secrets.token_hex(12)}"


def signature_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    """The headers that sign `body` as sent now."""
    now = datetime.now(UTC)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
