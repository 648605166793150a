"""Extracting and typing edits with ERRANT, once for every engine and every score."""

import functools
import threading
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from sgec_cli.imports import import_without_torch
from sgec_cli.models.spacy_model import english
from sgec_cli.records.record import Edit

# ERRANT's alignment is quadratic or worse, so longer texts are cut where both sides agree.
_WINDOW_WORDS = 120
_AGREEING_WORDS = 6
_spacy_lock = threading.Lock()


class TokenEdit(NamedTuple):
    """An edit as ERRANT writes it to M2: a span of the source's tokens."""

    start: int
    end: int
    original: str
    correction: str
    type: str


class _Window(NamedTuple):
    source: Any
    target: Any
    edits: list[Any]


@functools.cache
def annotator() -> Any:
    return import_without_torch("errant").load("en", english())


def extract_edits(pairs: Iterable[tuple[str, str]]) -> list[list[Edit]]:
    """Per (source, corrected) pair, the typed edits over whitespace-separated words."""
    results = []
    for windows in _annotate(pairs, tokenise=True):
        edits: list[Edit] = []
        offset = 0
        for window in windows:
            edits += _word_edits(window, offset)
            offset += len(window.source.text.split())
        results.append(edits)
    return results


def token_edits(pairs: Iterable[tuple[str, str]], tokenise: bool = True) -> list[list[TokenEdit]]:
    """Per pair, ERRANT's own edits: on spaCy's tokens, or without `tokenise` on the words given."""
    results = []
    for windows in _annotate(pairs, tokenise):
        offsets = accumulate((len(window.source) for window in windows), initial=0)
        results.append(
            [
                TokenEdit(offset + e.o_start, offset + e.o_end, e.o_str, _tokens(e.c_toks), e.type)
                for offset, window in zip(offsets, windows, strict=False)
                for e in window.edits
            ]
        )
    return results


def _tokens(span: Any) -> str:
    return " ".join(token.text for token in span)


def _annotate(pairs: Iterable[tuple[str, str]], tokenise: bool) -> Iterator[list[_Window]]:
    cut = [list(_windows(source.split(), target.split())) for source, target in pairs]
    for first in range(0, len(cut), 256):
        batch = cut[first : first + 256]
        with _spacy_lock:
            docs = _parse([text for pairs in batch for pair in pairs for text in pair], tokenise)
            annotated = [
                [
                    _Window(docs[a], docs[b], annotator().annotate(docs[a], docs[b]))
                    for a, b in pairs
                ]
                for pairs in batch
            ]
        yield from annotated


def _parse(texts: list[str], tokenise: bool) -> dict[str, Any]:
    if not texts:
        return {}
    nlp = english()
    unique = list(dict.fromkeys(texts))
    doc = import_without_torch("spacy.tokens").Doc
    inputs = unique if tokenise else [doc(nlp.vocab, text.split()) for text in unique]
    return dict(zip(unique, nlp.pipe(inputs, batch_size=64), strict=True))


def _windows(source: list[str], target: list[str]) -> Iterator[tuple[str, str]]:
    """Both texts in matching pieces; none at all if they are the same."""
    if source == target:
        return
    cuts = [(0, 0)]
    if max(len(source), len(target)) > _WINDOW_WORDS:
        for i, j in _possible_cuts(source, target):
            if max(i - cuts[-1][0], j - cuts[-1][1]) >= _WINDOW_WORDS // 2:
                cuts.append((i, j))
    for (i, j), (next_i, next_j) in pairwise([*cuts, (len(source), len(target))]):
        yield " ".join(source[i:next_i]), " ".join(target[j:next_j])


def _possible_cuts(source: list[str], target: list[str]) -> Iterator[tuple[int, int]]:
    """Points well inside agreeing stretches, and forced ones where the texts never agree."""
    margin = _AGREEING_WORDS // 2
    last = (0, 0)
    for tag, i, i_end, j, j_end in Levenshtein.opcodes(source, target).as_list():
        length = max(i_end - i, j_end - j)
        for step in range(length):
            point = (min(i + step, i_end), min(j + step, j_end))
            overdue = max(point[0] - last[0], point[1] - last[1]) >= _WINDOW_WORDS // 2
            if overdue or (tag == "equal" and margin <= step <= length - margin):
                last = point
                yield point


def _word_edits(window: _Window, offset: int) -> Iterator[Edit]:
    """Widen token edits until they start and end between words on both sides."""
    source, target = window.source.text.split(), window.target.text.split()
    source_word, target_word = _word_starts(window.source), _word_starts(window.target)
    start = target_start = 0
    types: list[str] = []
    for i, j, edit_type in _alignment_points(window):
        if edit_type:
            types.append(edit_type)
        if i not in source_word or j not in target_word:
            continue
        end, target_end = source_word[i], target_word[j]
        if source[start:end] != target[target_start:target_end]:
            yield {
                "start": offset + start,
                "end": offset + end,
                "original": " ".join(source[start:end]),
                "correction": " ".join(target[target_start:target_end]),
                "type": min(types or ["R:ORTH"], key=_is_cosmetic),
            }
        start, target_start, types = end, target_end, []


def _is_cosmetic(edit_type: str) -> bool:
    return edit_type.endswith(("PUNCT", "ORTH", "CONTR"))


def _word_starts(doc: Any) -> dict[int, int]:
    """Token index to word index, for the tokens that start a word and for the end."""
    starts = [token.i for token in doc if token.i == 0 or doc[token.i - 1].whitespace_]
    return {token: word for word, token in enumerate([*starts, len(doc)])}


def _alignment_points(window: _Window) -> Iterator[tuple[int, int, str | None]]:
    """The token positions after each kept token, and after each edit with its type."""
    i = j = 0
    for edit in window.edits:
        yield from ((i + n, j + n, None) for n in range(1, edit.o_start - i + 1))
        i, j = edit.o_end, edit.c_end
        yield i, j, edit.type
    yield from ((i + n, j + n, None) for n in range(1, len(window.source) - i + 1))
