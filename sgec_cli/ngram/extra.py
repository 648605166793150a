"""Importing the libraries of the `nus` extra, or saying how to install them."""

import importlib
import sys
from types import ModuleType

from sgec_cli.errors import SgecError

_DEBIAN = "sudo apt-get install build-essential cmake python3-dev aspell aspell-en libaspell-dev"
_MAC = "brew install cmake aspell"
INSTALL_COMMAND = f"{_MAC if sys.platform == 'darwin' else _DEBIAN} && pip install 'sgec[nus]'"


def import_extra(name: str) -> ModuleType:
    """Import `kenlm` or `aspell`."""
    try:
        return importlib.import_module(name)
    except ImportError as failure:
        raise SgecError(
            f"this needs {name}, from the optional extra sgec[nus] ({failure}). "
            f"Install it with:\n  {INSTALL_COMMAND}"
        ) from None
