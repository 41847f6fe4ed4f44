# shellcheck shell=bash
source "$SHOTSEG_SOURCE/tests/support/check.sh"

three_shots base.mp4 -c:v libx264 -preset ultrafast -bf 2 -g 30 -sc_threshold 0 -movflags +faststart
# Every case runs, so that one failure hides no other.
faults=0
trap '[ $? = 0 ] && exit $((faults > 0))' EXIT

fault() {
    echo "FAILED: $*" >&2
    faults=$((faults + 1))
}

# from_base FILE FFMPEG-OPTION...
from_base() {
    ff -i base.mp4 "${@:2}" "file:$1"
}

# gives STATUS JQ-FILTER EXPECTED FILE [OPTION...]
gives() {
    local status=0 found
    "$SHOTSEG" detect "${@:4}" --format json >out 2>err || status=$?
    found=$(jq -c "($2) | (.. | numbers) += 0" out) # or jq 1.7 would print 2.0 as it was written
    [ "$status $found" = "$1 $3" ] || fault "$4: status $status with $found, not $1 with $3 ($(cat err))"
    [ $status = 0 ] || grep -qF -- "$4" err || fault "$4: the message does not name it"
}

# The frames, and the frame and time of each transition, to a hundredth of a second.
SUMMARY='[.video.frames, (.transitions[] | .start_frame, (.start_time * 100 | round / 100))]'

# like_base FILE [OPTION...]
like_base() {
    gives 0 "$SUMMARY" '[150,50,2,100,4]' "$@"
}

# converted FILE FFMPEG-OPTION...: the base video in another form gives the same answer.
converted() {
    from_base "$@"
    like_base "$1"
}

# refused WORDS FILE [OPTION...]
refused() {
    gives 1 . '' "${@:2}"
    grep -qF -- "$1" err || fault "$2: '$1' is not in: $(cat err)"
}

# overwrite FILE OFFSET: writes standard input into a file.
overwrite() {
    dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# first_part FILE PERCENT
first_part() {
    head -c $(($(stat -c%s "$1") * $2 / 100)) "$1"
}
