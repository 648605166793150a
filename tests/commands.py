"""Running the real `sgec` command."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SGEC = str(Path(sys.executable).with_name("sgec"))


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def sgec(*arguments, stdin="", status=0, env=None, cwd=None):
    """Run a command on text, bytes or a list of records, and check its exit status."""
    if isinstance(stdin, list):
        stdin = jsonl(stdin)
    done = subprocess.run(
        [SGEC, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        cwd=cwd,
        timeout=1800,
    )
    result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert "Traceback" not in result.stderr, result.stderr
    assert result.status == status, result.stderr
    return result
