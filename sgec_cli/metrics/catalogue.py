"""The metrics by name. Each is a function from a `Corpus` to a `Tally`, imported when used."""

from typing import NamedTuple


class Metric(NamedTuple):
    module: str
    label: str
    field: str  # the output field that it judges
    stage: str  # the stage that writes that field
    library: str | None = None


METRICS = {
    "wer": Metric("wer", "WER", "transcript", "transcribe", "jiwer"),
    "preserved": Metric("preserved", "kept", "transcript", "transcribe", "errant"),
    "disfluency": Metric("disfluency", "F1", "tags", "disfluency"),
    "wer-fluent": Metric("wer", "WER", "fluent", "disfluency", "jiwer"),
    "ser": Metric("sentences", "SER", "corrected", "correct"),
    "ter": Metric("sentences", "TER", "corrected", "correct", "sacrebleu"),
    "errant": Metric("errant", "F0.5", "corrected", "correct", "errant"),
    "m2": Metric("m2", "F0.5", "corrected", "correct"),
    "gleu": Metric("gleu", "GLEU", "corrected", "correct"),
    "feedback": Metric("feedback", "F0.5", "corrected", "correct", "errant"),
    "hoo": Metric("hoo", "F1", "corrected", "correct"),
}
