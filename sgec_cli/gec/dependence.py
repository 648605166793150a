"""Which edits of a sentence only make sense together."""

from typing import NamedTuple

from sgec_cli.records.record import Edit
from sgec_cli.records.text import word_parts

# No two edits further apart than this many words are linked.
_REACH = 12
_ARTICLES = {"a", "an"}
_NUMBERED = _ARTICLES | {"this", "that", "these", "those", "much", "many", "another", "other"}
_SUBJECTS = {"it", "they", "this", "that", "these", "those", "he", "she"}
_PLURAL_PRONOUNS = {"they", "them", "their", "themselves"}
_CLAUSE_OPENERS = {"and", "but", "so", "because", "i", "you", "he", "she", "it", "we", "they"}
_VERBS = ("VERB", "MORPH", "CONTR")


class _Change(NamedTuple):
    edit: Edit
    kind: str
    lost: set[str]
    gained: set[str]

    @property
    def words(self) -> set[str]:
        return self.lost | self.gained


def edit_kind(edit: Edit) -> str:
    """The type without its operation: NOUN:NUM for R:NOUN:NUM."""
    name = edit.get("type", "")
    return name[2:] if name[1:2] == ":" else name


def groups(edits: list[Edit], words: list[str]) -> list[list[int]]:
    """The indices of one sentence's sorted edits, in groups to keep or drop as one.

    The edits' spans count `words`. Every index is in exactly one group.
    """
    changes = list(map(_change, edits))
    leaders = list(range(len(edits)))
    for j, later in enumerate(changes):
        for i in range(max(j - _REACH, 0), j):
            if leaders[i] != leaders[j] and _linked(changes[i], later, words):
                old, new = leaders[j], leaders[i]
                leaders = [new if leader == old else leader for leader in leaders]
    found: dict[int, list[int]] = {}
    for index, leader in enumerate(leaders):
        found.setdefault(leader, []).append(index)
    return list(found.values())


def _change(edit: Edit) -> _Change:
    old, new = (
        {word_parts(word)[1].lower() for word in text.split()} - {""}
        for text in (edit["original"], edit["correction"])
    )
    return _Change(edit, edit_kind(edit), old - new, new - old)


def _linked(first: _Change, second: _Change, words: list[str]) -> bool:
    gap = second.edit["start"] - first.edit["end"]
    if gap > _REACH:
        return False
    if _moves_a_word(first, second) or first.kind == second.kind == "VERB:TENSE":
        return True
    if first.kind == "NOUN:NUM" and second.words & _PLURAL_PRONOUNS:
        return True  # "a student and his book" to "students and their book"
    if gap == 0 and _shapes_its_neighbour(first, second):
        return True
    if _CLAUSE_OPENERS & {word.lower() for word in words[first.edit["end"] : second.edit["start"]]}:
        return False
    if second.kind == "NOUN:NUM":
        # "a dog" to "dogs", "this book" to "these books", "there is dog" to "there are dogs"
        before = words[max(first.edit["start"] - 1, 0)].lower()
        there = first.kind == "VERB:SVA" and before == "there"
        return gap <= 2 and (there or bool(first.words & _NUMBERED))
    if second.kind == "VERB:SVA":
        # "the dog barks" to "the dogs bark", "it is" to "they are"
        return gap <= 3 if first.kind == "NOUN:NUM" else gap <= 1 and bool(first.words & _SUBJECTS)
    # "didn't ever went" to "haven't ever gone"
    return gap <= 1 and first.kind.startswith(_VERBS) and second.kind == "VERB:FORM"


def _moves_a_word(first: _Change, second: _Change) -> bool:
    moved = (first.lost & second.gained) | (first.gained & second.lost)
    whole = not (first.lost and first.gained) and not (second.lost and second.gained)
    return whole and bool(moved - _ARTICLES - {"the"})


def _shapes_its_neighbour(first: _Change, second: _Change) -> bool:
    """Whether one of two touching edits decides the other's form."""
    if second.kind == "ORTH":
        # The capital moves with the sentence's first word.
        return first.kind == "PUNCT" or first.edit["original"][:1].isupper() != (
            first.edit["correction"][:1].isupper()
        )
    if first.words == _ARTICLES:
        return second.edit["original"][:1].lower() != second.edit["correction"][:1].lower()
    if first.kind.startswith(_VERBS) and second.kind.startswith(_VERBS):
        return True
    # "say to me" to "tell me", "more big" to "bigger", and the two halves of a rewording
    governs = first.kind in ("VERB", "ADJ", "NOUN") and second.kind in ("PREP", "PART")
    return governs or bool(first.words & {"more", "most"}) or "OTHER" in (first.kind, second.kind)
