"""A model that costs nothing to build, for testing the cache. Run it to use the entry."""

import os
import sys
import time
from pathlib import Path

from sgec_cli.models.cache import cached


def build(entry, log):
    """Note the builder's process, and stop half way for as long as `<log>.hold` exists."""
    (entry / "first").write_text("one")
    with Path(log).open("a") as file:
        print(os.getpid(), file=file)
    while Path(f"{log}.hold").exists():
        time.sleep(0.02)
    (entry / "second").write_text("two")


if __name__ == "__main__":
    entry = cached(sys.argv[1], "cheap_model:build", sys.argv[2])
    print((entry / "first").read_text(), (entry / "second").read_text())
