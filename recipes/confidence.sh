#!/usr/bin/env bash
# Fit the shipped confidence model. Run it after data.sh, and again whenever a model changes.
# Usage: recipes/confidence.sh DATA WORK
# The speech and its transcripts are kept in WORK/confidence. After a change to the recogniser,
# delete heard-*.jsonl there.
set -euo pipefail
data=$1 work=$2 recipes=$(dirname "$0")
source "$recipes/steps.sh"
own=$work/confidence
mkdir -p "$own"

# Learners whom the corrector has not learnt from: as text, and in synthetic voices.
sgec import nict-jle "$data/nict-jle/original.tar.xz" --context \
  --speakers "$recipes/nict-jle-calibration-speakers.txt" > "$own/sentences.jsonl"
for style in turns fluent; do
  if [ ! -d "$own/$style" ]; then
    python "$recipes/speak.py" "$own/sentences.jsonl" "$own/$style.partial" "$style"
    mv "$own/$style.partial" "$own/$style"
  fi
  write "$own/heard-$style.jsonl" sgec transcribe --manifest "$own/$style/manifest.jsonl"
done

# Typed text that was held out of training: model-written mistakes, and sentences with none.
{
  grep '"text":"[A-Z]' "$work/model-written-dev.jsonl"
  sed -n '1,1000s/"id":"/&clean-/p' "$work/clean-dev.jsonl"
} > "$own/typed.jsonl"

# Every edit is proposed, so that the model holds at any --propose-above.
cat "$own"/heard-*.jsonl "$own/sentences.jsonl" | sgec disfluency | cat - "$own/typed.jsonl" |
  sgec correct --propose-above 0 > "$own/results.jsonl"
sgec train confidence "$own/results.jsonl" \
  --ref "$own/turns/manifest.jsonl" --ref "$own/fluent/manifest.jsonl" \
  --ref "$own/sentences.jsonl" --ref "$own/typed.jsonl" \
  -o "$recipes/../sgec_cli/models/weights/confidence.json" --overwrite
