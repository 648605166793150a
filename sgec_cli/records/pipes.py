"""Letting a command know that the sgec before it in a pipe failed.

A shell reports only the last status of a pipe, and to a reader a writer's death looks like the end
of its output. So sgec sets the sticky bit of the pipe that it writes to, and clears it when its
output is complete. That adds nothing to the data and holds even after a kill. Only Linux lets a
pipe's mode change; elsewhere these functions do nothing.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO

_STDOUT = 1


def mark_unfinished() -> bool:
    """Mark standard output. False if it is no pipe, or another writer has marked it."""
    with suppress(OSError):
        mode = os.fstat(_STDOUT).st_mode
        # A named pipe would keep the mark for its next user.
        anonymous = str(Path(f"/proc/self/fd/{_STDOUT}").readlink()).startswith("pipe:")
        if anonymous and not mode & stat.S_ISVTX:
            os.fchmod(_STDOUT, stat.S_IMODE(mode) | stat.S_ISVTX)
            return True
    return False


def mark_finished() -> None:
    with suppress(OSError):
        os.fchmod(_STDOUT, stat.S_IMODE(os.fstat(_STDOUT).st_mode) & ~stat.S_ISVTX)


def is_unfinished(stream: IO[bytes]) -> bool:
    """Whether an sgec command began writing to this pipe and has not completed."""
    try:
        mode = os.fstat(stream.fileno()).st_mode
    except (OSError, ValueError):
        return False
    return stat.S_ISFIFO(mode) and bool(mode & stat.S_ISVTX)
