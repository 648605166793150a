"""Telling glibc to keep freed memory. Elsewhere, nothing happens."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


def keep_freed_memory(megabytes: int) -> None:
    """By default a large tensor goes back to the system, and the next step faults it in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_TRIM_THRESHOLD, megabytes << 20)
        libc.mallopt(_MMAP_THRESHOLD, 32 << 20)  # the most that it accepts
