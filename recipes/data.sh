#!/usr/bin/env bash
# Turn the original corpora into the records that the other recipes train on.
# Usage: recipes/data.sh DATA WORK
set -euo pipefail
data=$1 work=$2 recipes=$(dirname "$0")
mkdir -p "$work"

nict() { sgec import nict-jle "$data/nict-jle/original.tar.xz" --context "$@"; }
dev_speakers=$recipes/nict-jle-dev-speakers.txt
nict --exclude-speakers "$dev_speakers" --all-sentences > "$work/turns.jsonl"
nict --exclude-speakers "$dev_speakers" > "$work/sentences.jsonl"
grep '"corrected":' "$work/sentences.jsonl" > "$work/corrected.jsonl"
grep -v '"corrected":' "$work/sentences.jsonl" > "$work/uncorrected.jsonl"
nict --speakers "$dev_speakers" > "$work/dev.jsonl"

sgec import m2 "$data/eracond/all.m2" --speech-like > "$work/eracond.jsonl"
sgec import disfl-qa "$data/disfl-qa/train.json" --speech-like | grep '"tags":' > "$work/disfl-qa.jsonl"
python "$recipes/prepare.py" "$data" "$work"
