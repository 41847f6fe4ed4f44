#!/usr/bin/env bash
# A user's own labelled videos give a model that loads, the same one for the same seed.
. "$SHOTSEG_SOURCE/tests/support/check.sh"
mkdir ours
three_shots ours/a.mp4
cp ours/a.mp4 ours/b.mp4
printf '49 50 cut\n99 100 cut\n' >ours/a.txt
"$SHOTSEG" detect ours/b.mp4 -o ours/b.mp4.json

exits 0 "$SHOTSEG" train ours --edits 6 --epochs 2 --threads 2 -o two.model
grep -q '^validation edits' out || fail "no figures: $(cat out)"
exits 0 "$SHOTSEG" train ours --edits 6 --epochs 2 --threads 1 -o one.model
cmp one.model two.model || fail "the model depends on the threads"
model_of() { "$SHOTSEG" detect ours/a.mp4 -f json "$@" | jq -r .settings.model; }
[ "$(model_of --model one.model)" != "$(model_of)" ] || fail "--model was not used"

exits 0 "$SHOTSEG" train ours/a.mp4 --profile paper --edits 4 --epochs 30 -o paper.model
exits 0 "$SHOTSEG" detect ours/a.mp4 --profile paper --model paper.model --stats scores.csv
equal "$(awk -F, 'NR > 1 && $8 > 0.5 { print $1 }' scores.csv | xargs)" "50 100" "cuts by a newly trained paper network"

echo '499 500 cut' >ours/a.txt
exits 1 "$SHOTSEG" train ours -o bad.model
says "ours/a.mp4: its labels go past its 150 frames"
rm ours/a.txt
exits 1 "$SHOTSEG" train ours/a.mp4 -o bad.model
says "no labels beside it"
[ ! -e bad.model ] || fail "a failed training left a model"
