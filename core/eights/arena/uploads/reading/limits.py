"""How large an upload may be, and the error that refuses one."""

from dataclasses import dataclass

from eights.arena.uploads.common.limits import MEGABYTE


class BundleError(ValueError):
    """The upload can't be unpacked, or is past a limit. The message is for whoever sent it."""


class OverLimit(BundleError):
    """It is too large, or has too many files."""


@dataclass(frozen=True, slots=True)
class BundleLimits:
    upload_bytes: int = 20 * MEGABYTE
    unpacked_bytes: int = 50 * MEGABYTE
    files: int = 1000

    def check_upload(self, size: int) -> None:
        if size > self.upload_bytes:
            raise OverLimit(f"The upload is larger than the limit of {_size(self.upload_bytes)}.")

    def check_files(self, sizes: list[int]) -> None:
        if len(sizes) > self.files:
            raise OverLimit(f"The upload has more than the limit of {self.files} files.")
        if sum(sizes) > self.unpacked_bytes:
            raise OverLimit(f"The upload unpacks to more than the limit of {_size(self.unpacked_bytes)}.")


DEFAULT_LIMITS = BundleLimits()


def _size(count: int) -> str:
    return f"{count // MEGABYTE} MB" if count % MEGABYTE == 0 else f"{count:,} bytes"
