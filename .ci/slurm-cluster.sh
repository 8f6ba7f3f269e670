#!/usr/bin/env bash
# Usage: slurm-cluster.sh FOLDER COMMAND...
# Runs a command while a two-node Slurm is up on loopback, with all of its state in FOLDER.
set -euo pipefail

folder=$1
shift
host=$(hostname -s)
mkdir -p "$folder"/{state,spool/n1,spool/n2,no-cgroups}

export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$folder/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool/%n
SlurmctldPidFile=$folder/controller.pid
SlurmdPidFile=$folder/%n.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=16818 CPUs=1
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=16819 CPUs=1
PartitionName=all Nodes=n1,n2 Default=YES State=UP
CONF

# An empty folder as the mount point keeps Slurm away from the host's cgroups.
cat >"$folder/cgroup.conf" <<CONF
CgroupPlugin=cgroup/v1
CgroupAutomount=no
CgroupMountpoint=$folder/no-cgroups
CONF

daemons=()
start() {
  "${@:2}" &>"$folder/$1.log" &
  daemons=("$!" "${daemons[@]}")
}

# Last started, first stopped: the others need munged to say goodbye.
stop() {
  for pid in "${daemons[@]}"; do
    if kill "$pid" 2>/dev/null; then wait "$pid" || true; fi
  done
}
trap stop EXIT

await() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "error: gave up waiting for: $*" >&2 && exit 1; }
    sleep 0.2
  done
}

both_nodes_idle() { [[ $(sinfo -h -t idle -o %D 2>/dev/null) == 2 ]]; }

mungekey --create --keyfile "$folder/munge.key"
start munged munged --foreground --socket "$folder/munge.sock" --key-file "$folder/munge.key" \
  --pid-file "$folder/munge.pid" --seed-file "$folder/munge.seed"
await test -S "$folder/munge.sock"
start controller slurmctld -D -c
start n1 slurmd -D -N n1
start n2 slurmd -D -N n2
await both_nodes_idle

"$@"
