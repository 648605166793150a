"""Greedy decoding of token ids, with CTranslate2 in int8."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tokenizers import Tokenizer

from sgec_cli.gec.prompting import longest_output
from sgec_cli.imports import import_without_torch
from sgec_cli.models.allocator import keep_freed_memory

# Attention's keys and values take about 0.2 MB for each token of a batch.
_BATCH_TOKENS = 864
# Each step reads all the weights, so a few sentences cost a core no more than one does.
_SMALLEST_SHARE = 32
_WIDTH_STEP = 24


class Output(NamedTuple):
    """The tokens chosen, the end mark included if it was reached, and their log-probabilities."""

    ids: list[int]
    log_probabilities: list[float]
    finished: bool


class Generator(Protocol):
    def generate(self, sources: list[list[int]]) -> list[Output]: ...


class Int8Generator:
    """A sentence's result ignores its neighbours, to the last digit.

    Activations are quantised row by row, so only the padded width could matter: it decides the
    order of attention's sums. Each sentence is therefore always padded to the same width.
    """

    def __init__(self, folder: Path, tokenizer: Tokenizer, cores: int) -> None:
        self._tokenizer = tokenizer
        self._cores = cores
        self._pool = ThreadPoolExecutor(cores)
        self._translator = import_without_torch("ctranslate2").Translator(
            str(folder / "int8"), compute_type="int8", inter_threads=cores, intra_threads=1
        )
        keep_freed_memory(32)

    def generate(self, sources: list[list[int]]) -> list[Output]:
        share = max(-(-len(sources) // self._cores), _SMALLEST_SHARE)
        order = sorted(range(len(sources)), key=lambda i: -len(sources[i]))
        batches = []
        for width, group in groupby(order, key=lambda i: _width(sources[i])):
            size = min(share, max(_BATCH_TOKENS // width, 1))
            while batch := list(islice(group, size)):
                batches.append(batch)
        decoded = self._pool.map(self._decode, ([sources[i] for i in batch] for batch in batches))
        outputs = dict(zip(order, chain.from_iterable(decoded), strict=True))
        return [outputs[i] for i in range(len(sources))]

    def _decode(self, sources: list[list[int]]) -> list[Output]:
        """`sources` share a width, and the longest comes first."""
        rows = [[self._tokenizer.id_to_token(i) for i in source] for source in sources]
        limits = [longest_output(len(source)) for source in sources]
        if len(sources[0]) < _width(sources[0]):
            # CTranslate2 pads to the longest row, so a full-width one is added and stopped at once.
            rows.append(rows[0][:1] * _width(sources[0]))
            limits.append(0)
        steps: list[list[Any]] = [[] for _ in rows]

        def note(step: Any) -> bool:
            steps[step.batch_id].append(step)
            return len(steps[step.batch_id]) > limits[step.batch_id]

        self._translator.translate_batch(
            rows,
            beam_size=1,
            max_input_length=0,
            max_decoding_length=limits[0] + 2,
            return_scores=True,
            callback=note,
        )
        return [
            Output([s.token_id for s in row], [s.log_prob for s in row], len(row) <= limit)
            for row, limit in zip(steps[: len(sources)], limits, strict=False)
        ]


def _width(source: list[int]) -> int:
    return -(-len(source) // _WIDTH_STEP) * _WIDTH_STEP
