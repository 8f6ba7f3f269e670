#!/usr/bin/env bash
# Grades a class as a Slurm job array, a shard for each task. From this folder, on a shared disk:
#
#   sbatch --wait --array=1-8 slurm.sh entregas.zip
#   arbitro merge partes/* --out notas
#
# The first array fixes the number of shards. A later one, such as --array=3, repeats only its own, each from
# where it stopped. To change their number, delete `partes`.
# Set ARBITRO to the binary's path if the nodes do not have it on their PATH.
#SBATCH --job-name=arbitro
#SBATCH --array=1-8
#SBATCH --output=slurm-%A-%a.log
set -euo pipefail

plan=partes/.plan
if [ ! -e "$plan" ]; then
  if ((SLURM_ARRAY_TASK_MIN > 1)); then
    echo "The first array must hold every shard, from 1: sbatch --array=1-8 slurm.sh" >&2
    exit 2
  fi
  mkdir -p partes
  # The tasks all write the same, each whole.
  echo "$SLURM_ARRAY_TASK_MIN $SLURM_ARRAY_TASK_COUNT" >"$plan-$SLURM_ARRAY_TASK_ID"
  mv "$plan-$SLURM_ARRAY_TASK_ID" "$plan"
fi
read -r first count <"$plan"

shard=$((SLURM_ARRAY_TASK_ID - first + 1))
if ((shard < 1 || shard > count)); then
  echo "\`partes\` holds $count shards, and task $SLURM_ARRAY_TASK_ID is none of them. Delete it to change their number." >&2
  exit 2
fi
echo "Shard $shard of $count"
exec "${ARBITRO:-arbitro}" grade tarea.yaml "${@:-entregas.zip}" \
  --shard "$shard/$count" --out "partes/$shard" --jobs "${SLURM_CPUS_PER_TASK:-1}"
