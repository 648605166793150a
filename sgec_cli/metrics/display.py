"""Scores as tables for a person, and the alignments that explain them."""

from collections.abc import Iterator, Sequence

from sgec_cli.metrics.catalogue import METRICS
from sgec_cli.metrics.scoring import Scores
from sgec_cli.metrics.tally import Figures, Outcome

_OUTCOME_NAMES = {"tp": "hit", "fp": "false", "fn": "missed"}
_HOO_SCORES = ("detection", "recognition", "correction")
_EDIT_HEADINGS = ["TP", "FP", "FN", "P", "R", "F0.5"]
_SHOWN_COUNTS = 7
_LINE_WIDTH = 100


def tables(results: dict[str, Figures], by: str | None, by_type: bool) -> Iterator[str]:
    """The headline of every metric, then whatever breaks them down, then their signatures."""
    rows = [_headline([name, METRICS[name].label], name, it) for name, it in results.items()]
    yield table(["metric", "", "score", "95% interval", "P", "R", "counts"], rows, left=(0, 1, 6))
    compared = [(name, it) for name, it in results.items() if "against" in it]
    if compared:
        rows = [
            [name, _rate(it["score"]), _rate(other["score"]), f"{other['difference']:+.2f}"]
            + [_interval(other), f"{other['p']:.3f}"]
            for name, it in compared
            for other in [it["against"]]
        ]
        yield table(["against", "this", "other", "difference", "95% interval", "p"], rows)
    for name, result in results.items():
        yield from _breakdowns(name, result, by_type)
        if "by" in result:
            rows = [
                _headline([key, str(it["records"])], name, it) for key, it in result["by"].items()
            ]
            headings = [f"{name} by {by}", "records", "score", "95% interval", "P", "R", "counts"]
            yield table(headings, rows, left=(0, 6))
    yield "\n".join(result["signature"] for result in results.values())


def _headline(start: list[str], name: str, result: Figures) -> list[str]:
    rates = [_rate(result[key]) if key in result else "" for key in ("precision", "recall")]
    counts = list(result["counts"].items())[: {"disfluency": 3, "gleu": 2}.get(name, _SHOWN_COUNTS)]
    shown = ", ".join(f"{key} {value:,.0f}" for key, value in counts)
    return [*start, _rate(result["score"]), _interval(result), *rates, shown]


def _breakdowns(name: str, result: Figures, by_type: bool) -> Iterator[str]:
    if name == "preserved":
        yield (
            f"preserved: of the wrong words, {result['kept']:.2f}% were kept as spoken and "
            f"{result['corrected']:.2f}% silently corrected"
        )
    elif name == "disfluency":
        rows = [["without fillers", *_rates(result)], ["with", *_rates(result["with_fillers"])]]
        yield table([name, "P", "R", "F1"], rows)
    elif name == "hoo":
        rows = [
            [group, bonus.split("_")[0], *(_rate(it[bonus][kind]["score"]) for kind in _HOO_SCORES)]
            for group, it in {"all edits": result, **result["by_category"]}.items()
            for bonus in ("with_bonus", "without_bonus")
        ]
        yield table(["hoo F1", "bonus", *_HOO_SCORES], rows, left=(0, 1))
    elif name == "feedback":
        share = result["other_share"]
        left_out = (
            f"OTHER is {share['reference']:.1f}% of reference, {share['output']:.1f}% of output"
        )
        rows = [
            ["with OTHER", *_edit_row(result["with_other"]), ""],
            ["without OTHER", *_edit_row(result["without_other"]), left_out],
        ]
        if "unfiltered" in result:
            removed = f"the filter removed {result['removed']:.1f}% of the edits"
            rows.append(["before the filter", *_edit_row(result["unfiltered"]), removed])
        yield table([name, *_EDIT_HEADINGS, ""], rows, left=(0, 7))
    if by_type and result.get("by_type"):
        yield _type_table(name, result["by_type"], result.get("unfiltered", {}).get("by_type"))


def _type_table(name: str, types: Figures, unfiltered: Figures | None) -> str:
    """The types with the most reference edits first."""
    rows = []
    for kind in {**types, **(unfiltered or {})}:
        row = [kind, *(_edit_row(types[kind]) if kind in types else ["0", "0", "0", "", "", ""])]
        if unfiltered:
            row += _rates(unfiltered[kind]) if kind in unfiltered else ["", "", ""]
        rows.append(row)
    rows.sort(key=lambda row: -int(row[1]) - int(row[3]))
    before = ["unfiltered P", "R", "F0.5"] if unfiltered else []
    return table([f"{name} by type", *_EDIT_HEADINGS, *before], rows)


def _edit_row(result: Figures) -> list[str]:
    return [*map(str, result["counts"].values()), *_rates(result)]


def _rates(result: Figures) -> list[str]:
    return [_rate(result[key]) for key in ("precision", "recall", "score")]


def _rate(value: float) -> str:
    return f"{value:.2f}"


def _interval(result: Figures) -> str:
    return " to ".join(map(_rate, result.get("interval") or ()))


def table(headings: list[str], rows: list[list[str]], left: Sequence[int] = (0,)) -> str:
    """Aligned columns, without the empty ones."""
    columns = []
    for n, cells in enumerate(zip(headings, *rows, strict=True)):
        if any(cells[1:]):
            width = max(map(len, cells))
            columns.append(
                [cell.ljust(width) if n in left else cell.rjust(width) for cell in cells]
            )
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def alignments(scores: Scores) -> Iterator[str]:
    """For each record with an error, its words or edits beside the reference's."""
    for index, pair in enumerate(scores.pairs):
        # Metrics that compare the same things share one view.
        views: dict[str, list[str]] = {}
        for name, tally in scores.tallies.items():
            if tally.compared and len(set(tally.compared[index])) > 1:
                views.setdefault(_aligned_words(*tally.compared[index]), []).append(name)
            if tally.outcomes and any(it.kind != "tp" for it in tally.outcomes[index]):
                views.setdefault(_judged_edits(tally.outcomes[index]), []).append(name)
        for view, names in views.items():
            yield f"{pair.id} ({', '.join(names)})\n{view}"


def _aligned_words(reference: str, output: str) -> str:
    import jiwer

    result = jiwer.process_words([reference], [output])
    view = jiwer.visualize_alignment(result, show_measures=False, line_width=_LINE_WIDTH)
    return "\n".join(f"  {line}".rstrip() for line in view.split("\n")[1:] if line.strip())


def _judged_edits(outcomes: list[Outcome]) -> str:
    return "\n".join(
        f"  {_OUTCOME_NAMES[it.kind]:6}  {it.start}-{it.end}  [{it.original}] -> [{it.correction}]"
        f"  {it.type}"
        for it in sorted(outcomes, key=lambda it: (it.start, it.end))
    )
