#!/usr/bin/env bash
# Train the disfluency tagger from the records of data.sh, into WORK/tagger.
# Usage: recipes/tagger.sh WORK
set -euo pipefail
source "$(dirname "$0")/steps.sh"
cd "$1"

# The second round sees other clean text, and other variations of the interviews.
sed -n 1,45000p clean.jsonl > tagger-clean-1.jsonl
sed -n 45001,85000p clean.jsonl > tagger-clean-2.jsonl
shared=(turns.jsonl disfl-qa.jsonl --dev dev.jsonl --batch-tokens 6144)
train first-tagger disfluency "${shared[@]}" --clean tagger-clean-1.jsonl --learning-rate 7e-4
train tagger disfluency "${shared[@]}" --clean tagger-clean-2.jsonl --learning-rate 6e-4 \
  --base first-tagger --seed 1
