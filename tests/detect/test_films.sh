#!/usr/bin/env bash
# Real edits, against regressions. These films are among the training data, so this is no measure of accuracy.
. "$SHOTSEG_SOURCE/tests/support/check.sh"
films=$SHOTSEG_SHARED/corpus/films
[ -d "$films" ] || skip "no corpus beside the checkout"
mkdir labels results
for name in sintel_trailer tears_of_steel_battle; do
    cp "$films/$name.txt" labels
    "$SHOTSEG" detect "$films/$name.mp4" -o "results/$name.json"
done
"$SHOTSEG" eval labels results -f json >ours.json
equal "$(jq '.f1 >= 90 and .cut_exact == 100' ours.json)" true "accuracy: $(jq -c . ours.json)"
equal "$(jq -Sc 'del(.videos)' ours.json)" "$("$SHOTSEG_SHARED/tools/score" labels results --json | jq -Sc .)" \
    "eval against the corpus's scorer"
