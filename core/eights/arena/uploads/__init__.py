"""Private: uploaded strategies, from the bytes that were sent to a player at the table.

In any process:     bundle, text
In a worker:        player > process > watch, sandbox > launcher; proof
In the sandbox:     fork_server > seal, child > meter; wire is what both sides speak
Around a strategy:  runtime > loader, files, generators, mishaps, output; used by child and by local
"""

from eights.arena.uploads.bundle import (
    MEGABYTE,
    Bundle,
    BundleError,
    BundleLimits,
    read_bundle,
    read_path,
    zip_folder,
)
from eights.arena.uploads.launcher import SandboxUnavailable
from eights.arena.uploads.local import LocalBot, LocalGames
from eights.arena.uploads.mishaps import ON_LOADING, Mishap
from eights.arena.uploads.player import UploadedBot
from eights.arena.uploads.sandbox import Sandbox

__all__ = [
    "MEGABYTE",
    "ON_LOADING",
    "Bundle",
    "BundleError",
    "BundleLimits",
    "LocalBot",
    "LocalGames",
    "Mishap",
    "Sandbox",
    "SandboxUnavailable",
    "UploadedBot",
    "read_bundle",
    "read_path",
    "zip_folder",
]
