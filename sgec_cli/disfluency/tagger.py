"""Running the tagger over texts of any length."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from sgec_cli.disfluency.encoding import WINDOW_WORDS, WordEncoder
from sgec_cli.errors import SgecError
from sgec_cli.imports import import_without_torch
from sgec_cli.models.text_models import converted
from sgec_cli.models.trained import HEAD_FILE, Card, locate, read_card
from sgec_cli.settings import Settings

Floats = NDArray[np.float32]
# Rows of token ids, all of one length, to their hidden states.
Network = Callable[[list[list[int]]], Floats]
# Words at a window's edge are only context; the next window decides them.
_MARGIN = 12
_BATCH_TOKENS = 512


class Prediction(NamedTuple):
    """Per word: a probability for each of the card's tags, and the logit that a sentence ends."""

    tags: Floats
    ends: Floats | None


class Tagger:
    def __init__(self, settings: Settings) -> None:
        source = Path(locate(settings.disfluency.model, "disfluency"))
        if not read_card(source, "disfluency"):
            raise SgecError(f"{source} is not a folder that `sgec train disfluency` wrote")
        load = _load_int8 if settings.device == "cpu" else _load_torch
        self._network, tokenizer, self.card = load(settings)
        self._encoder = WordEncoder(tokenizer)
        head = load_file(source / HEAD_FILE)
        self._head = [(head[f"{i}.weight"], head[f"{i}.bias"]) for i in range(0, len(head), 2)]
        self._pool = ThreadPoolExecutor(settings.cores if settings.device == "cpu" else 1)

    def predict(self, texts: list[list[str]]) -> list[Prediction]:
        """Only windows of one length share a batch: padding would change the last digits."""
        windows = [(n, *span) for n, words in enumerate(texts) for span in _windows(len(words))]
        encoded = [self._encoder.encode(texts[n][seen]) for n, seen, _ in windows]
        batches = list(_same_length([ids for ids, _ in encoded]))
        states = self._pool.map(self._network, ([encoded[i][0] for i in b] for b in batches))
        logits = [np.empty((len(words), len(self._head[-1][1])), np.float32) for words in texts]
        for batch, batch_states in zip(batches, states, strict=True):
            for i, state in zip(batch, batch_states, strict=True):
                n, seen, decided = windows[i]
                positions = encoded[i][1][decided.start - seen.start : decided.stop - seen.start]
                logits[n][decided] = self._classify(state[positions])
        return [self._prediction(rows) for rows in logits]

    def _classify(self, values: Floats) -> Floats:
        for depth, (weight, bias) in enumerate(self._head):
            values = (np.maximum(values, 0) if depth else values) @ weight.T + bias
        return values

    def _prediction(self, logits: Floats) -> Prediction:
        tags = logits[:, : len(self.card.tags)]
        odds = np.exp(tags - tags.max(1, keepdims=True))
        ends = logits[:, -1] if self.card.sentence_ends else None
        return Prediction(odds / odds.sum(1, keepdims=True), ends)


def _windows(count: int) -> Iterator[tuple[slice, slice]]:
    """The words that each window sees, and those that it decides."""
    done = 0
    while done < count:
        first = max(min(done - _MARGIN, count - WINDOW_WORDS), 0)
        last = min(first + WINDOW_WORDS, count)
        stop = last if last == count else last - _MARGIN
        yield slice(first, last), slice(done, stop)
        done = stop


def _same_length(rows: list[list[int]]) -> Iterator[list[int]]:
    order = sorted(range(len(rows)), key=lambda i: len(rows[i]))
    for length, group in groupby(order, key=lambda i: len(rows[i])):
        while batch := list(islice(group, max(_BATCH_TOKENS // length, 1))):
            yield batch


def _load_int8(settings: Settings) -> tuple[Network, Tokenizer, Card]:
    folder, tokenizer, card = converted(settings.disfluency.model, "disfluency")
    encoder = import_without_torch("ctranslate2").Encoder(
        str(folder / "int8"), compute_type="int8", inter_threads=settings.cores, intra_threads=1
    )
    return lambda rows: np.array(encoder.forward_batch(rows).last_hidden_state), tokenizer, card


def _load_torch(settings: Settings) -> tuple[Network, Tokenizer, Card]:
    from sgec_cli.models.networks import load_merged, padded_inputs, torch_device

    device = torch_device(settings.device)
    network, tokenizer, card = load_merged(settings.disfluency.model, "disfluency")
    network.to(device)

    def run(rows: list[list[int]]) -> Floats:
        return np.asarray(network(**padded_inputs(rows, network)).last_hidden_state.cpu())

    return run, tokenizer.backend_tokenizer, card
