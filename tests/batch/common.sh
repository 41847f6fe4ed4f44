# shellcheck shell=bash
source "$SHOTSEG_SOURCE/tests/support/check.sh"

# small FILE FRAMES: a tiny video, with a cut at 10 if it is longer.
small() {
    mkdir -p "$(dirname "$1")"
    ff -f lavfi -i testsrc2=s=96x64 -f lavfi -i smptebars=s=96x64 -frames:v "$2" \
        -filter_complex '[0]trim=end_frame=10[a];[a][1]concat' -c:v mpeg4 -q:v 4 "file:$1"
}

# long FILE: a video that takes a worker many seconds.
long() {
    small unit.avi 250
    mkdir -p "$(dirname "$1")"
    ff -stream_loop 999 -i unit.avi -c copy "$1"
}

# archive FOLDER COUNT: that many videos, of three lengths, in three subfolders.
archive() {
    for kind in 0 1 2; do
        small "kind$kind.avi" $((20 + 10 * kind))
        mkdir -p "$1/$kind"
    done
    for ((i = 0; i < $2; i++)); do cp "kind$((i % 3)).avi" "$1/$((i / 3 % 3))/$i.avi"; done
}

# outputs DIR: every file but the state, one a line.
outputs() {
    (cd "$1" && find . -path ./.shotseg -prune -o -type f -printf '%P\n' | LC_ALL=C sort)
}

# contents DIR: the names of the outputs, and what the results say apart from their run.
contents() {
    outputs "$1"
    outputs "$1" | grep '\.json$' | (cd "$1" && xargs -d '\n' jq -c 'del(.run)')
}

# wait_for WHAT COMMAND...
wait_for() {
    local what=$1 deadline=$((SECONDS + 120))
    shift
    until "$@"; do
        [ $SECONDS -lt $deadline ] || fail "waited in vain for $what"
        sleep 0.05
    done
}

# reading BATCH-PID NAME: sets `worker` to the child that has the file open.
reading() {
    for worker in $(pgrep -P "$1"); do
        [ -z "$(find "/proc/$worker/fd" -lname "*/$2" 2>/dev/null)" ] || return 0
    done
    return 1
}

gone() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

# ends PID STATUS
ends() {
    local status=0
    wait "$1" || status=$?
    equal "$status" "$2" "the status ($(cat err))"
}
