"""Private: uploaded strategies, from the bytes that were sent to a player at the table.

reading    makes a bundle of an upload, and runs none of it
host       the trusted side of a sandbox, in a worker
guest      the other side, which runs beside a stranger's code
local      runs one in its author's own process instead
python     all that is only about that language; so too `javascript` and `wasm`
common     what those share: a bundle, the table of languages, limits, and how host and guest talk
"""

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.compiled import user_cache
from eights.arena.uploads.common.failures import ON_LOADING, Failure
from eights.arena.uploads.common.languages import LANGUAGES, PYTHON, Language
from eights.arena.uploads.common.limits import MEGABYTE
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.host.bot import UploadedBot
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.memory import process_memory, table_memory
from eights.arena.uploads.host.reuse import IdleProcesses, Loan
from eights.arena.uploads.local import LocalBot, LocalGames
from eights.arena.uploads.reading.archives import zip_folder
from eights.arena.uploads.reading.bundles import read_bundle, read_path
from eights.arena.uploads.reading.limits import BundleError, BundleLimits
from eights.arena.uploads.sandbox import Sandbox

__all__ = [
    "LANGUAGES",
    "MEGABYTE",
    "ON_LOADING",
    "PYTHON",
    "Bundle",
    "BundleError",
    "BundleLimits",
    "Failure",
    "IdleProcesses",
    "Language",
    "Loan",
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
    "user_cache",
    "zip_folder",
]
