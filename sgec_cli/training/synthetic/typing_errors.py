"""Errors that only typed text has: spelling, capitals, spaces and commas."""

import csv
import random
import string
from collections import defaultdict
from pathlib import Path

from sgec_cli.errors import SgecError
from sgec_cli.records.text import word_parts

_HEARD_ALIKE = {
    "their": "there", "there": "their", "they're": "their", "too": "to", "than": "then",
    "then": "than", "lose": "loose", "its": "it's", "you're": "your", "whether": "weather",
    "were": "where", "affect": "effect", "know": "now", "from": "form", "quite": "quiet",
    "live": "life", "thing": "think", "think": "thing", "choose": "chose", "cannot": "can not",
}  # fmt: skip
_SOUNDS = [
    ("ie", "ei"), ("ei", "ie"), ("ph", "f"), ("c", "s"), ("s", "c"), ("c", "k"), ("tion", "sion"),
    ("ea", "e"), ("ou", "o"), ("y", "i"), ("ful", "full"), ("ly", "ley"), ("ent", "ant"),
    ("ance", "ence"), ("th", "t"), ("wh", "w"), ("r", "l"), ("p", "b"), ("m", "n"), ("gh", ""),
]  # fmt: skip


def read_misspellings(path: Path) -> dict[str, list[str]]:
    """From a tab-separated file with the columns Misspelling and Correction, as TOEFL-Spell has."""
    misspellings = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        if not {"Misspelling", "Correction"} <= set(rows.fieldnames or ()):
            raise SgecError(f"{path} needs the tab-separated columns Misspelling and Correction")
        for row in rows:
            misspellings[row["Correction"]].append(row["Misspelling"])
    return dict(misspellings)


def mistype(
    sentence: str, misspellings: dict[str, list[str]], level: float, rng: random.Random
) -> str:
    words = []
    for i, word in enumerate(sentence.split()):
        opening, core, closing = word_parts(word)
        draw = rng.random() / level
        if core in misspellings and draw < min(0.01 + 0.003 * len(misspellings[core]), 0.05):
            core = rng.choice(misspellings[core])
        elif draw > 1 / level - 0.004 * min(len(core) - 2, 8) and _is_plain(core, i):
            core = _misspelt(core, rng)
        elif core in _HEARD_ALIKE and draw < 0.04:
            core = _HEARD_ALIKE[core]
        elif "'" in core and draw < 0.08:
            core = core.replace("'", "")
        elif core.istitle() and draw < (0.1 if core == "I" else 0.06 if i == 0 else 0.025):
            core = core.lower()
        elif core.islower() and draw < 0.001:
            core = core.capitalize()
        if closing == "," and rng.random() < level * (0.22 if i < 4 else 0.06):
            closing = ""
        words.append(opening + core + closing + ("" if rng.random() < 0.001 * level else " "))
    return "".join(words).rstrip()


def _is_plain(word: str, position: int) -> bool:
    """Not a name, whose spelling a corrector should never guess at."""
    return word.isalpha() and (word.islower() or position == 0 and word.istitle())


def _misspelt(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    options = [
        head + tail,
        head + tail,
        head + letter * 2 + tail,
        head + tail[:1] + letter + tail[1:],
    ]
    options.append(head + rng.choice(string.ascii_lowercase) + rng.choice(["", letter]) + tail)
    if letter in "aeiou":
        options += [head + rng.choice("aeiou") + tail] * 4
    options += [word.replace(c * 2, c, 1) for c in sorted(set(word)) if c * 2 in word] * 2
    options += [word.replace(old, new, 1) for old, new in _SOUNDS if old in word[1:]][:3]
    misspelt = rng.choice(options)
    return _misspelt(misspelt, rng) if len(misspelt) > 6 and rng.random() < 0.2 else misspelt
