/* A range gives the frames, times, scores and transitions that a whole run has there, without decoding what precedes
 * it. */
#include "base/random.h"
#include "result/result.h"
#include "tests/support/test.h"

#include <libavutil/log.h>

enum { FRAMES = 900, RANGES = 3 };

#define X264 "-c:v libx264 -preset ultrafast -bf 2 -g 40 -sc_threshold 0 "

typedef struct {
    shotseg_frame_stats frames[2 * FRAMES];
    int count;
    shotseg_result *result;
} RecordedRun;

static void note_frame(void *user, const shotseg_frame_stats *stats) {
    RecordedRun *run = user;
    run->frames[run->count++] = *stats;
}

static void detect(RecordedRun *run, const char *path, shotseg_options options) {
    options.user = run;
    options.on_frame = note_frame;
    run->count = 0;
    shotseg_context *context = shotseg_open(&options, NULL);
    require((run->result = shotseg_detect(context, path, NULL)));
    shotseg_close(context);
}

static void compare(const RecordedRun *whole, const RecordedRun *part, int first, int end) {
    assert_int_equal(part->count, end - first);
    for (int i = 0; i < part->count; i++) {
        const shotseg_frame_stats *got = &part->frames[i], *wanted = &whole->frames[first + i];
        assert_memory_equal(&got->position, &wanted->position, sizeof got->position);
        assert_true(got->cbm == wanted->cbm && got->cut_score == wanted->cut_score);
    }
    size_t found = 0;
    for (size_t i = 0; i < whole->result->transitions.count; i++) {
        const shotseg_transition *wanted = &whole->result->transitions.items[i];
        const int64_t meeting = whole->result->shots.items[i].end.frame;
        if (meeting <= first || meeting >= end)
            continue;
        require(found < part->result->transitions.count);
        const shotseg_transition *got = &part->result->transitions.items[found];
        assert_int_equal(part->result->shots.items[found++].end.frame, meeting);
        assert_int_equal(got->start.frame, SS_MAX(wanted->start.frame, first));
        assert_int_equal(got->end.frame, SS_MIN(wanted->end.frame, end));
        assert_true(got->type == wanted->type && got->confidence == wanted->confidence);
    }
    assert_int_equal(part->result->transitions.count, found);
    assert_int_equal(part->result->shots.items[0].start.frame, first);
    assert_int_equal(part->result->shots.items[found].end.frame, end);
    assert_int_equal(part->result->video.first_pts, whole->result->video.first_pts);
    assert_int_equal(part->result->video.variable_rate, whole->result->video.variable_rate);
}

static void check(const char *path, bool skips) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    static RecordedRun whole, part;
    detect(&whole, path, options);
    require(whole.result->transitions.count >= 10);
    Random random = {whole.count};
    for (int i = 0; i < RANGES; i++) {
        const int first = i ? ss_between(&random, 300, whole.count - 80) : whole.count - 70,
                  end = i ? first + 75 : whole.count;
        options.start_frame = i % 2 ? first : 0;
        options.start_time = i % 2 ? 0 : whole.frames[first].position.time;
        options.end_frame = i ? end : 0;
        options.threads = 1 + i;
        detect(&part, path, options);
        compare(&whole, &part, first, end);
        const int64_t first_packet = part.result->run.first_packet;
        if (skips && first_packet < first - 380)
            fail_msg("%s: decoded from packet %d for frame %d", path, (int)first_packet, first);
        shotseg_result_free(part.result);
    }
    shotseg_result_free(whole.result);
}

static void ranges_equal_the_whole(void **state) {
    (void)state;
    static const struct {
        const char *name, *making;
        bool skips;
    } FILES[] = {{"closed.mp4", "-i base.nut " X264, true},
                 {"open.mp4", "-i base.nut " X264 "-x264-params open-gop=1", true},
                 {"edited.mp4", "-ss 1 -i open.mp4 -c copy", true},
                 {"open.mkv", "-i open.mp4 -c copy", true},
                 {"late.ts", "-i closed.mp4 -c copy -output_ts_offset 600", true},
                 {"uneven.mp4", "-i base.nut " X264 "-vf 'setpts=(N+floor(N/90))/25/TB' -fps_mode vfr", true},
                 {"mpeg2.ts", "-i base.nut -bf 2", true},
                 {"intra.mov", "-i base.nut -c:v mjpeg", true},
                 {"refresh.mkv", "-i base.nut " X264 "-x264-params intra-refresh=1"},
                 {"untimed.avi", "-i closed.mp4 -c copy"}};
    shell("ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x48:r=25:d=3,format=yuv420p -f lavfi -i "
          "smptebars=s=64x48:r=25:d=2,format=yuv420p "
          "-filter_complex 'xfade=duration=0.6:offset=2.4,loop=9:110,trim=end_frame=%d,setpts=N/25/TB' -c:v rawvideo "
          "base.nut",
          FRAMES);
    for (size_t i = 0; i < SS_COUNT(FILES); i++) {
        shell("ffmpeg -nostdin -v error %s %s", FILES[i].making, FILES[i].name);
        check(FILES[i].name, FILES[i].skips);
    }
}

int main(void) {
    av_log_set_level(AV_LOG_QUIET);
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranges_equal_the_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
