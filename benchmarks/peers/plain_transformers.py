"""Our recogniser as a transformers user would run it: sorted into batches, in its best precision.

python benchmarks/peers/plain_transformers.py MANIFEST
"""

import json
import sys
from itertools import islice

import torch
from transformers import AutoProcessor, ParakeetForTDT

from sgec_cli.asr.audio import read_audio
from sgec_cli.asr.parakeet.engine import REVISIONS
from sgec_cli.asr.settings import DEFAULT_RECOGNISER as MODEL
from sgec_cli.records.jsonl import read_strict

BATCH = 8
# Without instructions for it, bfloat16 is far slower than float32.
PRECISION = torch.bfloat16 if torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32


def transcribe(clips):
    """Yield each clip with its text."""
    source = {"revision": REVISIONS[MODEL], "local_files_only": True}
    processor = AutoProcessor.from_pretrained(MODEL, **source)
    model = ParakeetForTDT.from_pretrained(MODEL, dtype=PRECISION, **source).eval()
    loaded = ((clip, read_audio(clip["audio"])) for clip in clips)
    waiting = iter(sorted(loaded, key=lambda pair: len(pair[1])))
    while batch := list(islice(waiting, BATCH)):
        inputs = processor([samples for _, samples in batch], sampling_rate=16_000)
        with torch.inference_mode():
            tokens = model.generate(**inputs.to(PRECISION)).sequences
        texts = processor.batch_decode(tokens, skip_special_tokens=True)
        yield from zip((clip for clip, _ in batch), texts, strict=True)


if __name__ == "__main__":
    for clip, text in transcribe(read_strict(sys.argv[1])):
        print(json.dumps({"id": clip["id"], "transcript": text}))
