"""The commands of docs/papers.md, on the example recordings."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, SGEC

PAGE = (ROOT / "docs/papers.md").read_text(encoding="utf-8")
COMMANDS = [text.replace("\\|", "|") for text in re.findall(r"`(sgec [^`]*dev\.jsonl)`", PAGE)]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_prints_figures(command):
    path = f"{Path(SGEC).parent}{os.pathsep}{os.environ['PATH']}"
    output = subprocess.check_output(
        ["bash", "-o", "pipefail", "-c", command.replace("dev.jsonl", "references.jsonl")],
        cwd=EXAMPLES,
        env=os.environ | {"PATH": path},
        text=True,
    )
    assert re.search(r"\d\.\d", output) or '"tags":"OOOO' in output


def test_the_page_has_its_commands():
    assert len(COMMANDS) == 7
