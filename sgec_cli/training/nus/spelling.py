"""The in-domain word list, and the weights that rank spelling suggestions."""

import csv
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy import optimize, sparse
from sklearn.feature_extraction import DictVectorizer

from sgec_cli.errors import SgecError
from sgec_cli.gec.nus.classifier import Array
from sgec_cli.gec.nus.language_model import LanguageModel
from sgec_cli.gec.nus.speller import LIKELIHOOD, Speller

_WORD = re.compile(r"(?<![\w'’-])[a-z]{3,30}(?![\w'’-])")
_CONTRACTION = re.compile(r"((?<=n)t|re|ve|ll|(?<=hat)s|(?<=ere)s|(?<=you)d|(?<=they)d)$")
_LEAST_COUNT = 2
# A rare unknown word is taken for a typo of a dictionary word that is this many times commoner.
_TYPO_RATIO = 60
_RARE_BELOW = 30
_HELD_OUT_ONE_IN = 4
_PENALTY = 1.0


def word_list(sentences: Iterable[str]) -> list[str]:
    """The words that the text uses more than once, without its own typing mistakes."""
    counts = Counter(word for sentence in sentences for word in _WORD.findall(sentence))
    speller = Speller()
    words = [word for word, count in counts.items() if count >= _LEAST_COUNT]
    common = [w for w in words if counts[w] >= _LEAST_COUNT * _TYPO_RATIO and speller.knows(w)]

    def is_typo(word: str) -> bool:
        # Text that has been through a converter has often lost its apostrophes.
        ending = _CONTRACTION.search(word)
        if ending and speller.knows(f"{word[: ending.start()]}'{ending[0]}"):
            return True
        if counts[word] >= _RARE_BELOW:
            return False
        near = process.extract(word, common, scorer=OSA.distance, score_cutoff=1, limit=None)
        return any(counts[other] >= _TYPO_RATIO * counts[word] for other, _, _ in near)

    return sorted(w for w in words if speller.knows(w) or not is_typo(w))


def read_misspellings(path: Path) -> list[tuple[str, str]]:
    """The pairs of a tab-separated file such as TOEFL-Spell's, where a single word is misspelt."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [
                {(name or "").strip().lower(): value for name, value in row.items()}
                for row in csv.DictReader(file, delimiter="\t", restval="")
            ]
        pairs = [(row["misspelling"].strip(), row["correction"].strip()) for row in rows]
    except (KeyError, UnicodeError, csv.Error):
        raise SgecError(
            f"{path} must be tab-separated UTF-8 text with the columns Misspelling and Correction"
        ) from None
    return [
        (typed.lower(), meant.lower())
        for typed, meant in pairs
        if meant and re.fullmatch("[A-Za-z']{2,30}", typed)
    ]


def is_held_out_spelling(correction: str) -> bool:
    """By the word meant, so that no misspelling of a held-out word is learnt from."""
    return zlib.crc32(correction.encode()) % _HELD_OUT_ONE_IN == 0


def fit_ranking(
    pairs: list[tuple[str, str]], speller: Speller, lm: LanguageModel
) -> dict[str, float]:
    """A conditional logit: among each misspelling's candidates, the right one should win."""
    rows: list[dict[str, float]] = []
    starts, answers = [], []
    for typed, meant in dict.fromkeys(pairs):
        candidates = speller.candidates(typed)
        if meant in candidates and not is_held_out_spelling(meant):
            starts.append(len(rows))
            answers.append(len(rows) + list(candidates).index(meant))
            likelihoods = lm.alternatives("", 0, 0, list(candidates))
            for features, likelihood in zip(candidates.values(), likelihoods, strict=True):
                rows.append({**Counter(features), LIKELIHOOD: likelihood - max(likelihoods)})
    if len(starts) < 100:
        raise SgecError(f"only {len(starts)} misspellings are usable; at least 100 are needed")
    vectoriser = DictVectorizer()
    matrix = sparse.csr_matrix(vectoriser.fit_transform(rows))
    sizes = np.diff([*starts, len(rows)])

    def loss(weights: Array) -> tuple[float, Array]:
        scores = matrix @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        errors = np.exp(scores - np.repeat(totals, sizes))
        errors[answers] -= 1
        value = totals.sum() - scores[answers].sum() + _PENALTY * weights @ weights
        return value, matrix.T @ errors + 2 * _PENALTY * weights

    fitted = optimize.minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
    weights = dict(zip(vectoriser.feature_names_, np.round(fitted, 3).tolist(), strict=True))
    return {name: w for name, w in weights.items() if abs(w) >= 0.02 or name == LIKELIHOOD}
