"""Fine-tuning a sequence-to-sequence corrector, on references or on a teacher's distributions."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from msgspec.structs import replace
from torch.nn import functional

from sgec_cli.errors import SgecError
from sgec_cli.gec.prompting import encode_sources
from sgec_cli.models.networks import load_merged, padded, padded_inputs, torch_device
from sgec_cli.models.trained import Card
from sgec_cli.training.adapters import save_trained, speed_up, trainable
from sgec_cli.training.loop import WIDTH_STEP, fit
from sgec_cli.training.options import Distillation, TrainingOptions
from sgec_cli.training.pairs import Pair

_LONGEST_TOKENS = 160
_IGNORED = -100
# A record's first sentence has no context, so the model must be as good without one.
_WITHOUT_CONTEXT = 0.5


class Example(NamedTuple):
    source: list[int]
    target: list[int]

    @property
    def lengths(self) -> tuple[int, ...]:
        return len(self.target), len(self.source)


def train_corrector(
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
    options: TrainingOptions,
    prompt: str | None = None,
    context_tokens: int | None = None,
    distillation: Distillation | None = None,
) -> None:
    """`prompt` and `context_tokens` default to those of the base, if `train` wrote it."""
    device = torch_device(options.device)
    network, tokenizer, card = trainable(options, "correct", device)
    if prompt is not None:
        card = replace(card, prompt=prompt)
    if context_tokens is not None:
        card = replace(card, context_tokens=context_tokens)
    teacher = _load_teacher(distillation.teacher, tokenizer, card, device) if distillation else None

    def loss(batch: list[Example]) -> Any:
        inputs = padded_inputs([example.source for example in batch], network, WIDTH_STEP)
        labels = padded([example.target for example in batch], _IGNORED, device, WIDTH_STEP)
        inputs["decoder_input_ids"] = network.prepare_decoder_input_ids_from_labels(labels)
        logits = network(**inputs, use_cache=False).logits.flatten(0, 1)
        labels = labels.flatten()
        cross_entropy = functional.cross_entropy(logits, labels, ignore_index=_IGNORED)
        if not (distillation and teacher and network.training):
            return cross_entropy
        with torch.no_grad():
            taught = teacher(**inputs, use_cache=False).logits.flatten(0, 1)
        divergence = _divergence(logits, taught, labels != _IGNORED, distillation.temperature)
        return distillation.kl_weight * divergence + (1 - distillation.kl_weight) * cross_entropy

    rng = random.Random(options.seed)
    varied = [pair._replace(context=_some_context(pair.context, rng)) for pair in pairs]
    examples = _examples(varied, tokenizer, card)
    fit(network, loss, examples, _examples(dev, tokenizer, card), options)
    save_trained(network, tokenizer, card, options.output)


def _load_teacher(name: str, tokenizer: Any, card: Card, device: Any) -> Any:
    teacher, teacher_tokenizer, teacher_card = load_merged(name, "correct")
    if teacher_tokenizer.get_vocab() != tokenizer.get_vocab() or teacher_card.prompt != card.prompt:
        raise SgecError("--teacher needs the same vocabulary and prompt as the model being trained")
    return speed_up(teacher.to(device), device)


def _divergence(logits: Any, taught: Any, counted: Any, temperature: float) -> Any:
    """The mean over tokens of KL(teacher, student)."""
    student = functional.log_softmax(logits.float() / temperature, -1)
    target = functional.softmax(taught.float() / temperature, -1)
    per_token = functional.kl_div(student, target, reduction="none").sum(-1)
    return (per_token * counted).sum() / counted.sum()


def _some_context(context: str, rng: random.Random) -> str:
    if not context or rng.random() < _WITHOUT_CONTEXT:
        return ""
    return " ".join(context.split()[-rng.randint(6, 45) :])


def _examples(pairs: Sequence[Pair], tokenizer: Any, card: Card) -> list[Example]:
    """Pairs that are too long, or whose answer the vocabulary cannot spell, are left out."""
    backend = tokenizer.backend_tokenizer
    sources = encode_sources(backend, card, [p.source for p in pairs], [p.context for p in pairs])
    targets = [e.ids for e in backend.encode_batch_fast([pair.corrected for pair in pairs])]
    unknown = tokenizer.unk_token_id
    return [
        Example(source, target)
        for source, target in zip(sources, targets, strict=True)
        if max(len(source), len(target)) <= _LONGEST_TOKENS and unknown not in target
    ]
