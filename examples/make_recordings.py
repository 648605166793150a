"""Make the example recordings, which are synthetic speech, and their references.

pip install 'sgec[speech]' && python examples/make_recordings.py
"""

import json
from pathlib import Path

from sgec_cli.records.normalise import speech_normalise
from sgec_cli.training.speech import Synthesiser, write_audio

# File, voice, what is said, a tag for each word, and the corrected text.
RECORDINGS = [
    (
        "answer.wav",
        "en_US-ljspeech-medium",
        "Yesterday I go to the park with, uh, with my sister. She have two dog. "
        "They are very friendly.",
        "OOOOOORFOOOOOOOOOOO",
        "yesterday i went to the park with my sister she has two dogs they are very friendly",
    ),
    (
        "class/student-1/hobbies.mp3",
        "en_US-john-medium",
        "I like, um, I like listening music. My brother play the guitar every day.",
        "RRFOOOOOOOOOOO",
        "i like listening to music my brother plays the guitar every day",
    ),
    (
        "class/student-1/home.mp3",
        "en_US-john-medium",
        "I live in a small town near the sea.",
        "OOOOOOOOO",
        "i live in a small town near the sea",
    ),
    (
        "class/student-2/hobbies.mp3",
        "en_GB-cori-high",
        "I read many book, and, uh, I want to be teacher.",
        "OOOOOFOOOOO",
        "i read many books and i want to be a teacher",
    ),
]
# For trying what happens to another language.
SPANISH = "Ayer fui al parque con mi hermana, porque tiene dos perros y les gusta mucho correr."


def main() -> None:
    folder = Path(__file__).parent
    write_audio(folder / "spanish.mp3", Synthesiser(language="es").speak(SPANISH, snr=45))
    with (folder / "references.jsonl").open("w") as references:
        for name, voice, text, tags, corrected in RECORDINGS:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            write_audio(path, Synthesiser(voice).speak(text, speed=0.92, snr=45))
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
