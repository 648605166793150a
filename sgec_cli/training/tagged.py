"""A tagger's training texts: corpus sentences, whole turns, and clean text made disfluent."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sgec_cli.disfluency.encoding import WINDOW_WORDS
from sgec_cli.errors import SgecError
from sgec_cli.records.normalise import spoken_forms
from sgec_cli.records.record import Record
from sgec_cli.records.sentences import typed_sentence_ends
from sgec_cli.training.pairs import same_turn

# The paper's tag for a word that is disfluent in a way that the data does not tell.
DISFLUENT = "E"
_RECOGNISER_FILLERS = ["uh"] * 8 + ["um"] * 8 + ["ah", "er", "eh", "erm", "mm", "hmm", "oh"]
_CASUAL_WORDS = {"well", "oh", "so", "like", "you", "know", "i", "mean", "yeah", "wow", "a", "the"}
_INTENSIFIED = {"very", "really", "many", "long"}
_PERFECT = {"have", "has"}
_AFTER_HAD = {"a", "an", "no", "some", "enough", "too", "it", "lunch", "dinner", "breakfast"}
_MEANT_REPEAT_SHARE = 0.3


class Tagged(NamedTuple):
    """`ends` holds the index of each sentence's last fluent word, if those are known."""

    words: list[str]
    tags: str
    ends: frozenset[int] | None = None


def read_tagged(records: Iterable[Record], turns: bool) -> list[Tagged]:
    """Each record alone and, with `turns`, each turn of several sentences as well."""
    texts: list[Tagged] = []
    groups: list[list[Tagged]] = []
    before = Record()
    for record in records:
        text = _tagged(record, turns)
        texts.append(text)
        if not same_turn(before, record):
            groups.append([])
        groups[-1].append(text)
        before = record
    texts += [_joined(group) for group in groups if turns and len(group) > 1]
    # Interviews are full of "yes" and "mhm"; once each is enough.
    unique = {(tuple(text.words), text.tags): text for text in texts}
    return [window for text in unique.values() for window in _windows(text)]


def varied(text: Tagged, rng: random.Random) -> Tagged:
    """The text as a recogniser or a typist might have written it."""
    draw = rng.random()
    if draw < 0.45 or not " ".join(text.words).islower():
        return text
    dropped = rng.choice([0, 0, 0.3, 0.9])
    kept = [i for i, tag in enumerate(text.tags) if tag != "F" or rng.random() >= dropped] or [0]
    words = [
        rng.choice(_RECOGNISER_FILLERS) if tag == "F" and word not in _CASUAL_WORDS else word
        for word, tag in zip(text.words, text.tags, strict=True)
    ]
    text = _with_meant_repeats(_selected(text, [(i, words[i]) for i in kept]), rng)
    return _typed(text, rng) if draw > 0.88 else text


def from_clean_text(passage: str, rng: random.Random) -> Iterator[Tagged]:
    """Edited text, typed or as if spoken, mostly as it is and sometimes with disfluencies added."""
    words = passage.split()
    ends = frozenset(end - 1 for end in typed_sentence_ends(passage))
    text = Tagged(words, "O" * len(words), ends)
    spoken = rng.random() < 0.45
    if spoken:
        forms = spoken_forms(words)
        text = _selected(text, [(i, form) for i in range(len(words)) for form in forms[i]])
    text = _with_meant_repeats(text, rng)
    if rng.random() < (0.5 if spoken else 0.15):
        text = _stumbling(text, rng, typed=not spoken)
    yield from _windows(text)


def _tagged(record: Record, turns: bool) -> Tagged:
    words = record.get("transcript", record.get("text", "")).split()
    tags = record.get("ref", {}).get("tags", record.get("tags"))
    if not isinstance(tags, str) or len(tags) != len(words) or set(tags) - set("OFRS" + DISFLUENT):
        raise SgecError(
            f"record {record['id']}: training needs `tags` with one of O, F, R, S or {DISFLUENT} "
            "for each word of `transcript`"
        )
    if not turns or "turn" not in record:
        return Tagged(words, tags)
    complete = record.get("complete", True) and "O" in tags
    return Tagged(words, tags, frozenset([tags.rindex("O")] if complete else []))


def _joined(texts: list[Tagged]) -> Tagged:
    words: list[str] = []
    ends: set[int] = set()
    for text in texts:
        ends |= {len(words) + end for end in text.ends or ()}
        words += text.words
    return Tagged(words, "".join(text.tags for text in texts), frozenset(ends))


def _windows(text: Tagged) -> Iterator[Tagged]:
    for first in range(0, len(text.words), WINDOW_WORDS):
        last = first + WINDOW_WORDS
        ends = text.ends and frozenset(end - first for end in text.ends if first <= end < last)
        yield Tagged(text.words[first:last], text.tags[first:last], ends)


def _selected(text: Tagged, chosen: list[tuple[int, str]], tags: str = "") -> Tagged:
    """New words, each standing for the old word at its index."""
    last_for = {old: new for new, (old, _) in enumerate(chosen)}
    ends = text.ends and frozenset(last_for[end] for end in text.ends if end in last_for)
    tags = tags or "".join(text.tags[old] for old, _ in chosen)
    return Tagged([word for _, word in chosen], tags, ends)


def _typed(text: Tagged, rng: random.Random) -> Tagged:
    words = ["I" + word[1:] if word.partition("'")[0] == "i" else word for word in text.words]
    ends = text.ends or {len(words) - 1}
    commas = rng.choice([0, 0.5, 0.9])
    for i, word in enumerate(words):
        following = text.tags[i + 1 : i + 2]
        breaks_off = text.tags[i] != "O" and following != text.tags[i]
        words[i] = word.capitalize() if i == 0 or i - 1 in ends else word
        if i in ends:
            words[i] += "."
        elif (breaks_off or following == "F") and rng.random() < commas:
            words[i] += ","
    return text._replace(words=words)


def _with_meant_repeats(text: Tagged, rng: random.Random) -> Tagged:
    """Add repeats that are grammar or emphasis; the corpus has too few to show that they stay."""
    chosen = []
    for i, word in enumerate(text.words):
        before, following = text.words[i - 1] if i else "", " ".join(text.words[i + 1 : i + 2])
        fluent = set(text.tags[max(i - 2, 0) : i + 2]) == {"O"} and word not in (before, following)
        words = [word]
        if fluent and rng.random() < _MEANT_REPEAT_SHARE:
            stressed = (
                word in _INTENSIFIED and following and before not in ("how", "too", "so", "as")
            )
            owned = word == "had" and before not in _PERFECT and following.strip(".,") in _AFTER_HAD
            if stressed or owned:
                words = [word, word]
            elif word in _PERFECT and following == "had":
                words = ["had"]
            elif word in ("this", "it") and before == "that" and following in ("is", "was"):
                words = ["that"]
        chosen += [(i, each) for each in words]
    return _selected(text, chosen)


def _stumbling(text: Tagged, rng: random.Random, typed: bool) -> Tagged:
    chosen: list[tuple[int, str]] = []
    tags = ""
    for i, word in enumerate(text.words):
        draw = rng.random()
        extra, tag = [], "F"
        if draw < 0.05:
            extra = [rng.choice(_RECOGNISER_FILLERS) + ("," if typed and draw < 0.03 else "")]
        elif draw < 0.08 and word.lower() not in _INTENSIFIED | {"had", "that"}:
            extra, tag = text.words[i : i + rng.choice([1, 1, 1, 2, 2, 3])], "R"
            if not all(repeated[-1].isalpha() for repeated in extra):
                extra = []
        elif draw < 0.09 and len(word) > 4 and word.isalpha() and not typed:
            extra, tag = [word[: rng.randint(1, 3)]], "R"
        chosen += [(i, added) for added in [*extra, word]]
        tags += tag * len(extra) + "O"
    return _selected(text, chosen, tags)
