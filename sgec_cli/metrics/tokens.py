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


def attached_words(text: str) -> set[str]:
    """The words that a tokeniser would have split."""
    return (
        {word for word in text.split() if _ATTACHED.search(word)}
        if _ATTACHED.search(text)
        else set()
    )


def splits(typed: str, tokenised: str) -> dict[str, list[int]] | None:
    """The lengths of each word's tokens, if one text is just the other with its words split."""
    tokens = iter(tokenised.split())
    found = {}
    for word in typed.split():
        pieces: list[str] = []
        while sum(map(len, pieces)) < len(word) and (token := next(tokens, None)):
            pieces.append(token)
        if "".join(pieces) != word:
            return None
        found[word.lower()] = list(map(len, pieces))
    return None if next(tokens, None) else found


def split_like(text: str, models: Sequence[str], seen: dict[str, list[int]] | None = None) -> str:
    """Tokenise `text` as `splits` has `seen`, else as the `models` are, else by convention."""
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
    known |= seen or {}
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
