"""What the `correct` stage needs from an engine."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from sgec_cli.records.record import Edit


@dataclass(frozen=True)
class Passage:
    """One sentence to correct: its words joined by single spaces, and what came before it."""

    text: str
    speech: bool
    context: str = ""


@dataclass
class Proposal:
    """An engine's answer for one sentence.

    `edits` are sorted, never overlap, count words from the sentence's start, and have `start`,
    `end`, `original`, `correction`, `type` and `confidence`. The stage adds the other fields.
    """

    edits: list[Edit] = field(default_factory=list)
    lowest_probability: float | None = None


class Corrector(Protocol):
    """An engine. Its constructor takes `Settings` and loads the model."""

    def describe(self) -> dict[str, Any]:
        """The model and the settings that affect results."""

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        """A result never depends on the other passages."""
