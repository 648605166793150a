"""How a page's size, and the time and memory to write it, grow with the recording.

python benchmarks/reports.py [MINUTES...]

The example recording, and what `sgec run` makes of it, are repeated to each length.
"""

import json
import os
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

import numpy as np

from sgec_cli.asr.audio import read_audio
from sgec_cli.asr.engine import SAMPLE_RATE

ANSWER = Path(__file__).parent.parent / "examples" / "answer.wav"
SGEC = [sys.executable, "-m", "sgec_cli"]


def repeated(record: dict, minutes: float, audio: Path) -> dict:
    samples = (read_audio(ANSWER) * 32767).astype(np.int16)
    seconds, words = len(samples) / SAMPLE_RATE, len(record["fluent"].split())
    copies = max(round(minutes * 60 / seconds), 1)
    with wave.open(str(audio), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for _ in range(copies):
            file.writeframes(samples.tobytes())

    def shifted(field: str, **steps: float) -> list[dict]:
        return [
            item | {key: item[key] + copy * step for key, step in steps.items()}
            for copy in range(copies)
            for item in record[field]
        ]

    return {
        "audio": str(audio),
        "transcript": " ".join([record["transcript"]] * copies),
        "fluent": " ".join([record["fluent"]] * copies),
        "tags": record["tags"] * copies,
        "words": shifted("words", start=seconds, end=seconds),
        "sentences": shifted("sentences", start=words, end=words),
        "edits": shifted("edits", start=words, end=words, audio_start=seconds, audio_end=seconds),
    }


def main() -> None:
    record = json.loads(subprocess.check_output([*SGEC, "run", ANSWER]))
    print("minutes  corrections  page MB  audio s per CPU s  peak MB")
    with tempfile.TemporaryDirectory() as folder:
        audio, records, page = (Path(folder, name) for name in ("a.wav", "a.jsonl", "a.html"))
        for minutes in map(float, sys.argv[1:] or ["2", "60"]):
            long = repeated(record, minutes, audio)
            records.write_text(json.dumps(long))
            process = subprocess.Popen(
                [*SGEC, "report", records, "--html", page], stderr=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit("sgec report failed")
            speed = minutes * 60 / (usage.ru_utime + usage.ru_stime)
            print(
                f"{minutes:7g}  {len(long['edits']):11}  {page.stat().st_size / 1e6:7.2f}  "
                f"{speed:17.0f}  {usage.ru_maxrss / 1024:7.0f}"
            )


if __name__ == "__main__":
    main()
