"""Which engine serves a model."""

import json
from pathlib import Path
from pkgutil import resolve_name

from sgec_cli.asr.engine import Recogniser
from sgec_cli.asr.settings import DEFAULT_RECOGNISER
from sgec_cli.errors import SgecError
from sgec_cli.models.cache import cached, entry_name, folder_identity
from sgec_cli.settings import Settings

ENGINES = {
    "parakeet": "sgec_cli.asr.parakeet.engine:ParakeetRecogniser",
    "whisper": "sgec_cli.asr.whisper:WhisperRecogniser",
    "wav2vec2": "sgec_cli.asr.wav2vec2:Wav2Vec2Recogniser",
    "vosk": "sgec_cli.asr.vosk:VoskRecogniser",
}
_SUPPORTED = "--model takes a Parakeet, Whisper or wav2vec2-style CTC model, or a Vosk folder"


def load_recogniser(settings: Settings) -> Recogniser:
    model = settings.transcribe.model
    try:
        recogniser: Recogniser = resolve_name(ENGINES[engine_for(model)])(settings)
    except SgecError:
        raise
    except Exception as failure:  # each runtime has its own way of refusing a damaged file
        raise SgecError(
            f"cannot load the model {model!r}: {failure}. "
            "If the cache is damaged, `sgec models fetch` with the same options repairs it."
        ) from None
    return recogniser


def engine_for(model: str) -> str:
    """The engine's name. What a hub model is gets cached, so that later runs need no network."""
    if model and Path(model).is_dir():
        return _engine_for_folder(Path(model), model)
    if model == DEFAULT_RECOGNISER:
        return "parakeet"
    if Path(model).exists() or model.startswith((".", "/", "~")):
        raise SgecError(f"the model {model!r} is not a folder; {_SUPPORTED}")
    entry = cached(entry_name(f"{model}-kind", model), "sgec_cli.asr.engines:note_engine", model)
    return (entry / "engine.txt").read_text()


def converted(model: str, engine: str, builder: str) -> Path:
    """The cache entry that `builder` makes from a hub model, or from a folder as it is now."""
    files = folder_identity(Path(model)) if Path(model).is_dir() else []
    return cached(entry_name(model, engine, model, files), builder, model)


def refuse_language_model(settings: Settings, engine: str) -> None:
    if settings.transcribe.lm or settings.transcribe.lm_scale is not None:
        raise SgecError(f"--lm and --lm-scale do not apply to {engine}")


def note_engine(entry: Path, model: str) -> None:
    from sgec_cli.models.hub import fetch

    folder = fetch(model, patterns=["config.json"])
    (entry / "engine.txt").write_text(_engine_for_folder(folder, model))


def _engine_for_folder(folder: Path, model: str) -> str:
    if (folder / "am" / "final.mdl").exists() or (folder / "final.mdl").exists():
        return "vosk"
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        raise SgecError(f"the model {model!r} has no readable config.json; {_SUPPORTED}") from None
    kind = str(config.get("model_type", "unknown"))
    if kind.startswith("parakeet"):
        return "parakeet"
    # CTranslate2's own config.json has no model type.
    if kind == "whisper" or "alignment_heads" in config:
        return "whisper"
    if "conv_stride" in config and "ForCTC" in str(config.get("architectures")):
        return "wav2vec2"
    raise SgecError(f"the model {model!r} ({kind}) is no recogniser that sgec knows; {_SUPPORTED}")
