#!/usr/bin/env bash
# Print the records of RESULTS/shard-K-of-N.jsonl in the order of one whole run.
#
#   examples/merge-shards.sh results/ 8 > records.jsonl
set -euo pipefail
results=${1:?usage: merge-shards.sh RESULTS SHARDS}
shards=${2:?usage: merge-shards.sh RESULTS SHARDS}

files=()
for ((k = 1; k <= shards; k++)); do
  # A shard that was stopped looks like a whole one, so each job leaves a mark when it ends.
  if [[ ! -e $results/shard-$k-of-$shards.done ]]; then
    echo "shard $k of $shards has not finished: run it again" >&2
    exit 2
  fi
  files+=("$results/shard-$k-of-$shards.jsonl")
done
# Records were dealt out in turn, so take one line from each file in turn.
paste -d '\n' -- "${files[@]}" | LC_ALL=C sed '/^$/d'
