"""How HTTP says "not now", for both the client and the calls to bots."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

DOWN_STATUSES = frozenset({408, 429, 502, 503, 504, *range(520, 531)})
"""What a gateway, a rate limit or a CDN answers in a server's place. 520 to 530 are Cloudflare's."""


def retry_after_seconds(retry_after: str | None, date: str | None) -> float | None:
    """The wait that a Retry-After header asks for, or None if it is missing or malformed.

    A date in it is measured from the reply's own `date`, since the sender's clock may be wrong.
    """
    if retry_after and re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after.strip()):
        return float(retry_after)
    until = _timestamp(retry_after)
    return None if until is None else max(until - (_timestamp(date) or time.time()), 0)


def _timestamp(text: str | None) -> float | None:
    try:
        parts = parsedate_tz(text)
        return float(mktime_tz(parts)) if parts else None
    except (ValueError, OverflowError, IndexError):
        return None
