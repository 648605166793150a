"""The record's type. Times are seconds from the start of the audio file."""

from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

Probability = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0)]
Index = Annotated[int, Meta(ge=0)]


class Alternative(TypedDict):
    """Something else that the recogniser considered in a word's place.

    `word` is empty for "nothing was said here", and has two words where one may have been missed.
    """

    word: str
    probability: Probability


class Word(TypedDict):
    """One word of `transcript`."""

    word: str
    start: NotRequired[Seconds]
    end: NotRequired[Seconds]
    confidence: NotRequired[Probability]
    punctuation: NotRequired[Annotated[str, Meta(description="What the recogniser put after it.")]]
    alternatives: NotRequired[list[Alternative]]


class Sentence(TypedDict):
    """A half-open span of words of the source text.

    `confidence` holds each module's lowest token probability within it, by stage name.
    """

    start: Index
    end: Index
    confidence: NotRequired[dict[str, Probability]]


class Edit(TypedDict):
    """One correction. `start` and `end` are a half-open span of words of the source text.

    `char_start` and `char_end` are the code points that `original` occupies there. `evidence`
    holds the figures behind `confidence`.
    """

    start: Index
    end: Index
    original: str
    correction: str
    char_start: NotRequired[Index]
    char_end: NotRequired[Index]
    audio_start: NotRequired[Seconds]
    audio_end: NotRequired[Seconds]
    type: NotRequired[str]
    confidence: NotRequired[Probability]
    explanation: NotRequired[str]
    evidence: NotRequired[dict[str, float]]
    reason: NotRequired[Annotated[str, Meta(description="Why `filter` rejected it.")]]


class Problem(TypedDict):
    """A warning or an error. `code` is stable; `message` is for people."""

    code: str
    stage: str
    message: str


class Record(TypedDict, total=False):
    """One sentence or one recording. Stages pass other fields through untouched."""

    id: str
    audio: str
    audio_folder: Annotated[str, Meta(description="The folder argument that it was found in.")]
    start: Seconds
    end: Seconds
    speaker: str | int | None
    context: str | None
    text: str
    transcript: str
    words: list[Word]
    tags: Annotated[str, Meta(description="Per word: O fluent, F filler, R repeat, S false start.")]
    tag_confidence: list[Probability]
    fluent: str
    sentences: list[Sentence]
    corrected: str
    edits: list[Edit]
    rejected: list[Edit]
    stages: Annotated[
        dict[str, dict[str, Any]], Meta(description="Each stage that ran: its model and settings.")
    ]
    warnings: list[Problem]
    error: Problem
    ref: Annotated[dict[str, Any], Meta(description="References, under the same field names.")]
