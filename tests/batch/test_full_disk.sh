# A disk that fills at any point leaves only whole results, and the run resumes once there is room.
source "$SHOTSEG_SOURCE/tests/batch/common.sh"

if [ $# = 0 ]; then
    unshare --mount true || skip "cannot mount a small file system here"
    exec unshare --mount bash "$0" inside
fi
archive in 6
exits 0 "$SHOTSEG" batch in -o calm --format csv
mkdir disk
for size in 4 8 12 16 28 44; do
    mount -t tmpfs -o size=${size}k none disk
    if "$SHOTSEG" batch in -o disk --format csv 2>err; then fail "$size KB were enough"; fi
    says 'No space left on device'
    find disk -name '*.json' -exec jq -es '.[0].shots' {} \; | { ! grep -q null; } || fail "a partial result"
    mount -o remount,size=4m disk
    exits 0 "$SHOTSEG" batch in -o disk --format csv
    equal "$(contents disk)" "$(contents calm)" "results after a disk of $size KB"
    diff -r -x .shotseg -x '*.json' disk calm
    umount disk
done
