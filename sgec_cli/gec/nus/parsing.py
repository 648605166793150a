"""spaCy's analysis of a sentence, as plain lists."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from sgec_cli.models.spacy_model import english


class Parse(Struct, array_like=True):
    """Per token: its text, first character, Penn tag, dependency label and head's index."""

    words: list[str]
    offsets: list[int]
    tags: list[str]
    labels: list[str]
    heads: list[int]


def parse_all(texts: Iterable[str]) -> Iterator[Parse]:
    for doc in english().pipe(texts, batch_size=32, disable=["attribute_ruler", "lemmatizer"]):
        yield Parse(
            [token.text for token in doc],
            [token.idx for token in doc],
            [token.tag_ for token in doc],
            [token.dep_ for token in doc],
            [token.head.i for token in doc],
        )
