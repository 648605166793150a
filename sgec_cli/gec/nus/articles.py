"""The article of each noun phrase: a, the or none."""

from collections.abc import Iterator

from sgec_cli.gec.nus.changes import Change
from sgec_cli.gec.nus.indefinite import indefinite_article
from sgec_cli.gec.nus.sites import Sentence, Site, Task, stem, window_features

_CLASS_OF = {"a": 1, "an": 1, "the": 2}
_MODIFIERS = {"det", "amod", "compound", "nummod", "nmod", "quantmod"}
_ARGUMENTS = {"nsubj", "nsubjpass", "dobj", "pobj", "attr"}
_DETERMINER_TAGS = {"DT", "PRP$", "WP$", "WDT", "POS"}


def find_sites(sentence: Sentence) -> Iterator[Site]:
    seen = set()
    for head in reversed(range(sentence.length)):
        first = _first_word(sentence, head) if _heads_phrase(sentence, head) else None
        if first is None or first in seen:
            continue
        seen.add(first)
        observed = _CLASS_OF.get(sentence.words[first - 1], 0)
        place = first - bool(observed)
        if not _is_open(sentence, place, observed):
            continue
        start, end = sentence.span(place)
        following = sentence.span(first)[0]
        options = ["", indefinite_article(sentence.text[following : following + 40]), "the"]
        features = _features(sentence, place - 1, first, head)
        yield Site(
            start, end if observed else start, observed, options, features, sentence.tags[first]
        )


def _heads_phrase(sentence: Sentence, token: int) -> bool:
    tag, label = sentence.tags[token], sentence.labels[token]
    if tag.startswith("NN"):
        return label not in _MODIFIERS and sentence.tags[token + 1] != "HYPH"
    return tag.startswith("JJ") and label in _ARGUMENTS


def _first_word(sentence: Sentence, head: int) -> int | None:
    """The token that an article comes or would come before; None if something else determines."""
    left = [child for child in sentence.children[head] if child < head]
    if any(sentence.labels[child] == "poss" for child in left):
        return None
    first = min((sentence.first[c] for c in left if sentence.labels[c] in _MODIFIERS), default=head)
    for token in reversed(range(first, head)):
        if sentence.words[token] in _CLASS_OF and sentence.tags[token + 1] != "HYPH":
            return token + 1
        if sentence.tags[token] in _DETERMINER_TAGS:
            return None
    return first


def _is_open(sentence: Sentence, place: int, observed: int) -> bool:
    """Whether an article can be told apart here, and written without harm to the punctuation."""
    if not sentence.starts_word(place) and not (
        sentence.words[place - 1] == "(" and sentence.starts_word(place - 1)
    ):
        return False
    if observed:  # a capital inside a sentence belongs to a title or a label: "plan A works"
        return sentence.ends_word(place) and (place == 0 or sentence.parse.words[place].islower())
    return sentence.words[place][0].isalnum() and (
        sentence.tags[place - 1] not in ("PRP$", "WP$", "POS", "HYPH", "``")
    )


def _features(sentence: Sentence, before: int, first: int, head: int) -> list[str]:
    words, tags = sentence.words, sentence.tags
    noun, tag, role = words[head], tags[head], sentence.labels[head]
    previous, opener = words[before], words[first]
    following, following_tag = words[head + 1], tags[head + 1]
    governor = sentence.heads[head]
    above = sentence.heads[governor]
    governing = stem(words[governor]) if governor != head else "-"
    pattern = " ".join(tags[max(first, head - 4) : head + 1])
    modified = first < head
    after = [c for c in sentence.children[head] if c > head and sentence.labels[c] != "punct"]
    attached = words[after[0]] if after and sentence.labels[after[0]] == "prep" else ""
    attached = attached or (sentence.labels[after[0]] if after else "-")
    # A capital at the start of a sentence would give away that there is no article.
    shapes = [
        "?" if before < 0 and token == first else _shape(sentence.parse.words[token])
        for token in (first, head)
    ]
    features = [
        *window_features(sentence, before, first),
        f"h {noun}",
        f"hs {stem(noun)}",
        f"ht {noun} {tag} {modified}",
        f"suffix {noun[-3:]} {tag}",
        f"suffix4 {noun[-4:]} {modified}",
        f"pattern {pattern}",
        f"pattern+ {pattern} {following_tag}",
        f"+pattern {tags[before]} {pattern}",
        f"shape {shapes} {tag} {modified}",
        f"phrase {' '.join(words[first : head + 1])}",
        f"last2 {words[head - 1] if modified else ''} {noun}",
        f"oh {opener} {noun}",
        f"ot {opener} {tag}",
        f"bh {previous} {noun}",
        f"bt {previous} {tag} {modified}",
        f"bbt {words[before - 1]} {previous} {tag}",
        f"bhf {previous} {noun} {following}",
        f"btf {previous} {tag} {following}",
        f"hf {noun} {following}",
        f"hft {noun} {following_tag}",
        f"tf {tag} {following}",
        f"tff {tag} {following} {words[head + 2]}",
        f"tftt {tag} {following_tag} {tags[head + 2]}",
        f"hd {noun} {attached}",
        f"td {tag} {attached} {role}",
        f"hr {noun} {role}",
        f"g {governing} {role} {tag}",
        f"gh {governing} {noun}",
        f"gg {stem(words[above])} {governing} {tag}",
    ]
    features += [f"m {word} {tag}" for word in words[max(first, head - 5) : head]]
    features += [f"mt {t}" for t in dict.fromkeys(tags[first:head])]
    if role == "conj":
        determiner = sentence.child(governor, "det", "poss")
        earlier = determiner is not None and determiner < before
        features.append(f"conj {words[determiner or 0] if earlier else '-'} {tag} {modified}")
    if noun in words[: max(before, 0)]:
        features.append(f"repeated {tag} {modified}")
    return features


def _shape(word: str) -> str:
    return "x" if word.islower() else "XX" if word.isupper() else "Xx" if word.istitle() else "xX"


def write(text: str, site: Site, article: str) -> Change | None:
    """The change, with a sentence's capital letter moved to its new first word."""
    start, end = site.start, site.end
    capital = start == 0 and text[0].isupper()
    if not article:
        if capital:
            word = text[end + 1 :].split(" ", 1)[0]
            return Change(0, end + 2, word[0].upper() if word.islower() else word[0])
        return Change(start, end + 1, "")
    article = article.capitalize() if capital else article
    if end > start:
        return Change(start, end, article)
    word = text[start:].split(" ", 1)[0]
    if capital and not site.next_tag.startswith("NNP") and word[1:].islower():
        return Change(0, 1, f"{article} {word[0].lower()}")
    return Change(start, start, f"{article} ")


TASK = Task(("", "a", "the"), "DET", find_sites, write)
