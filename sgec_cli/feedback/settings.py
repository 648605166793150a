"""Settings of `filter`."""

from typing import Annotated

from msgspec import Meta, Struct


class FilterSettings(Struct, frozen=True, forbid_unknown_fields=True):
    min_confidence: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | None,
        Meta(description="Reject edits below this confidence."),
    ] = None
