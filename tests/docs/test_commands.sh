# Runs the sh blocks of each page of the manual, in order, in a folder that holds only film.mp4.
source "$SHOTSEG_SOURCE/tests/support/check.sh"

mkdir bin
ln -s "$SHOTSEG" bin/shotseg
PATH=$PWD/bin:$PATH
"$SHOTSEG_SOURCE/samples/draw" film.mp4
ran=0
for page in "$SHOTSEG_SOURCE"/docs/*.md; do
    name=$(basename "$page" .md)
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$page" >"$name.sh"
    [ -s "$name.sh" ] || continue
    mkdir "$name.folder"
    cp film.mp4 "$name.folder"
    (cd "$name.folder" && bash -ex "../$name.sh" </dev/null &>../log) || fail "docs/$name.md: $(tail -n 20 log)"
    ran=$((ran + 1))
done
[ $ran -gt 0 ] || fail "no page has commands"
