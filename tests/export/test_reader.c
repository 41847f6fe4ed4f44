/* Seeking gives the very frames that reading straight through gives. */
#include "base/random.h"
#include "decode/frame_reader.h"
#include "result/frame_log.h"
#include "tests/support/test.h"

#include <libavutil/adler32.h>
#include <libavutil/log.h>

enum { FRAMES = 200, SEEKS = 40, MOST_DECODED = 90 };

#define SOURCE "ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=s=96x64:r=25:d=8 "
#define X264 "-c:v libx264 -preset veryfast -g 15 -sc_threshold 0 "

static uint32_t checksum(const AVFrame *frame) {
    uint32_t sum = 1;
    for (int y = 0; y < frame->height; y++)
        sum = av_adler32_update(sum, frame->data[0] + y * frame->linesize[0], (size_t)frame->width);
    return sum;
}

static void check_seeks(const char *path, const shotseg_options *options, bool stays_quick) {
    Reader straight, seeking;
    uint32_t sums[2 * FRAMES] = {0};
    FrameLog log = {0};
    require(ss_reader_open(&straight, path, options, NULL));
    while (ss_reader_next(&straight)) {
        sums[straight.position.frame] = checksum(straight.frame);
        ss_log_frame(&log, &(shotseg_frame_stats){straight.position, .keyframe = straight.keyframe});
    }
    shotseg_video video = straight.input.video;
    video.first_pts = straight.timeline.first_pts;
    video.duration = ss_timeline_end(&straight.timeline).time;
    require(log.notes.count > FRAMES / 2 && ss_reader_open_video(&seeking, &video, 2, NULL));
    Random random = {42};
    for (int i = 0; i < SEEKS; i++) {
        const int frame = ss_between(&random, 0, (int)log.notes.count - 2);
        const shotseg_position target = ss_log_position(&log, &video, frame);
        const int64_t sent = seeking.packets_before + seeking.packets;
        require(ss_reader_seek(&seeking, target,
                               i % 2 ? target : ss_log_position(&log, &video, ss_log_keyframe(&log, frame))));
        if (stays_quick && seeking.packets_before + seeking.packets - sent > MOST_DECODED)
            fail_msg("%s: decoded %d packets to reach frame %d", path,
                     (int)(seeking.packets_before + seeking.packets - sent), frame);
        if (checksum(seeking.frame) != sums[frame])
            fail_msg("%s: frame %d differs", path, frame);
        require(ss_reader_next(&seeking));
        assert_int_equal(seeking.position.frame, frame + 1);
        assert_int_equal(seeking.position.pts, ss_log_note(&log, frame + 1)->pts);
        assert_int_equal(checksum(seeking.frame), sums[frame + 1]);
    }
    if (stays_quick && !seeking.seekable)
        fail_msg("%s: fell back to counting from the start", path);
    ss_reader_close(&seeking);
    ss_reader_close(&straight);
    ss_log_free(&log);
}

static void containers_with_timestamps(void **state) {
    (void)state;
    static const char *const FILES[][2] = {{"a.mp4", X264},
                                           {"open.mkv", X264 "-x264-params open-gop=1"},
                                           {"vfr.mkv", X264 "-vf 'setpts=(N+N*N/50)/25/TB' -fps_mode vfr"},
                                           {"late.ts", X264 "-output_ts_offset 600"},
                                           {"a.flv", X264},
                                           {"mpeg2.ts", "-c:v mpeg2video -bf 2"},
                                           {"a.mjpeg", "-pix_fmt yuvj420p"}};
    for (size_t i = 0; i < SS_COUNT(FILES); i++) {
        shell(SOURCE "%s %s", FILES[i][1], FILES[i][0]);
        check_seeks(FILES[i][0], NULL, true);
    }
    shell(SOURCE "-f image2pipe -c:v png images.mjpg"); /* its demuxer cannot seek */
    check_seeks("images.mjpg", NULL, true);
    shell("ffmpeg -nostdin -v error -ss 0.4 -i a.mp4 -c copy edited.mp4");
    check_seeks("edited.mp4", NULL, true);
}

static void containers_with_poor_timestamps(void **state) {
    (void)state;
    static const char *const FILES[][2] = {
        {"a.h264", X264}, {"a.avi", X264}, {"b.avi", "-c:v mpeg4 -bf 2"}, {"a.mpg", "-bf 2"}, {"a.wmv", "-c:v wmv2"}};
    for (size_t i = 0; i < SS_COUNT(FILES); i++) {
        shell(SOURCE "%s %s", FILES[i][1], FILES[i][0]);
        check_seeks(FILES[i][0], NULL, false);
    }
    shell(SOURCE X264 "p.ts && " SOURCE X264 "-vf negate q.ts && cat p.ts q.ts >joined.ts");
    check_seeks("joined.ts", NULL, false);
}

static void imposed_rates(void **state) {
    (void)state;
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.frame_rate = (shotseg_ratio){18, 1};
    shell(SOURCE X264 "r.mp4 && mkdir scans && " SOURCE "-pix_fmt gray scans/%%04d.png");
    check_seeks("r.mp4", &options, false);
    options.sequence = true;
    check_seeks("scans", &options, true);
}

int main(void) {
    av_log_set_level(AV_LOG_QUIET);
    const struct CMUnitTest tests[] = {cmocka_unit_test(containers_with_timestamps),
                                       cmocka_unit_test(containers_with_poor_timestamps),
                                       cmocka_unit_test(imposed_rates)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
