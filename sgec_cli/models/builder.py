"""The process in which a cache entry is built. Its standard output is the reason for a failure."""

import os
import signal
import sys
import threading
from pathlib import Path
from pkgutil import resolve_name

from sgec_cli.errors import SgecError


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(builder: str, folder: str, *arguments: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    reasons = os.dup(1)
    os.dup2(2, 1)  # what libraries print is progress, not data
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        resolve_name(builder)(Path(folder), *arguments)
    except Exception as failure:
        subject = arguments[0] if arguments else "a model"
        unexpected = f"cannot prepare {subject}: {type(failure).__name__}: {failure}"
        os.write(reasons, (str(failure) if isinstance(failure, SgecError) else unexpected).encode())
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
