"""faster-whisper in int8, greedy and on every core: clip by clip, or its batched pipeline.

python benchmarks/peers/whisper_int8.py MODEL_FOLDER MANIFEST [--batched]
"""

import json
import sys

from sgec_cli.imports import import_without_torch
from sgec_cli.records.jsonl import read_strict
from sgec_cli.settings import Settings

faster_whisper = import_without_torch("faster_whisper")
folder, manifest, *batched = sys.argv[1:]
model = faster_whisper.WhisperModel(
    folder, "cpu", compute_type="int8", cpu_threads=Settings().cores
)
if batched:
    model = faster_whisper.BatchedInferencePipeline(model)
for clip in read_strict(manifest):
    segments, _ = model.transcribe(clip["audio"], language="en", beam_size=1)
    print(json.dumps({"id": clip["id"], "transcript": " ".join(part.text for part in segments)}))
