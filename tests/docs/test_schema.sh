# Results of every origin fit docs/result.schema.json, and the schema and its page name all that they hold.
source "$SHOTSEG_SOURCE/tests/support/check.sh"
python3 -c 'import jsonschema' 2>/dev/null || skip "Python's jsonschema is not installed; scripts/test installs it"

mkdir in results
"$SHOTSEG_SOURCE/samples/draw" sample.mp4
three_shots whole.mp4 -movflags +faststart -timecode 01:00:00:00
head -c $(($(stat -c%s whole.mp4) * 3 / 4)) whole.mp4 >in/$'cut\xff.mp4'
exits 0 "$SHOTSEG" detect sample.mp4 -o results/sample.json -o sample.csv
exits 0 "$SHOTSEG" detect whole.mp4 --profile paper --start 1 --end-frame 70 -o results/paper.json
exits 0 "$SHOTSEG" detect - -o results/piped.json <whole.mp4
exits 0 "$SHOTSEG" export sample.csv -o results/converted.json
exits 3 "$SHOTSEG" batch in -o results --describe motion,groups

python3 - "$SHOTSEG_SOURCE/docs" <<'END'
import json, pathlib, sys
import jsonschema

docs = pathlib.Path(sys.argv[1])
schema_text, page = (docs / "result.schema.json").read_text(), (docs / "result-format.md").read_text()
jsonschema.Draft202012Validator.check_schema(json.loads(schema_text))
validator = jsonschema.Draft202012Validator(json.loads(schema_text))
results = [json.loads(path.read_text()) for path in pathlib.Path("results").glob("*.json")]
assert len(results) == 5
for result in results:
    validator.validate(result)
    for part in [result, result["video"], *result["shots"], *result["transitions"], *result["damage"]]:
        for field in part:
            assert f'"{field}": ' in schema_text and f"`{field}`" in page, f"{field} is not documented"
    del result["shots"][0]["end_frame"]
    assert not validator.is_valid(result)
END
