"""Vosk: Kaldi's hybrid recognisers, from a model folder."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from sgec_cli.asr.engine import SAMPLE_RATE, Recognition, Samples
from sgec_cli.errors import SgecError
from sgec_cli.records.record import Word
from sgec_cli.settings import Settings


class VoskRecogniser:
    max_seconds = 60.0

    def __init__(self, settings: Settings) -> None:
        try:
            import vosk
        except ImportError:
            raise SgecError("a Vosk model needs Vosk: pip install 'sgec[vosk]'") from None
        if settings.transcribe.lm:
            raise SgecError("--lm does not apply to Vosk, whose language model is in its folder")
        self._vosk = vosk
        self._name = settings.transcribe.model
        self._lm_scale = settings.transcribe.lm_scale
        self._pool = ThreadPoolExecutor(settings.cores)
        vosk.SetLogLevel(-1)
        folder = Path(self._name).absolute()
        with tempfile.TemporaryDirectory() as view:
            _link_with_options(folder, Path(view), _options(folder, self._lm_scale))
            try:
                self._model = vosk.Model(view)
            except Exception:  # Vosk raises nothing narrower
                raise SgecError(f"Vosk cannot load {self._name}; is the folder whole?") from None

    def describe(self) -> dict[str, Any]:
        return {"engine": "vosk", "model": self._name, "lm_scale": self._lm_scale or 1.0}

    def recognise(self, chunks: list[Samples]) -> list[Recognition]:
        return list(self._pool.map(self._recognise, chunks))

    def _recognise(self, chunk: Samples) -> Recognition:
        # A new one for each chunk, since it adapts to the speaker that it has heard.
        decoder = self._vosk.KaldiRecognizer(self._model, SAMPLE_RATE)
        decoder.SetWords(True)
        decoder.AcceptWaveform((np.clip(chunk, -1, 1) * 32767).astype("<i2").tobytes())
        words: list[Word] = [
            {"word": w["word"], "start": w["start"], "end": w["end"], "confidence": w["conf"]}
            for w in json.loads(decoder.FinalResult()).get("result", [])
            if not w["word"].startswith(("[", "<"))  # [unk], [noise]
        ]
        return Recognition(words)


def _options(folder: Path, lm_scale: float | None) -> dict[str, str]:
    """Per configuration file, a line to add. Kaldi takes an option's last value."""
    decoding = Path("conf/model.conf")
    features = "conf/" if (folder / "conf").is_dir() else ""
    # Kaldi adds random noise by default, so that no two runs would agree.
    options = {f"{features}{name}.conf": "--dither=0" for name in ("mfcc", "fbank")}
    if lm_scale is not None:
        if not 0.01 <= lm_scale <= 100:
            raise SgecError("for Vosk, --lm-scale must be between 0.01 and 100")
        if not (folder / decoding).is_file():
            raise SgecError(f"--lm-scale needs a Vosk model that has {decoding}")
        # Kaldi weighs the audio against the language model, not the other way round.
        options[decoding.as_posix()] = f"--acoustic-scale={1 / lm_scale}"
    return options


def _link_with_options(folder: Path, view: Path, options: dict[str, str]) -> None:
    """Mirror the folder in links. Vosk reads options from nowhere else, and it is the user's."""
    for source in [*folder.iterdir(), *folder.glob("conf/*")]:
        name = source.relative_to(folder).as_posix()
        if name == "conf":
            (view / name).mkdir()
        elif name in options:
            (view / name).write_bytes(source.read_bytes() + f"\n{options[name]}\n".encode())
        else:
            (view / name).symlink_to(source, source.is_dir())
