"""The preposition of each prepositional phrase, among the poster's eleven."""

from collections.abc import Iterator

from sgec_cli.gec.nus.changes import Change
from sgec_cli.gec.nus.sites import Sentence, Site, Task, stem, window_features

PREPOSITIONS = ["about", "among", "at", "by", "for", "in", "into", "of", "on", "to", "with"]


def find_sites(sentence: Sentence) -> Iterator[Site]:
    for token, word in enumerate(sentence.words):
        if word not in PREPOSITIONS or sentence.labels[token] not in ("prep", "agent", "dative"):
            continue
        target = sentence.child(token, "pobj", "pcomp")
        if target is None or target < token or not sentence.ends_word(token):
            continue
        if sentence.tags[token - 1] != "HYPH" and (
            token == 0 or sentence.parse.words[token] == word
        ):
            features = _features(sentence, token, target)
            yield Site(*sentence.span(token), PREPOSITIONS.index(word), PREPOSITIONS, features)


def _features(sentence: Sentence, token: int, target: int) -> list[str]:
    words, tags = sentence.words, sentence.tags
    head = sentence.heads[token]
    governor, governor_tag = stem(words[head]), tags[head]
    noun, noun_tag = stem(words[target]), tags[target]
    previous = stem(words[token - 1])
    verb = _nearest(sentence, token, "VB")
    direct = sentence.child(head, "dobj")
    direct_object = stem(words[direct]) if direct is not None and direct < token else "-"
    other = next((c for c in sentence.children[head] if c < token and tags[c] == "IN"), None)
    return [
        *window_features(sentence, token - 1, token + 1),
        f"s {previous}",
        f"suffix {words[token - 1][-4:]}",
        f"g {governor}",
        f"gt {governor} {governor_tag}",
        f"g-place {governor_tag} {max(-1, min(token - head, 4))}",
        f"o {noun}",
        f"ot {words[target]} {noun_tag} {target == token + 1}",
        f"o-suffix {words[target][-3:]} {noun_tag}",
        f"go {governor} {noun}",
        f"got {governor} {noun_tag}",
        f"gto {governor_tag[:2]} {noun}",
        f"so {previous} {noun}",
        f"ao {words[token + 1]} {noun}",
        f"oo {words[target - 1] if target > token + 1 else ''} {noun}",
        f"of {noun} {words[target + 1]}",
        f"v {verb}",
        f"vo {verb} {noun}",
        f"vs {verb} {previous}",
        f"vp {verb} {tags[token - 1]}",
        f"n {_nearest(sentence, token, 'NN')}",
        f"j {_nearest(sentence, token, 'JJ')}",
        f"gd {governor} {direct_object}",
        f"gg {stem(words[sentence.heads[head]])} {governor}",
        f"g-other {governor} {'-' if other is None else words[other]}",
        *(f"m {word}" for word in words[max(token + 1, target - 4) : target]),
    ]


def _nearest(sentence: Sentence, token: int, tag: str) -> str:
    earlier = reversed(range(max(0, token - 8), token))
    return next((stem(sentence.words[t]) for t in earlier if sentence.tags[t][:2] == tag), "-")


def write(text: str, site: Site, preposition: str) -> Change | None:
    capital = text[site.start].isupper()
    return Change(site.start, site.end, preposition.capitalize() if capital else preposition)


TASK = Task(tuple(PREPOSITIONS), "PREP", find_sites, write)
