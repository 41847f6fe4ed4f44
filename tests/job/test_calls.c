/* Sources, and what is made of a result, through shotseg.h. */
#include "tests/support/test.h"

#include "base/random.h"
#include "result/ranges.h"
#include "result/shots.h"

#include <glib.h>
#include <unistd.h>

static char *sample_path(void) {
    return g_build_filename(getenv("SHOTSEG_SOURCE"), "tests/released/1.0/sample.mp4", NULL);
}

static int64_t read_file(void *file, void *to, size_t count) {
    return (int64_t)fread(to, 1, count, file);
}

static int64_t seek_file(void *file, int64_t offset, int whence) {
    return fseeko(file, offset, whence) == 0 ? ftello(file) : -1;
}

static bool count_still(void *count, const shotseg_still *still) {
    assert_true(still->width == 64 && still->height == 36 && still->shot == *(size_t *)count / 2);
    ++*(size_t *)count;
    return true;
}

static bool keep_clip(void *last, const shotseg_clip *clip) {
    *(shotseg_clip *)last = *clip;
    return true;
}

static void a_result_outlives_its_source(void **state) {
    (void)state;
    g_autofree char *path = sample_path();
    FILE *file = fopen(path, "rb");
    require(file);
    const shotseg_source source = {sizeof source, .user = file, .read = read_file, .seek = seek_file};
    shotseg_context *context = shotseg_open(NULL, NULL);
    static const char *const OPTIONS[][2] = {{"duration", "100f"},    {"describe", "faces"}, {"describe", "motion"},
                                             {"stills", "2"},         {"size", "64"},        {"margin-frames", "3"},
                                             {"preset", "ultrafast"}, {"max-doubt", "1"}};
    for (size_t i = 0; i < SS_COUNT(OPTIONS); i++)
        assert_true(shotseg_set(context, OPTIONS[i][0], OPTIONS[i][1], NULL));
    shotseg_result *detected = shotseg_run(context, &source, NULL);
    require(detected);
    assert_null(shotseg_result_video(detected)->source);
    const char *json = shotseg_result_json(detected);
    assert_true(strstr(json, "\"camera\"") && !strstr(json, "\"faces\": ["));
    shotseg_result *loaded =
        shotseg_load(&(shotseg_source){sizeof source, .bytes = json, .length = strlen(json)}, NULL);
    require(loaded);
    assert_string_equal(shotseg_result_json(loaded), json);

    shotseg_clip last;
    assert_true(shotseg_clips(context, loaded, keep_clip, &last, NULL));
    assert_true(last.start.frame == 63 && last.end.frame == 97 && isnan(last.brightness));
    assert_true(shotseg_measure(context, &source, loaded, NULL));
    assert_string_equal(shotseg_result_scores(loaded), shotseg_result_scores(detected));

    size_t stills = 0;
    assert_false(shotseg_stills(context, NULL, loaded, count_still, &stills, NULL));
    assert_true(shotseg_stills(context, &source, loaded, count_still, &stills, NULL));
    assert_int_equal(stills, 4);
    g_autofree char *manifest = shotseg_split(context, &source, loaded, "clips", NULL);
    assert_true(manifest && strstr(manifest, "\"start_frame\": 63") && access("clips/video-Scene-002.mp4", F_OK) == 0);
    assert_true(shotseg_storyboard(context, &source, detected, "board", NULL) && access("board/index.html", F_OK) == 0);
    assert_true(shotseg_write(context, detected, NULL, "a.edl", NULL) && access("a.edl", F_OK) == 0);
    shotseg_result_free(loaded);
    shotseg_result_free(detected);
    shotseg_close(context);
    fclose(file);
}

static shotseg_position at(int64_t frame) {
    return ss_position(frame, frame, (shotseg_ratio){1, 25});
}

static shotseg_result *random_result(Random *random) {
    shotseg_result *result = ss_result_new();
    require(result);
    result->video.time_base = (shotseg_ratio){1, 25};
    for (int64_t start = 0, end; start < 600; start = end) {
        end = start + ss_between(random, 8, 200);
        assert_true(ss_result_add_shot(result, (shotseg_shot){at(start), at(end), ss_chance(random, 0.2f)}));
        const int reach = ss_between(random, 0, 4);
        if (start)
            result->transitions.items[result->transitions.count - 1] =
                (shotseg_transition){at(start - reach), at(start + reach), 0.7};
    }
    return result;
}

/* Without a minimum they cover just the usable frames. */
static void clean_ranges_keep_their_limits(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        shotseg_result *result = random_result(&random);
        const int least = round % 2 * ss_between(&random, 1, 40), most = ss_between(&random, least + 1, 90),
                  margin = ss_between(&random, 0, 5);
        Ranges ranges = {0};
        assert_true(ss_plan_ranges(&ranges, result, &result->log,
                                   &(RangeLimits){false, true, margin, 1, {0, least / 25.0}, {0, most / 25.0}}));
        int64_t covered = 0, usable = 0;
        for (const shotseg_clip *clip = ranges.items; clip && clip < ranges.items + ranges.count; clip++) {
            const shotseg_span interior = ss_shot_interior(result, clip->shot);
            assert_in_range(clip->end.frame - clip->start.frame, SS_MAX(least, 1), most);
            assert_true(clip->start.frame >= interior.start.frame + margin &&
                        clip->end.frame <= interior.end.frame - margin);
            assert_true(clip->start.pts == clip->start.frame &&
                        (clip == ranges.items || clip[-1].end.frame <= clip->start.frame));
            covered += clip->end.frame - clip->start.frame;
        }
        for (size_t i = 0; i < result->shots.count; i++) {
            const shotseg_span interior = ss_shot_interior(result, i);
            usable +=
                result->shots.items[i].blank ? 0 : SS_MAX(interior.end.frame - interior.start.frame - 2 * margin, 0);
        }
        assert_true(least ? covered <= usable : covered == usable);
        free(ranges.items);
        shotseg_result_free(result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_result_outlives_its_source),
                                       cmocka_unit_test(clean_ranges_keep_their_limits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
