#!/usr/bin/env bash
# Train the corrector from the records of data.sh, into WORK/corrector.
# Usage: recipes/corrector.sh DATA WORK
set -euo pipefail
source "$(dirname "$0")/steps.sh"
misspellings=$(realpath "$1")/toefl-spell/Annotations.tsv
cd "$2"

real=(corrected.jsonl eracond.jsonl model-written.jsonl)

# errors NAME SEED: synthetic errors in the records on standard input, as NAME-00.jsonl and so on.
errors() {
  split -l 10000 -d - "$1-" --additional-suffix=.in
  printf '%s\n' "$1"-*.in | xargs -P "$(nproc)" -I{} sh -c 'sgec train errors "$0" "$@" > "${0%.in}.jsonl"' \
    {} "${real[@]/#/--learn-from=}" --misspellings "$misspellings" --seed "$2"
}

# 1. Synthetic errors in clean text teach the task.
if [ ! -e synthetic/sgec-model.json ]; then
  errors general 1 < clean.jsonl
  for seed in 1 2 3; do
    errors "general-corrected$seed" "$seed" < corrected.jsonl
    errors "general-written$seed" "$seed" < model-written.jsonl
  done
fi
train synthetic correct general-*.jsonl --context-tokens 40 \
  --epochs 1 --batch-tokens 28000 --learning-rate 1.5e-3 --dropout 0 --average 1

# 2. Then come the real errors, with enough synthetic ones to keep good and typed text in view.
head -n 5000 general-00.jsonl > replay.jsonl
train corrector correct "${real[@]}" replay.jsonl --base synthetic --dev dev.jsonl \
  --epochs 3 --batch-tokens 6144 --learning-rate 5e-4
