"""Fuzz a parser with atheris (`pip install atheris`).

    python tests/fuzz/fuzz_parsers.py m2 -max_total_time=60

Further arguments go to libFuzzer. An input that fails is saved in the working directory; pass its
path after the parser's name to run it again.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent))

with atheris.instrument_imports(include=["sgec_cli"]):
    from parser_targets import TARGETS

    from sgec_cli.errors import SgecError


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"name a parser: {' '.join(TARGETS)}")
    target, seeds = TARGETS[sys.argv[1]]

    def run(data):
        with suppress(SgecError):
            target(data)

    arguments = ["-timeout=10", *sys.argv[2:]]
    if all(argument.startswith("-") for argument in arguments):
        corpus = tempfile.mkdtemp(prefix="sgec-fuzz-")
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed.encode())
        arguments.append(corpus)
    atheris.Setup([sys.argv[0], *arguments], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
