"""What `errant`, `m2` and `gleu` share: both sides must have corrected the same text."""

from functools import partial
from typing import NamedTuple

from sgec_cli.metrics.corpus import Corpus, written_source
from sgec_cli.metrics.extraction import Unit, extract
from sgec_cli.metrics.gold import Span, renumbered, token_spans
from sgec_cli.metrics.pairs import NotApplicable


class Annotation(NamedTuple):
    """A reference's source, what its spans count, and each annotator's edits."""

    source: str
    unit: Unit
    annotators: list[list[Span]]


def shared_sources(corpus: Corpus) -> list[str]:
    sources = corpus.sources()
    differing = [
        (pair.id, source, other)
        for pair, source, other in zip(
            corpus.pairs, sources, corpus.corrections.output_sources, strict=True
        )
        if other is not None and other != source
    ]
    if differing:
        _, source, other = differing[0]
        example = f"{_around_difference(other, source)} against {_around_difference(source, other)}"
        raise NotApplicable(
            "the output and the reference correct different source texts",
            [key for key, _, _ in differing],
            f" ({example}); --metric feedback allows that",
        )
    return sources


def _around_difference(text: str, other: str) -> str:
    same = next((n for n, (a, b) in enumerate(zip(text, other, strict=False)) if a != b), None)
    start = max((min(len(text), len(other)) if same is None else same) - 20, 0)
    return repr(text[start : start + 50])


def annotations(corpus: Corpus, sources: list[str]) -> list[Annotation]:
    """The references' own edits where they give any, and ERRANT's for the others."""
    unit: Unit = "tokens" if corpus.tokenised else "spacy"
    references = corpus.corrections.references
    given = [given_annotation(corpus, i, "reference") for i in range(len(sources))]
    found = extract(
        (
            (source, text)
            for source, texts, annotation in zip(sources, references, given, strict=True)
            for text in texts
            if not annotation
        ),
        unit,
    )
    for pair, source, annotation in zip(corpus.pairs, sources, given, strict=True):
        if annotation and annotation.source != source:
            raise NotApplicable(
                "the output is tokenised, but the reference's edits count whole words",
                [pair.id],
                "; score the output as it would be typed",
            )
    return [
        annotation or Annotation(source, unit, [found[source, text] for text in texts])
        for source, texts, annotation in zip(sources, references, given, strict=True)
    ]


def given_annotation(corpus: Corpus, index: int, side: str) -> Annotation | None:
    """A side's `edits`, on its normalised words."""
    pair = corpus.pairs[index]
    if getattr(pair, side).get("edits") is None:
        return None
    tokens, annotators = token_spans(pair, side, written_source(pair, side) or "")
    forms = corpus.forms(index, tokens)
    words = [word for form in forms for word in form]
    annotators = [
        renumbered(edits, forms, partial(corpus.normalised, index)) for edits in annotators
    ]
    if corpus.speech[index]:  # an edit of case or punctuation is no edit any more
        annotators = [
            [
                edit
                for edit in edits
                if edit.corrections != (" ".join(words[edit.start : edit.end]),)
            ]
            for edits in annotators
        ]
    return Annotation(" ".join(words), "tokens" if corpus.tokenised else "words", annotators)


def edit_settings(corpus: Corpus, annotated: list[Annotation]) -> dict[str, object]:
    given = {pair.reference.get("edits") is not None for pair in corpus.pairs}
    return {
        "gold": "mixed" if len(given) > 1 else "given" if given.pop() else "extracted",
        "unit": "+".join(sorted({annotation.unit for annotation in annotated})),
    }
