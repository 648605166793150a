"""Settings of `transcribe`."""

from typing import Annotated

from msgspec import Meta, Struct

DEFAULT_RECOGNISER = "nvidia/parakeet-tdt-0.6b-v3"


class TranscribeSettings(Struct, frozen=True, forbid_unknown_fields=True):
    model: Annotated[str, Meta(description="The recogniser: a hub name or a folder.")] = (
        DEFAULT_RECOGNISER
    )
    lm: Annotated[
        str | None, Meta(description="An ARPA or binary KenLM model to fuse into the decoder.")
    ] = None
    lm_scale: Annotated[
        float | None, Meta(description="The weight of the language model against the audio.")
    ] = None
