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

# Training speakers, so that the development set stays a fair test: as text, and in synthetic voices.
speakers=(00008 00309 00337 00370 00440 00479 00527 00559 00809 00821 00832 00845 00857 00867)
sgec import nict-jle "$data/nict-jle/original.tar.xz" --context \
  --speakers <(printf '%s\n' "${speakers[@]}") > "$own/sentences.jsonl"
for style in turns fluent; do
  if [ ! -d "$own/$style" ]; then
    python "$recipes/speak.py" "$own/sentences.jsonl" "$own/$style.partial" "$style"
    mv "$own/$style.partial" "$own/$style"
  fi
  write "$own/heard-$style.jsonl" sgec transcribe --manifest "$own/$style/manifest.jsonl"
done

# Typed text: model-written mistakes that were held out of training, and sentences with none.
{
  sed -n 1~5p "$work/model-written-dev.jsonl"
  sed -n '1,700s/"id":"/&clean-/p' "$work/clean-dev.jsonl"
} > "$own/typed.jsonl"

# Every edit is proposed, so that the model holds at any --propose-above.
cat "$own"/heard-*.jsonl "$own/sentences.jsonl" | sgec disfluency | cat - "$own/typed.jsonl" |
  sgec correct --propose-above 0 > "$own/results.jsonl"
sgec train confidence "$own/results.jsonl" \
  --ref "$own/turns/manifest.jsonl" --ref "$own/fluent/manifest.jsonl" \
  --ref "$own/sentences.jsonl" --ref "$own/typed.jsonl" \
  -o "$recipes/../sgec_cli/models/weights/confidence.json" --overwrite
