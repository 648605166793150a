"""The texts that metrics compare, read from the pairs once and normalised the same way."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sgec_cli.errors import SgecError
from sgec_cli.metrics import gold
from sgec_cli.metrics.pairs import Fields, Pair, listed, require, source_field
from sgec_cli.metrics.tokens import attached_words, spacing, split_like, splits
from sgec_cli.records.normalise import speech_normalise, spoken_forms

SOURCE = "source text (`fluent`, `transcript` or `text`)"


@dataclass(frozen=True)
class Options:
    """The settings that change a score. `sgec score --help` describes them."""

    normalize: Literal["speech", "none"] | None = None
    tokenize: Literal["auto", "always", "never"] = "auto"
    paper: bool = False
    exclude_other: bool = False


@dataclass
class Corrections:
    """Per record, normalised and tokenised alike. A source is None where none was given."""

    sources: list[str | None]
    references: list[list[str]]
    output_sources: list[str | None]
    outputs: list[str]
    split: str = "no"  # which side was typed, and had to be split like the other


class Corpus:
    def __init__(self, pairs: list[Pair], options: Options) -> None:
        self.pairs = pairs
        self.options = options
        self.notes: list[str] = []
        self.speech = [
            options.normalize == "speech" if options.normalize else _is_speech(pair)
            for pair in pairs
        ]

    def normalised(self, index: int, text: str) -> str:
        return speech_normalise(text) if self.speech[index] else " ".join(fold(text).split())

    def forms(self, index: int, words: list[str]) -> list[list[str]]:
        """The normalised words that each given word stands for."""
        return spoken_forms(words) if self.speech[index] else [fold(word).split() for word in words]

    def texts(self, field: str) -> list[tuple[str, str]]:
        """Each record's (reference, output) for a field that both sides must have."""
        references = [text_of(pair, "reference", field) for pair in self.pairs]
        require(self.pairs, [text is not None for text in references], "reference", f"`{field}`")
        outputs = ["" if pair.failed else text_of(pair, "output", field) for pair in self.pairs]
        require(self.pairs, [text is not None for text in outputs], "output", f"`{field}`")
        return [
            (self.normalised(i, reference or ""), self.normalised(i, output or ""))
            for i, (reference, output) in enumerate(zip(references, outputs, strict=True))
        ]

    def sources(self) -> list[str]:
        """The references' source texts, for the metrics that can't do without them."""
        sources = self.corrections.sources
        require(self.pairs, [text is not None for text in sources], "reference", SOURCE)
        return [text or "" for text in sources]

    @cached_property
    def corrections(self) -> Corrections:
        texts = Corrections([], [], [], [])
        reference_spacing, output_spacing = self._spacings
        splitting = self.options.tokenize != "never"
        typed = output_spacing < 0 or self.options.tokenize == "always"
        for i, (source, references, output_source, output) in enumerate(self._as_written):
            differ = source and output_source and source.split() != output_source.split()
            seen = splits(output_source or "", source or "") if differ and self.tokenised else None
            if splitting and (seen or (reference_spacing > 0 and typed)):
                texts.split = "output"
                output = split_like(output, [source or "", *references], seen)
                if output_source:
                    output_source = source if seen else split_like(output_source, [source or ""])
            elif splitting and output_spacing > 0 > reference_spacing:
                texts.split = "reference"
                seen = splits(source, output_source) if source and output_source else None
                known = [output_source or "", output]
                references = [split_like(text, known, seen) for text in references]
                source = output_source if seen else source and split_like(source, known)
            texts.sources.append(source and self.normalised(i, source))
            texts.references.append([self.normalised(i, text) for text in references])
            texts.output_sources.append(output_source and self.normalised(i, output_source))
            texts.outputs.append(self.normalised(i, output))
        if splitting and reference_spacing > 0 and not typed:
            self._note_typed_words(texts)
        return texts

    @cached_property
    def tokenised(self) -> bool:
        """Whether the words of `corrections` are tokens already, which spaCy must leave alone."""
        declared = any(gold.given_tokens(pair, "reference") for pair in self.pairs)
        return declared or self.options.tokenize == "never" or max(self._spacings) > 0

    def _note_typed_words(self, texts: Corrections) -> None:
        """A mostly tokenised output is scored as it stands, to give the official numbers."""
        ids = [
            pair.id
            for pair, source, references, output in zip(
                self.pairs, texts.sources, texts.references, texts.outputs, strict=True
            )
            if (words := attached_words(output))
            and words.difference(" ".join([source or "", *references]).split())
        ]
        if ids:
            self.notes.append(
                f"The reference is tokenised, but some words of the output are not, in "
                f"{listed(ids)}. They count as wrong; --tokenize always splits them."
            )

    def settings(self, field: str) -> dict[str, object]:
        """What a signature says about the texts of one field."""
        kinds = {"speech" if speech else "none" for speech in self.speech}
        settings: dict[str, object] = {"normalize": kinds.pop() if len(kinds) == 1 else "mixed"}
        if field == "corrected":
            settings["split"] = self.corrections.split
            numbers = {len(references) for references in self.corrections.references}
            settings["refs"] = numbers.pop() if len(numbers) == 1 else "var"
        return settings

    @cached_property
    def _spacings(self) -> tuple[int, int]:
        return (
            spacing(text for row in self._as_written for text in row[1]),
            spacing(row[3] for row in self._as_written),
        )

    @cached_property
    def _as_written(self) -> list[tuple[str | None, list[str], str | None, str]]:
        references = [_corrected(pair, "reference") for pair in self.pairs]
        require(self.pairs, list(map(bool, references)), "reference", "`corrected` or `edits`")
        outputs = [[""] if pair.failed else _corrected(pair, "output") for pair in self.pairs]
        require(self.pairs, list(map(bool, outputs)), "output", "`corrected`")
        if several := [p.id for p, texts in zip(self.pairs, outputs, strict=True) if texts[1:]]:
            raise SgecError(
                f"the output has several corrections in {listed(several)}, as a reference does"
            )
        rows = []
        for pair, texts, [output] in zip(self.pairs, references, outputs, strict=True):
            source = source_of(pair, "reference")
            output_source = None if pair.failed else source_of(pair, "output")
            rows.append(
                (
                    source and fold(source),
                    list(map(fold, texts)),
                    output_source and fold(output_source),
                    fold(output),
                )
            )
        return rows


def fold(text: str) -> str:
    """Remove the differences that only an editor makes, whatever the normalisation."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).replace("’", "'").replace("‘", "'")


def text_of(pair: Pair, side: str, field: str, record: Fields | None = None) -> str | None:
    value = (record or getattr(pair, side)).get(field)
    if value is not None and not isinstance(value, str):
        raise SgecError(f"the {side}'s `{field}` is not a string in {listed([pair.id])}")
    return value


def source_of(pair: Pair, side: str) -> str | None:
    """The text that a side's corrections start from."""
    written = written_source(pair, side)
    tokens = gold.given_tokens(pair, side) if side == "reference" or written is None else None
    return written if tokens is None else " ".join(tokens)


def written_source(pair: Pair, side: str) -> str | None:
    record = getattr(pair, side)
    if side == "reference" and not source_field(record):
        record = pair.given
    field = source_field(record)
    return text_of(pair, side, field, record) if field else None


def _corrected(pair: Pair, side: str) -> list[str]:
    record = getattr(pair, side)
    value = record.get("corrected")
    if record.get("edits") is not None:
        source = written_source(pair, side)
        tokens = gold.given_tokens(pair, side)
        # Beside a typed source, `corrected` is typed too, and so is not what the tokens become.
        if value is None or (
            side == "reference" and tokens and source and tokens != source.split()
        ):
            return (
                []
                if source is None and not tokens
                else gold.corrected_texts(pair, side, source or "")
            )
    texts = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise SgecError(f"the {side}'s `corrected` is not text in {listed([pair.id])}")
    return texts


def _is_speech(pair: Pair) -> bool:
    """A reference is typed if it has `text` and no transcript, as for the stages."""
    for record in (pair.reference, pair.holder, pair.output):
        if "transcript" in record or "audio" in record:
            return True
        if "text" in record or "tokens" in record:
            return False
        if "fluent" in record:
            return True
    return False
