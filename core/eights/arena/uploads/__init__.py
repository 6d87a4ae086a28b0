"""Private: uploaded strategies, from the bytes that were sent to a player at the table.

reading    makes a bundle of an upload, and runs none of it
host       the trusted side of a sandbox, in a worker
guest      the other side, which runs beside a stranger's code
python     all that is only about that language; each language has such a package
common     what those share: a bundle, the table of languages, limits, and how host and guest talk
"""

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import ON_LOADING, Failure
from eights.arena.uploads.common.limits import MEGABYTE
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.memory import process_memory, table_memory
from eights.arena.uploads.host.player import UploadedBot
from eights.arena.uploads.python.local import LocalBot, LocalGames
from eights.arena.uploads.reading.archives import zip_folder
from eights.arena.uploads.reading.bundles import read_bundle, read_path
from eights.arena.uploads.reading.limits import BundleError, BundleLimits
from eights.arena.uploads.sandbox import Sandbox

__all__ = [
    "MEGABYTE",
    "ON_LOADING",
    "Bundle",
    "BundleError",
    "BundleLimits",
    "Failure",
    "LocalBot",
    "LocalGames",
    "LoggedBot",
    "Sandbox",
    "SandboxUnavailable",
    "UploadedBot",
    "process_memory",
    "read_bundle",
    "read_path",
    "table_memory",
    "zip_folder",
]
