source "$SHOTSEG_SOURCE/tests/batch/common.sh"

small 'in/a/<script>#1,"x".avi' 30
small 'in/=1+1.avi' 20
echo broken >'in/<b>.mp4'
seq 2000 >in/notes.txt
exits 4 "$SHOTSEG" batch in -o results --storyboard
exits 0 "$SHOTSEG" report results
cp results/index.html first.html
exits 0 "$SHOTSEG" report results
cmp first.html results/index.html

python3 - <<'END'
import csv, html.parser, json, pathlib, urllib.parse

folder = pathlib.Path("results")
rows = list(csv.DictReader(open(folder / "shots.csv")))
names = ["=1+1.avi", 'a/<script>#1,"x".avi']
shots = [shot for name in names for shot in json.load(open(folder / f"{name}.json"))["shots"]]
assert [(int(r["start_frame"]), int(r["end_frame"])) for r in rows] == [(s["start_frame"], s["end_frame"]) for s in shots]
assert (rows[0]["name"], rows[-1]["name"]) == ("'" + names[0], names[1])

class Page(html.parser.HTMLParser):
    tags, links, text = set(), [], ""
    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [urllib.parse.unquote(value) for key, value in attributes if key == "href"]
    def handle_data(self, data):
        self.text += data

page = Page()
page.feed((folder / "index.html").read_text())
assert "script" not in page.tags
assert all((folder / link).exists() for link in page.links), page.links
assert sum(link.endswith(".storyboard/index.html") for link in page.links) == 2
for words in ("2 videos", f"{len(shots)} shots", "1 failed", "1 skipped", "<b>.mp4not a video"):
    assert words in page.text, words
assert "not ended" not in page.text
END

# A result from before its video broke is not reported, and a shard that never ran is.
echo broken >'in/=1+1.avi'
exits 4 "$SHOTSEG" batch in -o results
"$SHOTSEG" batch in -o results --shard 1/2 2>/dev/null || true
exits 0 "$SHOTSEG" report results
says 'videos 1,'
grep -q 'Shards left: 0/2<' results/index.html || fail "the missing shard is not named"

exits 1 "$SHOTSEG" report in
equal "$(find in -name '*.csv' -o -name '.shotseg*')" '' "files left by a refusal"
echo mine >results/index.html
exits 1 "$SHOTSEG" report results
equal "$(cat results/index.html)" mine "someone's own page"
