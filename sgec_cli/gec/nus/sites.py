"""What the classifier steps share: a place where the writer chose, and the words around it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sgec_cli.gec.nus.changes import Change
from sgec_cli.gec.nus.parsing import Parse
from sgec_cli.ngram.tokens import NUMBER

_EDGE = 4


class Sentence:
    """A parsed sentence. `words` and `tags` may be read up to four places beyond either end."""

    def __init__(self, text: str, parse: Parse) -> None:
        self.text = text
        self.parse = parse
        self.length = len(parse.words)
        padding = ["</s>"] * _EDGE + ["<s>"] * _EDGE
        self.words = [NUMBER if w[0].isdigit() else w.lower() for w in parse.words] + padding
        self.tags = parse.tags + padding
        self.labels = parse.labels
        self.heads = parse.heads
        self.children: list[list[int]] = [[] for _ in parse.words]
        # The first and last token of each token's phrase, punctuation aside.
        self.first = list(range(self.length))
        self.last = list(range(self.length))
        for token, head in enumerate(self.heads):
            if head != token:
                self.children[head].append(token)
            if self.labels[token] != "punct":
                self._widen_ancestors(token)

    def _widen_ancestors(self, token: int) -> None:
        inner = token
        while (head := self.heads[inner]) != inner:
            self.first[head] = min(self.first[head], token)
            self.last[head] = max(self.last[head], token)
            inner = head

    def span(self, token: int) -> tuple[int, int]:
        start = self.parse.offsets[token]
        return start, start + len(self.parse.words[token])

    def starts_word(self, token: int) -> bool:
        start = self.parse.offsets[token]
        return start == 0 or self.text[start - 1] == " "

    def ends_word(self, token: int) -> bool:
        return token + 1 == self.length or self.starts_word(token + 1)

    def child(self, token: int, *labels: str) -> int | None:
        return next((c for c in self.children[token] if self.labels[c] in labels), None)


class Site(NamedTuple):
    """The characters that hold the writer's choice (none, if it was to write nothing)."""

    start: int
    end: int
    observed: int
    options: list[str]  # how each class would be written here
    features: list[str]  # they never show which class was written
    next_tag: str = ""


@dataclass(frozen=True)
class Task:
    """One classifier step."""

    classes: tuple[str, ...]
    error_type: str
    find_sites: Callable[[Sentence], Iterator[Site]]
    write: Callable[[str, Site, str], Change | None]


def stem(word: str) -> str:
    """Enough of a word to be the same for most of its inflections."""
    for suffix in ("ing", "ies", "ied", "ed", "es", "s", "e", "y"):
        if word.endswith(suffix) and len(word) > len(suffix) + 1:
            return word[: -len(suffix)]
    return word


def window_features(sentence: Sentence, before: int, after: int) -> list[str]:
    """The words and tags on both sides of a gap, given the token on each side."""
    words, tags = sentence.words, sentence.tags
    b1, b2, b3 = words[before], words[before - 1], words[before - 2]
    a1, a2, a3 = words[after], words[after + 1], words[after + 2]
    p1, p2, p3 = tags[before], tags[before - 1], tags[before - 2]
    n1, n2, n3 = tags[after], tags[after + 1], tags[after + 2]
    return [
        f"b {b1}",
        f"b2 {b2}",
        f"bb {b2} {b1}",
        f"bbb {b3} {b2} {b1}",
        f"a {a1}",
        f"a2 {a2}",
        f"aa {a1} {a2}",
        f"aaa {a1} {a2} {a3}",
        f"ba {b1} {a1}",
        f"bba {b2} {b1} {a1}",
        f"baa {b1} {a1} {a2}",
        f"pn {p1} {n1}",
        f"ppp {p3} {p2} {p1}",
        f"nnn {n1} {n2} {n3}",
        f"ppnn {p2} {p1} {n1} {n2}",
        f"bn {b1} {n1}",
        f"bnn {b1} {n1} {n2}",
        f"pa {p1} {a1}",
        f"pb {p2} {b1}",
        f"an {a1} {n2}",
    ]
