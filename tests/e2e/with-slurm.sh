#!/usr/bin/env bash
# Runs a command beside a real Slurm with the nodes `node1` and `node2`. The cluster has its own network and its
# own processes, and keeps its files in the current folder.
set -euo pipefail
if [ "${1:-}" != --inside ]; then
    as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(--map-root-user)
    exec unshare "${as_root[@]}" --net --uts --pid --fork --kill-child --mount-proc "$0" --inside "$@"
fi
shift
PATH=$PATH:/usr/sbin:/sbin
hostname localhost
ip link set lo up
# With only 127.0.0.1, the resolver takes the machine for one with no network.
ip address add 127.0.0.2/8 dev lo

cluster=$PWD/cluster
mkdir -p "$cluster"/{state,node1,node2}
export SLURM_CONF=$cluster/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmctldLogFile=$cluster/slurmctld.log
SlurmdSpoolDir=$cluster/%n
SlurmdPidFile=$cluster/%n.pid
SlurmdLogFile=$cluster/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=7001 CPUs=1
NodeName=node2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=7002 CPUs=1
PartitionName=all Nodes=node1,node2 Default=YES
END
(umask 077 && head -c 128 /dev/urandom >"$cluster/munge.key")
munged --force --key-file="$cluster/munge.key" --socket="$cluster/munge.socket" --pid-file="$cluster/munge.pid" \
    --log-file="$cluster/munge.log" --seed-file="$cluster/munge.seed" 2>/dev/null
slurmctld
slurmd -N node1
slurmd -N node2
for _ in {1..300}; do
    if [ "$(sinfo --noheader --format='%D %T' 2>/dev/null)" = '2 idle' ]; then
        "$@"
        exit
    fi
    sleep 0.2
done
tail "$cluster"/*.log >&2
exit 1
