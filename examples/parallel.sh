#!/usr/bin/env bash
# Run a manifest as shards with GNU parallel. If it is stopped, run it again: it carries on.
#
#   examples/parallel.sh clips.jsonl results/ 4 [OPTION OF sgec run]...
#
# Each running shard holds its own models; PARALLEL='--jobs 2' runs two at a time. For machines
# that share a file system: PARALLEL='--sshlogin host1,host2 --workdir . --jobs 1'.
set -euo pipefail
usage='usage: parallel.sh MANIFEST RESULTS SHARDS [OPTION]...'
manifest=${1:?$usage} results=${2:?$usage} shards=${3:?$usage}
shift 3
mkdir -p -- "$results"

run_shard() {
  local k=$1 shards=$2 manifest=$3 name=$4/shard-$1-of-$2 status=0
  shift 4
  rm -f -- "$name.done"
  sgec run --manifest "$manifest" --shard "$k/$shards" -o "$name.jsonl" --resume "$@" || status=$?
  # Status 1 means that some records failed, and the others are complete.
  ((status > 1)) || touch -- "$name.done"
  return "$status"
}
export -f run_shard

status=0
seq "$shards" | PARALLEL_SHELL=bash parallel --quote --env run_shard \
  run_shard {} "$shards" "$manifest" "$results" "$@" || status=1

"$(dirname -- "$0")/merge-shards.sh" "$results" "$shards" > "$results/records.partial"
mv -- "$results/records.partial" "$results/records.jsonl"
exit "$status"
