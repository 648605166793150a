"""All settings of the cascade, and the file that `tune` writes and `--config` reads."""

import os
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from sgec_cli.asr.settings import TranscribeSettings
from sgec_cli.disfluency.settings import DisfluencySettings
from sgec_cli.errors import SgecError
from sgec_cli.feedback.settings import FilterSettings
from sgec_cli.gec.settings import CorrectSettings

FORMAT_VERSION = 1


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    format_version: int = FORMAT_VERSION
    device: Literal["cpu", "cuda"] = "cpu"
    threads: int = 0
    transcribe: TranscribeSettings = TranscribeSettings()
    disfluency: DisfluencySettings = DisfluencySettings()
    correct: CorrectSettings = CorrectSettings()
    filter: FilterSettings = FilterSettings()

    @property
    def cores(self) -> int:
        """How many threads may compute at once."""
        if self.threads:
            return self.threads
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    def changed(self, changes: dict[str, Any]) -> "Settings":
        """A checked copy; `changes` is nested as the settings file is."""
        merged = msgspec.to_builtins(self)
        for key, value in changes.items():
            nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if nested else value
        try:
            return msgspec.convert(merged, Settings)
        except msgspec.ValidationError as failure:
            raise SgecError(f"wrong setting: {failure}") from None


def load_settings(path: Path) -> Settings:
    """Read a TOML settings file. What it leaves out keeps its default."""
    import tomllib

    try:
        changes = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if changes.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise SgecError("it is in a later format; upgrade sgec")
        return Settings().changed(changes)
    except (OSError, ValueError, SgecError) as failure:
        raise SgecError(f"cannot use the settings file {path}: {failure}") from None
