#!/usr/bin/env bash
# Grades a class as a Slurm job array, a shard for each task. From this folder, on a shared disk:
#
#   sbatch --wait --array=1-8 slurm.sh entregas.zip
#   arbitro merge partes/* --out notas
#
# A task that is killed resumes where it was when the same command is run again.
# Set ARBITRO to the binary's path if the nodes do not have it on their PATH.
#SBATCH --job-name=arbitro
#SBATCH --array=1-8
#SBATCH --output=slurm-%A-%a.log
set -euo pipefail

shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))
exec "${ARBITRO:-arbitro}" grade tarea.yaml "${@:-entregas.zip}" \
  --shard "$shard/$SLURM_ARRAY_TASK_COUNT" --out "partes/$shard" --jobs "${SLURM_CPUS_PER_TASK:-1}"
