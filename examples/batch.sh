#!/usr/bin/env bash
# Feedback for a folder of recordings. If it is stopped, run it again: it carries on.
#
#   examples/batch.sh examples/class results/ [OPTION OF sgec run]...
set -euo pipefail
recordings=${1:?usage: batch.sh RECORDINGS RESULTS [OPTION]...}
results=${2:?usage: batch.sh RECORDINGS RESULTS [OPTION]...}
shift 2
mkdir -p -- "$results"

# Status 1 means that some recordings failed. The others are complete and still get their feedback.
status=0
sgec run -o "$results/records.jsonl" --resume --html "$results/feedback.html" "$@" \
  -- "$recordings" || status=$?
((status <= 1)) || exit "$status"

echo "Open $results/feedback.html" >&2
exit "$status"
