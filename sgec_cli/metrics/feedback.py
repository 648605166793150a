"""Feedback F0.5: are the edits that a learner sees right, whatever the recogniser heard?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sgec_cli.metrics.alignment import next_aligned, positions
from sgec_cli.metrics.corpus import Corpus, Options, written_source
from sgec_cli.metrics.extraction import Unit, extract
from sgec_cli.metrics.gold import Span, applied, renumbered, token_spans
from sgec_cli.metrics.maxmatch import Lattice
from sgec_cli.metrics.pairs import Fields, Pair, join, listed, stages_of
from sgec_cli.metrics.tally import (
    Figures,
    Outcome,
    Tally,
    best_annotators,
    by_type,
    count_outcomes,
    edit_figures,
    edit_summary,
    percent,
)


class Side(NamedTuple):
    """A fluent text and its edits, per annotator; a system is one annotator."""

    words: list[str]
    annotators: list[list[Span]]

    def without_other(self) -> "Side":
        kept = [[e for e in edits if not e.type.endswith("OTHER")] for edits in self.annotators]
        return Side(self.words, kept)


class EditHits(NamedTuple):
    """For each of a record's `edits` whether it is a hit, and how many the reference has."""

    hits: list[bool]
    gold: int


def edit_hits(
    records: Iterable[Fields], references: Iterable[Fields] | None = None
) -> list[EditHits]:
    """Judge each record's own `edits`, in the records' order, by its most agreeable annotator."""
    records = list(records)
    corpus = Corpus(join(records, references), Options())
    judged = {}
    for i, (pair, manual) in enumerate(zip(corpus.pairs, _manual(corpus), strict=True)):
        edits: list[Span] = []
        words: list[str] = []
        if not pair.failed and pair.output.get("edits"):
            tokens, [edits] = token_spans(pair, "output", written_source(pair, "output") or "")
            forms = corpus.forms(i, tokens)
            edits = renumbered(edits, forms, lambda text, i=i: corpus.normalised(i, text))  # type: ignore[misc]
            words = [word for form in forms for word in form]
        moved = _moved(Side(words, [edits]), manual.words)
        choices = [EditHits(_hits(moved, gold), len(gold)) for gold in manual.annotators]
        judged[id(pair.output)] = max(choices, key=lambda it: (sum(it.hits), -it.gold))
    return [judged[id(record)] for record in records]


def feedback(corpus: Corpus) -> Tally:
    options = corpus.options
    manual, system = _manual(corpus), _system(corpus)

    def judge(system: list[Side], other: bool) -> list[list[Outcome]]:
        compare = _maxmatch if options.paper else _shifted
        return best_annotators(
            compare(m, s) if other else compare(m.without_other(), s.without_other())
            for m, s in zip(manual, system, strict=True)
        )

    with_other, without_other = judge(system, other=True), judge(system, other=False)
    outcomes = without_other if options.exclude_other else with_other
    unfiltered = _unfiltered(corpus)
    before = judge(_system(unfiltered), other=not options.exclude_other) if unfiltered else None

    def details(indices: Sequence[int]) -> Figures:
        def pooled(outcomes: list[list[Outcome]]) -> list[Outcome]:
            return [outcome for i in indices for outcome in outcomes[i]]

        figures: Figures = {
            "with_other": edit_summary(pooled(with_other)),
            "without_other": edit_summary(pooled(without_other)),
            "other_share": {
                "reference": _other_share(manual[i] for i in indices),
                "output": _other_share(system[i] for i in indices),
            },
            "by_type": by_type(pooled(outcomes)),
        }
        if before:
            pairs = [corpus.pairs[i] for i in indices]
            rejected, kept = (_number_of(pairs, field) for field in ("rejected", "edits"))
            figures["removed"] = percent(rejected, rejected + kept)
            figures["unfiltered"] = edit_summary(pooled(before))
            figures["unfiltered"]["by_type"] = by_type(pooled(before))
        return figures

    settings: dict[str, object] = {
        "match": "maxmatch" if options.paper else "shifted",
        "other": "no" if options.exclude_other else "yes",
    }
    rows = list(map(count_outcomes, outcomes))
    columns = ("tp", "fp", "fn")
    notes = _notes(corpus)
    return Tally(columns, rows, edit_figures, settings, notes, outcomes=outcomes, details=details)


def _unit(corpus: Corpus) -> Unit:
    return "tokens" if corpus.tokenised else "words"


def _manual(corpus: Corpus) -> list[Side]:
    rows = list(zip(corpus.sources(), corpus.corrections.references, strict=True))
    found = extract(((source, text) for source, texts in rows for text in texts), _unit(corpus))
    return [Side(source.split(), [found[source, text] for text in texts]) for source, texts in rows]


def _system(corpus: Corpus) -> list[Side]:
    texts = corpus.corrections
    rows = [
        ("" if pair.failed else manual if source is None else source, output)
        for pair, manual, source, output in zip(
            corpus.pairs, corpus.sources(), texts.output_sources, texts.outputs, strict=True
        )
    ]
    found = extract(rows, _unit(corpus))
    return [Side(source.split(), [found[source, output]]) for source, output in rows]


def _unfiltered(corpus: Corpus) -> Corpus | None:
    """The same output with the edits that `filter` rejected put back."""
    if not any("rejected" in pair.output for pair in corpus.pairs):
        return None
    pairs = []
    for pair in corpus.pairs:
        output = dict(pair.output)
        lists = [output.get("edits") or [], output.get("rejected") or []]
        if lists[1] and all(isinstance(edits, list) for edits in lists):
            output |= {"edits": [*lists[0], *lists[1]], "corrected": None}
        pairs.append(Pair(pair.id, output, pair.reference, pair.holder))
    return Corpus(pairs, corpus.options)


def _number_of(pairs: list[Pair], field: str) -> int:
    lists = (pair.output.get(field) for pair in pairs if not pair.failed)
    return sum(len(edits) for edits in lists if isinstance(edits, list))


def _other_share(sides: Iterable[Side]) -> float:
    others = [
        e.type.endswith("OTHER") for side in sides for edits in side.annotators for e in edits
    ]
    return percent(sum(others), len(others))


def _notes(corpus: Corpus) -> list[str]:
    notes = []
    pairs = zip(corpus.pairs, corpus.corrections.output_sources, strict=True)
    if sourceless := [pair.id for pair, source in pairs if source is None and not pair.failed]:
        notes.append(
            f"The output has no source text in {listed(sourceless)}, so the reference's was used."
        )
    if disfluent := [
        pair.id
        for pair in corpus.pairs
        if "disfluency" in stages_of(pair.output) and "fluent" not in pair.reference
    ]:
        notes.append(
            f"The reference has no `fluent` in {listed(disfluent)}, so any disfluency that its "
            "correction drops counts as a reference edit."
        )
    return notes


def _moved(system: Side, manual: list[str]) -> list[Span | None]:
    """The system's edits at the manual positions; None where their words aren't the same there."""
    [edits] = system.annotators
    if not edits or system.words == manual:
        return list(edits)
    anchors = next_aligned(positions(system.words, manual), len(manual))
    moved: list[Span | None] = []
    for edit in edits:
        start = anchors[edit.start]
        end = start + edit.end - edit.start
        # Each word must be aligned, and with nothing between it and the next.
        aligned = all(
            anchors[i] == start + n < anchors[i + 1]
            for n, i in enumerate(range(edit.start, edit.end))
        )
        same = aligned and manual[start:end] == system.words[edit.start : edit.end]
        moved.append(edit._replace(start=start, end=end) if same else None)
    return moved


def _hits(edits: Sequence[Span | None], others: Iterable[Span | None]) -> list[bool]:
    """Which edits have an equal among the others. Each of those serves once."""
    unused = Counter(other[:3] for other in others if other)
    hits = []
    for edit in edits:
        hits.append(edit is not None and unused[edit[:3]] > 0)
        if edit:
            unused[edit[:3]] -= 1
    return hits


def _shifted(manual: Side, system: Side) -> list[list[Outcome]]:
    moved = _moved(system, manual.words)
    return [
        [
            edit.outcome("tp" if hit else "fn", manual.words)
            for edit, hit in zip(gold, _hits(gold, moved), strict=True)
        ]
        + [
            edit.outcome("fp", system.words)
            for edit, hit in zip(system.annotators[0], _hits(moved, gold), strict=True)
            if not hit
        ]
        for gold in manual.annotators
    ]


def _maxmatch(manual: Side, system: Side) -> list[list[Outcome]]:
    """The paper's way: spans are compared where they stand, so one lost word costs the rest."""
    [edits] = system.annotators
    lattice = Lattice(system.words, " ".join(applied(system.words, edits)).split())

    def typed(outcome: Outcome) -> Outcome:
        inside = (e.type for e in edits if outcome.start <= e.end and e.start <= outcome.end)
        return outcome._replace(type=next(inside, outcome.type))

    choices = []
    for gold in manual.annotators:
        reachable, missed = [], []
        for edit in gold:
            words = slice(edit.start, edit.end)
            if edit.end <= len(system.words) and manual.words[words] == system.words[words]:
                reachable.append(edit)
            else:
                missed.append(edit.outcome("fn", manual.words))
        found = [typed(o) if o.kind == "fp" else o for o in lattice.outcomes(reachable)]
        choices.append(found + missed)
    return choices
