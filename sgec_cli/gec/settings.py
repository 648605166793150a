"""Settings of `correct`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class CorrectSettings(Struct, frozen=True, forbid_unknown_fields=True):
    engine: Annotated[
        Literal["neural", "nus"],
        Meta(description="The sequence-to-sequence model, or the NUS pipeline for written text."),
    ] = "neural"
    model: Annotated[
        str | None,
        Meta(description="A hub name, or a folder such as `sgec train` writes; else the shipped one."),
    ] = None
    prompt: Annotated[
        str | None, Meta(description="The text that --model expects before each sentence.")
    ] = None
    propose_above: Annotated[
        float, Meta(ge=0, le=1, description="Propose a neural edit only above this confidence.")
    ] = 0.5
