"""Word error rate, of the verbatim transcript or of the fluent text."""

import jiwer

from sgec_cli.metrics.corpus import Corpus
from sgec_cli.metrics.tally import Counts, Figures, Tally, percent

_KINDS = ("substitute", "delete", "insert")
_BATCH = 1000


def wer(corpus: Corpus) -> Tally:
    return _tally(corpus.texts("transcript"))


def wer_fluent(corpus: Corpus) -> Tally:
    return _tally(corpus.texts("fluent"))


def _tally(texts: list[tuple[str, str]]) -> Tally:
    rows = []
    for first in range(0, len(texts), _BATCH):
        references, outputs = zip(*texts[first : first + _BATCH], strict=True)
        result = jiwer.process_words(list(references), list(outputs))
        for words, chunks in zip(result.references, result.alignments, strict=True):
            errors = dict.fromkeys(_KINDS, 0)
            for chunk in chunks:
                if chunk.type != "equal":
                    errors[chunk.type] += max(
                        chunk.ref_end_idx - chunk.ref_start_idx,
                        chunk.hyp_end_idx - chunk.hyp_start_idx,
                    )
            rows.append((sum(errors.values()), len(words), *errors.values()))
    columns = ("errors", "words", "substitutions", "deletions", "insertions")
    return Tally(columns, rows, _figures, compared=texts, headline_columns=2)


def _figures(counts: Counts) -> Figures:
    # With no reference words at all, jiwer divides by one.
    return {"score": percent(counts["errors"], max(counts["words"], 1))}
