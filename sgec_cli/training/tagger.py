"""Training the disfluency tagger."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from msgspec.structs import replace
from safetensors.torch import load_file, save_file
from torch.nn import functional

from sgec_cli.disfluency.encoding import WordEncoder
from sgec_cli.models.networks import padded, padded_inputs, torch_device
from sgec_cli.models.trained import HEAD_FILE, Card, locate
from sgec_cli.training.adapters import save_trained, trainable
from sgec_cli.training.loop import WIDTH_STEP, fit
from sgec_cli.training.options import TrainingOptions
from sgec_cli.training.tagged import DISFLUENT, Tagged

_IGNORED = -100
_PAPER_HEAD = (768, 128)
# Sentence ends are vaguer than disfluencies, and must not crowd them out.
_END_WEIGHT = 0.5


class Example(NamedTuple):
    """Per token: its id, its tag's index and whether a sentence ends there."""

    ids: list[int]
    tags: list[int]
    ends: list[int]

    @property
    def lengths(self) -> tuple[int, ...]:
        return (len(self.ids),)


def train_tagger(
    texts: Sequence[Tagged], dev: Sequence[Tagged], options: TrainingOptions, paper_head: bool
) -> None:
    """A base that `train` wrote keeps its own head."""
    device = torch_device(options.device)
    network, tokenizer, card = trainable(options, "disfluency", device)
    if card.tags:
        head = _saved_head(Path(locate(options.base, "disfluency")))
    else:
        has_ends = any(text.ends for text in texts)
        card = replace(card, tags="OS" if paper_head else "OFRS", sentence_ends=has_ends)
        hidden = _PAPER_HEAD if paper_head else ()
        head = _head([network.config.hidden_size, *hidden, len(card.tags) + has_ends])
    classes = len(card.tags)

    def loss(batch: list[Example]) -> Any:
        inputs = padded_inputs([example.ids for example in batch], network, WIDTH_STEP)
        logits = head(network(**inputs).last_hidden_state).float()
        tags = padded([example.tags for example in batch], _IGNORED, device, WIDTH_STEP)
        total = _tag_loss(logits[..., :classes], tags)
        if card.sentence_ends and head.training:
            ends = padded([example.ends for example in batch], _IGNORED, device, WIDTH_STEP)
            end_loss = functional.binary_cross_entropy_with_logits(
                logits[..., classes], (ends == 1).float(), ends != _IGNORED, reduction="sum"
            )
            total = total + _END_WEIGHT * end_loss
        return total / (tags != _IGNORED).sum()

    encoder = WordEncoder(tokenizer.backend_tokenizer)
    examples, dev_examples = ([_example(t, encoder, card) for t in part] for part in (texts, dev))
    fit(torch.nn.ModuleList([network, head.to(device)]), loss, examples, dev_examples, options)
    save_file(head.cpu().state_dict(), options.output / HEAD_FILE)
    save_trained(network, tokenizer, card, options.output)


def _tag_loss(logits: Any, tags: Any) -> Any:
    """Cross-entropy, with one more class after the last that stands for "any but fluent"."""
    scores = logits.log_softmax(-1)
    scores = torch.cat([scores, scores[..., 1:].logsumexp(-1, keepdim=True)], -1)
    return functional.nll_loss(scores.flatten(0, 1), tags.flatten(), reduction="sum")


def _head(sizes: list[int]) -> Any:
    layers: list[Any] = []
    for inputs, outputs in zip(sizes, sizes[1:], strict=False):
        layers += [torch.nn.Linear(inputs, outputs), torch.nn.ReLU()]
    return torch.nn.Sequential(*layers[:-1])


def _saved_head(folder: Path) -> Any:
    state = load_file(folder / HEAD_FILE)
    shapes = [state[f"{i}.weight"].shape for i in range(0, len(state), 2)]
    head = _head([shapes[0][1], *(shape[0] for shape in shapes)])
    head.load_state_dict(state)
    return head


def _example(text: Tagged, encoder: WordEncoder, card: Card) -> Example:
    ids, positions = encoder.encode(text.words)
    tags, ends = [_IGNORED] * len(ids), [_IGNORED] * len(ids)
    for index, (position, tag) in enumerate(zip(positions, text.tags, strict=True)):
        tags[position] = (card.tags + DISFLUENT).index(tag if tag in card.tags else DISFLUENT)
        if text.ends is not None and tag == "O":
            ends[position] = int(index in text.ends)
    return Example(ids, tags, ends)
