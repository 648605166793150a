"""Greedy decoding through torch, for a GPU."""

from itertools import islice
from typing import Any

import torch
from transformers import GenerationConfig

from sgec_cli.gec.generator import Output
from sgec_cli.gec.prompting import longest_output
from sgec_cli.models.networks import padded_inputs


class TorchGenerator:
    def __init__(self, network: Any, batch_size: int = 64) -> None:
        # A published model may ask for beams or sampling; only its special tokens are kept.
        own = network.generation_config
        special = ("decoder_start_token_id", "eos_token_id", "pad_token_id")
        network.generation_config = GenerationConfig(**{key: getattr(own, key) for key in special})
        self._network = network
        self._batch_size = batch_size

    def generate(self, sources: list[list[int]]) -> list[Output]:
        order = iter(sorted(range(len(sources)), key=lambda i: len(sources[i])))
        outputs: dict[int, Output] = {}
        while batch := list(islice(order, self._batch_size)):
            outputs.update(zip(batch, self._decode([sources[i] for i in batch]), strict=True))
        return [outputs[i] for i in range(len(sources))]

    def _decode(self, sources: list[list[int]]) -> list[Output]:
        scores = []

        def note(_: Any, logits: Any) -> Any:
            scores.append(logits.log_softmax(-1).amax(-1))
            return logits

        sequences = self._network.generate(
            **padded_inputs(sources, self._network),
            max_new_tokens=longest_output(max(map(len, sources))),
            logits_processor=[note],
        )
        end = self._network.generation_config.eos_token_id
        outputs = []
        for ids, row in zip(
            sequences[:, 1:].tolist(), torch.stack(scores, 1).tolist(), strict=True
        ):
            length = ids.index(end) + 1 if end in ids else len(ids)
            outputs.append(Output(ids[:length], row[:length], end in ids))
        return outputs
