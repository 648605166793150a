"""The shipped corrector through plain, batched transformers: plain_generate.py RECORDS DTYPE"""

import json
import sys
from pathlib import Path

import torch

from sgec_cli.models.networks import load_merged

BATCH = 64

network, tokenizer, _ = load_merged(None, "correct")
network.to(getattr(torch, sys.argv[2]))
lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
sentences = sorted((json.loads(line)["fluent"] for line in lines), key=len)
for first in range(0, len(sentences), BATCH):
    inputs = tokenizer(sentences[first : first + BATCH], padding=True, return_tensors="pt")
    outputs = network.generate(**inputs, max_new_tokens=128)
    print(*tokenizer.batch_decode(outputs, skip_special_tokens=True), sep="\n")
