#!/usr/bin/env bash
# A user's own labelled videos give a model that has learnt, the same one for the same seed, or a refusal.
. "$SHOTSEG_SOURCE/tests/support/check.sh"
mkdir ours
three_shots ours/a.mp4 -s 160x90 -preset ultrafast
ff -i ours/a.mp4 -vf vflip,negate -preset ultrafast ours/b.mp4
printf '49 50 cut\n99 100 cut\n' >ours/a.txt
"$SHOTSEG" detect ours/b.mp4 -o ours/b.mp4.json
# Exports lie beside the videos under their names, and are neither videos nor labels.
for name in a.edl a.mp4.vtt b.txt b.mp4.otio; do "$SHOTSEG" detect "ours/${name%%.*}.mp4" -o "ours/$name"; done
train() { "$SHOTSEG" train --cache cache --edits 4 "$@"; }
result_of() { "$SHOTSEG" detect ours/a.mp4 -f json "${@:2}" | jq -c "$1"; }

exits 0 train ours --epochs 60 --threads 2 -o new.model --results results
grep -q '^validation edits' out || fail "no figures: $(cat out)"
equal "$(jq -c '[.transitions[].start_frame]' results/*.json)" '[50,100]' "the cuts of the video kept out"
equal "$(result_of '[.transitions[].start_frame]' --model new.model)" '[50,100]' "cuts by a newly trained model"
[ "$(result_of .settings.model --model new.model)" != "$(result_of .settings.model)" ] || fail "--model was not used"

for threads in 1 2; do
    exits 0 train ours --from default --epochs 4 --threads $threads -o $threads.model
done
cmp 1.model 2.model || fail "the model depends on the threads"
grep -q '^  before' out || fail "no comparison with the start: $(cat out)"
equal "$(result_of '[.transitions[].start_frame]' --model 1.model)" '[50,100]' "cuts by an adapted model"

exits 0 train ours --from default --retrain --epochs 4 -o retrained.model
! cmp -s 1.model retrained.model || fail "--retrain only adapted the model"
equal "$(result_of '[.transitions[].start_frame]' --model retrained.model)" '[50,100]' "cuts by a retrained model"
exits 2 train ours --retrain -o bad.model

exits 0 train ours/a.mp4 --profile paper --epochs 30 -o paper.model
exits 0 "$SHOTSEG" detect ours/a.mp4 --profile paper --model paper.model --stats scores.csv
equal "$(awk -F, 'NR > 1 && $8 > 0.5 { print $1 }' scores.csv | xargs)" "50 100" "cuts by a newly trained paper network"

exits 1 train ours --epochs 1 -o bad.model
says "of no use"
echo '499 500 cut' >ours/a.txt
exits 1 train ours -o bad.model
says "ours/a.mp4: its labels go past its 150 frames"
rm ours/a.txt
exits 1 train ours/a.mp4 -o bad.model
says "no labels beside it"
[ ! -e bad.model ] || fail "a failed training left a model"
