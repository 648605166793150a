"""Missing commas: at each gap between two words, a comma or none."""

from collections.abc import Iterator

from sgec_cli.gec.nus.changes import Change
from sgec_cli.gec.nus.sites import Sentence, Site, Task, window_features

_OPTIONS = ["", ","]
# A comma hardly ever follows these.
_BINDING_TAGS = {"IN", "TO", "MD", "PRP$", "POS", "HYPH", "CC", "WDT", ",", ":", ".", "``", "-LRB-"}
_FINITE_TAGS = {"VBZ", "VBP", "VBD", "MD"}


def find_sites(sentence: Sentence) -> Iterator[Site]:
    words, tags = sentence.words, sentence.tags
    clause_start, has_verb, commas = 0, False, 0
    for before in range(sentence.length - 1):
        has_verb = has_verb or tags[before] in _FINITE_TAGS
        if words[before] in (",", ";", ":"):
            clause_start, has_verb, commas = before + 1, False, commas + 1
        observed = int(words[before + 1] == ",")
        after = before + 1 + observed
        if (
            tags[before] not in _BINDING_TAGS
            and words[before] not in ("a", "an", "the")
            and (words[before][-1].isalnum() or words[before] == ")")
            and words[after][0].isalnum()
            and sentence.starts_word(after)
        ):
            clause = (clause_start, has_verb, min(commas, 2))
            end = sentence.span(before)[1]
            features = _features(sentence, before, after, *clause)
            yield Site(end, end + observed, observed, _OPTIONS, features)


def _features(
    sentence: Sentence, before: int, after: int, clause_start: int, has_verb: bool, commas: int
) -> list[str]:
    words, tags, labels = sentence.words, sentence.tags, sentence.labels
    closed = _largest_phrase(sentence, before, sentence.last)
    opened = _largest_phrase(sentence, after, sentence.first)
    left = labels[closed] if sentence.last[closed] == before else "-"
    right = labels[opened] if sentence.first[opened] == after else "-"
    left_opener = words[sentence.first[closed]]
    opener, following = words[clause_start], words[after]
    clause = f"{has_verb} {commas}"
    length = (before + 1 - clause_start).bit_length()
    ahead = next(
        (t for t in range(after, min(after + 8, sentence.length)) if tags[t] in _FINITE_TAGS), None
    )
    verb_ahead = "-" if ahead is None else min(ahead - after, 4)
    return [
        *window_features(sentence, before, after),
        f"lr {left} {right} {sentence.heads[closed] > before}",
        f"lr-clause {left} {right} {clause} {length}",
        f"lo {left} {left_opener} {right}",
        f"la {left} {following} {tags[opened]}",
        f"opener {opener} {clause} {right}",
        f"opener-next {opener} {has_verb} {tags[after]} {verb_ahead}",
        f"opener-tag {tags[clause_start]} {clause} {tags[before]} {tags[after]}",
        f"next {following} {clause} {length}",
        f"next-verb {following} {has_verb} {verb_ahead} {tags[after + 1]}",
        f"b-place {words[before]} {length} {commas}",
    ]


def _largest_phrase(sentence: Sentence, token: int, edges: list[int]) -> int:
    """The head of the largest phrase that has `token` at the edge."""
    head = token
    while sentence.heads[head] != head and edges[sentence.heads[head]] == token:
        head = sentence.heads[head]
    return head


def write(text: str, site: Site, comma: str) -> Change | None:
    """Commas are only added: one that the model would leave out is seldom wrong."""
    return Change(site.start, site.end, comma) if comma else None


TASK = Task(tuple(_OPTIONS), "PUNCT", find_sites, write)
