# shellcheck shell=bash disable=SC2034
source "$SHOTSEG_SOURCE/tests/support/check.sh"

made=$SHOTSEG_BUILD/packaging
prefix=$made/prefix
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:${PKG_CONFIG_PATH:-}

# segments COMMAND...: given a video, the command prints the result.
segments() {
    three_shots film.mp4
    exits 0 "$@" detect film.mp4 --format json
    equal "$(jq -c '[.shots[].start_frame]' out)" '[0,50,100]' "shots found by $1"
}
