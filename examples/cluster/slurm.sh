#!/bin/bash
# Runs a sweep or a hunt as a Slurm job array, and merges it. From your project's folder, on a disk that the nodes share:
#
#   bash slurm.sh 8 sweep scenario.jsonc --vary link.delayMs=0..200:20 --seeds 40
#   bash slurm.sh 8 hunt scenario.jsonc --vary link.delayMs=0..200
#
# FURROW names the command, if it is not "furrow". Set the lines below, and any partition or account, for your cluster.
#SBATCH --job-name=furrow
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=1G
#SBATCH --time=01:00:00
set -euo pipefail
furrow=${FURROW:-furrow}

submit() {
  local count=$1 folder array merge
  shift
  # A folder of its own, so that no file of an earlier job can stand in for a shard that is lost.
  folder=$(mktemp -d "furrow-$1-XXXX")
  array=$(sbatch --parsable --array="1-$count" --output="$folder/shard-%a.log" "$0" shard "$folder" "$count" "$@")
  # "afterany" lets the merge run, and say what is missing, even if a shard was killed.
  merge=$(sbatch --parsable --dependency="afterany:${array%;*}" --output="$folder/report.txt" "$0" merge "$folder" "$@")
  echo "Job ${array%;*} runs the shards. Job ${merge%;*} then writes $folder/report.txt."
}

shard() {
  local folder=$1 count=$2 index=$SLURM_ARRAY_TASK_ID code=0
  shift 2
  # SQLite cannot be shared over a network, so each shard has a store on its own node.
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  local run=("$furrow" "$@" --shard "$index/$count" --workers "${SLURM_CPUS_PER_TASK:-1}" --store "$scratch/runs.db")
  if [[ $1 == hunt ]]; then
    "${run[@]}" --json >"$scratch/shard.json" || code=$?
  else
    "${run[@]}" --out "$scratch/shard.json" || code=$?
  fi
  # Exit code 1 means that a run failed, which is a result. Anything higher means that the shard did not finish.
  ((code <= 1)) || exit "$code"
  mv "$scratch/shard.json" "$folder/shard-$index.json"
}

merge() {
  local folder=$1
  shift
  "$furrow" "$@" --store "$folder/runs.db" --merge "$folder"/shard-*.json
}

case ${1:-}:${2:-} in
  shard:* | merge:*) "$@" ;;
  [1-9]*:sweep | [1-9]*:hunt) submit "$@" ;;
  *) echo "Usage: bash $0 SHARDS sweep|hunt SCENARIO [OPTIONS]" >&2 && exit 2 ;;
esac
