# Healthy files of many ages and kinds all give the base video's answer.
source "$SHOTSEG_SOURCE/tests/input/common.sh"
sound=(-f lavfi -i sine=d=6:r=48000 -ac 2)

# Tape and broadcast
converted pal.dv -s 720x576 -pix_fmt yuv420p -sws_flags neighbor
converted dv.avi "${sound[@]}" -s 720x576 -sws_flags neighbor -pix_fmt yuv422p -c:v dvvideo -c:a pcm_s16le
converted xdcam.mxf "${sound[@]}" -c:v mpeg2video -pix_fmt yuv422p -bf 2 -q:v 4 -timecode 10:00:00:00
gives 0 '.video | [.timecode, .audio_tracks]' '["10:00:00:00",1]' xdcam.mxf
converted dnxhr.mov -c:v dnxhd -profile:v dnxhr_lb -pix_fmt yuv422p
converted v210.mov -s 192x108 -c:v v210
converted uyvy.avi -s 160x90 -c:v rawvideo -pix_fmt uyvy422
converted ffv1.mkv -s 160x90 -c:v ffv1 -level 3 -pix_fmt yuv422p10le
converted server.gxf -s 720x576 -sws_flags neighbor -c:v mpeg2video -q:v 4
converted dvd.vob "${sound[@]}" -c:v mpeg2video -bf 2 -q:v 4 -c:a ac3
converted camcorder.m2ts -c copy -mpegts_m2ts_mode 1
converted elementary.m2v -bf 2 -q:v 4
converted elementary.hevc -c:v libx265 -preset ultrafast -x265-params log-level=none
converted elementary.drc -s 160x88 -c:v vc2
converted recorder.wtv -c:v mpeg2video -q:v 4
converted clock-wraps.ts -c copy -output_ts_offset 95440

# Old computers
converted divx.avi -c:v mpeg4 -bf 2 -q:v 4
converted h264.avi -c copy
from_base fine-clock.avi -c copy -r 200 # seven of eight ticks are empty, and the last frames have no time of their own
gives 0 '[.video.frames, .video.duration, .video.variable_rate]' '[150,6,false]' fine-clock.avi
converted msvideo.avi -s 160x88 -c:v msvideo1
converted animation.mov -s 160x90 -c:v qtrle
converted palette.avi -s 160x90 -c:v rawvideo -pix_fmt pal8
converted windows.wmv "${sound[@]}" -c:v wmv2 -q:v 4
converted real.rm -s 320x176 -c:v rv20 -q:v 4
converted flash.flv -q:v 4
converted h264.flv -c copy
converted flash.swf -q:v 4
from_base theora.ogv -q:v 6 # which stores no repeated frames
gives 0 '[.transitions[].start_time + 0]' '[2,4]' theora.ogv
converted phone.3gp -s 176x144 -q:v 4
converted camera.mjpeg -q:v 4
converted camera.jpg -f mjpeg -q:v 4
converted webcam.mjpg -f mpjpeg -q:v 4
converted animated.gif -s 160x90
converted animated.png -s 96x54 -f apng
converted raw.y4m -s 160x90

# Phones and screens
converted fragments.mp4 -c copy -movflags frag_keyframe+empty_moov
converted live.mkv -c copy -live 1
converted alpha.webm -s 160x90 -c:v libvpx-vp9 -deadline realtime -cpu-used 8 -pix_fmt yuva420p
converted odd-size.mkv -s 161x91 -c:v ffv1 -pix_fmt yuv420p
converted gray16.nut -s 160x90 -c:v rawvideo -pix_fmt gray16be
converted wrong-extension.txt -c copy -f mp4
converted video-as.jpg -c copy -f mp4
from_base slow-motion.mov -vf setpts=N/240/TB -r 240 -c:v mpeg4 -q:v 4
gives 0 "$SUMMARY" '[150,50,0.21,100,0.42]' slow-motion.mov
from_base idle-screen.mkv -vf 'setpts=PTS+gte(N\,50)*60/TB' -fps_mode vfr -c:v mpeg4 -q:v 4
gives 0 "$SUMMARY" '[150,50,62,100,64]' idle-screen.mkv
from_base dropped-frames.avi -vf 'setpts=PTS+gte(N\,20)/TB' -fps_mode vfr -c:v mpeg4 -q:v 4
gives 0 "$SUMMARY" '[150,50,3,100,5]' dropped-frames.avi
from_base time-lapse.ts -vf setpts=N*20/TB -r 1/20 -c:v libx264 -preset ultrafast
gives 0 "$SUMMARY" '[150,50,1000,100,2000]' time-lapse.ts

# Several streams
from_base two.mkv -f lavfi -i testsrc2=s=96x64:d=1 -map 1 -map 0 -c:v:0 mpeg4 -c:v:1 copy
like_base two.mkv
gives 0 '.video | [.stream, .frames]' '[0,25]' two.mkv --stream 0
refused 'has no video stream 2' two.mkv --stream 2
converted poster.mkv -f lavfi -i testsrc2=s=640x360:d=0.04 -map 1 -map 0 -c:v:0 mjpeg -c:v:1 copy
converted late-picture.ts -f lavfi -i sine=d=20 -vf setpts=PTS+12/TB -fps_mode passthrough -c:v libx264 -preset ultrafast
converted long-sound.mkv -f lavfi -i sine=d=20 -c:v copy -c:a mp2
printf '1\n00:00:01,000 --> 00:00:30,000\nThe end\n' >late.srt
converted long-subtitle.mkv -i late.srt -c:v copy

# Joined recordings restart their clock.
cat camcorder.m2ts camcorder.m2ts >joined.m2ts
cat dvd.vob dvd.vob >joined.vob
for joined in joined.m2ts joined.vob; do
    gives 0 "$SUMMARY" '[300,50,2,100,4,150,6,200,8,250,10]' $joined
done

# A header that miscounts is no damage.
for count in '\x10\0' '\0\x10'; do
    cp divx.avi miscounted.avi
    for offset in 48 140; do printf %b "$count" | overwrite miscounted.avi $offset; done
    like_base miscounted.avi
done
from_base overlong.mkv -c copy
printf '\x40\xe0' | overwrite overlong.mkv $(($(LC_ALL=C grep -obUaP '\x44\x89\x88' overlong.mkv | cut -d: -f1 | sed -n 1p) + 3))
like_base overlong.mkv
cp flash.flv overlong.flv
printf '\x40\x50' | overwrite overlong.flv $(($(grep -obUa duration overlong.flv | cut -d: -f1) + 9))
like_base overlong.flv
{ cat base.mp4; head -c 4096 /dev/zero; } >padded.mp4
like_base padded.mp4
