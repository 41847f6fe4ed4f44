# Which files a batch takes, what it names their outputs, and how it ends.
source "$SHOTSEG_SOURCE/tests/batch/common.sh"

small in/a/x.mp4 30
small in/a/x.avi 20
odd=$'in/-é %d:"\n\xff.avi'
cp in/a/x.avi "$odd"
longest=in/$(printf 'n%.0s' {1..250})
cp in/a/x.avi "${longest}1.avi"
cp in/a/x.avi "${longest}2.avi"
mkdir in/a/x.mp4.json
cp in/a/x.avi in/a/x.mp4.json/inner.avi
cp in/a/x.avi in/shots
ff -i in/a/x.mp4 -frames:v 1 in/still.jpg
cp in/still.jpg in/still-without-extension
ff -f lavfi -i sine=d=1 in/sound.wav
seq 2000 >in/notes.txt
: >in/.keep
printf '\0\5\26\7\0\2\0\0Mac OS X        \0\2' >in/a/._x.mp4
mkfifo in/pipe.mp4
ln -s .. in/a/loop

exits 0 "$SHOTSEG" batch in -o in/out
says '14 files: 7 done, 0 damaged, 0 failed, 7 skipped'
equal "$(find in/out -type f -name '*.json' -printf x)" xxxxxxx "results"
exits 0 "$SHOTSEG" detect "$(pwd -P)/in/a/x.mp4" --format json
equal "$(jq -c 'del(.run)' in/out/a/x.mp4.json)" "$(jq -c 'del(.run)' out)" "the result, against detect's"
exits 0 "$SHOTSEG" batch in -o in/out
says '14 needed no work'
rm -r in/out

# Damaged and failed files decide the status, also when resuming.
three_shots whole.mp4 -c:v mpeg4 -movflags +faststart
head -c $(($(stat -c%s whole.mp4) * 3 / 4)) whole.mp4 >in/cut.mp4
for _ in 1 2; do
    exits 3 "$SHOTSEG" batch in -o results
    says cut.mp4
done
head -c 2000 in/a/x.mp4 >in/no-index.mp4
ln -s nowhere in/dangling.mp4
exits 4 "$SHOTSEG" batch in missing -o results
says '3 failed'
says 'dangling.mp4: No such file'
[ ! -e results/no-index.mp4.json ] || fail "a failed file has a result"

# Equal names stay apart, whatever the order and in separate runs.
small one/v.avi 20
small two/v.avi 30
exits 0 "$SHOTSEG" batch one two -o both
equal "$(jq -sc 'map(.video.frames) | sort' both/*.json)" '[20,30]' "colliding results"
exits 0 "$SHOTSEG" batch two/v.avi ./one/ -o both
says '2 needed no work'
exits 0 "$SHOTSEG" batch one -o apart
mv one unmounted
exits 0 "$SHOTSEG" batch two -o apart
equal "$(jq .video.frames apart/v.avi.json)" 20 "the result of a disk that is away"
mv unmounted one

# A list keeps its paths, inside the output folder.
printf '\xef\xbb\xbfone/v.avi\r\n\r\n"two/v.avi" \r\n' >list.txt
exits 0 "$SHOTSEG" batch --from list.txt -o listed
equal "$(outputs listed | xargs)" 'one/v.avi.json two/v.avi.json' "outputs of a list"
(cd one && printf '../two/v.avi\0../%s\0' "$odd" | "$SHOTSEG" batch - -o ../piped)
[[ -f piped/two/v.avi.json && -f piped/$odd.json ]] || fail "outputs of a piped list"

# Results may lie beside their videos.
for _ in 1 2; do exits 0 "$SHOTSEG" batch one -o one --clips --storyboard --format csv; done
says '1 file: 1 done, 0 damaged, 0 failed, 0 skipped; 1 needed no work'
[[ -s one/v.avi.csv && -s one/v.avi.storyboard/index.html && -s one/v.avi.clips/manifest.json ]] || fail "extras"

mkdir -p scans/reel1 scans/reel2
ff -i two/v.avi scans/reel1/%06d.dpx
ff -i one/v.avi scans/reel2/f%d.tif
exits 0 "$SHOTSEG" batch scans -o reels --sequence --frame-rate 24
equal "$(jq -sc 'map(.video.frames)' reels/reel1.json reels/reel2.json)" '[30,20]' "sequences"

exits 2 "$SHOTSEG" batch one
exits 2 "$SHOTSEG" batch one -o x --shard 2/2
exits 1 "$SHOTSEG" batch --from absent.txt -o x
exits 1 "$SHOTSEG" batch two -o list.txt
exits 1 "$SHOTSEG" batch two -o x --model list.txt
says list.txt
