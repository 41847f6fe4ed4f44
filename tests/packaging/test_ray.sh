# The Ray Data example, on a real Ray that has nothing but its own loopback.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"
python=$made/environment/bin/python

if [ $# = 0 ]; then
    python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("ray"))' || skip "Ray is not installed; scripts/test installs it"
    unshare --net true || skip "cannot make a network of its own here"
    exec unshare --net bash "$0" inside
fi
ip link set lo up
# Even with its statistics off, Ray asks the clouds' metadata servers where it is, unless it finds this file.
echo '{}' >ray_bootstrap_config.yaml
export HOME=$PWD RAY_TMPDIR=$PWD RAY_USAGE_STATS_ENABLED=0 RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 RAY_ADDRESS=local
export RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES=100000000 RAY_OVERRIDE_RESOURCES='{"CPU": 1}'

three_shots a.mp4 -s 96x54 -preset ultrafast
echo nonsense >bad.mp4
echo '{}' >a.json
tar cf 0.tar bad.mp4 a.mp4 a.json
tar czf 1.tgz a.mp4
exits 0 "$python" -B "$SHOTSEG_SOURCE/examples/ray_clips.py" set 0.tar 1.tgz missing.tar --min-seconds 1 --max-blur 1 --size 32p
"$python" - <<'END'
import json
import os
import tarfile
import pyarrow.parquet

rows = pyarrow.parquet.read_table("set/table").to_pylist()
clips = sorted((os.path.basename(row["shard"]), row["start_frame"], row["end_frame"]) for row in rows if not row["error"])
assert clips == [(shard, start + 2, start + 48) for shard in ("0.tar", "1.tgz") for start in (0, 50, 100)], rows
for row in (row for row in rows if not row["error"]):
    with tarfile.open(f"set/clips/{row['clips']}") as shard:
        sample = json.load(shard.extractfile(f"{row['key']}.json"))
        assert shard.getmember(f"{row['key']}.mp4").size, row
    assert (sample["height"], sample["fps"], sample["frames"]) == (32, 16, 29), sample
    assert all(sample[name] == row[name] for name in ("start_frame", "blur", "movement", "phash")), (sample, row)
errors = {row["video"]: row["error"] for row in rows if row["error"]}
assert errors.keys() == {"bad.mp4", None} and "not a video" in errors["bad.mp4"] and "missing.tar" in errors[None], errors
END
