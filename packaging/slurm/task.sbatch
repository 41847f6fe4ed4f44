#!/usr/bin/env bash
#SBATCH --job-name=shotseg
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=16
#SBATCH --mem=16G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
# One shard of a batch, as a task of a job array. It requeues itself when its time is nearly up or shotseg is killed.
#
#     sbatch --array=0-N task.sbatch SHOTSEG [FIRST+]SHARDS BATCH-ARGUMENT...
#
# FIRST is the shard of the array's index 0.
set -uo pipefail
shotseg=$1 shards=${2#*+} shard=$SLURM_ARRAY_TASK_ID
if [[ $2 == *+* ]]; then shard=$((${2%+*} + shard)); fi
shift 2
most_restarts=${SHOTSEG_RESTARTS:-20}

trap 'kill -TERM "$batch"' USR1
# Slurm ends a task with SIGTERM when it is cancelled or preempted, and then decides itself whether to requeue it.
trap 'kill -TERM "$batch"; wait; exit 143' TERM
OMP_WAIT_POLICY=passive "$shotseg" batch --shard "$shard/$shards" "$@" &
batch=$!
while kill -0 "$batch" 2>/dev/null; do wait "$batch"; done
wait "$batch"
status=$?

if [ "$status" -gt 128 ] && [ "${SLURM_RESTART_COUNT:-0}" -lt "$most_restarts" ]; then
    echo "shotseg was stopped by signal $((status - 128)); requeueing" >&2
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
