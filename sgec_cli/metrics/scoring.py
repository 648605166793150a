"""Scoring lists of records: which metrics apply, and their results as plain data."""

import importlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sgec_cli import __version__
from sgec_cli.errors import SgecError
from sgec_cli.metrics.catalogue import METRICS
from sgec_cli.metrics.corpus import Corpus, Options
from sgec_cli.metrics.lines import refuse_misplaced
from sgec_cli.metrics.pairs import Fields, NotApplicable, Pair, join, listed, stages_of
from sgec_cli.metrics.tally import Figures, Tally

DEFAULT_ROUNDS = 1000


def score(
    records: Iterable[Fields],
    references: Iterable[Fields] | None = None,
    metrics: Sequence[str] = (),
    *,
    by: str | None = None,
    against: Iterable[Fields] | None = None,
    bootstrap: int = 0,
    seed: int = 0,
    **options: Any,
) -> dict[str, Figures]:
    """What `sgec score --json` prints. `options` are the fields of `Options`.

    Without `references`, each record carries its own as `ref`. Without `metrics`, the stages that
    ran are scored. Unusable input raises `SgecError`.
    """
    scores = Scores(join(records, references), metrics, Options(**options))
    return scores.results(by, against, bootstrap, seed)


class Scores:
    """One system's counts under each metric."""

    def __init__(self, pairs: list[Pair], metrics: Sequence[str], options: Options) -> None:
        if unknown := [name for name in metrics if name not in METRICS]:
            raise SgecError(f"no metric is called {unknown[0]!r}; choose from {', '.join(METRICS)}")
        self.pairs = self._with_lines_as_fields(pairs, metrics) if metrics else pairs
        refuse_misplaced(
            self.pairs,
            (pair.output.get("text") for pair in self.pairs),
            (pair.reference.get("text") for pair in self.pairs),
        )
        self.corpus = Corpus(self.pairs, options)
        self.notes = self.corpus.notes
        self.tallies: dict[str, Tally] = {}
        self.left_out: dict[str, str] = {}
        for name in dict.fromkeys(metrics or _of_stages_that_ran(pairs)):
            try:
                if not metrics:
                    _refuse_inherited(pairs, name)
                self.tallies[name] = self._tally(name)
            except NotApplicable as reason:
                if metrics:
                    raise SgecError(f"{name}: {reason}") from None
                self.left_out[name] = reason.reason
            except SgecError as failure:
                raise SgecError(f"{name}: {failure}") from None
        if not self.tallies:
            reasons = "".join(f"\n  {name}: {why}" for name, why in self.left_out.items())
            raise SgecError(f"the reference fits none of the stages that ran:{reasons}")
        if failed := [pair.id for pair in pairs if pair.failed]:
            self.notes.append(f"Records with `error` count as empty output: {listed(failed)}.")

    def _with_lines_as_fields(self, pairs: list[Pair], metrics: Sequence[str]) -> list[Pair]:
        """Records with nothing but `text` are another system's answers, one to a line."""
        if not all(pair.output.keys() == {"id", "text"} for pair in pairs):
            return pairs
        field = only_field(metrics, "output")
        pairs = [replace(pair, output={field: pair.output["text"]}) for pair in pairs]
        refuse_misplaced(
            pairs, (p.output[field] for p in pairs), (p.reference.get(field) for p in pairs)
        )
        return pairs

    def _tally(self, name: str) -> Tally:
        metric = METRICS[name]
        module = importlib.import_module(f"sgec_cli.metrics.{metric.module}")
        tally: Tally = getattr(module, name.replace("-", "_"))(self.corpus)
        stages = [stages_of(pair.output) for pair in self.pairs if not pair.failed]
        if stages and all(ran and metric.stage not in ran for ran in stages):
            tally.notes.append(
                f"`sgec {metric.stage}` did not run: `{metric.field}` is as the input had it."
            )
        return tally

    def results(
        self,
        by: str | None = None,
        against: Iterable[Fields] | None = None,
        rounds: int = 0,
        seed: int = 0,
    ) -> dict[str, Figures]:
        groups = self._groups(by) if by else {}
        other = None if against is None else self._rival(against)
        results = {}
        for name, tally in self.tallies.items():
            result = _summary(tally, range(len(self.pairs)), rounds, seed)
            result["failed"] = sum(pair.failed for pair in self.pairs)
            result["signature"] = self._signature(name, rounds, seed)
            result["notes"] = tally.notes
            if groups:
                result["by"] = {
                    key: _summary(tally, own, rounds, seed) for key, own in groups.items()
                }
            if other:
                from sgec_cli.metrics.significance import paired_test

                theirs = other.tallies[name].summary(range(len(self.pairs)))["score"]
                result["against"] = {"score": theirs, "difference": result["score"] - theirs}
                result["against"] |= paired_test(
                    tally, other.tallies[name], rounds or DEFAULT_ROUNDS, seed
                )
            results[name] = result
        return results

    def per_record(self) -> Iterator[Figures]:
        """Each record's scores, counts and judged edits."""
        for index, pair in enumerate(self.pairs):
            row: Figures = {"id": pair.id}
            for name, tally in self.tallies.items():
                counts = tally.totals([index])
                row[name] = {"score": tally.figures(counts)["score"], "counts": counts}
                if tally.outcomes:
                    row[name]["edits"] = [outcome._asdict() for outcome in tally.outcomes[index]]
            yield row

    def _rival(self, records: Iterable[Fields]) -> "Scores":
        """Another system's counts against the same references."""
        references = [{**pair.holder, "id": pair.id} for pair in self.pairs]
        try:
            rival = Scores(join(records, references), list(self.tallies), self.corpus.options)
        except SgecError as failure:
            raise SgecError(f"--against: {failure}") from None
        if rival.corpus.speech != self.corpus.speech:
            raise SgecError("--against: only one output looks like speech; set --normalize")
        self.notes += [f"--against: {note}" for note in rival.notes]
        return rival

    def _groups(self, field: str) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for index, pair in enumerate(self.pairs):
            values = (record.get(field) for record in (pair.reference, pair.holder, pair.output))
            value = next((value for value in values if value is not None), None)
            groups["(none)" if value is None else str(value)].append(index)
        if list(groups) == ["(none)"]:
            raise SgecError(f"--by {field}: no output or reference has that field")
        return {key: groups[key] for key in sorted(groups, key=_numbers_by_size)}

    def _signature(self, name: str, rounds: int, seed: int) -> str:
        metric = METRICS[name]
        settings = {"normalize": "none"} if name == "hoo" else self.corpus.settings(metric.field)
        settings |= self.tallies[name].settings
        if rounds:
            settings |= {"bootstrap": rounds, "seed": seed}
        if metric.library:
            from importlib.metadata import version

            settings[metric.library] = version(metric.library)
        parts = (f"{key}:{value}" for key, value in settings.items())
        return "|".join([name, *parts, f"sgec:{__version__}"])


def only_field(metrics: Sequence[str], side: str) -> str:
    """The field that lines of plain text stand for."""
    fields = {METRICS[name].field for name in metrics}
    if len(fields) != 1 or fields == {"tags"}:
        raise SgecError(
            f"the {side} is plain text, which can stand for one of `transcript`, `fluent` and "
            "`corrected`; choose each --metric to judge the same one"
        )
    return fields.pop()


def _of_stages_that_ran(pairs: list[Pair]) -> list[str]:
    """Any other field may be the reference's own, passed through."""
    ran = {pair.id: stages_of(pair.output) for pair in pairs}
    stages = set().union(*ran.values())
    names = [name for name, metric in METRICS.items() if metric.stage in stages]
    if not names:
        raise SgecError(
            "the output's `stages` don't say what wrote it, so name what to score: "
            f"--metric {'|'.join(METRICS)}"
        )
    for stage in dict.fromkeys(METRICS[name].stage for name in names):
        if lacking := [p.id for p in pairs if not p.failed and stage not in ran[p.id]]:
            raise SgecError(
                f"`sgec {stage}` ran on some records but not on {listed(lacking)}; "
                "name what to score with --metric"
            )
    return names


def _refuse_inherited(pairs: list[Pair], name: str) -> None:
    """A reference made by editing sgec's output passes its `stages` on with its fields."""
    stage, field = METRICS[name].stage, METRICS[name].field
    if stage != "correct" and all(
        stage in stages_of(pair.reference) and pair.output.get(field) == pair.reference.get(field)
        for pair in pairs
    ):
        reason = f"`{field}` and its entry in `stages` are the reference's own"
        raise NotApplicable(reason, (pair.id for pair in pairs))


def _summary(tally: Tally, indices: Sequence[int], rounds: int, seed: int) -> Figures:
    summary = tally.summary(indices) | {"records": len(indices)}
    if rounds:
        from sgec_cli.metrics.significance import interval

        summary["interval"] = interval(tally, indices, rounds, seed)
    return summary


def _numbers_by_size(key: str) -> tuple[int, str]:
    return len(key) if key.isdecimal() else 0, key
