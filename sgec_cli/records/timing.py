"""Which recognised word stands behind each word of a record's texts."""

from rapidfuzz.distance import Levenshtein

from sgec_cli.records.record import Record, Word
from sgec_cli.records.text import source_text, word_parts


def realign(words: list[Word], text: str) -> list[Word]:
    """One entry per word of `text`, which a person may have edited since `words` were heard.

    A word that was typed in shares the time of those that it replaced, and is certain.
    """
    written = text.split()
    heard = [word["word"] for word in words]
    if heard == written:
        return words
    keys = ([word_parts(word)[1].lower() for word in side] for side in (heard, written))
    aligned: list[Word] = []
    for tag, i, i_end, j, j_end in Levenshtein.opcodes(*keys).as_list():
        if tag == "equal":
            aligned += [words[i + n] | {"word": word} for n, word in enumerate(written[j:j_end])]
            continue
        typed: list[Word] = [{"word": word, "confidence": 1.0} for word in written[j:j_end]]
        if typed and (span := time_span(words[i:i_end]) or _gap(words, i)):
            step = (span[1] - span[0]) / len(typed)
            for n, word in enumerate(typed):
                word["start"] = round(span[0] + n * step, 3)
                word["end"] = round(span[0] + (n + 1) * step, 3)
        aligned += typed
    return aligned


def realigned_words(record: Record) -> Record:
    """The update that brings `words` in line with `transcript`, if it has them."""
    if "words" in record and "transcript" in record:
        return {"words": realign(record["words"], record["transcript"])}
    return {}


def source_words(record: Record) -> list[Word]:
    """One entry per word of the source text; none if the record was not recognised from audio."""
    words = realigned_words(record).get("words", [])
    if not words:
        return []
    if "fluent" in record and len(tags := record.get("tags", "")) == len(words):
        words = [word for word, tag in zip(words, tags, strict=True) if tag == "O"]
    return realign(words, source_text(record))


def time_span(words: list[Word]) -> tuple[float, float] | None:
    timed = [word for word in words if "start" in word and "end" in word]
    return (timed[0]["start"], timed[-1]["end"]) if timed else None


def lowest_confidence(words: list[Word]) -> float | None:
    return min((word["confidence"] for word in words if "confidence" in word), default=None)


def _gap(words: list[Word], index: int) -> tuple[float, float] | None:
    """The pause before the word at `index`."""
    before, after = time_span(words[max(index - 1, 0) : index]), time_span(words[index : index + 1])
    edges = [*(before[1:] if before else ()), *(after[:1] if after else ())]
    return (edges[0], max(edges)) if edges else None
