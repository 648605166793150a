"""Telling tokenised text ("do n't .") from typed text ("don't."), and splitting one to match."""

import re
from collections.abc import Iterable, Sequence

_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))"
_DETACHED = re.compile(rf"(?<!\S)(?:[.,?!;:]|{_CLITIC})(?!\S)", re.IGNORECASE)
_ATTACHED = re.compile(rf"[^\W\d_](?:[.,?!;:]|{_CLITIC})(?!\S)", re.IGNORECASE)
_LAST_PIECE = re.compile(rf"(?<=.)(?:{_CLITIC}|\.\.\.|\W)$", re.IGNORECASE)
_FIRST_PIECE = re.compile(rf"(?!{_CLITIC}$)\W(?=.)", re.IGNORECASE)
_HYPHEN = re.compile(r"(?<=\w)(-)(?=\w)")
_LONGEST_GLUED_RUN = 7
_LONGEST_WORD = 200


def spacing(texts: Iterable[str]) -> int:
    """Positive if punctuation and clitics mostly stand alone, negative if mostly attached."""
    text = "\n".join(texts)
    return len(_DETACHED.findall(text)) - len(_ATTACHED.findall(text))


def split_like(text: str, models: Sequence[str]) -> str:
    """Tokenise `text` the way that the tokenised `models` are, and by convention elsewhere."""
    known: dict[str, list[int]] = {}
    for model in models:
        tokens = model.lower().split()
        for start in range(len(tokens)):
            for end in range(start + 2, min(start + _LONGEST_GLUED_RUN, len(tokens)) + 1):
                # "some thing" to "something" is a correction, not a matter of tokenisation.
                before, after = tokens[end - 2 : end]
                if before[-1].isalnum() and after[0].isalnum() and after != "n't":
                    break
                known["".join(tokens[start:end])] = [len(token) for token in tokens[start:end]]
    known |= {token: [len(token)] for model in models for token in model.lower().split()}
    return " ".join(token for word in text.split() for token in _split(word, known))


def _split(word: str, known: dict[str, list[int]]) -> list[str]:
    if lengths := known.get(word.lower()):
        pieces = []
        for length in lengths[:-1]:
            pieces.append(word[:length])
            word = word[length:]
        return [*pieces, word]
    if len(word) > _LONGEST_WORD or word == "...":
        return [word]
    if first := _FIRST_PIECE.match(word):
        return [first[0], *_split(word[first.end() :], known)]
    if last := _LAST_PIECE.search(word):
        return [*_split(word[: last.start()], known), last[0]]
    return _HYPHEN.split(word) if "-" in known else [word]
