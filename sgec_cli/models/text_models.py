"""The tagger and the corrector as CTranslate2 runs them: merged, in int8, in the cache."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec
from tokenizers import Tokenizer

from sgec_cli.errors import SgecError
from sgec_cli.models.cache import cached, entry_name, folder_identity
from sgec_cli.models.trained import CARD_FILE, HEAD_FILE, SHIPPED, Card, Kind, locate, read_card

# Raise it when `convert` changes what it writes.
_CONVERSION = 1


class Converted(NamedTuple):
    folder: Path
    tokenizer: Tokenizer
    card: Card


def converted(model: str | None, kind: Kind) -> Converted:
    source = locate(model, kind)
    label, identity = source, cast(object, source)
    if Path(source).is_dir():
        source = str(Path(source).resolve())
        label, identity = Path(source).name, folder_identity(Path(source))
        card = read_card(Path(source), kind)
        if card and Path(source).parent == SHIPPED.resolve():
            identity = card  # every installation of these weights shares one conversion
    name = entry_name(f"sgec-{label}", kind, identity, _CONVERSION)
    folder = cached(name, f"{__name__}:convert", source, kind)
    card = read_card(folder, kind)
    assert card
    return Converted(folder, Tokenizer.from_file(str(folder / "tokenizer.json")), card)


def description(model: str | None, card: Card) -> dict[str, Any]:
    """How a record's `stages` names a text model."""
    known = {"model": model or "shipped", "base": card.base, "weights": card.fingerprint}
    return {key: value for key, value in known.items() if value}


def convert(folder: Path, source: str, kind: Kind) -> None:
    from ctranslate2.converters import TransformersConverter

    from sgec_cli.models.networks import load_merged

    network, tokenizer, card = load_merged(source, kind)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise SgecError(f"{source!r} has a tokenizer that the tokenizers library cannot run")

    class InMemory(TransformersConverter):
        def load_model(self, *args: Any, **kwargs: Any) -> Any:
            return network

        def load_tokenizer(self, *args: Any, **kwargs: Any) -> Any:
            return tokenizer

    network.config.save_pretrained(folder)
    InMemory(str(folder)).convert(str(folder / "int8"), quantization="int8")
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.no_truncation()
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / CARD_FILE).write_bytes(msgspec.json.encode(card))
    if kind == "disfluency":
        shutil.copyfile(Path(source) / HEAD_FILE, folder / HEAD_FILE)
