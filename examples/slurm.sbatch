#!/usr/bin/env bash
# One shard of a manifest per task of a Slurm array job. Submit it again to carry on or to retry.
#
#   sbatch --array=1-8 examples/slurm.sbatch clips.jsonl results/ 8 [OPTION OF sgec run]...
#   examples/merge-shards.sh results/ 8 > records.jsonl     # when the tasks have ended
#
# Run `sgec models fetch` first if the nodes are offline; SGEC_CACHE names a shared cache.
#SBATCH --job-name=sgec
#SBATCH --cpus-per-task=2
#SBATCH --mem=6G
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail
usage='usage: sbatch --array=1-SHARDS slurm.sbatch MANIFEST RESULTS SHARDS [OPTION]...'
# SHARDS is an argument, not the array's size, so that --array=3,7 can repeat just those two.
manifest=${1:?$usage} results=${2:?$usage} shards=${3:?$usage} k=${SLURM_ARRAY_TASK_ID:?$usage}
shift 3
mkdir -p -- "$results"
name=$results/shard-$k-of-$shards

rm -f -- "$name.done"
status=0
sgec run --manifest "$manifest" --shard "$k/$shards" -o "$name.jsonl" --resume \
  --threads "${SLURM_CPUS_PER_TASK:-1}" "$@" || status=$?
# Status 1 means that some records failed, and the others are complete.
((status > 1)) || touch -- "$name.done"
exit "$status"
