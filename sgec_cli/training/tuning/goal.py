"""What `tune` aims at, and how it scores an output."""

from collections.abc import Sequence
from dataclasses import dataclass

from sgec_cli.metrics.pairs import Fields
from sgec_cli.metrics.scoring import score
from sgec_cli.metrics.tally import Figures
from sgec_cli.records.record import Record

ERROR_RATES = ("ser", "ter", "wer-fluent")


@dataclass(frozen=True)
class Goal:
    references: Sequence[Fields] | None
    metric: str = "feedback"
    precision: float | None = None  # in percent
    exclude_other: bool = False

    def figures(self, records: list[Record], metric: str) -> Figures:
        return score(records, self.references, [metric], exclude_other=self.exclude_other)[metric]

    def gain(self, value: float) -> float:
        """A score of `metric`, turned so that more is better."""
        return -value if self.metric in ERROR_RATES else value
