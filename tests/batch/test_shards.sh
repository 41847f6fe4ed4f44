# Shards divide the work without overlap, and keep their files when more come.
source "$SHOTSEG_SOURCE/tests/batch/common.sh"

archive in 18
exits 0 "$SHOTSEG" batch in -o whole
for shard in 0 1 2; do
    exits 0 "$SHOTSEG" batch in -o "part$shard" --shard $shard/3
    [ -n "$(outputs "part$shard")" ] || fail "shard $shard is empty"
    "$SHOTSEG" batch "$PWD/in/" -o union --shard $shard/3 &
done
wait
equal "$(contents union)" "$(contents whole)" "the shards' union"
equal "$(for part in part?; do outputs "$part"; done | LC_ALL=C sort)" "$(outputs whole)" "the shards' files"

for i in 1 2 3 4 5 6; do cp kind0.avi "in/0/0-new$i.avi"; done
for shard in 0 1 2; do
    before=$(outputs "part$shard" | wc -l)
    exits 0 "$SHOTSEG" batch in -o "part$shard" --shard $shard/3
    says "; $before needed no work"
done
equal "$(for part in part?; do outputs "$part"; done | wc -l)" 24 "results after adding files"
