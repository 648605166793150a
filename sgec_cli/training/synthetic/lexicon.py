"""Word classes and inflections, from LemmInflect's dictionary and a few closed lists."""

import functools
from typing import NamedTuple

from sgec_cli.errors import SgecError
from sgec_cli.feedback.explain.english import ARTICLES, SUBJECTS, word_set
from sgec_cli.imports import import_without_torch

try:
    _lemminflect = import_without_torch("lemminflect")
except ImportError:
    raise SgecError('synthetic errors need LemmInflect: pip install "sgec[train]"') from None

DETERMINERS = ARTICLES | word_set(
    "my your his her its our their this these those some any many much several few each every "
    "no another other both all two three four five six ten"
)
PREPOSITIONS = word_set(
    "in on at to for of with from by about into during among between through over under"
)
MODALS = word_set("can could will would should must may might can't won't couldn't shouldn't")
DO = word_set("do does did don't doesn't didn't")
BE = word_set("am is are was were be been isn't aren't wasn't weren't i'm he's she's we're they're")
HAVE = word_set("have has had haven't hasn't i've we've they've you've")
QUESTION_WORDS = word_set("what where when why how who which")
FREQUENCY = word_set("always usually often never sometimes also still really already just even")
CLOSED = (
    SUBJECTS | DETERMINERS | PREPOSITIONS | MODALS | DO | BE | HAVE | QUESTION_WORDS | FREQUENCY
) | word_set("and or but if as so not that there than then me him us them one up out well yes okay")


class Entry(NamedTuple):
    """A word's forms by Penn tag, in each class that it can belong to."""

    noun: dict[str, str]
    verb: dict[str, str]
    adjective: dict[str, str]


@functools.cache
def look_up(word: str) -> Entry:
    lemmas = {} if word in CLOSED or len(word) < 2 else _lemminflect.getAllLemmas(word)

    def forms(word_class: str) -> dict[str, str]:
        if word_class not in lemmas:
            return {}
        found = _lemminflect.getAllInflections(lemmas[word_class][0], word_class)
        return {tag: spellings[0] for tag, spellings in found.items()}

    return Entry(forms("NOUN"), forms("VERB"), forms("ADJ"))


def regular(stem: str, ending: str) -> str:
    """The form that the rule would give: "goed", "childs"."""
    return stem + (ending[1:] if stem.endswith("e") and ending.startswith("e") else ending)
