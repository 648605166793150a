"""The detection, recognition and correction F1 of HOO 2011, over character spans."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from sgec_cli.formats.hoo import character_edits
from sgec_cli.metrics.corpus import SOURCE, Corpus, fold, written_source
from sgec_cli.metrics.extraction import extract
from sgec_cli.metrics.gold import UNTYPED, Span, applied, character_spans, given_edits, token_spans
from sgec_cli.metrics.pairs import NotApplicable, Pair, require
from sgec_cli.metrics.tally import Counts, Figures, Outcome, Tally, f_measure, percent
from sgec_cli.records.reference import GoldEdit

# Each in HOO's codes and in ERRANT's.
_CATEGORIES = {
    "spelling": re.compile(r"S[AX]?|R:SPELL"),
    "articles": re.compile(r"([MURFDCI]|AG)D|[MUR]:DET"),
    "prepositions": re.compile(r"[MURD]T|[MUR]:PREP"),
}
_COUNTS = ("gold", "system", "corrected", "recognised", "detected", "spurious", "bonus")


def hoo(corpus: Corpus) -> Tally:
    pairs = corpus.pairs
    require(pairs, [p.reference.get("edits") is not None for p in pairs], "reference", "`edits`")
    written = [written_source(pair, "reference") for pair in pairs]
    require(pairs, [text is not None for text in written], "reference", SOURCE)
    texts = [text or "" for text in written]
    if differing := [
        pair.id
        for pair, text in zip(pairs, texts, strict=True)
        if not pair.failed and (own := written_source(pair, "output")) not in (None, text)
        if len(own or "") != len(text) or fold(own or "") != fold(text)
    ]:
        raise NotApplicable("character offsets count different source texts", differing)
    annotated = [character_spans(p, "reference", t) for p, t in zip(pairs, texts, strict=True)]
    systems = _system_edits(pairs, texts)
    golds = list(map(_best_annotator, annotated, systems))
    rows, outcomes = [], []
    for text, gold, system in zip(texts, golds, _typed(systems, golds, texts), strict=True):
        row = _count(gold, system)
        for types in _CATEGORIES.values():
            row += _count(
                *([e for e in edits if types.fullmatch(e.type)] for edits in (gold, system))
            )
        rows.append(row)
        outcomes.append(_outcomes(gold, system, text))
    columns = (*_COUNTS, *(f"{category}_{name}" for category in _CATEGORIES for name in _COUNTS))
    settings: dict[str, object] = {"headline": "correction", "bonus": "no"}
    return Tally(columns, rows, _figures, settings, outcomes=outcomes, headline_columns=3)


def _best_annotator(annotators: list[list[Span]], system: list[Span]) -> list[Span]:
    return max(annotators, key=lambda gold: (*_count(gold, system)[2:5], -len(gold)))


def _system_edits(pairs: list[Pair], texts: list[str]) -> list[list[Span]]:
    """The output's `edits` as HOO spans, or ERRANT's if they are not what made `corrected`."""
    own = list(map(_own_edits, pairs, texts))
    corrected = [pair.output.get("corrected") for pair in pairs]
    usable = [
        edits is not None or isinstance(c, str) for edits, c in zip(own, corrected, strict=True)
    ]
    require(pairs, usable, "output", "`edits` or single `corrected`")
    changes = {n: (texts[n], str(corrected[n])) for n, edits in enumerate(own) if edits is None}
    found = extract(changes.values(), "words")
    for n, change in changes.items():
        edits: list[GoldEdit] = [
            {"start": edit.start, "end": edit.end, "correction": edit.correction, "type": edit.type}
            for edit in found[change]
        ]
        own[n] = _in_characters(pairs[n], texts[n], edits)
    return [edits or [] for edits in own]


def _own_edits(pair: Pair, text: str) -> list[Span] | None:
    if pair.failed:
        return []
    if pair.output.get("edits") is None:
        return None
    given, *others = given_edits(pair, "output")
    if all("start" in edit and "end" in edit for edit in given):
        token_spans(pair, "output", text)  # checks them against the text
    edits = _in_characters(pair, text, given)
    result = "".join(applied(text, [edit for edit in edits if not edit.optional]))
    explained = _visible(result) == _visible(str(pair.output.get("corrected", result)))
    return edits if explained and not others else None


def _in_characters(pair: Pair, text: str, edits: list[GoldEdit]) -> list[Span]:
    if all("start" in edit and "end" in edit for edit in edits):
        edits = list(character_edits(text, edits))
    return character_spans(Pair(pair.id, {"edits": edits}, {}, {}), "output", text)[0]


def _visible(text: str) -> str:
    return "".join(text.split())


def _typed(
    systems: list[list[Span]], golds: list[list[Span]], texts: list[str]
) -> list[list[Span]]:
    """An edit with no type takes that of the gold edit it meets, else ERRANT's for its words."""
    typed = [list(edits) for edits in systems]
    changes = {}
    for number, (edits, gold, text) in enumerate(zip(typed, golds, texts, strict=True)):
        met = {n: gold[g].type for g, n in _lenient(gold, edits)}
        for n, edit in enumerate(edits):
            if edit.type == UNTYPED and n in met:
                edits[n] = edit._replace(type=met[n])
            elif edit.type == UNTYPED:
                changes[number, n] = (text[edit.start : edit.end], edit.correction)
    found = extract(changes.values(), "words")
    for (number, n), change in changes.items():
        if found[change]:
            typed[number][n] = typed[number][n]._replace(type=found[change][0].type)
    return typed


def _lenient(gold: list[Span], system: list[Span]) -> Iterator[tuple[int, int]]:
    """The numbers of each gold edit and system edit that are leniently aligned."""
    order = sorted(range(len(system)), key=lambda n: system[n].start)
    starts = [system[n].start for n in order]
    furthest = list(accumulate((system[n].end for n in order), max))
    for g, edit in enumerate(gold):
        for n in order[bisect_left(furthest, edit.start) : bisect_right(starts, edit.end)]:
            if _meet(edit, system[n]):
                yield g, n


def _meet(gold: Span, system: Span) -> bool:
    if gold[:2] == system[:2] or (gold.start < system.end and system.start < gold.end):
        return True
    if gold.start != gold.end:
        return False
    if gold.start == system.start:
        return system.correction.startswith(gold.corrections)
    return gold.start == system.end and system.correction.endswith(gold.corrections)


def _corrects(gold: Span, system: Span) -> bool:
    return gold[:2] == system[:2] and (
        not gold.corrections or fold(system.correction) in map(fold, gold.corrections)
    )


def _count(gold: list[Span], system: list[Span]) -> tuple[int, ...]:
    aligned = list(_lenient(gold, system))
    detected = {g for g, _ in aligned}
    return (
        len(gold),
        len(system),
        len({g for g, n in aligned if _corrects(gold[g], system[n])}),
        len({g for g, n in aligned if gold[g][:2] == system[n][:2]}),
        len(detected),
        len(system) - len({n for _, n in aligned}),
        sum(edit.optional for g, edit in enumerate(gold) if g not in detected),
    )


def _outcomes(gold: list[Span], system: list[Span], text: str) -> list[Outcome]:
    right = [(g, n) for g, n in _lenient(gold, system) if _corrects(gold[g], system[n])]
    found, useful = {g for g, _ in right}, {n for _, n in right}
    return [edit.outcome("tp" if g in found else "fn", text) for g, edit in enumerate(gold)] + [
        edit.outcome("fp", text) for n, edit in enumerate(system) if n not in useful
    ]


def _figures(counts: Counts) -> Figures:
    by_type = {
        category: _scores({name: counts[f"{category}_{name}"] for name in _COUNTS})
        for category in _CATEGORIES
    }
    return _scores(counts) | {"by_category": by_type}


def _scores(counts: Counts) -> Figures:
    def table(bonus: float) -> Figures:
        def f1(hits: float, proposed: float) -> Figures:
            # With nothing on either side, there was nothing to get wrong.
            nothing = not counts["gold"] + counts["system"]
            precision = 100.0 if nothing else percent(hits + bonus, proposed + bonus)
            recall = 100.0 if nothing else percent(hits + bonus, counts["gold"])
            score = f_measure(precision, recall, 1)
            return {"score": score, "precision": precision, "recall": recall}

        return {
            "detection": f1(counts["detected"], counts["detected"] + counts["spurious"]),
            "recognition": f1(counts["recognised"], counts["system"]),
            "correction": f1(counts["corrected"], counts["system"]),
        }

    without = table(0)
    return without["correction"] | {"with_bonus": table(counts["bonus"]), "without_bonus": without}
