#!/bin/bash
# A sweep on a Slurm cluster, with one worker for each task:
#
#     sbatch experiments/sweeps/sweep.sbatch experiments/sweeps/thoth_figure_11.toml figure_11
#
# If the job runs out of time, submit it again: only what is missing runs. Every node needs secnvm,
# mpi4py and the traces under the same paths. For a grid with `ranks = N`, ask for N CPUs per task.
#
#SBATCH --job-name=secnvm-sweep
#SBATCH --ntasks=64
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=04:00:00
#SBATCH --requeue

set -euo pipefail

# Unbound, a worker and its SST ranks may use all of the job's cores on their node.
mpirun -n "$SLURM_NTASKS" --bind-to none secnvm sweep "${1:?the sweep file}" --out "${2:?the folder}"
