# shellcheck shell=bash
# Sourced by the end-to-end tests.
set -euo pipefail

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# equal ACTUAL EXPECTED WHAT
equal() {
    [ "$1" = "$2" ] || fail "$3: got '$1', expected '$2'"
}

# exits STATUS COMMAND...: leaves the command's output in the files `out` and `err`.
exits() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" = "$expected" ] || fail "status $status, not $expected, from: $* ($(cat err))"
}

# says TEXT: the last `exits` printed TEXT on standard error.
says() {
    grep -qF -- "$1" err || fail "'$1' is not in: $(cat err)"
}

ff() {
    ffmpeg -nostdin -v error -y "$@"
}

# three_shots FILE [ENCODER FLAGS...]: 150 frames at 25 a second, with cuts at 50 and 100.
three_shots() {
    local file=$1 size=s=320x180:r=25 first=trim=end_frame=50,format=yuv420p
    shift
    ff -f lavfi -i "testsrc2=$size" -f lavfi -i "mandelbrot=$size" -f lavfi -i "smptebars=$size" -filter_complex \
        "[0]${first}[a];[1]${first}[b];[2]scroll=h=0.002,${first}[c];[a][b][c]concat=n=3" "$@" "file:$file"
}
