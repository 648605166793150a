"""Word-level precision, recall and F1 of "is disfluent"."""

from sgec_cli.errors import SgecError
from sgec_cli.metrics.corpus import Corpus, text_of
from sgec_cli.metrics.pairs import NotApplicable, Pair, listed, require, stages_of
from sgec_cli.metrics.tally import Counts, Figures, Outcome, Tally, count_outcomes, precision_recall

_TAGS = frozenset("OFRS")
Tagged = list[tuple[str, str]]


def disfluency(corpus: Corpus) -> Tally:
    pairs = corpus.pairs
    require(pairs, [p.reference.get("tags") is not None for p in pairs], "reference", "`tags`")
    require(
        pairs, [p.failed or p.output.get("tags") is not None for p in pairs], "output", "`tags`"
    )
    outcomes, differing = [], []
    for i, pair in enumerate(pairs):
        reference = tagged_words(corpus, i, "reference")
        output = (
            [(w, "O") for w, _ in reference] if pair.failed else tagged_words(corpus, i, "output")
        )
        if [word for word, _ in reference] == [word for word, _ in output]:
            outcomes.append(_outcomes(reference, output))
        else:
            differing.append(pair.id)
    if differing:
        raise NotApplicable(
            "the tags are about different transcripts",
            differing,
            "; --metric wer-fluent compares what is left of them",
        )
    rows = [
        (*count_outcomes(o for o in found if o.type != "F"), *count_outcomes(found))
        for found in outcomes
    ]
    columns = ("tp", "fp", "fn", "tp_with_fillers", "fp_with_fillers", "fn_with_fillers")
    return Tally(columns, rows, _figures, {"fillers": "no"}, outcomes=outcomes)


def _figures(counts: Counts) -> Figures:
    def f1(suffix: str) -> Figures:
        tp, fp, fn = (counts[kind + suffix] for kind in ("tp", "fp", "fn"))
        return precision_recall(tp, fp, fn, beta=1)

    return f1("") | {"with_fillers": f1("_with_fillers")}


def _outcomes(reference: Tagged, output: Tagged) -> list[Outcome]:
    return [
        Outcome(
            "fp" if wanted == "O" else "fn" if found == "O" else "tp", i, i + 1, word, "", wanted
        )
        for i, ((word, wanted), (_, found)) in enumerate(zip(reference, output, strict=True))
        if (wanted, found) != ("O", "O")
    ]


def tagged_words(corpus: Corpus, index: int, side: str) -> Tagged:
    """A side's normalised words, each with its tag."""
    pair = corpus.pairs[index]
    words = _spoken(pair, side).split()
    tags = getattr(pair, side)["tags"]
    tags = "".join(map(str, tags)) if isinstance(tags, list) else "".join(str(tags).split())
    if not _TAGS.issuperset(tags):
        raise SgecError(f"the {side}'s `tags` must be O, F, R or S in {listed([pair.id])}")
    if len(tags) != len(words):
        raise SgecError(
            f"the {side} has {len(tags)} tags for {len(words)} words in {listed([pair.id])}"
        )
    forms = corpus.forms(index, words)
    return [(word, tag) for form, tag in zip(forms, tags, strict=True) for word in form]


def _spoken(pair: Pair, side: str) -> str:
    """What the tags are about. A side that has only tags is about the other side's words."""
    sides = [side, "reference"]
    if "transcribe" not in stages_of(pair.output):
        sides.append("output")
    for holder in sides:
        for field in ("transcript", "text"):
            if (text := text_of(pair, holder, field)) is not None:
                return text
    raise NotApplicable("the reference has `tags` but no `transcript`", [pair.id])
