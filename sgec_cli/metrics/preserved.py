"""Does the recogniser write a learner's mistakes down, or silently fix them?"""

from bisect import bisect_left

from sgec_cli.metrics.alignment import positions
from sgec_cli.metrics.corpus import Corpus
from sgec_cli.metrics.disfluency import tagged_words
from sgec_cli.metrics.extraction import extract
from sgec_cli.metrics.gold import Span
from sgec_cli.metrics.pairs import Pair
from sgec_cli.metrics.same_source import given_annotation
from sgec_cli.metrics.tally import Counts, Figures, Tally, percent


def preserved(corpus: Corpus) -> Tally:
    transcripts = corpus.texts("transcript")
    # Only the reference's corrections matter here; the output need not have any.
    blank = {"corrected": "", "stages": ["transcribe", "disfluency"]}
    pairs = [Pair(pair.id, blank, pair.reference, pair.reference) for pair in corpus.pairs]
    manual = Corpus(pairs, corpus.options)
    rows = []
    for i, ((said, heard), (source, edits)) in enumerate(
        zip(transcripts, _reference_edits(manual), strict=True)
    ):
        places = _places(manual, i, source, said.split())
        rows.append(_count(said.split(), heard.split(), places, edits))
    return Tally(("words", "kept", "corrected"), rows, _figures, compared=transcripts)


def _figures(counts: Counts) -> Figures:
    kept = percent(counts["kept"], counts["words"]) if counts["words"] else 100.0
    corrected = percent(counts["corrected"], counts["words"])
    return {"score": kept, "kept": kept, "corrected": corrected}


def _reference_edits(corpus: Corpus) -> list[tuple[list[str], list[Span]]]:
    """Per record, the source's words and the edits of all annotators."""
    rows = list(zip(corpus.sources(), corpus.corrections.references, strict=True))
    given = [given_annotation(corpus, i, "reference") for i in range(len(rows))]
    lacking = (row for row, annotation in zip(rows, given, strict=True) if not annotation)
    found = extract(((source, text) for source, texts in lacking for text in texts), "words")
    return [
        (annotation.source.split(), [edit for edits in annotation.annotators for edit in edits])
        if annotation
        else (source.split(), [edit for text in texts for edit in found[source, text]])
        for (source, texts), annotation in zip(rows, given, strict=True)
    ]


def _places(corpus: Corpus, index: int, source: list[str], said: list[str]) -> list[int | None]:
    """Where each word of the fluent text stands in the transcript."""
    if corpus.pairs[index].reference.get("tags") is not None:
        tagged = tagged_words(corpus, index, "reference")
        fluent: list[int | None] = [i for i, (_, tag) in enumerate(tagged) if tag == "O"]
        if [word for word, tag in tagged if tag == "O"] == source:
            return fluent
    # Of a word said twice, the fluent text keeps the last, so match from the end.
    places: list[int | None] = []
    i = len(said)
    for word in reversed(source):
        i = next((n for n in range(i - 1, -1, -1) if said[n] == word), -1)
        if i < 0:
            return positions(source, said)
        places.append(i)
    return places[::-1]


def _count(
    said: list[str], heard: list[str], places: list[int | None], edits: list[Span]
) -> tuple[int, int, int]:
    kept = {
        i: j for i, j in enumerate(positions(said, heard)) if j is not None and heard[j] == said[i]
    }
    # Between two kept words an alignment is guesswork, so a fix may stand anywhere there.
    anchors = [(-1, -1), *kept.items(), (len(said), len(heard))]
    spans = [[i for i in places[edit.start : edit.end] if i is not None] for edit in edits]
    touched = {i for words in spans for i in words}
    untouched = set(places) - touched
    corrected = set()
    for edit, words in zip(edits, spans, strict=True):
        if not words:
            continue
        before = anchors[bisect_left(anchors, (words[0],)) - 1]
        after = anchors[bisect_left(anchors, (words[-1] + 1,))]
        written = " ".join(heard[before[1] + 1 : after[1]])
        # A word that was lost along with its neighbours was not deleted on purpose.
        deleted = (
            bool(kept) and not written and untouched.isdisjoint(range(before[0] + 1, after[0]))
        )
        if any(f" {text} " in f" {written} " if text else deleted for text in edit.corrections):
            corrected.update(words)
    return len(touched), len(touched & kept.keys()), len(corrected - kept.keys())
