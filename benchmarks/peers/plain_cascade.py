"""Our three models and ERRANT in one plain transformers script.

python benchmarks/peers/plain_cascade.py FOLDER            # once, untimed: merge the adapters
python benchmarks/peers/plain_cascade.py FOLDER MANIFEST
"""

import json
import sys
from pathlib import Path

import errant
import spacy
import torch
from plain_transformers import transcribe
from safetensors.torch import load_file
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from sgec_cli.models.spacy_model import english_folder
from sgec_cli.models.trained import HEAD_FILE, SHIPPED, read_card
from sgec_cli.records.jsonl import read_strict
from sgec_cli.records.normalise import speech_normalise


def merge(folder):
    from sgec_cli.models.networks import load_merged

    for kind in ("disfluency", "correct"):
        for part in load_merged(None, kind)[:2]:
            part.save_pretrained(folder / kind)


def remove_disfluencies(folder, words):
    tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    inputs = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    states = AutoModel.from_pretrained(folder)(**inputs).last_hidden_state[0]
    values = states[[inputs.word_ids().index(place) for place in range(len(words))]]
    head = load_file(SHIPPED / "disfluency" / HEAD_FILE)
    for layer in range(0, len(head), 2):
        values = values.relu() if layer else values
        values = values @ head[f"{layer}.weight"].T + head[f"{layer}.bias"]
    letters = read_card(SHIPPED / "disfluency", "disfluency").tags
    tags = [letters[best] for best in values[:, : len(letters)].argmax(1)]
    return " ".join(word for word, tag in zip(words, tags, strict=True) if tag == "O")


def correct(folder, text):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer(read_card(SHIPPED / "correct", "correct").prompt + text, return_tensors="pt")
    tokens = AutoModelForSeq2SeqLM.from_pretrained(folder).generate(**inputs, max_new_tokens=200)
    return tokenizer.decode(tokens[0], skip_special_tokens=True)


@torch.inference_mode()
def run(folder, manifest):
    [(clip, text)] = transcribe(read_strict(manifest))
    fluent = remove_disfluencies(folder / "disfluency", speech_normalise(text).split())
    corrected = correct(folder / "correct", fluent)
    annotator = errant.load("en", spacy.load(english_folder()))
    edits = annotator.annotate(annotator.parse(fluent), annotator.parse(corrected))
    edits = [edit.to_m2() for edit in edits]
    print(json.dumps({"id": clip["id"], "transcript": text, "corrected": corrected, "m2": edits}))


if __name__ == "__main__":
    (run if sys.argv[2:] else merge)(*map(Path, sys.argv[1:]))
