"""Choosing the sentences to learn from, and parsing them."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import msgspec

from sgec_cli.errors import SgecError
from sgec_cli.gec.nus.parsing import Parse, parse_all
from sgec_cli.training.plain_text import read_sentences

_SENTENCE_WORDS = range(4, 71)
_HELD_OUT_ONE_IN = 40


def is_held_out(sentence: str) -> bool:
    """Whether every model is kept from seeing it. Copies of a sentence share one fate."""
    return zlib.crc32(sentence.encode()) % _HELD_OUT_ONE_IN == 0


def sample_sentences(files: list[Path], most_words: int) -> list[str]:
    """About `most_words` of distinct sentences. Files get equal shares, as far as they reach."""
    sizes = {path: sum(words for _, words in _usable(path)) for path in files}
    chosen: dict[str, None] = {}
    left = most_words
    for done, path in enumerate(sorted(sizes, key=sizes.__getitem__)):
        share = min(sizes[path], left // (len(sizes) - done))
        left -= share
        for sentence, _ in _usable(path):
            if zlib.crc32(sentence.encode()) * sizes[path] < share << 32:
                chosen[sentence] = None
    return list(chosen)


def _usable(path: Path) -> Iterator[tuple[str, int]]:
    for sentence in read_sentences(path):
        if (words := sentence.count(" ") + 1) in _SENTENCE_WORDS:
            yield sentence, words


def parses(sentences: list[str], store: Path | None) -> Iterator[Parse]:
    """Each sentence's parse. `store` keeps them for later runs, as parsing takes longest."""
    if store is None:
        yield from parse_all(sentences)
        return
    try:
        with closing(sqlite3.connect(store)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS parses_v1 (text PRIMARY KEY, parse)")
            stream = iter(sentences)
            while batch := list(islice(stream, 500)):
                yield from _stored_parses(batch, database)
    except sqlite3.Error as failure:
        raise SgecError(f"cannot keep parses in {store}: {failure}") from None


def _stored_parses(batch: list[str], database: sqlite3.Connection) -> list[Parse]:
    query = f"SELECT text, parse FROM parses_v1 WHERE text IN ({','.join('?' * len(batch))})"
    known = dict(database.execute(query, batch))
    if missing := [text for text in batch if text not in known]:
        new = list(zip(missing, map(msgspec.msgpack.encode, parse_all(missing)), strict=True))
        with database:
            database.executemany("INSERT OR IGNORE INTO parses_v1 VALUES (?, ?)", new)
        known.update(new)
    return [msgspec.msgpack.decode(known[text], type=Parse) for text in batch]
