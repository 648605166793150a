"""Settings of `disfluency`."""

from typing import Annotated

from msgspec import Meta, Struct


class DisfluencySettings(Struct, frozen=True, forbid_unknown_fields=True):
    model: Annotated[
        str | None, Meta(description="A folder from `sgec train disfluency`; else the shipped one.")
    ] = None
    threshold: Annotated[
        float, Meta(ge=0, le=1, description="Remove words likelier than this to be disfluent.")
    ] = 0.5
