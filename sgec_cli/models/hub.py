"""Getting a published model's files. Only builders and training call this."""

from collections.abc import Sequence
from pathlib import Path

from sgec_cli.errors import SgecError

_SMALL_FILES = ("*.json", "*.txt", "*.model")


def fetch(name: str, revision: str | None = None, patterns: Sequence[str] | None = None) -> Path:
    """The folder that holds a model: `name` itself, or its download from huggingface.co."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import errors, snapshot_download

    def download(wanted: Sequence[str]) -> Path:
        return Path(snapshot_download(name, revision=revision, allow_patterns=list(wanted)))

    try:
        folder = download(patterns or (*_SMALL_FILES, "model*.safetensors"))
        if not patterns and not any(folder.glob("*.safetensors")):
            folder = download(["pytorch_model*.bin"])
    except (errors.HFValidationError, errors.HfHubHTTPError) as failure:
        raise SgecError(
            f"the model {name!r} is not a folder, and huggingface.co does not offer it "
            f"({str(failure).splitlines()[0]}). Check --model."
        ) from None
    except (errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled):
        raise SgecError(
            f"the model {name!r} is not a folder, is not cached and could not be downloaded. "
            "Check the name, and run `sgec models fetch` once while online."
        ) from None
    return folder
