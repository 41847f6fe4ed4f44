#!/usr/bin/env bash
# Starts a one-node Slurm in ./cluster. Run it only with a network, host name and process numbers of its own.
set -euo pipefail
: "${SHOTSEG_UNSHARED:?is not set: only test_slurm.py may run this}"

here=$PWD/cluster
mkdir -p "$here"/{state,spool}
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo holds that there is no IPv4

mungekey --create --keyfile="$here/key"
munged --force --socket="$here/munge" --key-file="$here/key" --pid-file="$here/munge.pid" \
    --log-file="$here/munge.log" --seed-file="$here/seed" 2>/dev/null
export SLURM_CONF=$here/slurm.conf
echo 'Name=gpu File=/dev/zero' >"$here/gres.conf" # stands for a GPU, so that the request for one can be met
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$here/munge,cred_expire=5
StateSaveLocation=$here/state
SlurmdSpoolDir=$here/spool
SlurmctldPidFile=$here/slurmctld.pid
SlurmdPidFile=$here/slurmd.pid
SlurmctldLogFile=$here/slurmctld.log
SlurmdLogFile=$here/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=65536 Gres=gpu:1
PartitionName=all Nodes=localhost Default=YES
END
slurmctld
slurmd
