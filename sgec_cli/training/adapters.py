"""Making a network trainable and fast, and saving what was trained."""

import json
from pathlib import Path
from typing import Any

import torch
from msgspec.structs import replace
from peft import LoraConfig, PeftModel, get_peft_model

from sgec_cli.models.allocator import keep_freed_memory
from sgec_cli.models.networks import load_network, merged
from sgec_cli.models.trained import PINNED, Card, Kind, write_card
from sgec_cli.training.options import TrainingOptions


def trainable(options: TrainingOptions, kind: Kind, device: Any) -> tuple[Any, Any, Card]:
    """The base with a new adapter, or the adapter that it already has; at rank 0, all of it."""
    torch.manual_seed(options.seed)
    network, tokenizer, card = load_network(options.base, kind)
    if options.rank == 0:
        network = merged(network, card).requires_grad_(True)
        card = replace(card, base=None, revision=None)
    elif not card.base:
        lora = LoraConfig(r=options.rank, lora_alpha=options.rank, target_modules="all-linear")
        network = get_peft_model(network, lora)
        folder = Path(options.base)
        base = str(folder.resolve()) if folder.is_dir() else options.base
        card = replace(card, base=base, revision=PINNED.get(base))
    _set_dropout(network, options.dropout)
    return speed_up(network.to(device), device), tokenizer, card


def save_trained(network: Any, tokenizer: Any, card: Card, folder: Path) -> None:
    if isinstance(network, PeftModel):
        network.half().save_pretrained(folder, save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)  # peft's blank model card
        # peft records this machine's download folder, and lists modules in no fixed order.
        path = folder / "adapter_config.json"
        config = json.loads(path.read_text())
        config["base_model_name_or_path"] = card.base
        config["target_modules"] = sorted(config["target_modules"])
        path.write_text(json.dumps(config, indent=2) + "\n")
    else:
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    write_card(folder, card)


def has_bfloat16(device: Any) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def speed_up(network: Any, device: Any) -> Any:
    """Fuse T5's spelled-out operations, and store frozen matrices as they will be multiplied."""
    keep_freed_memory(2000)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles anew for every shape
    for parent in list(network.modules()):
        if hasattr(parent, "cast_input_dtype_enabled"):
            parent.cast_input_dtype_enabled = False  # peft's float32 copy; autocast undoes it
        for name, module in parent.named_children():
            match type(module).__name__:
                case "NewGELUActivation":
                    setattr(parent, name, torch.nn.GELU("tanh"))
                case "T5LayerNorm":
                    fused = torch.nn.RMSNorm(module.weight.shape, module.variance_epsilon)
                    fused.weight = module.weight
                    setattr(parent, name, fused)
        frozen = isinstance(parent, torch.nn.Linear) and not parent.weight.requires_grad
        if frozen and has_bfloat16(device):
            # A new parameter, so that an embedding tied to it stays in float32.
            parent.weight = torch.nn.Parameter(parent.weight.bfloat16(), False)
    return network


def _set_dropout(network: Any, rate: float) -> None:
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = rate
        elif isinstance(getattr(module, "dropout", None), float):
            module.dropout = rate
