"""Importing libraries that would drag torch in with them."""

import importlib
import sys
import threading
from types import ModuleType

_HEAVY = ("torch", "transformers")
_lock = threading.RLock()


def import_without_torch(name: str) -> ModuleType:
    """Import a module while torch and transformers look uninstalled.

    spaCy and CTranslate2 import both whenever they can, which costs seconds, and need neither
    for inference.
    """
    with _lock:
        hidden = [heavy for heavy in _HEAVY if heavy not in sys.modules]
        sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
        try:
            return importlib.import_module(name)
        finally:
            for heavy in hidden:
                del sys.modules[heavy]
