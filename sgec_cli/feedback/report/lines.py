"""A record's words as sentences to show, with disfluencies and corrections in their places."""

from dataclasses import dataclass, field
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from sgec_cli.disfluency.fillers import is_filler
from sgec_cli.feedback.explain import diagnose
from sgec_cli.feedback.report.wording import printable
from sgec_cli.records.record import Edit, Record, Word
from sgec_cli.records.sentences import sentence_ends
from sgec_cli.records.text import source_text
from sgec_cli.records.timing import realign, time_span

Span = tuple[float, float]

DOUBTFUL_BELOW = 0.5
# A word alone is hard to recognise, so it is played with the neighbours that lie this close.
_CONTEXT_SECONDS = 0.7


@dataclass
class Token:
    """A word as it was said. `tag` is its letter of the record's `tags`."""

    text: str
    tag: str
    heard: Word
    misheard: bool = False
    """Whether `filter` took an edit of this word for the recogniser's mistake."""

    @property
    def disfluent(self) -> bool:
        return self.tag != "O"

    @property
    def doubtful(self) -> bool:
        unsure = self.misheard or self.heard.get("confidence", 1) < DOUBTFUL_BELOW
        return unsure and not self.disfluent


@dataclass(eq=False)
class Correction:
    original: str
    correction: str
    kind: str
    why: str
    phrase: tuple[str, str]
    """The words on each side, for showing it away from its sentence."""
    span: Span | None


@dataclass
class Piece:
    """Words that stand as they are, or that one correction replaces."""

    tokens: list[Token]
    correction: Correction | None = None


@dataclass
class Line:
    span: Span | None
    pieces: list[Piece] = field(default_factory=list)

    @property
    def corrections(self) -> list[Correction]:
        return [piece.correction for piece in self.pieces if piece.correction]

    @property
    def opening(self) -> Piece | None:
        """The piece that the sentence proper starts in, after any hesitation."""
        proper = (p for p in self.pieces if p.correction or not all(t.disfluent for t in p.tokens))
        return next(proper, None)

    @property
    def first(self) -> Token | None:
        """The sentence's first word, unless a correction adds one in front of it."""
        opening = self.opening
        return next((t for t in opening.tokens if not t.disfluent), None) if opening else None


def spoken_tokens(record: Record) -> list[Token]:
    """Every word said. Those tagged O are exactly the words that `edits` count."""
    source = source_text(record).split()
    said = record.get("transcript", record.get("text", " ".join(source))).split()
    tags = record.get("tags", "")
    fluent = [word for word, tag in zip(said, tags, strict=False) if tag == "O"]
    if len(tags) != len(said) or fluent != source:
        said, tags = _tagged(said, source)
    heard = realign(record.get("words", []), " ".join(said))
    tokens = [
        Token(printable(word), tag, timing)
        for word, tag, timing in zip(said, tags, heard, strict=True)
    ]
    kept = [token for token in tokens if not token.disfluent]
    for edit in record.get("rejected", []):
        span = slice(edit["start"], edit["end"])
        if edit.get("reason") == "misheard" and source[span] == edit["original"].split():
            for token in kept[span]:
                token.misheard = True
    return tokens


def _tagged(said: list[str], source: list[str]) -> tuple[list[str], str]:
    """Work the tags out; if the fluent text is not what was said less some words, show only it."""
    tags = ["F" if is_filler(word) else "S" for word in said]
    wanted = len(source)
    # From the end, since a speaker abandons the first try and not the second.
    for index in reversed(range(len(said))):
        if wanted and said[index] == source[wanted - 1]:
            tags[index] = "O"
            wanted -= 1
    return (source, "O" * len(source)) if wanted else (said, "".join(tags))


def fitting_edits(record: Record) -> tuple[list[Edit], int]:
    """The edits that match the text, and how many do not, because a person has changed it."""
    words = source_text(record).split()
    edits = record["edits"] if "edits" in record else _differences(words, record.get("corrected"))
    fitting: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit["start"], edit["end"])):
        start, end = edit["start"], edit["end"]
        reached = fitting[-1]["end"] if fitting else 0
        if reached <= start <= end <= len(words) and words[start:end] == edit["original"].split():
            fitting.append(edit)
    changes = [e for e in fitting if words and e["original"].split() != e["correction"].split()]
    return changes, len(edits) - len(fitting)


def _differences(words: list[str], corrected: str | None) -> list[Edit]:
    target = words if corrected is None else corrected.split()
    opcodes = Levenshtein.opcodes(words, target)
    runs = (list(run) for same, run in groupby(opcodes, lambda o: o.tag == "equal") if not same)
    return [
        {
            "start": run[0].src_start,
            "end": run[-1].src_end,
            "original": " ".join(words[run[0].src_start : run[-1].src_end]),
            "correction": " ".join(target[run[0].dest_start : run[-1].dest_end]),
        }
        for run in runs
    ]


def build_lines(record: Record, tokens: list[Token], edits: list[Edit]) -> list[Line]:
    kept = [index for index, token in enumerate(tokens) if not token.disfluent]
    if not kept:
        return [Line(_span(tokens), [Piece(tokens)])] if tokens else []
    words = source_text(record).split()
    waiting = edits[::-1]
    wrong = {index for edit in edits for index in range(edit["start"], edit["end"])}
    lines = []
    done = 0
    for start, end in pairwise([0, *_ends(record, len(words), edits)]):
        # Hesitation between two sentences belongs to the one that is being prepared.
        stop = kept[end - 1] + 1 if end < len(words) else len(tokens)
        line = Line(_span(tokens[done:stop]))
        sentence = tokens[done:stop]
        while waiting and _belongs(waiting[-1], end, len(words), line):
            edit = waiting.pop()
            first = kept[edit["start"]] if edit["start"] < end else kept[end - 1] + 1
            last = kept[edit["end"] - 1] + 1 if edit["end"] > edit["start"] else first
            span = _moment(
                edit, tokens[first:last] or tokens[max(first - 1, 0) : first + 1], sentence
            )
            correction = _correction(edit, words[start:end], start, span, wrong)
            line.pieces += [Piece(tokens[done:first]), Piece(tokens[first:last], correction)]
            done = last
        line.pieces.append(Piece(tokens[done:stop]))
        line.pieces = [piece for piece in line.pieces if piece.tokens or piece.correction]
        lines.append(line)
        done = stop
    return lines


def _belongs(edit: Edit, end: int, length: int, line: Line) -> bool:
    """Whether an edit is part of the sentence that ends at `end`."""
    if edit["start"] != end or edit["end"] != end:
        return edit["start"] < end
    # A word added between two sentences may close one or open the other. Its time tells which.
    return end == length or bool(line.span and edit.get("audio_end", 1e9) <= line.span[1])


def _ends(record: Record, length: int, edits: list[Edit]) -> list[int]:
    ends = [sentence["end"] for sentence in record.get("sentences", [])]
    if not ends or max(ends) != length:
        ends = sentence_ends(source_text(record))
    inside_edits = {index for edit in edits for index in range(edit["start"] + 1, edit["end"])}
    return sorted(set(ends) - inside_edits - {0})


def _span(tokens: list[Token]) -> Span | None:
    return time_span([token.heard for token in tokens])


def _moment(edit: Edit, own: list[Token], sentence: list[Token]) -> Span | None:
    if "audio_start" in edit and "audio_end" in edit:
        start, end = edit["audio_start"], edit["audio_end"]
    elif span := _span(own):
        start, end = span
    else:
        return None
    earliest, latest = start - _CONTEXT_SECONDS, end + _CONTEXT_SECONDS
    starts = (t.heard["start"] for t in sentence if t.heard.get("start", -1) >= max(earliest, 0))
    ends = (t.heard["end"] for t in sentence if "end" in t.heard and t.heard["end"] <= latest)
    return min([start, *starts]), max([end, *ends])


def _correction(
    edit: Edit, sentence: list[str], first: int, span: Span | None, wrong: set[int]
) -> Correction:
    start, end = edit["start"] - first, edit["end"] - first
    kind, why = diagnose(edit | {"start": start, "end": end}, sentence)
    # A neighbour that is a mistake itself must not be shown as if it were right.
    before, after = (
        printable(sentence[i]) if 0 <= i < len(sentence) and first + i not in wrong else ""
        for i in (start - 1, end)
    )
    return Correction(
        printable(edit["original"]),
        printable(edit["correction"]),
        str(kind),
        printable(edit.get("explanation") or why),
        (before, after),
        span,
    )
