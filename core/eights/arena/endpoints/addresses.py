"""Which URLs may be called. No message here repeats a URL: it may hold its owner's secret."""

import re
import socket
import string
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import quote, urlsplit

import idna

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network
Resolver = Callable[[str], Iterable[str]]
"""Gives a host name's addresses, or raises OSError."""

MAX_URL_LENGTH = 2000
LOOKUP_SECONDS = 5.0

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\.?")
_JOINERS = re.compile("[\u200c\u200d]")  # unprintable, yet part of Persian and Indic names
_ORIGIN = re.compile(r"[^/]*//[^/?#]*")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Not every supported Python's `is_global` knows these.
_NEVER_PUBLIC = (
    ip_network("168.63.129.16/32"),  # Azure's host agent
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2001::/23"),  # protocol assignments, Teredo among them
    ip_network("2002::/16"),  # 6to4, which can wrap any IPv4 address
    ip_network("3fff::/20"),  # documentation
)


class AddressRefused(ValueError):
    """The URL is malformed, or leads to an address that may not be called."""


@dataclass(frozen=True, slots=True)
class Url:
    """The parts of a URL that a request needs."""

    secure: bool
    host: str = field(repr=False)
    port: int
    target: str = field(repr=False)
    """The path and query, as they were written."""


def parse_url(url: str) -> Url:
    """Split an http or https URL without looking anything up, or raise AddressRefused."""
    if len(url) > MAX_URL_LENGTH:
        raise AddressRefused(f"The URL is longer than {MAX_URL_LENGTH:,} characters.")
    if not _JOINERS.sub("", url).isprintable() or " " in url or "\\" in url:
        raise AddressRefused("The URL has a space, a backslash or a control character in it.")
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise AddressRefused("The URL's host or port is malformed.") from None
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        raise AddressRefused("The URL must start with http:// or https:// and a host.")
    if "@" in parts.netloc:
        raise AddressRefused("The URL may not hold a user name or password. Check the signature instead.")
    if port == 0:
        raise AddressRefused("The URL's port must be from 1 to 65535.")
    target = quote(_ORIGIN.sub("", url, count=1).partition("#")[0], safe=string.punctuation)
    return Url(
        secure=parts.scheme == "https",
        host=_ascii_host(parts.netloc),
        port=port or _DEFAULT_PORTS[parts.scheme],
        target=target if target.startswith("/") else f"/{target}",
    )


def look_up(host: str) -> list[str]:
    """The system's resolver, with the time limit that `getaddrinfo` lacks."""
    found: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            found.set_result([str(answer[4][0]) for answer in answers])
        except OSError as error:
            found.set_exception(error)

    threading.Thread(target=ask, name="look-up", daemon=True).start()
    return found.result(LOOKUP_SECONDS)


class AddressGuard:
    """Permits public addresses, and those in `allowed_networks`."""

    def __init__(self, allowed_networks: Iterable[Network | str] = (), resolver: Resolver = look_up) -> None:
        self._allowed = tuple(ip_network(network, strict=False) for network in allowed_networks)
        self._resolver = resolver

    def check(self, url: str) -> None:
        """Raise AddressRefused for a URL that may not be called.

        A name that doesn't resolve yet passes: every connection is judged again when it is made.
        """
        with suppress(OSError):
            self.addresses(parse_url(url).host)

    def addresses(self, host: str) -> list[Address]:
        """The host's permitted addresses. Connect to these, never to the name, whose answer can change.

        Raises AddressRefused if none is permitted, and OSError if the name doesn't resolve.
        """
        literal = _literal(host)
        found = [literal] if literal else [ip_address(text) for text in self._resolver(host)]
        if not found:
            raise socket.gaierror(socket.EAI_NONAME, "The name has no address")
        permitted = [address for address in dict.fromkeys(map(_unmapped, found)) if self._permits(address)]
        if not permitted:
            raise AddressRefused(
                "The URL leads to an address that isn't public. "
                "The organiser can allow its network with EIGHTS_BOT_NETWORKS."
            )
        return permitted

    def _permits(self, address: Address) -> bool:
        return _is_public(address) or any(address in network for network in self._allowed)


def _ascii_host(netloc: str) -> str:
    """The host as a browser would call it: mapped by UTS 46, and encoded by IDNA 2008.

    Python's own codec is IDNA 2003, and `urlsplit` lowers the case. Each turns some names into others.
    """
    with suppress(ValueError):
        if netloc.startswith("[") and "%" not in netloc:
            return str(IPv6Address(netloc[1:].partition("]")[0]))
        labels = idna.uts46_remap(netloc.partition(":")[0], std3_rules=False).split(".")
        name = ".".join(label if label.isascii() else idna.alabel(label).decode() for label in labels)
        if _HOST_NAME.fullmatch(name):
            return name
    raise AddressRefused("The URL's host is not a valid name or address.")


def _literal(host: str) -> Address | None:
    """The address that a host spells, in any form that C libraries read: 127.1, 0x7f.0.0.1, 2130706433."""
    if ":" in host:
        return IPv6Address(host)
    try:
        return IPv4Address(socket.inet_aton(host.removesuffix(".")))
    except OSError:
        return None


def _unmapped(address: Address) -> Address:
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def _is_public(address: Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in n for n in _NEVER_PUBLIC)
