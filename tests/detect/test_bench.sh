#!/usr/bin/env bash
. "$SHOTSEG_SOURCE/tests/support/check.sh"
three_shots 'a<&>.mp4'
exits 0 "$SHOTSEG" bench 'a<&>.mp4' --only segmentation --backend omp --threads 2 --frames 4 --rounds 1 -o timings
grep -q 'the backends agree' out || fail "$(cat out)"
equal "$(jq -c '.workloads[0] | [.agreed, .points > 0, .variants[].name]' timings/bench.json)" \
    '[true,true,"serial, as published","OpenMP x1","OpenMP x2"]' "the report"
python3 -c 'import sys, xml.etree.ElementTree as tree
assert any("a<&>.mp4" in (e.text or "") for e in tree.parse("timings/bench.svg").iter())'

exits 0 "$SHOTSEG" bench --only segmentation --profile default --backend omp --threads 1 --frames 2 --rounds 1 -o drawn
equal "$(jq '.workloads | length' drawn/bench.json)" 4 "generated workloads"
exits 1 "$SHOTSEG" bench missing.mp4
says missing.mp4
