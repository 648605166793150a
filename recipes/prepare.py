"""Write the clean text and the model-written sentences as records, for the other recipes.

Usage: python recipes/prepare.py DATA WORK
"""

import gzip
import random
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from sgec_cli.records.jsonl import encode_record
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.records.sentences import typed_sentence_ends
from sgec_cli.training.pairs import Pair, pair_record
from sgec_cli.training.synthetic.synthesis import restyled

# Sentences to take from each corpus, and whether a line follows on from the one before.
CORPORA = {
    "tatoeba": (200_000, False),
    "dialogues": (40_000, True),
    "graded-articles": (20_000, True),
    "oanc": (130_000, False),
    "acl-abstracts": (30_000, False),
}
# Prose, not the tables, references and formulas that also end in a full stop.
PROSE = re.compile(r"[\"A-Z][A-Za-z0-9 ,.;:!?'\"()%$/-]+[.!?\"]")
MARKED_ERROR = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")
HELD_OUT_CLEAN = 5000
PLAIN_MARKS = str.maketrans("’‘“”–", "''\"\"-")


def clean_sentences(path: Path, lines_follow: bool) -> Iterator[Pair]:
    earlier = ""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            earlier = earlier if lines_follow else ""
            line = line.translate(PLAIN_MARKS)
            words = line.split()
            for start, end in pairwise([0, *typed_sentence_ends(line)]):
                sentence = " ".join(words[start:end])
                if 3 <= end - start <= 48 and PROSE.fullmatch(sentence):
                    yield Pair(sentence, sentence, earlier)
                earlier = " ".join(words[start:end][-30:])


def model_written(kind: str) -> Iterator[Pair]:
    for path in sorted(Path(__file__).with_name("model-written").glob(f"{kind}-*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            sides = [" ".join(MARKED_ERROR.sub(side, line).split()) for side in (r"\1", r"\2")]
            if all(sides) and not set("".join(sides)) & set("{|}"):
                yield Pair(*(re.sub(r" ([,.?!])", r"\1", text) for text in sides))


def as_speech(pair: Pair) -> Pair:
    return Pair(*map(speech_normalise, pair))


def write(path: Path, pairs: Iterable[Pair]) -> None:
    path.write_bytes(b"".join(encode_record(pair_record(p, n)) for n, p in enumerate(pairs, 1)))


def main(data: Path, work: Path) -> None:
    rng = random.Random(0)
    clean: list[Pair] = []
    for name, (count, lines_follow) in CORPORA.items():
        found = clean_sentences(data / "clean-text" / f"{name}.txt.gz", lines_follow)
        unique = list({pair.source: pair for pair in found}.values())
        clean += rng.sample(unique, min(count, len(unique)))
    rng.shuffle(clean)
    write(work / "clean.jsonl", clean[:-HELD_OUT_CLEAN])
    write(work / "clean-dev.jsonl", clean[-HELD_OUT_CLEAN:])

    # Each pair is seen once an epoch, mostly in the form that it was written for.
    mixed = [
        as_speech(pair) if rng.random() < spoken_share else restyled(pair, rng)
        for kind, spoken_share in (("spoken", 0.7), ("written", 0.3))
        for pair in model_written(kind)
    ]
    write(work / "model-written.jsonl", mixed)
    write(work / "model-written-dev.jsonl", model_written("held-out"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
