"""What the decoder needs to know about a Parakeet model, whichever library runs it."""

import json
from pathlib import Path
from typing import Any

from msgspec import Struct

from sgec_cli.errors import SgecError

# The longest input, in encoder frames (32 s). The converted model has positions up to here.
MAX_FRAMES = 400


class Description(Struct, frozen=True):
    pieces: list[str]
    blank: int
    mel_bins: int
    durations: list[int]
    """The numbers of frames that a TDT model may skip, from 0 up; empty for CTC."""
    state_size: int


def read_config(folder: Path) -> dict[str, Any]:
    """The model's config.json, if it is of a kind that this engine computes correctly."""
    config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
    encoder = config.get("encoder_config", {})
    durations = config.get("durations", [])
    if (
        config.get("model_type") not in ("parakeet_tdt", "parakeet_ctc")
        or config.get("hidden_act", "relu") != "relu"
        or durations != list(range(len(durations)))
        or encoder.get("hidden_act") != "silu"
        or encoder.get("subsampling_factor") != 8
        or encoder.get("subsampling_conv_stride") != 2
    ):
        raise SgecError(
            f"the model in {folder} is not laid out like nvidia/parakeet-tdt-0.6b-v3 or "
            "nvidia/parakeet-ctc-0.6b. Check --model."
        )
    if not (folder / "tokenizer.json").is_file():
        raise SgecError(f"the model in {folder} has no tokenizer.json")
    return config


def describe_folder(folder: Path) -> Description:
    from tokenizers import Tokenizer

    config = read_config(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    layers, width = config.get("num_decoder_layers", 0), config.get("decoder_hidden_size", 0)
    return Description(
        pieces=[tokenizer.id_to_token(token) or "<unk>" for token in range(config["vocab_size"])],
        blank=config.get("blank_token_id", config["pad_token_id"]),
        mel_bins=config["encoder_config"]["num_mel_bins"],
        durations=config.get("durations", []),
        state_size=(1 + 2 * layers) * width,
    )
