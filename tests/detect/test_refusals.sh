#!/usr/bin/env bash
# What cannot be done gets its status, one line that names the file, and no result.
. "$SHOTSEG_SOURCE/tests/support/check.sh"
three_shots a.mp4
: >empty.mp4
seq 2000 >notes.txt
mkdir folder.mp4

refused() {
    local cause=$1 file=$2
    exits 1 "$SHOTSEG" detect "${@:2}" -o result.json
    says "$file"
    says "$cause"
    equal "$(wc -l <err)" 1 "lines about $file"
    equal "$(cat out; find . -name 'result*' -o -name '.shotseg*')" "" "leftovers of $file"
}
refused "No such file" missing.mp4
refused empty empty.mp4
refused "not a video" notes.txt
refused folder folder.mp4
refused "range starts after" a.mp4 --start 100
refused "crop lies outside" a.mp4 --crop 10:10:400:0
CUDA_VISIBLE_DEVICES='' refused "no usable GPU" a.mp4 --backend cuda
CUDA_VISIBLE_DEVICES='' refused "no usable GPU" a.mp4 --decoder nvdec

exits 1 "$SHOTSEG" detect a.mp4 -o a.mp4 -f json
says "replace the input"
exits 1 "$SHOTSEG" detect a.mp4 --model notes.txt
says "notes.txt: not a shotseg model"
exits 1 "$SHOTSEG" detect a.mp4 --model "$SHOTSEG_SOURCE/models/paper.model"
says "for the paper profile"
head -c 5000 "$SHOTSEG_SOURCE/models/default.model" >short.model
exits 1 "$SHOTSEG" detect a.mp4 --model short.model
says "short.model: the model is damaged"

for wrong in "" "a.mp4 a.mp4" "a.mp4 --sensitivity 2" "a.mp4 --min-shot 15" "a.mp4 --start 3 --end 2" \
    "a.mp4 --backend opencl" "a.mp4 --crop 1:2:3" "a.mp4 --start 1:99" "a.mp4 --nonsense"; do
    read -ra words <<<"$wrong"
    exits 2 "$SHOTSEG" detect "${words[@]}"
done
exits 2 "$SHOTSEG" a.mp4
exits 0 "$SHOTSEG" --version
grep -qE '^shotseg [0-9]+\.[0-9]+\.[0-9]+$' out || fail "version: $(cat out)"
