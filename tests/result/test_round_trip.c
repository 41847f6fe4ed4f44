/* Random results come back from JSON as they went out, and from CSV with their shots, titles and notes. So they do in a
 * host program whose locale writes decimal commas. */
#include "tests/support/test.h"

#include "base/random.h"
#include "result/scenes.h"
#include "result/shots.h"

#include <glib.h>
#include <locale.h>
#include <stdio.h>

enum { ROUNDS = 150 };

static const char *pick(Random *random, const char *const *texts, size_t count) {
    return texts[ss_between(random, 0, (int)count - 1)];
}

/* NULL, or text that a CSV or a spreadsheet could take for something else. */
static const char *random_text(Random *random, Arena *arena) {
    static const char *const PIECES[] = {"Hall", " ", ",", ";", "\"", "\n",  "\r\n", "\t", "=",
                                         "-1",   "'", "@", "é", "½",  "1,5", "|",    "\\", "Total"};
    g_autoptr(GString) text = g_string_new("x");
    for (int i = ss_chance(random, 0.1f) ? 300 : ss_between(random, 0, 4); i > 0; i--)
        g_string_prepend(text, pick(random, PIECES, SS_COUNT(PIECES)));
    return ss_chance(random, 0.5f) ? ss_arena_text(arena, text->str) : NULL;
}

/* Fields that shotseg does not know, and known ones with values that it cannot use. */
static const char *random_extra(Random *random) {
    static const char *const EXTRAS[] = {NULL, NULL, "{\"catalogue\":\"X1\"}",
                                         "{\"rights\":{\"until\":2031.5,\"by\":[null,true]}}"};
    return pick(random, EXTRAS, SS_COUNT(EXTRAS));
}

static double random_share(Random *random) {
    return ss_between(random, 0, 1000) / 1000.0;
}

static shotseg_box random_box(Random *random) {
    shotseg_box box = {.extra = random_extra(random)};
    for (double *side = &box.x; side <= &box.height; side++)
        *side = random_share(random);
    return box;
}

static void describe_at_random(shotseg_shot *shot, Random *random, Arena *arena) {
    const shotseg_box region = random_box(random);
    const shotseg_face face = {random_box(random), shot->start.frame};
    const shotseg_view view = {shot->start.frame, "AAAA", NULL, random_extra(random)};
    shotseg_motion motion = {random_share(random), ss_arena_copy(arena, &region, sizeof region), 1};
    motion.extra = random_extra(random);
    shotseg_camera camera = {ss_between(random, SHOTSEG_MOVE_STATIC, SHOTSEG_MOVE_UNKNOWN), .tilt = -0.25, NAN};
    camera.pan = random_share(random);
    const shotseg_signature signature = {1, ss_arena_copy(arena, &view, sizeof view), 1};
    shot->motion = ss_arena_copy(arena, &motion, sizeof motion);
    shot->camera = ss_arena_copy(arena, &camera, sizeof camera);
    shot->signature = ss_arena_copy(arena, &signature, sizeof signature);
    shot->faces = ss_arena_copy(arena, &face, sizeof face);
    shot->face_count = ss_between(random, 0, 1);
    shot->group = ss_between(random, 1, 30);
}

static shotseg_position at(const shotseg_result *result, int64_t frame) {
    return ss_position(frame, frame, result->video.time_base);
}

static void add_random_shot(shotseg_result *result, Random *random) {
    const int64_t gap = result->shots.count && ss_chance(random, 0.2f) ? 9 : 0;
    const int64_t start = ss_result_span(result).end.frame + gap;
    shotseg_shot shot = {at(result, start), at(result, start + ss_between(random, 10, 3000))};
    shot.blank = ss_between(random, SHOTSEG_NOT_BLANK, SHOTSEG_WHITE);
    shot.title = random_text(random, result->arena);
    shot.note = random_text(random, result->arena);
    shot.fade_in_frames = ss_between(random, 0, 2);
    shot.extra = random_extra(random);
    shot.starred = ss_chance(random, 0.3f);
    const shotseg_chosen_still still = {start, random_extra(random)};
    if (ss_chance(random, 0.3f))
        shot.still = ss_arena_copy(result->arena, &still, sizeof still);
    if (ss_chance(random, 0.5f))
        describe_at_random(&shot, random, result->arena);
    else if (ss_chance(random, 0.3f))
        shot.extra = "{\"group\":\"B\",\"faces\":2,\"camera\":\"handheld\"}";
    require(ss_result_add_shot(result, shot));
    if (!result->transitions.count)
        return;
    shotseg_transition *transition = &result->transitions.items[result->transitions.count - 1];
    transition->type = ss_between(random, SHOTSEG_CUT, SHOTSEG_OTHER);
    const int reach = transition->type == SHOTSEG_CUT ? 0 : ss_between(random, 1, 4);
    transition->start = at(result, start - reach);
    transition->end = at(result, start + reach);
    transition->confidence = random_share(random);
    transition->extra = random_extra(random);
}

/* They start anywhere, as they do once the shots have been corrected. */
static void add_random_scenes(shotseg_result *result, Random *random) {
    for (int64_t start = 0; start < result->video.frames; start += ss_between(random, 1, 5000)) {
        shotseg_scene scene = {at(result, start), .confidence = random_share(random)};
        scene.title = random_text(random, result->arena);
        scene.extra = random_extra(random);
        require(SS_APPEND(result->scenes, scene));
    }
    require(ss_fit_scenes(result));
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_scene *scene = shotseg_result_scene(result, ss_scene_of_shot(result, i));
        assert_in_range(i, scene->first_shot, scene->last_shot);
        assert_int_equal(scene->start.frame, scene->first_shot ? scene[-1].end.frame : 0);
    }
}

static shotseg_result *random_result(Random *random) {
    static const shotseg_ratio RATES[] = {{25, 1}, {30000, 1001}, {24000, 1001}, {60, 1}};
    const shotseg_ratio rate = RATES[ss_between(random, 0, SS_COUNT(RATES) - 1)];
    shotseg_result *result = ss_result_new();
    require(result);
    result->video = (shotseg_video){"gone\xff.mp4", .frame_rate = rate, {rate.den, rate.num}, {1, 1}};
    result->video.extra = random_extra(random);
    result->extra = random_extra(random);
    result->run.extra = random_extra(random);
    result->run.seconds = random_share(random);
    result->edited = ss_chance(random, 0.5f);
    for (int i = ss_between(random, 1, 12); i > 0; i--)
        add_random_shot(result, random);
    result->video.frames = ss_result_span(result).end.frame;
    result->video.duration = ss_result_span(result).end.time;
    if (ss_chance(random, 0.5f))
        add_random_scenes(result, random);
    else if (ss_chance(random, 0.3f))
        result->extra = "{\"scenes\":[\"a user's own list\"]}";
    result->segments_sought = ss_chance(random, 0.5f);
    const shotseg_segment bars = {at(result, 0), at(result, 5), SHOTSEG_SEGMENT_BARS, random_extra(random)};
    if (result->segments_sought)
        require(SS_APPEND(result->segments, bars));
    if (result->edited)
        require(SS_APPEND(result->dismissed, (shotseg_span){at(result, 6), at(result, 7)}));
    result->near_misses.origin = NEAR_MISSES_OWN;
    require(
        SS_APPEND(result->near_misses.list, (shotseg_transition){at(result, 3), at(result, 5), 0.25, SHOTSEG_WIPE}));
    return result;
}

static shotseg_result *saved_and_loaded(shotseg_context *context, const shotseg_result *result, const char *path) {
    shotseg_error error;
    remove(path);
    if (!shotseg_write(context, result, NULL, path, &error))
        fail_msg("%s", error.message);
    shotseg_result *loaded = shotseg_load(&(shotseg_source){sizeof(shotseg_source), path}, &error);
    if (!loaded)
        fail_msg("%s", error.message);
    require(loaded && !shotseg_result_warning(loaded, 0));
    return loaded;
}

static void assert_same_shots(const shotseg_result *loaded, const shotseg_result *result) {
    require(loaded->shots.count == result->shots.count);
    assert_memory_equal(&loaded->video.frame_rate, &result->video.frame_rate, sizeof(shotseg_ratio));
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *got = &loaded->shots.items[i], *wanted = &result->shots.items[i];
        assert_memory_equal(&got->start, &wanted->start, sizeof got->start);
        assert_memory_equal(&got->end, &wanted->end, sizeof got->end);
        assert_int_equal(got->omitted, wanted->omitted);
        assert_int_equal(g_strcmp0(got->title, wanted->title), 0);
        assert_int_equal(g_strcmp0(got->note, wanted->note), 0);
    }
}

static void results_come_back(void **state) {
    (void)state;
    shotseg_context *context = shotseg_open(NULL, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        Random random = ss_random_for(20, round);
        AUTO_RESULT *result = random_result(&random);
        AUTO_RESULT *clone = ss_result_clone(result);
        AUTO_RESULT *from_json = saved_and_loaded(context, result, "saved.json");
        AUTO_RESULT *from_csv = saved_and_loaded(context, result, "saved.csv");
        assert_same_shots(from_json, result);
        assert_same_shots(from_csv, result);
        assert_int_equal(g_strcmp0(from_json->extra, result->extra), 0);
        assert_int_equal(g_strcmp0(from_json->video.extra, result->video.extra), 0);
        for (size_t i = 0; i < result->shots.count; i++)
            assert_int_equal(g_strcmp0(from_json->shots.items[i].extra, result->shots.items[i].extra), 0);
        ss_result_clear(&result); /* a clone outlives its original */
        assert_string_equal(shotseg_result_json(from_json), shotseg_result_json(clone));
    }
    shotseg_close(context);
}

static void results_come_back_beside_decimal_commas(void **state) {
    shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    g_autofree char *folder = g_get_current_dir();
    setenv("LOCPATH", folder, true);
    require(setlocale(LC_NUMERIC, "de_DE.UTF-8"));
    results_come_back(state);
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5"); /* the host has its locale back */
    setlocale(LC_NUMERIC, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_come_back),
                                       cmocka_unit_test(results_come_back_beside_decimal_commas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
