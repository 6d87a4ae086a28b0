"""Private: bots that answer over HTTP."""

from eights.arena.endpoints.addresses import AddressGuard, AddressRefused, parse_url
from eights.arena.endpoints.player import HttpBot
from eights.arena.endpoints.protocol import Endpoint
from eights.arena.endpoints.signing import check_secret, new_secret

__all__ = [
    "AddressGuard",
    "AddressRefused",
    "Endpoint",
    "HttpBot",
    "check_secret",
    "new_secret",
    "parse_url",
]
