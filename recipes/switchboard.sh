#!/usr/bin/env bash
# The paper's disfluency tagger on Switchboard, and its score on the test split (table 3).
# The corpus is for non-commercial use, and so is the result.
# Usage: recipes/switchboard.sh SWITCHBOARD WORK
set -euo pipefail
source "$(dirname "$0")/steps.sh"
corpus=$(realpath "$1")
mkdir -p "$2"
cd "$2"

for split in train dev test; do
  write "switchboard-$split.jsonl" sgec import switchboard "$corpus" --split "$split"
done
train switchboard disfluency switchboard-train.jsonl --dev switchboard-dev.jsonl --paper \
  --base google-bert/bert-base-uncased --epochs 4 --batch-tokens 4096 --learning-rate 7e-4
sgec disfluency --model switchboard switchboard-test.jsonl |
  sgec score --metric disfluency --ref switchboard-test.jsonl
