"""ERRANT's edits between two texts, extracted in batches and remembered."""

from collections.abc import Iterable
from typing import Literal

from sgec_cli.metrics.gold import Span

# What spans count: whitespace words, spaCy's tokens, or words that are tokens already.
Unit = Literal["words", "spacy", "tokens"]
_MOST_REMEMBERED = 200_000
# Tuning scores the same references many times over.
_remembered: dict[tuple[Unit, str, str], list[Span]] = {}


def extract(pairs: Iterable[tuple[str, str]], unit: Unit) -> dict[tuple[str, str], list[Span]]:
    """The edits of each distinct (source, corrected) pair."""
    from sgec_cli.gec.edits import extract_edits, token_edits

    known = {pair: _remembered.get((unit, *pair)) for pair in pairs}
    new = [pair for pair, edits in known.items() if edits is None]
    if unit == "words":
        found = [
            [Span(e["start"], e["end"], (e["correction"],), e["type"]) for e in edits]
            for edits in extract_edits(new)
        ]
    else:
        found = [
            [Span(e.start, e.end, (e.correction,), e.type) for e in edits]
            for edits in token_edits(new, tokenise=unit == "spacy")
        ]
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    for pair, edits in zip(new, found, strict=True):
        known[pair] = _remembered[(unit, *pair)] = edits
    return {pair: edits or [] for pair, edits in known.items()}


def spacy_tokens(text: str) -> list[str]:
    from sgec_cli.models.spacy_model import english

    return [token.text for token in english().tokenizer(text)]
