"""The MaxMatch F0.5 of the CoNLL shared tasks."""

from collections.abc import Iterable, Sequence

from sgec_cli.metrics.corpus import Corpus
from sgec_cli.metrics.extraction import spacy_tokens
from sgec_cli.metrics.maxmatch import MOST_UNCHANGED, Lattice
from sgec_cli.metrics.same_source import annotations, edit_settings, shared_sources
from sgec_cli.metrics.tally import Outcome, Tally, count_outcomes, edit_figures


def m2(corpus: Corpus) -> Tally:
    annotated = annotations(corpus, shared_sources(corpus))
    choices = []
    for gold, output in zip(annotated, corpus.corrections.outputs, strict=True):
        split = spacy_tokens if gold.unit == "spacy" else str.split
        lattice = Lattice(split(gold.source), split(output))
        choices.append([lattice.outcomes(edits) for edits in gold.annotators])
    outcomes = _best_annotators(choices)
    settings = edit_settings(corpus, annotated) | {"unchanged": MOST_UNCHANGED}
    rows = list(map(count_outcomes, outcomes))
    return Tally(("tp", "fp", "fn"), rows, edit_figures, settings, outcomes=outcomes)


def _best_annotators(choices: Iterable[Sequence[list[Outcome]]]) -> list[list[Outcome]]:
    """Unlike errant_compare, MaxMatch compares the running F0.5 unrounded."""
    chosen = []
    hits = weight = 0

    def merit(outcomes: list[Outcome]) -> tuple[float, int, int]:
        tp, fp, fn = count_outcomes(outcomes)
        # F0.5 is 5 tp / (5 tp + 4 fp + fn).
        own = 5 * tp + 4 * fp + fn
        return 5 * (hits + tp) / (weight + own) if weight + own else 1.0, tp, -own

    for annotators in choices:
        chosen.append(max(annotators, key=merit))
        _, tp, own = merit(chosen[-1])
        hits, weight = hits + tp, weight - own
    return chosen
