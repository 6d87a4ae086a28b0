"""Private: the kinds of bot, and all that depends on which kind a version is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Final, Literal, get_args

PublicKind = Literal["house", "uploaded", "http"]
"""What the API's `kind` can be. Released clients know only these, so a new kind is shown as one of them."""
PUBLIC_KINDS: Final[tuple[PublicKind, ...]] = get_args(PublicKind)

Queue = Literal["play", "http"]
"""`play` has a slot for each core. `http` has many, for work that mostly waits."""
QUEUES: Final[tuple[Queue, ...]] = get_args(Queue)

Seating = Literal["in_process", "sandbox", "endpoint", "relay"]
"""How a worker puts a version at a table: each is a function in `eights_workers.bots`."""

SANDBOX: Final = "sandbox"


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    name: str
    """As it is stored with each version."""
    public_name: PublicKind
    title: str
    seating: Seating
    queue: Queue
    """Where it is admitted. A table is played in `http` if anyone at it belongs there."""
    first_status: Literal["checking", "ready"] = "checking"
    """`checking` has a worker admit each new version."""
    remembers_deals: bool = False
    """If so, its tables get fresh cards for every game."""
    needs: frozenset[str] = frozenset()
    """What a worker must have in order to run it: the sandbox, or a language's runtime by its name."""
    language: str | None = None
    """An upload's, as the API shows it."""

    @property
    def is_upload(self) -> bool:
        return self.public_name == "uploaded"

    @property
    def is_remote(self) -> bool:
        """Whether it is sent batches of turns, under its bot's `batch_size` and `max_concurrency`."""
        return self.public_name == "http"


HOUSE: Final = Kind(
    name="house",
    public_name="house",
    title="House bot",
    seating="in_process",
    queue="play",
    first_status="ready",
)
UPLOADED: Final = Kind(
    name="uploaded",
    public_name="uploaded",
    title="Uploaded strategy",
    seating="sandbox",
    queue="play",
    needs=frozenset([SANDBOX]),
    language="python",
)
JAVASCRIPT: Final = replace(
    UPLOADED, name="javascript", needs=frozenset([SANDBOX, "javascript"]), language="javascript"
)
WASM: Final = replace(UPLOADED, name="wasm", needs=frozenset([SANDBOX, "wasm"]), language="wasm")
HTTP: Final = Kind(
    name="http",
    public_name="http",
    title="HTTP endpoint",
    seating="endpoint",
    queue="http",
    remembers_deals=True,
)
DIAL_IN: Final = replace(HTTP, name="dial_in", title="Dials in", seating="relay")

KINDS: Final = {kind.name: kind for kind in (HOUSE, UPLOADED, JAVASCRIPT, WASM, HTTP, DIAL_IN)}
UPLOADS: Final = {kind.language: kind for kind in KINDS.values() if kind.language}
"""By language."""


def queue_for(table: Iterable[Kind]) -> Queue:
    return "http" if any(kind.queue == "http" for kind in table) else "play"


def can_duplicate(table: Iterable[Kind]) -> bool:
    """Whether each deal may be played again from every seat."""
    return not any(kind.remembers_deals for kind in table)
