"""Speak learners' turns in synthetic voices, to fit the confidence model on.

Usage: python recipes/speak.py SENTENCES FOLDER turns|fluent

SENTENCES are records with `speaker`, `turn`, `transcript`, `tags`, `fluent` and `corrected`.
FOLDER gets one recording a turn, and a manifest.jsonl that is also their reference. Accents and
noise make the recogniser err, as it does on real learners. With `fluent`, short sentences are
read out instead, with no hesitation and a stronger accent.
"""

import random
import sys
from itertools import groupby
from pathlib import Path

from piper.phonemize_espeak import EspeakPhonemizer

from sgec_cli.records.jsonl import encode_record, read_strict
from sgec_cli.training.speech import VOICES, Synthesiser, write_audio

SENTENCES_A_CLIP = 4
READINGS, LONGEST_READING = 350, 12
# Sounds that learners of many first languages say for an English one.
ACCENT = {
    "θ": ["s", "t"], "ð": ["z", "d"], "v": ["b", "w"], "ɹ": ["l"], "l": ["ɹ", "n"], "ɪ": ["i"],
    "æ": ["ɛ", "ɑ"], "ʌ": ["ɑ"], "ʊ": ["u"], "ŋ": ["n"], "z": ["s"], "ɚ": ["ɑ"], "ə": ["ɑ", "ɛ"],
    "ɜ": ["ɑ"], "d": ["t"], "f": ["p"],
}  # fmt: skip
PHONEMISER = EspeakPhonemizer()


def accented(word: str, rate: float, rng: random.Random) -> str:
    """The word, or its phonemes with some of them swapped."""
    sounds = [sound for part in PHONEMISER.phonemize("en-us", word) for sound in part]
    said = [rng.choice(ACCENT[s]) if s in ACCENT and rng.random() < rate else s for s in sounds]
    return word if said == sounds else f"[[{''.join(said)}]]"


def script(sentence: dict, rate: float, rng: random.Random) -> str:
    """What Piper is given: a pause follows each filler and each broken-off stretch."""
    tags = sentence["tags"]
    spoken = []
    for word, tag, after in zip(sentence["transcript"].split(), tags, tags[1:] + ".", strict=True):
        said = ("um" if rng.random() < 0.7 else "uh") if tag == "F" else accented(word, rate, rng)
        mark = "." if after == "." else "," if tag == "F" or tag not in ("O", after) else ""
        spoken.append(f"{said[:-2]}{mark}]]" if said.endswith("]]") else said + mark)
    return " ".join(spoken)


def turns(sentences: list[dict]) -> list[list[dict]]:
    clips = []
    for _, turn in groupby(sentences, lambda r: (r["speaker"], r["turn"])):
        said = list(turn)
        clips += [said[i : i + SENTENCES_A_CLIP] for i in range(0, len(said), SENTENCES_A_CLIP)]
    return clips


def readings(sentences: list[dict]) -> list[list[dict]]:
    return [
        [sentence | {"transcript": sentence["fluent"], "tags": "O" * length}]
        for sentence in sentences
        if 5 <= (length := len(sentence["fluent"].split())) <= LONGEST_READING
    ][:READINGS]


def main(sentences: Path, folder: Path, fluent: bool) -> None:
    rng = random.Random(0)
    voices = [Synthesiser(voice) for voice in VOICES[:2]]
    corrected = [sentence for sentence in read_strict(sentences) if "corrected" in sentence]
    clips = readings(corrected) if fluent else turns(corrected)
    rng.shuffle(clips)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "manifest.jsonl").open("wb", buffering=0) as manifest:
        for clip in clips:
            rate = rng.choice([0.15, 0.3, 0.45] if fluent else [0, 0, 0.1, 0.25])
            samples = rng.choice(voices).speak(
                " ".join(script(sentence, rate, rng) for sentence in clip),
                speed=rng.uniform(0.9, 1.15),
                pitch=rng.uniform(0.87, 1.13),
                snr=rng.choice([None, None, 25, 18, 12]),
            )
            name = clip[0]["id"] + ("-read" if fluent else "-spoken")
            write_audio(folder / f"{name}.flac", samples)
            record = {
                "id": f"{name}-spoken",
                "audio": f"{name}.flac",
                "speaker": clip[0]["speaker"],
            }
            record["tags"] = "".join(sentence["tags"] for sentence in clip)
            for field in ("transcript", "fluent", "corrected"):
                record[field] = " ".join(sentence[field] for sentence in clip)
            manifest.write(encode_record(record))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3] == "fluent")
