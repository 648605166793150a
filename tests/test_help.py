"""The help texts, and the reference that is made from them."""

import runpy
import subprocess
import sys

from commands import ROOT

HEAVY = {"numpy", "onnxruntime", "ctranslate2", "spacy", "torch", "transformers", "av"}


def imported_by(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return set(done.stdout.decode().split())


def test_the_command_reference_is_current():
    maker = runpy.run_path(str(ROOT / "docs/make_commands.py"))
    written = maker["PAGE"].read_text(encoding="utf-8")
    assert written == maker["page"](), "run: python docs/make_commands.py"


def test_help_imports_nothing_heavy():
    assert not imported_by("import sgec_cli.cli.main") & {"msgspec", *HEAVY}
    assert not imported_by("import sgec_cli.cli.run; from sgec_cli import Pipeline") & HEAVY
