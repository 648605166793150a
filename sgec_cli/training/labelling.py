"""Self-training: a corrector writes the references of sentences that have none."""

from collections.abc import Iterator, Sequence

import torch

from sgec_cli.gec.generator import Output
from sgec_cli.gec.prompting import encode_sources
from sgec_cli.gec.torch_generator import TorchGenerator
from sgec_cli.models.networks import load_merged, torch_device
from sgec_cli.training.adapters import has_bfloat16, speed_up
from sgec_cli.training.pairs import Pair


def label(pairs: Sequence[Pair], model: str, device_name: str) -> Iterator[Pair]:
    """The pairs with the model's output as `corrected`, less those on which it ran away."""
    device = torch_device(device_name)
    network, tokenizer, card = load_merged(model, "correct")
    backend = tokenizer.backend_tokenizer
    sources = encode_sources(backend, card, [p.source for p in pairs], [p.context for p in pairs])
    batch_size = 1536 if device.type == "cuda" else 64
    generator = TorchGenerator(speed_up(network.to(device), device), batch_size)
    # Sentences of one length finish together, whatever their contexts.
    order = sorted(range(len(pairs)), key=lambda i: len(pairs[i].source))
    labelled: dict[int, Output] = {}
    for first in range(0, len(order), batch_size):
        batch = order[first : first + batch_size]
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            outputs = generator.generate([sources[i] for i in batch])
        labelled |= {i: output for i, output in zip(batch, outputs, strict=True) if output.finished}
    for i in sorted(labelled):
        yield pairs[i]._replace(corrected=backend.decode(labelled[i].ids).strip())
