"""Takes from a process everything but computing, and talking on the one socket it already has. Linux only."""

import ctypes
import errno
import mmap
import os
import resource
import signal
from collections.abc import Iterable
from pathlib import Path

import py_landlock

from eights.arena.uploads.common.limits import MEGABYTE, MEMORY_LIMIT_MB
from eights.arena.uploads.common.wire import libc, memory_file

# `close` is left out: the socket then ends only when the process does, and its exit status tells the truth.
_ALLOWED_CALLS = """
    read write writev lseek brk munmap mprotect sched_yield getpid gettid getrandom
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer restart_syscall exit exit_group
    nanosleep gettimeofday time
    """.split()  # noqa: SIM905
_OWN_CLOCKS = range(8)
"""Other numbers name the CPU clocks of other processes."""

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_BPF_INSTRUCTION_BYTES = 8
_CAPABILITY_VERSION_3 = 0x20080522
_MAP_NORESERVE = 0x4000
_MREMAP_MAYMOVE = 1
_MADV_FREE = 8
_PRIVATE_FUTEX_CALLS = (128, 129, 137, 393)
"""Wait, wake and the two timed waits. A futex that isn't private could signal to another sandbox."""


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Seal:
    """Made once, in the fork server; what every child would do alike is done here, and inherited."""

    def __init__(self, absent_calls: Iterable[str] = ()) -> None:
        """`absent_calls` are refused as if the kernel had none such, rather than as forbidden."""
        self._instructions = _compile_filter(absent_calls)
        self._program = _FilterProgram(len(self._instructions) // _BPF_INSTRUCTION_BYTES, self._instructions)
        self._has_landlock = _has_landlock()
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
        self._address_space = in_use + MEMORY_LIMIT_MB * MEGABYTE
        self._server = os.getpid()
        _limit(resource.RLIMIT_CORE, 0)
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _drop_capabilities()

    def apply(self, board_bytes: int) -> None:
        """Seals the calling child for good, or raises OSError. Its board doesn't count as its memory."""
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self._server:
            raise OSError("the fork server has gone")
        if self._has_landlock:
            py_landlock.Landlock(strict=False).apply()  # With no rules, it refuses all that it can.
        _limit(resource.RLIMIT_AS, self._address_space + board_bytes)
        for nothing in (resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC, resource.RLIMIT_NOFILE):
            _limit(nothing, 0)
        _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._program))


def _has_landlock() -> bool:
    """Landlock is a second wall behind the filter, where the kernel has it."""
    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return False
    return True


def _compile_filter(absent_calls: Iterable[str]) -> bytes:
    try:
        import pyseccomp as seccomp
    except (RuntimeError, OSError) as error:
        raise OSError(
            "libseccomp is missing. Install it (Debian and Ubuntu: apt install libseccomp2; "
            "Fedora: dnf install libseccomp; Alpine: apk add libseccomp)"
        ) from error

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for call in _ALLOWED_CALLS:
        rules.add_rule(seccomp.ALLOW, call)
    for call in ("clock_gettime", "clock_getres", "clock_nanosleep"):
        rules.add_rule(seccomp.ALLOW, call, seccomp.Arg(0, seccomp.LT, _OWN_CLOCKS.stop))
    for operation in _PRIVATE_FUTEX_CALLS:
        rules.add_rule(seccomp.ALLOW, "futex", seccomp.Arg(1, seccomp.EQ, operation))
    # Only private memory, placed by the kernel: shared pages and page tables would escape the memory limit.
    private = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    for flags in (private, private | _MAP_NORESERVE):
        rules.add_rule(
            seccomp.ALLOW, "mmap", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(3, seccomp.EQ, flags)
        )
    rules.add_rule(seccomp.ALLOW, "mremap", seccomp.Arg(3, seccomp.LE, _MREMAP_MAYMOVE))
    rules.add_rule(seccomp.ALLOW, "madvise", seccomp.Arg(2, seccomp.LE, _MADV_FREE))
    for call in absent_calls:
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), call)
    with memory_file(b"filter") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def _limit(kind: int, value: int) -> None:
    _, hard = resource.getrlimit(kind)
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _drop_capabilities() -> None:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    none = (ctypes.c_uint32 * 6)()
    _checked("capset", libc().capset(header, none))


def _prctl(option: int, first: int, second: int = 0) -> None:
    _checked(f"prctl {option}", libc().prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def _checked(call: str, result: int) -> None:
    if result != 0:
        raise OSError(f"the kernel refused {call}: {os.strerror(ctypes.get_errno())}")
