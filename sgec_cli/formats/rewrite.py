"""Rewriting all the texts of an imported record: detokenised, or made to look like speech."""

from collections.abc import Callable

from sgec_cli.formats.detokenise import detokenise, join_contractions
from sgec_cli.formats.files import Fields
from sgec_cli.records.normalise import speech_normalise, spoken_forms

_TEXTS = ("text", "transcript", "fluent", "corrected", "context")
# These count or quote words, so they would be wrong once the words have changed.
_TIED_TO_WORDS = (
    *("tokens", "edits", "annotators", "rejected"),
    *("words", "tags", "tag_confidence", "sentences"),
)


def detokenised(record: Fields) -> Fields:
    return _rewritten(record, detokenise)


def speech_like(record: Fields) -> Fields:
    """Lower case, no punctuation and numbers in words. `text` becomes `transcript`."""
    spoken = "transcript" if "transcript" in record else "text"
    result = _rewritten(record, lambda text: speech_normalise(join_contractions(text)))
    words = record.get(spoken, "").split()
    if "tags" in record and len(record["tags"]) == len(words):
        forms = spoken_forms(words)
        result[spoken] = " ".join(word for form in forms for word in form)
        pairs = zip(record["tags"], forms, strict=True)
        result["tags"] = "".join(tag * len(form) for tag, form in pairs)
    return {("transcript" if name == spoken else name): value for name, value in result.items()}


def _rewritten(record: Fields, rewrite: Callable[[str], str]) -> Fields:
    result = dict(record)
    for name in _TEXTS:
        if isinstance(value := record.get(name), str):
            result[name] = rewrite(value)
        elif isinstance(value, list):
            result[name] = [rewrite(text) if isinstance(text, str) else text for text in value]
    if result != record:
        for name in _TIED_TO_WORDS:
            result.pop(name, None)
    if isinstance(record.get("ref"), dict):
        result["ref"] = _rewritten(record["ref"], rewrite)
    return result
