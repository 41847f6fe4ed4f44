#!/usr/bin/env bash
. "$SHOTSEG_SOURCE/tests/support/check.sh"
printf '# notes\n9 10 cut\n20 30 dissolve # slow\n40 60 fade\n70 80 ignore\n99 100 cut\n' >labels.txt
printf '9 10 cut\n21 35 wipe\n40 45 fade\n55 60 fade\n75 76 cut\n150 151 cut\n' >found.txt
score() { "$SHOTSEG" eval "$@" -f json | jq -c '[.f1, .precision, .recall, .cut_exact, .gradual_iou, .type_right] | map(. + 0)'; }
equal "$(score labels.txt found.txt)" '[75,75,75,100,45.8,50]' "the figures"
exits 0 "$SHOTSEG" eval labels.txt found.txt --errors
equal "$(grep -E '^ +(missed|false)' out | tr -s ' \n' ' ')" " missed 99 100 cut false 150 151 cut " "the errors"

printf '\xef\xbb\xbf9\t10\tCut\r\n\r\n99, 100, cut\r\n20 30 Dissolve\r40 60 fade\r\n70 80 ignore' >typed.txt
equal "$(score typed.txt found.txt)" "$(score labels.txt found.txt)" "labels as people type them"

mkdir truth results
printf '0 9\n10 20\n30 120\n' >truth/a.b.mp4.scenes.txt
printf '9 10 cut\n20 30 fade\n' >results/a.b.txt
equal "$(score truth results)" '[100,100,100,100,100,0]' "TransNetV2's scenes"

printf '9 10 cut\n30 20 fade\n' >wrong.txt
exits 1 "$SHOTSEG" eval wrong.txt found.txt
says "wrong.txt: line 2"
