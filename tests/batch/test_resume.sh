# A second run redoes what it must and nothing else.
source "$SHOTSEG_SOURCE/tests/batch/common.sh"

# redone ARGUMENT...: runs a batch, and prints the outputs that it wrote.
redone() {
    find results -path results/.shotseg -prune -o -type f -printf '%P %i %T@\n' | sort >before
    exits 0 "$SHOTSEG" batch -o results "$@"
    find results -path results/.shotseg -prune -o -type f -printf '%P %i %T@\n' | sort | comm -13 before - |
        cut -d' ' -f1 | xargs
}

small in/a.avi 20
small in/b.avi 30
mkdir results
equal "$(redone in --sensitivity 0.4 --edges hybrid)" 'a.avi.json b.avi.json' "another edge detector"
equal "$(jq -r .settings.edges results/a.avi.json)" hybrid "its name"
equal "$(redone in --describe motion)" 'a.avi.json b.avi.json' "a description"
equal "$(jq '.shots[0] | has("motion")' results/a.avi.json)" true "its field"
equal "$(redone in)" 'a.avi.json b.avi.json' "the first run"
equal "$(redone in --threads 1 --backend omp)" '' "other hardware"
rm results/a.avi.json
equal "$(redone in)" a.avi.json "a missing result"
echo '{' >results/a.avi.json
equal "$(redone in)" 'a.avi.json a.avi.json.bak' "a broken result"
small in/b.avi 40
equal "$(redone in)" b.avi.json "a changed video"
equal "$(jq .video.frames results/b.avi.json)" 40 "its frames"
equal "$(redone in --sensitivity 0.4)" 'a.avi.json b.avi.json' "other settings"
equal "$(redone in)" 'a.avi.json b.avi.json' "the first settings again"
equal "$(redone in --format csv)" 'a.avi.csv b.avi.csv' "a further format"
rm results/b.avi.csv
equal "$(redone in --format csv)" b.avi.csv "a missing format"
rm -r results/.shotseg
equal "$(redone in)" '' "lost records"

run=$(jq -c .run results/a.avi.json)
mv in moved
equal "$(redone moved)" 'a.avi.json b.avi.json' "a moved archive"
equal "$(jq -r .video.path results/a.avi.json)" "$(pwd -P)/moved/a.avi" "the new path"
equal "$(jq -c .run results/a.avi.json)" "$run" "the detection of a moved video"
mv moved in

# A correction outlives other settings and a changed video, and the other formats follow it.
redone in --format csv >/dev/null
jq '.edited = true | .transitions = [] | .shots = [.shots[-1] + (.shots[0] | {start_frame, start_time, start_pts})]' \
    results/a.avi.json >corrected
cp corrected results/a.avi.json
equal "$(redone in --format csv)" a.avi.csv "formats of a corrected result"
equal "$(redone in --sensitivity 0.3)" b.avi.json "other settings beside a correction"
small in/a.avi 25
exits 4 "$SHOTSEG" batch in -o results
says 'changed after its result was corrected'
cmp corrected results/a.avi.json
echo '{"edited": true, "a slip' | tee corrected >results/a.avi.json
exits 4 "$SHOTSEG" batch in -o results
cmp corrected results/a.avi.json
rm results/a.avi.json
equal "$(redone in)" a.avi.json "a file that had failed"
