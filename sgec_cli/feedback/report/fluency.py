"""Speech rate, pauses and fillers."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from itertools import groupby, pairwise

from sgec_cli.disfluency.fillers import is_filler
from sgec_cli.feedback.report.lines import Token

SHORTEST_PAUSE = 0.5
_SHORTEST_RATED = 2.0


@dataclass(frozen=True)
class Fluency:
    """Counts that add up over recordings. `seconds` run from the first word to the last."""

    seconds: float = 0.0
    timed_words: int = 0
    pauses: int = 0
    fillers: int = 0
    restarts: int = 0
    tagged: int = 0
    """The number of records in which restarts were looked for."""

    @property
    def words_a_minute(self) -> int | None:
        rated = self.seconds >= _SHORTEST_RATED
        return round(60 * self.timed_words / self.seconds) if rated else None


def measure(tokens: list[Token], tagged: bool) -> Fluency:
    fillers = [token.tag == "F" or is_filler(token.text) for token in tokens]
    timed = [
        (token.heard["start"], token.heard["end"], filler)
        for token, filler in zip(tokens, fillers, strict=True)
        if "start" in token.heard and "end" in token.heard
    ]
    # "With um with" is one restart, however many fillers it holds.
    runs = groupby(token.disfluent for token in tokens if token.tag != "F")
    return Fluency(
        seconds=max(timed[-1][1] - timed[0][0], 0) if timed else 0.0,
        timed_words=sum(not filler for _, _, filler in timed),
        pauses=sum(round(b[0] - a[1], 3) >= SHORTEST_PAUSE for a, b in pairwise(timed)),
        fillers=sum(fillers),
        restarts=sum(disfluent for disfluent, _ in runs),
        tagged=int(tagged),
    )


def total(parts: Iterable[Fluency]) -> Fluency:
    return Fluency(*map(sum, zip(*map(astuple, parts), strict=True)))
