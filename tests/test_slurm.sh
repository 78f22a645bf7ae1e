#!/usr/bin/env bash
# scripts/slurm-sweep.sh on a one-node Slurm of its own, which listens on loopback only.
set -euo pipefail

assay=$(realpath -- "$1")
script=$(realpath -- "$(dirname "$0")/../scripts/slurm-sweep.sh")
PATH=$PATH:/usr/sbin
for tool in munged slurmctld slurmd sbatch; do
    command -v $tool >/dev/null || { echo "skipped: there is no $tool" && exit 77; }
done

# Slurm's daemons listen either everywhere or at the address of the host's name.
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 {print $1}') || true
[[ $address == 127.* ]] || { echo "skipped: this host's name is not on loopback" && exit 77; }

scratch=$(mktemp -d)
cd "$scratch"
daemons=()
# Whatever names a real cluster, or sets options for one, must not reach these jobs.
unset "${!SLURM@}" "${!SBATCH_@}" ASSAY ASSAY_BUILD
export SLURM_CONF=$scratch/slurm.conf

stop_slurm() {
    local status=$?
    ((status == 0)) || tail -n 15 ./*.log ./*/logs/* || true
    ((status == 0)) || timeout 5 scancel --me --signal=KILL --full || true
    kill "${daemons[@]}" || true
    wait
    rm -rf "$scratch"
}
trap stop_slurm EXIT

# Runs a command until it succeeds.
await() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "timed out: $*" && exit 1; }
        sleep 0.2
    done
}

node_is_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }

# Two ports that no socket has, below those that the system hands out.
choose_port() {
    port=$((20000 + RANDOM % 10000))
    ! grep -qE "$(printf ':(%04X|%04X) ' $port $((port + 1)))" /proc/net/tcp*
}

# The socket's line in /proc/net/tcp has its address in hexadecimal, and 0A for listening.
listens_on_loopback_only() {
    [[ $(grep -hE "$(printf ':%04X [0:]+ 0A' "$1")" /proc/net/tcp* | awk '{print $2}') == ??????7F:* ]]
}

start_slurm() {
    local host
    host=$(hostname -s)
    await choose_port
    mkdir state spool
    echo CgroupPlugin=cgroup/v1 >cgroup.conf
    cat >slurm.conf <<END
ClusterName=assay
SlurmctldHost=$host($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$scratch/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$address CPUs=3
PartitionName=tests Nodes=ALL State=UP
END
    (umask 077 && head -c 128 /dev/urandom >munge.key)
    chmod 755 .
    munged --foreground --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
        --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" &>munged.log &
    daemons+=($!)
    await test -S munge.socket
    slurmctld -D &>slurmctld.log &
    daemons+=($!)
    slurmd -D &>slurmd.log &
    daemons+=($!)
    await node_is_idle
    listens_on_loopback_only "$port"
    listens_on_loopback_only $((port + 1))
}

# The rows and samples of a folder, without their times.
lines_of() {
    cat "$1"/*.csv | cut -d, -f1-15 | sort
}

refused() {
    local cause=$1 status=0
    shift
    "$@" 2>refusal || status=$?
    ((status == 2)) && grep -qF -- "$cause" refusal
}

start_slurm

# shellcheck disable=SC2016
awkward='it'\''s "50%j" $HOME `id` *'
suite="$awkward.suite"
echo 'gf2-mul n=1:12 variant=cpu,flint' >"$suite"
"$assay" sweep "./$suite" --samples 3 --out whole >/dev/null

# The partition is not the default, so nothing runs unless the options reach both jobs.
ASSAY=$assay "$script" "./$suite" --samples 3 --shards 3 --out "$awkward" -- --partition=tests
await queue_is_empty
diff <(lines_of whole) <(lines_of "$awkward")
[[ $(grep -c run_id "$awkward/manifest.json") == 3 ]]
test -s "$awkward/figures/gf2-mul.md" -a -s "$awkward/logs/shard-2.log"

# As installed, with a shard that is cancelled before it starts.
mkdir -p prefix/{bin,share/assay}
ln -s "$assay" prefix/bin/assay
cp "$script" prefix/share/assay/
out='back\slash %a'
again=(prefix/share/assay/slurm-sweep.sh "./$suite" --samples 3 --shards=3 --out="$out")
"${again[@]}" --at-once 2 -- --partition=tests --hold >submitted
read -r -d '' array merge < <(cut -d' ' -f2 submitted) || true
scancel "${array}_1"
scontrol release "${array}_0,${array}_2,$merge"
await queue_is_empty
grep -qF 'missing shards: 1/3' "$out/logs/all.log"
refused 'add --resume' "${again[@]}"
"${again[@]}" --resume -- --partition=tests
await queue_is_empty
diff <(lines_of whole) <(lines_of "$out")

refused 'already there' "${again[@]}"
refused "no key 'size'" env ASSAY="$assay" "$script" gf2-mul size=1 --out bad
refused 'needs a value' "$script" gf2-mul --out
