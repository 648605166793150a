"""Finding and ranking the words that a misspelling may stand for."""

import functools
import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

from sgec_cli.errors import SgecError
from sgec_cli.ngram.extra import INSTALL_COMMAND, import_extra

# The feature whose value is the language model's log probability.
LIKELIHOOD = "likelihood"
_ASPELL_SUGGESTIONS = 15
_NEAR_WORDS = 15


class Speller:
    """Aspell's English, of every region, and further words to accept and to suggest."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        aspell = import_extra("aspell")
        try:
            # Without the personal dictionary, so that results are the same for every user.
            self._aspell = aspell.Speller(
                ("lang", "en"), ("encoding", "utf-8"), ("use-other-dicts", "false")
            )
        except (aspell.AspellSpellerError, aspell.AspellConfigError) as failure:
            raise SgecError(
                f"Aspell has no English dictionary ({failure}). Install it with:\n"
                f"  {INSTALL_COMMAND}"
            ) from None
        self._known = set(words)
        self._words = sorted(self._known)
        self.candidates = functools.lru_cache(4096)(self._candidates)

    def knows(self, word: str) -> bool:
        return word.removesuffix("'s") in self._known or bool(self._aspell.check(word))

    def aspell_suggestions(self, word: str) -> list[str]:
        return list(self._aspell.suggest(word))

    def _candidates(self, word: str) -> dict[str, list[str]]:
        """Each possible correction, with the features of that slip."""
        suggested = self.aspell_suggestions(word)[:_ASPELL_SUGGESTIONS]
        near = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=2, limit=_NEAR_WORDS
        )
        ranks = {match: "none" for match, _, _ in near}
        ranks |= {candidate: str(rank.bit_length()) for rank, candidate in enumerate(suggested)}
        return {
            candidate: [f"rank {rank}", *_slip_features(word, candidate)]
            for candidate, rank in ranks.items()
        }


def _slip_features(typed: str, meant: str) -> list[str]:
    lower = meant.lower()
    features = [
        f"distance {min(OSA.distance(typed, lower), 5)} {len(typed) > 6}",
        f"consonants {min(OSA.distance(_consonants(typed), _consonants(lower)), 3)}",
        f"growth {max(-3, min(len(meant) - len(typed), 3))}",
        f"first {typed[0] == lower[0]}",
        f"last {typed[-1] == lower[-1]}",
        f"plural {typed[-1] == 's'} {lower[-1] == 's'}",
        f"anagram {sorted(typed) == sorted(lower)}",
        f"letters {set(typed) == set(lower)}",
        f"capital {lower != meant}",
        *(f"has {mark}" for mark in " -'" if mark in meant),
    ]
    for operation in Levenshtein.editops(typed, lower):
        kind, at, meant_at = operation.tag, operation.src_pos, operation.dest_pos
        old = "" if kind == "insert" else typed[at]
        new = "" if kind == "delete" else lower[meant_at]
        before, after = typed[max(at - 1, 0) : at], typed[at + len(old) :][:1]
        doubling = kind != "replace" and old + new in (before, after)
        features += [
            f"{kind} {(old + new).strip('aeiouy') == ''} {doubling}",
            f"{old}>{new}",
            f"{before} {old}>{new}",
            f"{old}>{new} {after}",
        ]
    return features


def _consonants(word: str) -> str:
    """Roughly how its consonants sound, without doubling."""
    word = re.sub("c(?=[eiy])|z", "s", word.replace("ph", "f"))
    return re.sub("[aeiouy]", "", re.sub(r"(.)\1", r"\1", re.sub("[cq]", "k", word)))
