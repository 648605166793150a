"""The folder that `sgec train nus` writes."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

import msgspec

from sgec_cli.errors import SgecError
from sgec_cli.gec.nus.classifier import Classifier

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[2] / "models" / "weights" / "nus"
MANIFEST = "nus.json"
WORDS = "words.txt"
SPELLING_WEIGHTS = "spelling.json"
ARPA = "lm.arpa"
BINARY = "lm.binary"


class _Manifest(msgspec.Struct):
    format_version: int


class ModelFolder:
    def __init__(self, path: str | Path | None = None) -> None:
        self.path = SHIPPED if path is None else Path(path)
        if not (self.path / MANIFEST).is_file():
            raise SgecError(f"{self.path} is not a folder from `sgec train nus`: no {MANIFEST}")
        with self._reading(MANIFEST) as file:
            version = msgspec.json.decode(file.read_bytes(), type=_Manifest).format_version
        if version != FORMAT_VERSION:
            raise SgecError(f"the model {self.path} is in a later format; upgrade sgec")

    @property
    def language_model(self) -> Path:
        """KenLM's binary form if someone has made it, as it loads at once."""
        return self.path / (BINARY if (self.path / BINARY).exists() else ARPA)

    def classifier(self, step: str) -> Classifier:
        with self._reading(f"{step}.npz") as file:
            return Classifier.load(file)

    def words(self) -> list[str]:
        with self._reading(WORDS) as file:
            return file.read_text(encoding="utf-8").split()

    def spelling_weights(self) -> dict[str, float]:
        with self._reading(SPELLING_WEIGHTS) as file:
            return msgspec.json.decode(file.read_bytes(), type=dict[str, float])

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.path / name
        except (OSError, ValueError, TypeError, EOFError, BadZipFile, zlib.error) as failure:
            raise SgecError(f"the model file {self.path / name} is unusable: {failure}") from None
