#!/usr/bin/env bash
# Train the disfluency tagger from the records of data.sh, into WORK/tagger.
# Usage: recipes/tagger.sh WORK
set -euo pipefail
source "$(dirname "$0")/steps.sh"
cd "$1"

head -n 45000 clean.jsonl > tagger-clean.jsonl
train first-tagger disfluency turns.jsonl disfl-qa.jsonl --clean tagger-clean.jsonl --dev dev.jsonl \
  --batch-tokens 6144 --learning-rate 7e-4

# A short last round, rich in "had": the past perfect's "had had" is otherwise too rare to learn.
awk '/"transcript":"[^"]* had / || NR % 60 == 0' turns.jsonl > repeats.jsonl
awk '/"text":"[^"]* had (a|an|no|some|enough|had|too|it)[ .,][^"]*","corrected/ && n++ < 700 ||
  NR % 800 == 0' clean.jsonl > repeats-clean.jsonl
train tagger disfluency repeats.jsonl --clean repeats-clean.jsonl --base first-tagger \
  --epochs 1 --batch-tokens 1024 --learning-rate 1.5e-4 --dropout 0 --average 3 --seed 1
