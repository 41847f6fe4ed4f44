# Numbered images, pipes, and transitions printed as they come.
source "$SHOTSEG_SOURCE/tests/input/common.sh"

mkdir dpx 'tiff 100%' exr
from_base dpx/reel1_%07d.dpx -s 160x90 -pix_fmt gbrp10le -start_number 86400
from_base 'tiff 100%%/%d.tif' -s 160x90 -pix_fmt rgb48le
from_base exr/a.%04d.exr -s 96x54
touch dpx/._reel1_0086400.dpx dpx/checksums.md5
for scan in dpx dpx/ dpx/reel1_0086410.dpx dpx/reel1_%07d.dpx 'tiff 100%' exr; do
    like_base "$scan" --sequence --frame-rate 25
done
gives 0 '[.video.frame_rate, .transitions[0].start_time]' '["24000/1001",2.085417]' dpx --sequence --frame-rate 23.976
exits 2 "$SHOTSEG" detect dpx --sequence

truncate -s 5000 dpx/reel1_0086430.dpx
gives 3 '[.transitions[].start_time + 0]' '[2,4]' dpx --sequence --frame-rate 25
: >dpx/reel1_0086420.dpx
refused '86420.dpx is empty' dpx --sequence --frame-rate 25
rm dpx/reel1_0086420.dpx
refused '86420.dpx is missing' dpx --sequence --frame-rate 25
cp exr/a.0001.exr exr/b.0001.exr
refused 'several sequences' exr --sequence --frame-rate 25

for kind in ts mkv nut flv h264; do
    from_base piped.$kind -c copy
    like_base - < <(cat piped.$kind)
done
like_base - <base.mp4
like_base - < <(ff -i base.mp4 -s 160x90 -f yuv4mpegpipe -)
like_base - < <(ff -i base.mp4 -s 160x90 -c:v ppm -f image2pipe -)
like_base <(cat piped.ts)
refused empty - </dev/null

# The cuts are printed while the pipe is still open.
ff -stream_loop 3 -i base.mp4 -c copy long.ts
mkfifo live
"$SHOTSEG" detect - --format jsonl <live >printed &
exec 3>live
cat long.ts >&3
for _ in {1..600}; do [ "$(wc -l <printed)" -ge 2 ] || sleep 0.1; done
equal "$(jq -sc 'map(.start_frame)[:2]' printed)" '[50,100]' "transitions before the end"
exec 3>&-
wait $!
equal "$(jq -sc . printed)" "$("$SHOTSEG" detect long.ts --format json | jq -c .transitions)" "all transitions"
