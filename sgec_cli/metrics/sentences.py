"""Sentence error rate and translation edit rate: how far `corrected` is from the references."""

import re
from collections import Counter
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from sgec_cli.metrics.alignment import cuts
from sgec_cli.metrics.corpus import Corpus
from sgec_cli.metrics.pairs import Pair
from sgec_cli.metrics.tally import Counts, Figures, Tally, percent

_SENTENCE_END = re.compile(r"(?:\w{4}|\s)[.?!]\s+[A-Z]")
_LONGEST_SENTENCE = 80
# sacreBLEU's search is quadratic, and past this length it gives up looking for shifts.
_LONGEST_WHOLE_TEXT = 250
# Alignments this close to the diagonal are inside sacreBLEU's beam.
_WITHIN_BEAM = 10


def ser(corpus: Corpus) -> Tally:
    texts = corpus.corrections
    compared = [
        (_closest(references, output), output)
        for references, output in zip(texts.references, texts.outputs, strict=True)
    ]
    rows = [(int(reference != output), 1) for reference, output in compared]
    tally = Tally(("errors", "records"), rows, _ser_figures, compared=compared)
    references = (reference for reference, _ in compared)
    if several := sum(map(_holds_several_sentences, corpus.pairs, references)):
        tally.notes.append(
            f"{several:,} of {len(rows):,} records hold several sentences. SER counts whole "
            "records, so it is higher than a rate per sentence; `ter` is not affected."
        )
    return tally


def _closest(references: list[str], output: str) -> str:
    if len(references) == 1:
        return references[0]
    return min(references, key=lambda text: Levenshtein.distance(text.split(), output.split()))


def _ser_figures(counts: Counts) -> Figures:
    return {"score": percent(counts["errors"], counts["records"])}


def _holds_several_sentences(pair: Pair, reference: str) -> bool:
    sentences = pair.output.get("sentences")
    if isinstance(sentences, list) and len(sentences) > 1:
        return True
    written = pair.reference.get("corrected")
    punctuated = written if isinstance(written, str) else reference
    return reference.count(" ") >= _LONGEST_SENTENCE or bool(_SENTENCE_END.search(punctuated))


def ter(corpus: Corpus) -> Tally:
    """sacreBLEU's defaults: case is ignored; the fewest edits, over the mean reference length."""
    texts = corpus.corrections
    rows, compared, cut = [], [], 0
    for references, output in zip(texts.references, texts.outputs, strict=True):
        words = output.lower().split()
        wanted = [reference.lower().split() for reference in references]
        edits = [_edits(words, reference) for reference in wanted]
        rows.append((min(edits), sum(map(len, wanted)) / len(wanted)))
        compared.append((references[edits.index(min(edits))].lower(), output.lower()))
        cut += max(map(len, [words, *wanted])) > _LONGEST_WHOLE_TEXT
    tally = Tally(("edits", "words"), rows, _ter_figures, {"case": "lower"}, compared=compared)
    if cut:
        tally.notes.append(
            f"{cut:,} records of over {_LONGEST_WHOLE_TEXT} words were scored in pieces."
        )
    return tally


def _ter_figures(counts: Counts) -> Figures:
    if not counts["words"]:
        return {"score": 100.0 if counts["edits"] else 0.0}
    return {"score": percent(counts["edits"], counts["words"])}


def _edits(output: list[str], reference: list[str]) -> int:
    if output == reference:
        return 0
    if max(len(output), len(reference)) > _LONGEST_WHOLE_TEXT:
        return sum(
            _edits(output[i:next_i], reference[j:next_j])
            for (i, j), (next_i, next_j) in pairwise(cuts(output, reference))
        )
    # A shift only reorders words. If no order of them would be closer, there is none to find.
    distance = Levenshtein.distance(output, reference)
    shared = (Counter(output) & Counter(reference)).total()
    if distance <= _WITHIN_BEAM and distance == max(len(output), len(reference)) - shared:
        return distance
    from sacrebleu.metrics.lib_ter import translation_edit_rate

    return int(translation_edit_rate(output, reference)[0])
