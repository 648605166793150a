"""Finished records, written out so that tests of the reports don't depend on a model's opinion."""

import re

from commands import EXAMPLES

ANSWER = EXAMPLES / "answer.wav"
_PARTS = re.compile(r"\[(.*?)>(.*?)(?:\|(.*?))?\]|(\S+)")


def marked(text):
    """The words and edits of a text such as "she [have>has|R:VERB:SVA] [>a] cat"."""
    words, edits = [], []
    for match in _PARTS.finditer(text):
        original, correction, kind, word = match.groups()
        start = len(words)
        words += [word] if word else original.split()
        if not word:
            edit = {"start": start, "end": len(words), "original": original}
            edits.append(edit | {"correction": correction} | ({"type": kind} if kind else {}))
    return words, edits


def typed(name, text, **fields):
    words, edits = marked(text)
    return {"id": name, "text": " ".join(words), "edits": edits} | fields


def spoken(name, text, times=None, **fields):
    """In `text`, "/" ends a sentence, and a word may end in ~F, ~R, ~S or, if doubtful, ~?.

    Without `times`, each word takes 0.4 s.
    """
    said = [word.partition("~") for word in marked(text)[0] if word != "/"]
    first = fields.get("start", 0)
    times = times or [(first + 0.4 * n, first + 0.4 * (n + 1)) for n in range(len(said))]
    fluent = re.sub(r"[^\s\[]+~[FRS]|~\?", "", text)
    sentences, words, edits = [], [], []
    for sentence in fluent.split("/"):
        own, changes = marked(sentence)
        at = len(words)
        edits += [e | {"start": e["start"] + at, "end": e["end"] + at} for e in changes]
        words += own
        sentences.append({"start": at, "end": len(words)})
    return {
        "id": name,
        "transcript": " ".join(word for word, _, _ in said),
        "words": [
            {"word": word, "start": start, "end": end, "confidence": 0.2 if mark == "?" else 0.99}
            for (word, _, mark), (start, end) in zip(said, times, strict=True)
        ],
        "tags": "".join(mark.strip("?") or "O" for _, _, mark in said),
        "fluent": " ".join(words),
        "sentences": sentences,
        "edits": edits,
    } | fields


def answer(**fields):
    """The example recording, with the times at which its words are said."""
    starts = [0.16, 0.8, 0.96, 1.2, 1.36, 1.52, 1.76, 2.24, 2.72, 2.96, 3.2]
    starts += [4.0, 4.24, 4.64, 4.96, 5.84, 6.08, 6.32, 6.48]
    ends = [*starts[1:], 7.2]
    ends[6], ends[7], ends[10], ends[14] = 2.0, 2.48, 3.76, 5.28
    text = (
        "yesterday i [go>went|R:VERB:TENSE] to the park with~R um~F with my sister / "
        "she [have>has|R:VERB:SVA] two [dog>dogs|R:NOUN:NUM] / they are very friendly~?"
    )
    times = list(zip(starts, ends, strict=True))
    return spoken("answer.wav", text, times, audio=str(ANSWER)) | fields
