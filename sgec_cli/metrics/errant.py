"""F0.5 over (start, end, correction), counted as errant_compare counts it."""

from collections import defaultdict
from collections.abc import Sequence

from sgec_cli.metrics.corpus import Corpus, written_source
from sgec_cli.metrics.extraction import extract, spacy_tokens
from sgec_cli.metrics.gold import Span, applied
from sgec_cli.metrics.pairs import NotApplicable, stages_of
from sgec_cli.metrics.same_source import (
    Annotation,
    annotations,
    edit_settings,
    given_annotation,
    shared_sources,
)
from sgec_cli.metrics.tally import (
    Figures,
    Outcome,
    Tally,
    best_annotators,
    by_type,
    count_outcomes,
    edit_figures,
)


def errant(corpus: Corpus) -> Tally:
    annotated = annotations(corpus, shared_sources(corpus))
    choices = []
    for gold, edits in zip(annotated, _system_edits(corpus, annotated), strict=True):
        changed = edits or any(gold.annotators)
        spacy = changed and gold.unit == "spacy"
        tokens = spacy_tokens(gold.source) if spacy else gold.source.split()
        choices.append([_compare(tokens, edits, wanted) for wanted in gold.annotators])
    outcomes = best_annotators(choices)

    def details(indices: Sequence[int]) -> Figures:
        return {"by_type": by_type(outcome for i in indices for outcome in outcomes[i])}

    rows = list(map(count_outcomes, outcomes))
    settings = edit_settings(corpus, annotated)
    return Tally(
        ("tp", "fp", "fn"), rows, edit_figures, settings, outcomes=outcomes, details=details
    )


def _system_edits(corpus: Corpus, annotated: list[Annotation]) -> list[list[Span]]:
    outputs = corpus.corrections.outputs
    own = [_own_edits(corpus, i, gold) for i, gold in enumerate(annotated)]
    rows = list(zip(annotated, outputs, own, strict=True))
    found = {
        unit: extract(
            ((g.source, output) for g, output, edits in rows if edits is None and g.unit == unit),
            unit,
        )
        for unit in {gold.unit for gold in annotated}
    }
    return [
        found[g.unit][g.source, output] if edits is None else edits for g, output, edits in rows
    ]


def _own_edits(corpus: Corpus, index: int, gold: Annotation) -> list[Span] | None:
    """The output's `edits`, if they count what the reference's count, as in two M2 files."""
    pair = corpus.pairs[index]
    if pair.failed or pair.reference.get("edits") is None or not written_source(pair, "output"):
        return None
    if gold.unit == "tokens" and "correct" in stages_of(pair.output):
        return None
    try:
        own = given_annotation(corpus, index, "output")
    except NotApplicable:
        return None
    if not own or own.source != gold.source or len(own.annotators) > 1:
        return None
    # Edits that were only passed through say nothing about `corrected`.
    [edits] = own.annotators
    explains = " ".join(applied(own.source.split(), edits)) == corpus.corrections.outputs[index]
    return edits if explains else None


def _compare(tokens: list[str], system: list[Span], gold: list[Span]) -> list[Outcome]:
    # UNK marks an error that nobody could correct. It counts for detection only.
    system, gold = ([edit for edit in edits if edit.type != "UNK"] for edits in (system, gold))
    proposed = defaultdict(list)
    for edit in system:
        proposed[edit[:2]].append(edit.correction)
    wanted = defaultdict(list)
    outcomes = []
    for edit in gold:
        wanted[edit[:2]].append(edit)
        hit = any(map(edit.accepts, proposed[edit[:2]]))
        outcomes.append(edit.outcome("tp" if hit else "fn", tokens))
    for edit in system:
        if not any(other.accepts(edit.correction) for other in wanted[edit[:2]]):
            outcomes.append(edit.outcome("fp", tokens))
    return outcomes
