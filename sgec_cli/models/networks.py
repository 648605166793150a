"""The text models in torch: for training, for conversion and for `--device cuda`."""

import warnings
from pathlib import Path
from typing import Any

import torch
import transformers

from sgec_cli.errors import SgecError
from sgec_cli.models.hub import fetch
from sgec_cli.models.trained import PINNED, Card, Kind, locate, read_card

_LOADERS = {"disfluency": transformers.AutoModel, "correct": transformers.AutoModelForSeq2SeqLM}


def load_network(model: str | None, kind: Kind) -> tuple[Any, Any, Card]:
    """The network, its tokenizer and its card. An adapter stays attached, and trainable."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = locate(model, kind)
    card = read_card(Path(name), kind) or Card(kind=kind)
    folder = fetch(card.base, card.revision) if card.base else fetch(name, PINNED.get(name))
    try:
        network = _LOADERS[kind].from_pretrained(folder, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError) as failure:
        reason = str(failure).splitlines()[0]
        raise SgecError(f"{name!r} is not a model for `sgec {kind}`: {reason}") from None
    if card.base:
        from peft import PeftModel

        network = PeftModel.from_pretrained(network, name, is_trainable=True, torch_device="cpu")
    return network, tokenizer, card


def load_merged(model: str | None, kind: Kind) -> tuple[Any, Any, Card]:
    """As `load_network`, ready for inference."""
    network, tokenizer, card = load_network(model, kind)
    return merged(network, card).eval().requires_grad_(False), tokenizer, card


def merged(network: Any, card: Card) -> Any:
    """The network with its adapter, if it has one, folded into its weights."""
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Input and output embeddings"
        )  # flan-t5's never were tied
        return network.merge_and_unload() if card.base else network


def torch_device(name: str) -> Any:
    """`auto` is a GPU where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise SgecError("--device cuda needs an NVIDIA GPU and a CUDA build of torch")
    return torch.device(name)


def padded(rows: list[list[int]], filler: int, device: Any, multiple: int = 1) -> Any:
    """The rows as one tensor, its width rounded up to `multiple`."""
    width = -(-max(map(len, rows)) // multiple) * multiple
    tensor = torch.tensor([row + [filler] * (width - len(row)) for row in rows])
    return tensor.to(device, non_blocking=True)


def padded_inputs(rows: list[list[int]], network: Any, multiple: int = 1) -> dict[str, Any]:
    ids = padded(rows, -1, network.device, multiple)
    padding = ids < 0
    return {
        "input_ids": ids.masked_fill(padding, network.config.pad_token_id or 0),
        "attention_mask": (~padding).long(),
    }
