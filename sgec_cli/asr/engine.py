"""What the `transcribe` stage needs from a recogniser."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sgec_cli.records.record import Word

SAMPLE_RATE = 16_000
Samples = NDArray[np.float32]


@dataclass
class Recognition:
    """What was heard in one chunk.

    `words` are in the recogniser's own spelling, with its capitals, punctuation and digits, and
    their times are seconds from the chunk's start.
    """

    words: list[Word] = field(default_factory=list)
    other_language: bool = False


class Recogniser(Protocol):
    """An engine. Its constructor takes `Settings` and loads the model."""

    max_seconds: float
    """The longest chunk that it should be given."""

    def describe(self) -> dict[str, Any]:
        """The model, its revision and the settings that affect results."""

    def recognise(self, chunks: list[Samples]) -> list[Recognition]:
        """Recognise mono chunks that hold sound. A result never depends on the other chunks."""
