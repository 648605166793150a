"""The folder that `train` writes for a tagger or a corrector, and that `--model` reads."""

import zlib
from pathlib import Path
from typing import Literal

import msgspec

from sgec_cli.errors import SgecError

FORMAT_VERSION = 1
CARD_FILE = "sgec-model.json"
HEAD_FILE = "head.safetensors"
SHIPPED = Path(__file__).parent / "weights"
Kind = Literal["disfluency", "correct"]

# The commits of the base models that the shipped adapters were trained on.
PINNED = {
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}


class Card(msgspec.Struct, frozen=True, kw_only=True):
    """What a trained folder holds. With a `base` it is an adapter; without, a whole model."""

    format_version: int = FORMAT_VERSION
    kind: Kind
    base: str | None = None
    revision: str | None = None
    # A corrector's input: the text before each sentence, and how much earlier text follows it.
    prompt: str = ""
    context_tokens: int = 0
    # A tagger's outputs: one per letter, then one for "a sentence ends here" if it has that.
    tags: str = ""
    sentence_ends: bool = False
    # Names the weights, so that a confidence model can tell what it was fitted for.
    fingerprint: str = ""


def locate(name: str | None, kind: Kind) -> str:
    """The hub name or folder that a --model or --base value stands for."""
    return str(SHIPPED / kind) if name in (None, "shipped") else str(name)


def read_card(folder: Path, kind: Kind) -> Card | None:
    """The folder's card, or None if `train` did not write the folder."""
    path = folder / CARD_FILE
    if not path.is_file():
        return None
    try:
        fields = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict)
        if fields.get("format_version") != FORMAT_VERSION:
            raise SgecError(f"{folder} is in a model format that needs a later sgec")
        card = msgspec.convert(fields, Card)
    except (msgspec.MsgspecError, UnicodeError) as failure:
        raise SgecError(f"{path} is damaged: {failure}") from None
    if card.kind != kind:
        raise SgecError(f"{folder} holds a model for `sgec {card.kind}`, not for `sgec {kind}`")
    return card


def write_card(folder: Path, card: Card) -> None:
    """Complete a folder whose weights have been written."""
    checksum = 0
    for path in sorted(folder.glob("*.safetensors")):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    card = msgspec.structs.replace(card, fingerprint=f"{checksum:08x}")
    (folder / CARD_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(card)) + b"\n")
