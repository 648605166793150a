"""Make the example recordings, which are synthetic speech, and their references.

It needs Piper (pip install 'sgec[speech]') and, for the Spanish one, the espeak-ng program.
"""

import json
import subprocess
import tempfile
from pathlib import Path

from sgec_cli.asr.audio import read_audio
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.training.speech import Synthesiser, write_audio

# Piper's speech varies with the seed, and some seeds slur a filler or a word's ending.
# File, voice and seed, what is said, a tag for each word, and the corrected text.
RECORDINGS = [
    (
        "answer.wav",
        ("en_US-ljspeech-medium", 3),
        "Yesterday I go to the park with, um, with my sister. She have two dog. "
        "They are very friendly.",
        "OOOOOORFOOOOOOOOOOO",
        "yesterday i went to the park with my sister she has two dogs they are very friendly",
    ),
    (
        "class/student-1/hobbies.mp3",
        ("en_US-john-medium", 1),
        "I like, I like listening music. My brother like football.",
        "RROOOOOOOO",
        "i like listening to music my brother likes football",
    ),
    (
        "class/student-1/home.mp3",
        ("en_US-john-medium", 1),
        "I live in a small town near the sea.",
        "OOOOOOOOO",
        "i live in a small town near the sea",
    ),
    (
        "class/student-2/hobbies.mp3",
        ("en_GB-cori-high", 1),
        "I have many book, and, um, I want to be teacher.",
        "OOOOOFOOOOO",
        "i have many books and i want to be a teacher",
    ),
]
# For trying what happens to another language.
SPANISH = "Ayer fui al parque con mi hermana, porque tiene dos perros y les gusta mucho correr."


def main() -> None:
    folder = Path(__file__).parent
    with tempfile.NamedTemporaryFile(suffix=".wav") as spoken:
        subprocess.run(["espeak-ng", "-ves", "-s150", "-w", spoken.name, SPANISH], check=True)
        write_audio(folder / "spanish.mp3", read_audio(spoken.name))
    with (folder / "references.jsonl").open("w") as references:
        for name, (voice, seed), text, tags, corrected in RECORDINGS:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            write_audio(path, Synthesiser(voice, seed=seed).speak(text, speed=0.92, snr=45))
            transcript = speech_normalise(text)
            tagged = zip(transcript.split(), tags, strict=True)
            record = {
                "id": name,
                "audio": name,
                "transcript": transcript,
                "tags": tags,
                "fluent": " ".join(word for word, tag in tagged if tag == "O"),
                "corrected": corrected,
            }
            print(json.dumps(record), file=references)


if __name__ == "__main__":
    main()
