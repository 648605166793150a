"""Settings of `filter`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Method = Literal["calibrated", "sentence", "edit"]
# Each method has a scale of its own.
DEFAULT_CUT_OFF: dict[Method, float] = {"calibrated": 0.3, "sentence": 0.6, "edit": 0.6}
# F0.5 gains from an edit whose chance is above 0.8 times the score, and typed text scores higher.
TYPED_CUT_OFF = 0.6


class FilterSettings(Struct, frozen=True, forbid_unknown_fields=True):
    method: Annotated[
        Method,
        Meta(
            description="A learnt probability that the edit is right, or the paper's weighted "
            "confidence of each sentence or each edit."
        ),
    ] = "calibrated"
    min_confidence: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | None,
        Meta(
            description=f"Reject edits below this confidence; else {DEFAULT_CUT_OFF['calibrated']} "
            f"for speech and {TYPED_CUT_OFF} for typed text, or {DEFAULT_CUT_OFF['edit']} with the "
            "paper's methods."
        ),
    ] = None
    min_heard: Annotated[
        float,
        Meta(
            ge=0,
            le=1,
            description="The calibrated method also rejects an edit whose words are less likely "
            "than this to have been heard right.",
        ),
    ] = 0.3
    confidence_model: Annotated[
        str | None, Meta(description="A file from `sgec train confidence`; else the shipped one.")
    ] = None
    transcribe_weight: Annotated[
        float, Meta(ge=0, le=1, description="The recogniser's weight in the paper's methods.")
    ] = 0.3
    disfluency_weight: Annotated[
        float, Meta(ge=0, le=1, description="The tagger's weight in the paper's methods.")
    ] = 0.4
    correct_weight: Annotated[
        float, Meta(ge=0, le=1, description="The corrector's weight in the paper's methods.")
    ] = 0.3
    keep_other: Annotated[
        bool, Meta(description="Also show edits of the type OTHER, which are mostly paraphrases.")
    ] = False

    def __post_init__(self) -> None:
        if not any(self.weights.values()):
            raise ValueError("at least one of the three weights must be above 0")

    @property
    def weights(self) -> dict[str, float]:
        """Alpha, beta and gamma of the paper's equation 18, by stage."""
        return {
            "transcribe": self.transcribe_weight,
            "disfluency": self.disfluency_weight,
            "correct": self.correct_weight,
        }

    def cut_off(self, method: Method, speech: bool = True) -> float:
        if self.min_confidence is not None:
            return self.min_confidence
        return TYPED_CUT_OFF if method == "calibrated" and not speech else DEFAULT_CUT_OFF[method]
