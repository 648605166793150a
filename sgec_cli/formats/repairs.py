"""Telling a repetition from a self-correction, for corpora that mark only "this was replaced"."""

from collections.abc import Sequence


def repair_tag(abandoned: Sequence[str], following: Sequence[str]) -> str:
    """R if the words come again at once, the last perhaps finished this time; else S."""
    again = " ".join(following[: len(abandoned)])
    return "R" if again.startswith(" ".join(abandoned)) else "S"


def spoken_fields(words: Sequence[str], tags: Sequence[str]) -> dict[str, str]:
    fluent = (word for word, tag in zip(words, tags, strict=True) if tag == "O")
    return {"transcript": " ".join(words), "tags": "".join(tags), "fluent": " ".join(fluent)}
