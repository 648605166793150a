#!/usr/bin/env bash
# Rebuild every shipped model from the corpora in DATA. Run again, it goes on where it stopped.
# Usage: recipes/all.sh DATA WORK
set -euo pipefail
data=$1 work=$2 recipes=$(dirname "$0")
weights=$recipes/../sgec_cli/models/weights

"$recipes/data.sh" "$data" "$work"
"$recipes/tagger.sh" "$work"
"$recipes/corrector.sh" "$data" "$work"
[ -e "$work/nus/lm.binary" ] || "$recipes/nus.sh" "$data" "$work/nus"
cp "$work"/tagger/* "$weights/disfluency/"
cp "$work"/corrector/* "$weights/correct/"
cp "$work"/nus/* "$weights/nus/"
# Last, since it is fitted to the models above.
"$recipes/confidence.sh" "$data" "$work"
