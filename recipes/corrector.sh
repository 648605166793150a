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

# 2. A model three times the size learns the real errors, and corrects the other interviews.
sed -n 1,70000p clean.jsonl | errors clean 2
train teacher correct corrected.jsonl corrected.jsonl model-written.jsonl "${real[@]}" clean-0[0-1].jsonl \
  --base google/flan-t5-large --rank 0 --context-tokens 40 \
  --epochs 1 --batch-tokens 8192 --learning-rate 2e-4 --average 3
write teacher-labels.jsonl sgec train labels uncorrected.jsonl --model teacher

# 3. The small model learns the teacher's distributions, also on errors put back into its labels.
errors spoken 3 < teacher-labels.jsonl
train student correct teacher-labels.jsonl teacher-labels.jsonl spoken-0[0-3].jsonl clean-0[2-5].jsonl \
  "${real[@]}" --base synthetic --teacher teacher --temperature 1 \
  --epochs 1 --batch-tokens 22000 --learning-rate 1e-3 --dropout 0 --average 2

# 4. Last come the real errors again, with enough synthetic ones to keep typed text in view.
head -n 4000 clean-06.jsonl > replay.jsonl
train corrector correct "${real[@]}" replay.jsonl --base student \
  --epochs 1.5 --batch-tokens 6144 --learning-rate 2e-4
