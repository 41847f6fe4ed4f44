# What is not video, what names other files, and what is past a limit.
source "$SHOTSEG_SOURCE/tests/input/common.sh"

: >empty.mp4
refused empty empty.mp4
mkdir folder
refused folder folder
seq 2000 >notes.txt
refused 'not a video' notes.txt
ff -i base.mp4 -frames:v 1 cover.png
ff -f lavfi -i sine=d=1 -i cover.png -map 0 -map 1 -c:v copy -disposition:v attached_pic song.mp3
refused 'no video stream' song.mp3
for extension in yuv rgb raw bin dat cdg idf img pix y xface sga ser; do
    seq 100000 >data.$extension
    refused ' video' data.$extension
done

# Opening the pipe would block, so a refusal proves that it was not opened.
mkfifo other.ts
printf 'ffconcat version 1.0\nfile other.ts\n' >concat.mp4
printf '#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nother.ts\n#EXT-X-ENDLIST\n' >playlist.m3u8
cp playlist.m3u8 playlist.avi
for file in concat.mp4 playlist.m3u8 playlist.avi; do
    exits 1 timeout -s KILL 20 "$SHOTSEG" detect $file
    exits 1 timeout -s KILL 20 "$SHOTSEG" detect - <$file
done
mkfifo frame1.png
for name in 'frame%d.png' 'frame*.png'; do
    cp cover.png "$name"
    exits 0 timeout -s KILL 20 "$SHOTSEG" detect "$name"
done
for name in concat:base.mp4 file:base.mp4 pipe:0; do refused 'No such file' $name; done

# Sizes in the container, in the stream alone, and in the middle of the stream.
printf 'YUV4MPEG2 W16000 H16000 F25:1\nFRAME\n' >huge.y4m
refused limit huge.y4m
printf 'P5 20000 20 255\n' | cat - /dev/zero | head -c 400016 >wide.pgm || true
refused limit wide.pgm
cp cover.png huge.png
printf '\0\0\x3e\x80\0\0\x3e\x80' | overwrite huge.png 16
refused limit huge.png
ff -i base.mp4 -frames:v 1 small.jpg
cp small.jpg huge.jpg
printf '\x3e\x80\x3e\x80' | overwrite huge.jpg $(($(LC_ALL=C grep -obUaP '\xff\xc0\x00' huge.jpg | cut -d: -f1 | sed -n 1p) + 5))
refused limit huge.jpg
cat small.jpg small.jpg small.jpg huge.jpg >grows.mjpeg
gives 3 .video.frames 3 grows.mjpeg
cp base.mp4 endless.mp4
printf '\0\0\0\1\x7f\0\0\0' | overwrite endless.mp4 $(($(grep -obUa stsz endless.mp4 | cut -d: -f1) + 8))
refused 'limit of 100000000 frames' endless.mp4
from_base 8k.mkv -frames:v 2 -s 8192x4320 -sws_flags neighbor -c:v mjpeg
gives 0 .video.width 8192 8k.mkv
