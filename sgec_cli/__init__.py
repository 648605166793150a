"""Spoken grammatical error correction."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sgec_cli.errors import RecordError, SgecError
    from sgec_cli.pipeline import Pipeline
    from sgec_cli.records.jsonl import read_strict
    from sgec_cli.records.record import Edit, Record, Word
    from sgec_cli.settings import Settings

__version__ = "0.1.0"
__all__ = [
    "Edit",
    "Pipeline",
    "Record",
    "RecordError",
    "Settings",
    "SgecError",
    "Word",
    "read_strict",
]

# Imported on first use, so that the command starts at once.
_MODULES = {
    "Edit": "records.record",
    "Pipeline": "pipeline",
    "Record": "records.record",
    "RecordError": "errors",
    "Settings": "settings",
    "SgecError": "errors",
    "Word": "records.record",
    "read_strict": "records.jsonl",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
