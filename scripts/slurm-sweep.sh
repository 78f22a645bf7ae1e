#!/usr/bin/env bash
# Submits a sweep to Slurm as a job array of shards, and a job that then merges them and reports.
set -euo pipefail

usage='Usage: slurm-sweep.sh PROBLEM|SUITE [KEY=VALUES...] [SWEEP-OPTION...] --out DIR
                      [--shards N] [--at-once N] [--resume] [-- SBATCH-OPTION...]

  --shards N    split the sweep in N (default 4)
  --at-once N   run at most N shards at a time
  --resume      complete the sweep that is in DIR

The results arrive in DIR, the shards in DIR/shards and what the jobs print in DIR/logs.
ASSAY names the program, if it is not beside this script or on the PATH.'

refuse() {
    echo "slurm-sweep.sh: $*" >&2
    exit 2
}

find_program() {
    local here candidate
    here=$(dirname "$(realpath -- "${BASH_SOURCE[0]}")")
    if [[ -n ${ASSAY:-} ]]; then
        command -v -- "$ASSAY"
        return
    fi
    # In a checkout, beside the program, and in share/assay.
    for candidate in "${ASSAY_BUILD:-$here/../build}/bin" "$here" "$here/../../bin"; do
        if [[ -f $candidate/assay ]]; then
            echo "$candidate/assay"
            return
        fi
    done
    command -v assay
}

# sbatch reads % as a pattern, except in a name with a backslash, which it reads as an escape.
log_option() {
    local folder=$out/logs
    if [[ $folder == *\\* ]]; then
        echo "--output=${folder//\\/\\\\}/all.log"
    else
        echo "--output=${folder//%/%%}/$1.log"
    fi
}

# Submits one of the functions below with the variables that it needs, and prints the job's number.
submit() {
    local job=$1 id
    shift
    id=$({
        echo '#!/usr/bin/env bash'
        echo 'set -eu'
        declare -p assay out shards sweep_arguments
        declare -f "$job"
        echo "$job"
    } | sbatch --parsable --open-mode=append "$@") || exit
    echo "${id%%;*}"
}

# Slurm may start a job again, and on another node, so a shard always resumes.
run_shard() {
    exec "$assay" sweep --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume --any-host \
        --out "$out/shards/$SLURM_ARRAY_TASK_ID" "${sweep_arguments[@]}"
}

merge_shards() {
    local begun=() i
    for ((i = 0; i < shards; i++)); do
        if [[ -f $out/shards/$i/manifest.json ]]; then
            begun+=("$out/shards/$i")
        fi
    done
    if ((${#begun[@]} == 0)); then
        echo "No shard has begun; the reason is in $out/logs" >&2
        exit 2
    fi
    "$assay" merge "${begun[@]}" --out "$out"
    "$assay" report "$out"
}

out='' shards=4 at_once='' resume=false sweep_arguments=()
while (($#)) && [[ $1 != -- ]]; do
    case $1 in
    --out=* | --shards=* | --at-once=*) set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --out) out=${2:-} && shift ;;
    --shards) shards=${2:-} && shift ;;
    --at-once) at_once=${2:-0} && shift ;;
    --resume) resume=true ;;
    --shard | --shard=* | --dry-run) refuse "$1 is for 'assay sweep' itself; see --help" ;;
    -h | --help) echo "$usage" && exit ;;
    *) sweep_arguments+=("$1") ;;
    esac
    shift || refuse "the last option needs a value"
done
sbatch_options=("${@:2}")

[[ -n $out ]] || refuse "give --out DIR; see --help"
[[ $shards =~ ^[1-9][0-9]*$ ]] || refuse "--shards needs a whole number above 0"
[[ $at_once =~ ^([1-9][0-9]*)?$ ]] || refuse "--at-once needs a whole number above 0"
assay=$(find_program) || refuse "cannot find the assay program; name it in ASSAY"
assay=$(realpath -- "$assay")
out=$(realpath -m -- "$out")
if [[ -e $out/manifest.json ]]; then
    refuse "$out/manifest.json is already there; choose another folder for --out"
elif [[ -e $out/shards ]] && ! $resume; then
    refuse "$out/shards is already there; choose another folder, or add --resume to complete it"
fi
if ! command -v sbatch >/dev/null; then
    echo "slurm-sweep.sh: there is no sbatch on this machine" >&2
    exit 3
fi

# A mistake in the suite is better found now than after the queue.
"$assay" sweep --shard "0/$shards" --dry-run "${sweep_arguments[@]}" >/dev/null
mkdir -p "$out/logs"

array=$(submit run_shard --job-name=assay-sweep "$(log_option shard-%a)" "${sbatch_options[@]}" \
    --array="0-$((shards - 1))${at_once:+%$at_once}")
mkdir -p "$out/shards"
echo "Job $array runs $shards shards."

# This runs however the shards end: a failed check is a result too, and merge names any gap.
merge=$(submit merge_shards --job-name=assay-merge "$(log_option merge)" "${sbatch_options[@]}" \
    --dependency="afterany:$array")
echo "Job $merge then merges them into $out, and reports."
