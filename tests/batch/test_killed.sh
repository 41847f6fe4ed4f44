# Runs that are killed at random moments, or run side by side, end as an undisturbed one does.
source "$SHOTSEG_SOURCE/tests/batch/common.sh"

archive in 24
mkdir other
cp -r in/1 other/0
for file in in/0/*; do cp kind2.avi "other/0/${file##*/}"; done
batch=("$SHOTSEG" batch in other --format jsonl --jobs 2)
exits 0 "${batch[@]}" -o calm
contents calm >expected

RANDOM=7
kills=0
while [ $kills -lt 50 ]; do
    "${batch[@]}" -o rough 2>err &
    process=$!
    # Moments count from the first worker's start, so that they fall within the work on a machine of any speed.
    until gone $process || [ "$(pgrep -cP $process)" = 2 ]; do :; done
    sleep "0.0$((RANDOM % 10))$((RANDOM % 10))"
    workers=$(pgrep -P $process || true)
    kill -9 $process 2>/dev/null || true
    status=0
    wait $process 2>/dev/null || status=$?
    for worker in $workers; do wait_for "a worker to die with its parent" gone "$worker"; done
    find rough -name '*.json' -exec jq -es "length == $(find rough -name '*.json' | wc -l)" {} + >/dev/null ||
        fail "a partial result after kill $kills"
    find rough -name '*.jsonl' -printf '%P\n' | while read -r name; do cmp "rough/$name" "calm/$name"; done
    if [ $status = 137 ]; then
        kills=$((kills + 1))
    else
        equal $status 0 "the status of a resumed run"
        contents rough | diff expected -
        rm -r rough
    fi
done
exits 0 "${batch[@]}" -o rough
contents rough | diff expected -

"${batch[@]}" -o twice 2>first &
process=$!
exits 0 "${batch[@]}" -o twice
ends $process 0
contents twice | diff expected -
equal "$(sed -sE 's/.*; ([0-9]+) needed no work.*/\1/' first err | jq -s add)" "$(grep -c '\.json$' expected)" \
    "files that one run left to the other"
