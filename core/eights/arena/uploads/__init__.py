"""Private: uploaded strategies, from the bytes that were sent to a player at the table."""

from eights.arena.uploads.bundle import Bundle, BundleError, BundleLimits, read_bundle, read_path, zip_folder

__all__ = ["Bundle", "BundleError", "BundleLimits", "read_bundle", "read_path", "zip_folder"]
