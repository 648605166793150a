"""Errors that real learners made, at the rates at which they made them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from sgec_cli.training.pairs import Pair
from sgec_cli.training.synthetic.slips import Slip, bare_words

Phrase = tuple[str, ...]
_LONGEST = 3
# Added to a phrase's count, so that one error in its only use is not taken for a rule.
_PRIOR_USES = 12
# Taken from each error's count: most of those seen once are rewordings, not patterns.
_DISCOUNT = 0.6


class Confusions:
    def __init__(self, pairs: Iterable[Pair]) -> None:
        uses: Counter[Phrase] = Counter()
        errors: Counter[tuple[Phrase, int, int, str]] = Counter()
        for pair in set(pairs):
            said, right = bare_words(pair.source.split()), bare_words(pair.corrected.split())
            uses.update(phrase for _, phrase in _phrases(right))
            errors.update(_errors(said, right))
        self._slips: dict[Phrase, list[Slip]] = defaultdict(list)
        for (phrase, start, end, words), count in sorted(errors.items()):
            # Each error is learnt alone and with either neighbour, which share its rate.
            chance = (count - _DISCOUNT) / (uses[phrase] + _PRIOR_USES) / 2.5
            self._slips[phrase].append(Slip(start, end, words, chance))

    def slips(self, words: list[str]) -> Iterator[Slip]:
        for at, phrase in _phrases(words):
            for start, end, replacement, chance in self._slips.get(phrase, ()):
                yield Slip(at + start, at + end, replacement, chance)


def _phrases(words: list[str]) -> Iterator[tuple[int, Phrase]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST + 1, len(words)) + 1):
            yield start, tuple(words[start:end])


def _errors(said: list[str], right: list[str]) -> Iterator[tuple[Phrase, int, int, str]]:
    for tag, i, i_end, j, j_end in SequenceMatcher(None, right, said, False).get_opcodes():
        if tag == "equal" or max(i_end - i, j_end - j) > _LONGEST or "" in said[j:j_end]:
            continue
        for first, last in ((i, i_end), (i - 1, i_end), (i, i_end + 1)):
            if 0 <= first < last <= len(right):
                yield tuple(right[first:last]), i - first, i_end - first, " ".join(said[j:j_end])
