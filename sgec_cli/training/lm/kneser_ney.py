"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), written as a pruned ARPA file."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import numpy as np

from sgec_cli.errors import SgecError
from sgec_cli.training.lm.counting import (
    BEGIN,
    MOST_WORDS,
    Array,
    Level,
    append_by_part,
    count_part,
    distribute,
    number_words,
)

_BYTES_PER_TOKEN_AND_ORDER = 70
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


def estimate(
    sentences: Iterable[list[str]],
    output: Path,
    order: int = 4,
    min_counts: Sequence[int] = (1, 2),
    memory_bytes: int = 500 << 20,
) -> list[int]:
    """Write the model, whole or not at all, and return how many n-grams each order has.

    `min_counts` is how often a bigram, a trigram and so on must occur to be kept. It never falls
    from one order to the next, and its last value serves the higher orders.
    """
    least = [*min_counts, *[min_counts[-1]] * order][: order - 1]
    # Beside the output, because the system's temporary folder may itself live in memory.
    with TemporaryDirectory(prefix=".sgec-lm-", dir=output.parent) as folder:
        work = Path(folder)
        words, tokens = number_words(sentences, work / "text")
        if not tokens:
            raise SgecError("the text holds no words")
        part_tokens = max(1, memory_bytes // (_BYTES_PER_TOKEN_AND_ORDER * order))
        tables = _Tables(work, order, parts=tokens // part_tokens + 1)
        distribute(work / "text", order, tables.token_files, part_tokens)
        unigrams, discounts = _survey(tables.token_files, order, len(words))
        sizes = [len(words)] + [0] * (order - 1)
        for part, path in enumerate(tables.token_files):
            smoothed = _smooth(count_part(path, order), unigrams, discounts, least)
            for n, (entries, backoffs) in enumerate(smoothed, 2):
                sizes[n - 1] += len(entries)
                entries.tofile(tables.entry_files(n)[part])
                owners = backoffs["ngram"][:, max(0, n - 3)]
                append_by_part(backoffs, owners, tables.backoff_files(n - 1))
            path.unlink()
        numbers = np.arange(len(words))
        entries = _table(numbers[:, None], np.where(numbers == BEGIN, 1e-99, unigrams))
        append_by_part(entries, numbers, tables.entry_files(1))
        with (work / "arpa").open("w", encoding="utf-8", newline="\n") as file:
            _write_arpa(file, tables, words, sizes)
        (work / "arpa").replace(output)
    return sizes


class _Tables:
    """Where each part's files are."""

    def __init__(self, folder: Path, order: int, parts: int) -> None:
        self.order = order
        self._stems = [folder / str(part) for part in range(parts)]
        self.token_files = [stem.with_suffix(".tokens") for stem in self._stems]

    def entry_files(self, n: int) -> list[Path]:
        return [stem.with_suffix(f".entries{n}") for stem in self._stems]

    def backoff_files(self, n: int) -> list[Path]:
        return [stem.with_suffix(f".backoffs{n}") for stem in self._stems]


def _row_type(n: int) -> np.dtype[np.void]:
    return np.dtype([("ngram", np.int32, (n,)), ("log", np.float32)])


def _table(ngrams: Array, values: Array) -> Array:
    table = np.empty(len(ngrams), _row_type(ngrams.shape[1]))
    table["ngram"], table["log"] = ngrams, np.log10(values)
    return table


def _survey(parts: list[Path], order: int, words: int) -> tuple[Array, list[Array]]:
    """What depends on all parts: the unigram probabilities, and the discounts from order 2 up."""
    preceding = np.zeros(words, np.int64)
    spectra = np.zeros((order - 1, 6), np.int64)
    for path in parts:
        levels = count_part(path, order)
        preceding += np.bincount(levels[0].suffixes, minlength=words)
        spectra += [_spectrum(level.adjusted) for level in levels]
    kept = preceding - _discounts(_spectrum(preceding))[np.minimum(preceding, 3)]
    shares = kept / preceding.sum()
    unigrams = shares + (1 - shares.sum()) / (words - 1)  # the start marker is never predicted
    return unigrams, [_discounts(spectrum) for spectrum in spectra]


def _spectrum(counts: Array) -> Array:
    return np.bincount(np.minimum(counts, 5), minlength=6)


def _discounts(spectrum: Array) -> Array:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    if not spectrum[1:5].all():  # too little text to estimate them
        return _FALLBACK_DISCOUNTS
    counts = np.arange(1, 4)
    ratio = spectrum[1] / (spectrum[1] + 2 * spectrum[2])
    discounts = counts - (counts + 1) * ratio * spectrum[2:5] / spectrum[1:4]
    return np.array([0, *discounts]) if (discounts > 0).all() else _FALLBACK_DISCOUNTS


def _smooth(
    levels: list[Level], unigrams: Array, discounts: list[Array], least: list[int]
) -> Iterator[tuple[Array, Array]]:
    """Per order: the kept n-grams with probabilities, and their contexts with back-off weights."""
    lower = unigrams
    contexts = np.zeros(len(unigrams), np.int64)
    for level, discount, min_count in zip(levels, discounts, least, strict=True):
        _, first, contexts = np.unique(
            contexts[level.suffixes] * MOST_WORDS + level.ngrams[:, 0], True, True
        )
        kept = level.counts >= min_count
        # A pruned n-gram gives all of its count to the back-off, so each context still sums to 1.
        own = np.where(kept, level.adjusted - discount[np.minimum(level.adjusted, 3)], 0)
        shares = own / np.bincount(contexts, level.adjusted)[contexts]
        backoffs = 1 - np.bincount(contexts, shares)
        lower = shares + backoffs[contexts] * lower[level.suffixes]
        used = np.unique(contexts[kept])
        yield (
            _table(level.ngrams[kept], lower[kept]),
            _table(level.ngrams[first[used], :-1], backoffs[used]),
        )


def _write_arpa(file: IO[str], tables: _Tables, words: list[str], sizes: list[int]) -> None:
    file.write("\\data\\\n")
    file.writelines(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1))
    spellings = np.array(words, object)
    for n in range(1, tables.order + 1):
        file.write(f"\n\\{n}-grams:\n")
        for entries, backoffs in zip(tables.entry_files(n), tables.backoff_files(n), strict=True):
            weights = dict(_read(backoffs, n, spellings)) if n < tables.order else {}
            file.writelines(
                f"{log:.5f}\t{ngram}\t{weights[ngram]:.5f}\n"
                if ngram in weights
                else f"{log:.5f}\t{ngram}\n"
                for ngram, log in _read(entries, n, spellings)
            )
    file.write("\n\\end\\\n")


def _read(path: Path, n: int, spellings: Array) -> Iterator[tuple[str, float]]:
    table = np.fromfile(path, _row_type(n))
    for start in range(0, len(table), 50_000):
        rows = table[start : start + 50_000]
        ngrams = map(" ".join, spellings[rows["ngram"]].tolist())
        yield from zip(ngrams, rows["log"].tolist(), strict=True)
