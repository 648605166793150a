"""GLEU, in its 2016 version."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sgec_cli.metrics.corpus import Corpus
from sgec_cli.metrics.same_source import shared_sources
from sgec_cli.metrics.tally import Counts, Figures, Tally

_ORDERS = (1, 2, 3, 4)
_ROUNDS = 500
_SEED_STEP = 101
_COLUMNS = (
    "output_words",
    "reference_words",
    *(f"{name}_{n}" for n in _ORDERS for name in ("matches", "ngrams")),
)


def gleu(corpus: Corpus) -> Tally:
    texts = corpus.corrections
    sources = shared_sources(corpus)
    counted = list(map(_counts, sources, texts.outputs, texts.references))
    table = np.array([row for rows in counted for row in rows], dtype=float)
    choices = np.array([len(rows) for rows in counted])
    first = np.cumsum(choices) - choices

    def details(indices: Sequence[int]) -> Figures:
        starts, numbers = first[indices], choices[indices]
        if numbers.max() == 1:
            return {}
        scores = []
        for seed in range(0, _ROUNDS * _SEED_STEP, _SEED_STEP):
            # The stream of Python's own random.seed(seed), which published figures used.
            draws = np.random.RandomState([seed]).random_sample(len(starts))
            totals = table[starts + (draws * numbers).astype(int)].sum(axis=0)
            scores.append(_figures(dict(zip(_COLUMNS, totals.tolist(), strict=True)))["score"])
        return {"score": sum(scores) / _ROUNDS}

    # A record's row is its mean over the references, which is what the rounds converge to.
    rows = (np.add.reduceat(table, first) / choices[:, None]).tolist()
    compared = [(refs[0], out) for refs, out in zip(texts.references, texts.outputs, strict=True)]
    return Tally(_COLUMNS, rows, _figures, {"rounds": _ROUNDS}, compared=compared, details=details)


def _ngrams(words: list[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(words[i:] for i in range(n)), strict=False))


def _counts(source: str, output: str, references: list[str]) -> list[list[int]]:
    words, wanted = output.split(), [reference.split() for reference in references]
    rows = [[len(words), len(reference)] for reference in wanted]
    for n in _ORDERS:
        written = _ngrams(words, n)
        unchanged = written & _ngrams(source.split(), n)
        for row, reference in zip(rows, wanted, strict=True):
            right = _ngrams(reference, n)
            uncorrected = sum(times for ngram, times in unchanged.items() if ngram not in right)
            row += [max((written & right).total() - uncorrected, 0), written.total()]
    return rows


def _figures(counts: Counts) -> Figures:
    if not counts["output_words"]:
        return {"score": 0.0 if counts["reference_words"] else 100.0}
    # Sentences of three words have no 4-grams to get wrong.
    precisions = [
        counts[f"matches_{n}"] / total for n in _ORDERS if (total := counts[f"ngrams_{n}"])
    ]
    brevity = math.exp(min(1 - counts["reference_words"] / counts["output_words"], 0))
    return {"score": 100 * brevity * math.prod(precisions) ** (1 / len(precisions))}
