#!/bin/bash
# Usage: sbatch [--nodes=N] [--gpus-per-node=G] deploy/slurm.sbatch EXPERIMENT OUT [rlga run options]
# Submit from an environment in which `rlga` and `ray` work on every node.
#SBATCH --job-name=rlga
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=1G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@180
#SBATCH --open-mode=append
set -euo pipefail
experiment=${1:?give the experiment and the results folder}
out=${2:?give the results folder}
shift 2

# Nodes may be shared. So every port is one that the system picks, every connection needs this
# job's token, and processes are ended by id.
umask 077
RAY_AUTH_TOKEN=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
export RAY_AUTH_TOKEN RAY_AUTH_MODE=token
export RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:9
scratch=$(mktemp -d "${RAY_TMPDIR:-/tmp}/rlga-XXXXXX")
free_ports=(--min-worker-port=0 --max-worker-port=0 --dashboard-agent-listen-port=0)
client_port=$(python3 -c 'import socket as s; print(s.create_server(("", 0)).getsockname()[1])')
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

# With this file in its HOME, the head does not probe cloud metadata addresses.
echo '{}' >"$scratch/ray_bootstrap_config.yaml"
export PYTHONUSERBASE=${PYTHONUSERBASE:-$HOME/.local}
HOME=$scratch ray start --head --block --port=0 --ray-client-server-port="$client_port" \
    "${free_ports[@]}" \
    --include-dashboard=false --num-cpus=0 --num-gpus=0 --object-store-memory=1000000000 \
    --temp-dir="$scratch" >/dev/null &
started+=($!)
until [[ -s $scratch/ray_current_cluster ]]; do
    kill -0 "${started[0]}"
    sleep 1
done
address=$(<"$scratch/ray_current_cluster")

srun --ntasks-per-node=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=0 \
    ray start --block --address="$address" "${free_ports[@]}" --object-store-memory=1000000000 \
    --num-cpus="$SLURM_CPUS_PER_TASK" --num-gpus="${SLURM_GPUS_ON_NODE:-0}" >/dev/null &
started+=($!)

umask 022
RAY_TMPDIR=$scratch rlga run --out "$out" --address "$address" "$@" -- "$experiment" &
driver=$!
out_of_time=false
trap 'out_of_time=true; kill -TERM "$driver" || true' USR1
trap 'kill -TERM "$driver" || true' TERM # cancelled, or pre-empted and requeued by Slurm itself

# A trapped signal ends `wait` early, while the driver is still saving.
while kill -0 "$driver" 2>/dev/null; do wait "$driver" || true; done
status=0
wait "$driver" || status=$?
if $out_of_time && ((status == 143)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
