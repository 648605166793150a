"""Which edits only make sense together."""

from sgec_cli.feedback.sites import Site
from sgec_cli.records.text import word_parts

# No two edits further apart than this many words are linked.
_REACH = 12
_ARTICLES = {"a", "an"}
_NUMBERED = _ARTICLES | {"this", "that", "these", "those", "much", "many", "another", "other"}
_PRONOUNS = {"it", "they", "this", "that", "these", "those", "he", "she"}
_VERBS = ("VERB", "MORPH", "CONTR")
_CLAUSE_OPENERS = {"and", "but", "so", "because", "i", "you", "he", "she", "it", "we", "they"}


def dependent_groups(sites: list[Site]) -> list[list[int]]:
    """The indices of sorted `sites`, in groups that are kept or dropped as one."""
    parent = list(range(len(sites)))

    def root(index: int) -> int:
        while parent[index] != index:
            index = parent[index]
        return index

    for j, later in enumerate(sites):
        for i in range(j - 1, max(j - _REACH, 0) - 1, -1):
            gap = later.edit["start"] - sites[i].edit["end"]
            if gap > _REACH or sites[i].sentence is not later.sentence:
                break
            if _linked(sites[i], later, gap):
                parent[root(j)] = root(i)
    groups: dict[int, list[int]] = {}
    for index in range(len(sites)):
        groups.setdefault(root(index), []).append(index)
    return list(groups.values())


def _linked(first: Site, second: Site, gap: int) -> bool:
    (old, new), (next_old, next_new) = _sides(first), _sides(second)
    changed = old ^ new
    between = {
        word.lower() for word in first.source.words[first.edit["end"] : second.edit["start"]]
    }
    moved = (old - new) & (next_new - next_old) | (new - old) & (next_old - next_new)
    if moved - _ARTICLES - {"the"} and (not new or not old) and (not next_new or not next_old):
        return True
    if gap == 0 and _shapes_next_word(first, second, changed):
        return True
    if between & _CLAUSE_OPENERS:
        return False
    if second.kind == "NOUN:NUM":
        # "a dog" to "dogs", "this book" to "these books", "there is dog" to "there are dogs"
        before = first.source.words[max(first.edit["start"] - 1, 0)].lower()
        there = first.kind == "VERB:SVA" and before == "there"
        return gap <= 2 and (there or bool(changed & _NUMBERED))
    if second.kind == "VERB:SVA":
        # "the dog barks" to "the dogs bark"
        return gap <= 3 and (first.kind == "NOUN:NUM" or (gap <= 1 and bool(changed & _PRONOUNS)))
    # "am agree" to "have agreed", "didn't went" to "haven't gone"
    return gap <= 1 and first.kind.startswith(_VERBS) and second.kind == "VERB:FORM"


def _shapes_next_word(first: Site, second: Site, changed: set[str]) -> bool:
    """Whether one of two touching edits decides the other's form."""
    if second.kind == "ORTH" and first.kind != "ORTH":
        return first.kind == "PUNCT" or first.edit["start"] == first.sentence["start"]
    if changed == _ARTICLES:
        return second.edit["original"][:1].lower() != second.edit["correction"][:1].lower()
    if first.kind.startswith(_VERBS) and second.kind.startswith(_VERBS):
        return True
    # "more big" to "bigger", "say me" to "tell me", "go shop" to "go to the shop"
    swapped = first.kind in ("VERB", "ADJ", "NOUN") and second.kind in ("PREP", "PART")
    return swapped or "OTHER" in (first.kind, second.kind) or bool(changed & {"more", "most"})


def _sides(site: Site) -> tuple[set[str], set[str]]:
    old, new = (
        {word_parts(word)[1].lower() for word in text.split()} - {""}
        for text in (site.edit["original"], site.edit["correction"])
    )
    return old, new
