#!/usr/bin/env bash
# --crop, and blank stretches.
. "$SHOTSEG_SOURCE/tests/support/check.sh"
three_shots a.mp4
found() { "$SHOTSEG" detect -f json "$@" | jq -c '[.transitions[] | .type, .start_frame]'; }

ff -i a.mp4 -f lavfi -i testsrc2=s=320x180:r=25:d=6 -filter_complex hstack pair.mp4
equal "$(found pair.mp4 --crop 320:180:0:0)" '["cut",50,"cut",100]' "the half with cuts"
equal "$(found pair.mp4 --crop 320:180:320:0)" '[]' "the half without"
ff -i pair.mp4 -c copy -metadata:s:v rotate=90 turned.mp4 2>/dev/null || true
[ "$("$SHOTSEG" detect turned.mp4 -f json | jq .video.rotation)" = 270 ] ||
    ff -display_rotation 90 -i pair.mp4 -c copy turned.mp4
equal "$(found turned.mp4 --crop 180:320:0:320)" '["cut",50,"cut",100]' "the same half, as a player turns it"
equal "$(found turned.mp4 --crop 180:320:0:0)" '[]' "the other half, as a player turns it"

# fade_through COLOUR FRAMES: two shots, with ramps of 12 frames either side of a blank.
fade_through() {
    ff -i a.mp4 -filter_complex "[0]trim=end_frame=50,fade=out:38:12:c=$1,tpad=stop=$2:color=$1[a];
        [0]trim=start_frame=50:end_frame=100,setpts=PTS-STARTPTS,fade=in:0:12:c=$1[b];[a][b]concat" blank.mp4
    "$SHOTSEG" detect blank.mp4 -f json | jq -c '[.transitions[].type, .shots[].blank]'
}
equal "$(fade_through black 15)" '["fade",null,null]' "a short blank"
equal "$(fade_through black 60)" '["fade","fade",null,"black",null]' "a long black"
equal "$(fade_through white 60)" '["fade","fade",null,"white",null]' "a long white"
for colour in black white; do
    for length in 6 15 35; do
        ff -i a.mp4 -vf fade=in:0:$length:c=$colour,fade=out:$((150 - length)):$length:c=$colour ends.mp4
        equal "$(found ends.mp4)" '["cut",50,"cut",100]' "$colour fades of $length frames at the very ends"
    done
done
