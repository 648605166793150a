"""Speak uncorrected learners' turns in synthetic voices, to adapt the text models on.

Usage: python recipes/speak_uncorrected.py SENTENCES FOLDER MINUTES

SENTENCES are records with `speaker`, `turn`, `transcript` and `tags`. FOLDER gets about MINUTES
of recordings, and a manifest.jsonl with nothing but their transcripts, as a user would have.
"""

import random
import sys
from itertools import groupby
from pathlib import Path

from speak import SENTENCES_A_CLIP, script

from sgec_cli.asr.engine import SAMPLE_RATE
from sgec_cli.records.jsonl import encode_record, read_strict
from sgec_cli.training.speech import Synthesiser, write_audio

# Neither ljspeech nor john, which speak the development set.
VOICES = ("en_US-kristin-medium", "en_US-norman-medium", "en_US-bryce-medium")


def main(sentences: Path, folder: Path, minutes: float) -> None:
    rng = random.Random(0)
    voices = {name: Synthesiser(name) for name in VOICES}
    uncorrected = (record for record in read_strict(sentences) if "corrected" not in record)
    turns = groupby(uncorrected, lambda record: (record["speaker"], record["turn"]))
    clips = [list(turn)[:SENTENCES_A_CLIP] for _, turn in turns]
    rng.shuffle(clips)
    folder.mkdir(parents=True, exist_ok=True)
    records = []
    while clips and sum(record["duration"] for record in records) < 60 * minutes:
        clip, voice, accent = clips.pop(), rng.choice(VOICES), rng.choice([0, 0, 0, 0.1])
        samples = voices[voice].speak(
            " ".join(script(sentence, accent, rng) for sentence in clip),
            speed=rng.uniform(0.9, 1.25),
            pitch=rng.uniform(0.87, 1.13),
            snr=rng.choice([None, 25, 18, 12]),
        )
        name = clip[0]["id"]
        write_audio(folder / f"{name}.flac", samples)
        record = {"id": name, "audio": f"{name}.flac", "speaker": clip[0]["speaker"]}
        record |= {"voice": voice, "duration": round(len(samples) / SAMPLE_RATE, 2)}
        records.append(record | {"transcript": " ".join(each["transcript"] for each in clip)})
    (folder / "manifest.jsonl").write_bytes(b"".join(map(encode_record, records)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]))
