"""Sentence ends that need no model: punctuation, layout and a limit on length."""

import re
from collections.abc import Sequence

from sgec_cli.records.text import word_spans

LONGEST_SENTENCE = 60
_SHORTEST_PIECE = 10
_CLAUSE_OPENERS = {"but": 2, "so": 2, "because": 1.5, "and": 1, "then": 0.8, "i": 0.5, "we": 0.5}
_CLOSERS = "\"'”’)]»"
_ABBREVIATION = re.compile(
    r"[(\[]?(mrs?|ms|dr|prof|st|mt|vs|cf|al|figs?|eqs?|sec|vol|pp?|inc|ltd|jr|sr|approx"
    r"|[b-hj-z]|([a-z]\.)+[a-z])\.",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"[-*•–#>]+|\d+[.)]")
# A line this short was ended by its writer, not wrapped by an editor.
_SHORT_LINE = 50


def typed_sentence_ends(text: str) -> list[int]:
    """The number of words before each sentence's end, the text's own end included."""
    spans = word_spans(text)
    ends = []
    line_start = 0
    for index, ((start, end), (next_start, next_end)) in enumerate(
        zip(spans, spans[1:], strict=False), 1
    ):
        word, gap, following = text[start:end], text[end:next_start], text[next_start:next_end]
        opens = following[0].isupper() or _LIST_MARK.fullmatch(following)
        new_line = "\n" in gap and opens and end - line_start < _SHORT_LINE
        is_mark = start == line_start and _LIST_MARK.fullmatch(word)
        if gap.count("\n") > 1 or new_line or (not is_mark and _closes(word, following)):
            ends.append(index)
        if "\n" in gap:
            line_start = next_start
    return [*ends, len(spans)] if spans else []


def _closes(word: str, following: str) -> bool:
    bare = word.rstrip(_CLOSERS)
    if not bare.endswith((".", "!", "?", "…", "。")) or _ABBREVIATION.fullmatch(bare):
        return False
    if not any(character.isalnum() for character in following):
        return False
    # Learners often start a sentence in lower case, so only some endings need the capital.
    doubtful = bare != word or bare.endswith(("..", "…", "etc.", "No.", "no."))
    return following[0].isupper() or not doubtful


def split_long(ends: list[int], scores: Sequence[float]) -> list[int]:
    """Add ends until no sentence is longer than a corrector reads well.

    `scores` says, per word, how good a place its end is.
    """
    split = [0]
    for end in ends:
        while end - split[-1] > LONGEST_SENTENCE:
            last = min(split[-1] + LONGEST_SENTENCE, end - _SHORTEST_PIECE)
            choices = range(last, split[-1] + _SHORTEST_PIECE - 1, -1)
            split.append(max(choices, key=lambda choice: scores[choice - 1]))
        split.append(end)
    return split[1:]


def sentence_ends(text: str) -> list[int]:
    """Sentence ends without a tagger: where the text shows them, else between likely clauses."""
    words = text.split()
    scores = [
        3 * word.endswith((",", ";", ":")) + _CLAUSE_OPENERS.get(following.lower(), 0)
        for word, following in zip(words, [*words[1:], ""], strict=False)
    ]
    return split_long(typed_sentence_ends(text), scores)
