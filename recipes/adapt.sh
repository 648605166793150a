#!/usr/bin/env bash
# Adapt the shipped tagger and corrector to recognised speech (the paper's section 3), into WORK.
# The speech is synthetic, so this needs the `speech` extra. benchmarks/adaptation.py scores WORK.
# Usage: recipes/adapt.sh DATA WORK [MINUTES of speech]
set -euo pipefail
recipes=$(realpath "$(dirname "$0")")
source "$recipes/steps.sh"
data=$(realpath "${1:?usage: recipes/adapt.sh DATA WORK [MINUTES]}")
mkdir -p "${2:?usage: recipes/adapt.sh DATA WORK [MINUTES]}"
cd "$2"

# 1. Recordings with manual transcripts, by speakers whom nothing is measured on.
write sentences.jsonl sgec import nict-jle "$data/nict-jle/original.tar.xz" \
  --exclude-speakers "$recipes/nict-jle-dev-speakers.txt"
[ -e speech/manifest.jsonl ] || python "$recipes/speak_uncorrected.py" sentences.jsonl speech "${3:-20}"

# 2. Pseudo-references of both kinds, from one pass of the recogniser.
write heard.jsonl sgec transcribe --manifest speech/manifest.jsonl
write pseudo.jsonl sgec train references heard.jsonl --ref speech/manifest.jsonl
write pseudo-paper.jsonl sgec train references heard.jsonl --ref speech/manifest.jsonl --paper

# 3. Semi-supervised fine-tuning (table 5).
gently=(--epochs 2 --learning-rate 2e-4 --batch-tokens 512)
train tagger disfluency pseudo.jsonl --base shipped "${gently[@]}"
train corrector correct pseudo.jsonl --base shipped "${gently[@]}"
train paper-corrector correct pseudo-paper.jsonl --base shipped "${gently[@]}"

# 4. Self-distillation (table 6).
for start in shipped paper-corrector; do
  for weight in 0.5 1; do
    train "student-$start-$weight" correct pseudo-paper.jsonl --base "$start" "${gently[@]}" \
      --teacher paper-corrector --kl-weight "$weight" --temperature 0.8
  done
done
