"""Greedy decoding of token ids, with CTranslate2 in int8."""

from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tokenizers import Tokenizer

from sgec_cli.gec.prompting import longest_output
from sgec_cli.imports import import_without_torch

_BATCH = 64


class Output(NamedTuple):
    """The tokens chosen, the end mark included if it was reached, and their log-probabilities."""

    ids: list[int]
    log_probabilities: list[float]
    finished: bool


class Generator(Protocol):
    def generate(self, sources: list[list[int]]) -> list[Output]: ...


class Int8Generator:
    """Activations are quantised row by row, so a sentence's result ignores its neighbours."""

    def __init__(self, folder: Path, tokenizer: Tokenizer, cores: int) -> None:
        self._tokenizer = tokenizer
        self._cores = cores
        self._translator = import_without_torch("ctranslate2").Translator(
            str(folder / "int8"), compute_type="int8", inter_threads=cores, intra_threads=1
        )

    def generate(self, sources: list[list[int]]) -> list[Output]:
        steps: list[list[Any]] = [[] for _ in sources]
        limits = [longest_output(len(source)) for source in sources]

        def note(step: Any) -> bool:
            steps[step.batch_id].append(step)
            return len(steps[step.batch_id]) > limits[step.batch_id]

        self._translator.translate_batch(
            [[self._tokenizer.id_to_token(i) for i in source] for source in sources],
            max_batch_size=min(_BATCH, -(-len(sources) // self._cores)),
            beam_size=1,
            max_input_length=0,
            max_decoding_length=max(limits, default=0) + 2,
            return_scores=True,
            callback=note,
        )
        return [
            Output([s.token_id for s in row], [s.log_prob for s in row], len(row) <= limit)
            for row, limit in zip(steps, limits, strict=True)
        ]
