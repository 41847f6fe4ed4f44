/* The viewer's logic for logging a video: its text field, scenes, stars, stills, search, and a running detection. */
#include "app/review/growing_result.h"
#include "app/review/logging.h"
#include "app/review/text_field.h"
#include "result/load.h"
#include "result/shots.h"
#include "tests/support/test.h"

static void the_caret_moves_by_letters_and_words(void **state) {
    (void)state;
    TextField field = ss_text_field();
    ss_text_field_set(&field, "cafe\u0301 noir, 東京");
    ss_text_field_move(&field, false, CARET_LETTER);
    assert_true(ss_text_field_insert(&field, "a\nb"));
    assert_string_equal(field.text->str, "cafe\u0301 noir, 東a b京");
    ss_text_field_move(&field, false, CARET_LINE);
    ss_text_field_erase(&field, false, CARET_LETTER);
    ss_text_field_move(&field, true, CARET_WORD);
    ss_text_field_erase(&field, false, CARET_LETTER); /* with its accent */
    ss_text_field_erase(&field, true, CARET_WORD);
    assert_string_equal(field.text->str, "caf, 東a b京");
    g_autofree char *too_long = g_strnfill(LONGEST_TYPED_TEXT, 'x');
    assert_false(ss_text_field_insert(&field, too_long));
    ss_text_field_erase(&field, true, CARET_LINE);
    assert_string_equal(field.text->str, "caf");
    ss_text_field_free(&field);
}

/* With a keyframe every 25 frames. */
static shotseg_result *result_of(const char *list) {
    shotseg_result *result = ss_result_parse(list, strlen(list), NULL, NULL);
    require(result);
    for (int frame = 0; frame < ss_result_span(result).end.frame; frame++)
        ss_log_frame(&result->log, &(shotseg_frame_stats){{frame, frame}, .keyframe = frame % 25 == 0});
    return result;
}

static const char FOUR_SHOTS[] = "Start Frame,End Frame\n1,20\n21,40\n41,60\n61,160\n";

static void assert_scenes(const Review *review, const char *wanted) {
    AUTO_RESULT *result = ss_review_result(review);
    g_autoptr(GString) text = g_string_new("");
    for (const shotseg_scene *scene = result->scenes.items; scene < result->scenes.items + result->scenes.count;
         scene++)
        g_string_append_printf(text, "[%d %zu %s]", (int)scene->start.frame, scene->first_shot,
                               scene->title ? scene->title : "-");
    assert_string_equal(text->str, wanted);
}

static void scenes_follow_the_corrections(void **state) {
    (void)state;
    AUTO_RESULT *original = result_of(FOUR_SHOTS);
    Review review = ss_review(original, &original->log);
    assert_scenes(&review, "");
    assert_false(ss_review_set_starts_scene(&review, 0, false));
    ss_review_set_remark(&review, 3, REMARK_SCENE_TITLE, "Hall");
    assert_true(ss_review_set_starts_scene(&review, 2, true));
    ss_review_set_remark(&review, 3, REMARK_SCENE_TITLE, "Yard");
    assert_scenes(&review, "[0 0 Hall][40 2 Yard]");
    AUTO_RESULT *saved = ss_review_result(&review);
    ss_review_free(&review);

    review = ss_review(saved, &saved->log);
    review.chosen = 1;
    assert_true(ss_review_move(&review, -17));
    assert_true(ss_review_add(&review, ss_cut_mark(5)));
    assert_scenes(&review, "[0 0 Hall][23 3 Yard]");
    review.chosen = 2;
    assert_true(ss_review_remove(&review));
    assert_scenes(&review, "[0 0 Hall; Yard]");
    ss_review_undo(&review);
    assert_scenes(&review, "[0 0 Hall][23 3 Yard]");
    ss_review_free(&review);
}

static void stars_and_stills_follow_their_frames_and_are_found(void **state) {
    (void)state;
    AUTO_RESULT *original = result_of(FOUR_SHOTS);
    Review review = ss_review(original, &original->log);
    assert_int_equal(ss_review_thumbnail_frame(&review, 3), 100);
    ss_review_set_starred(&review, 3, true);
    ss_review_set_still(&review, 3, 150);
    ss_review_set_still(&review, 3, 65);
    ss_review_set_remark(&review, 1, REMARK_NOTE, "Café at night");
    assert_true(ss_review_add(&review, ss_cut_mark(70)));
    assert_int_equal(ss_review_thumbnail_frame(&review, 3), 65);
    assert_int_equal(ss_review_still(&review, 4), -1);
    EditClock clock;
    require(ss_edit_clock(&clock, &original->video, NULL, NULL));
    g_autoptr(GArray) starred = ss_review_search(&review, &clock, "starred");
    g_autoptr(GArray) noted = ss_review_search(&review, &clock, "NIGHT cafe");
    assert_true(starred->len == 1 && g_array_index(starred, int, 0) == 4);
    assert_true(noted->len == 1 && g_array_index(noted, int, 0) == 1);
    ss_review_free(&review);
}

static void edits_carry_over_to_a_longer_result(void **state) {
    (void)state;
    AUTO_RESULT *part = result_of("Start Frame,End Frame\n1,20\n21,70\n"), *whole = result_of(FOUR_SHOTS);
    Review review = ss_review(part, &part->log);
    ss_review_set_remark(&review, 0, REMARK_TITLE, "Hall");
    assert_true(ss_review_move(&review, 2));
    assert_true(ss_review_add(&review, ss_cut_mark(60))); /* which the detection then finds too */
    assert_true(ss_review_add(&review, ss_cut_mark(50)));
    ss_review_undo(&review);
    ss_review_rebase(&review, whole, &whole->log);
    assert_int_equal(ss_review_redo(&review), 50);
    const int64_t starts[] = {0, 22, 40, 50, 60, 160};
    for (int shot = 0; shot < (int)SS_COUNT(starts); shot++)
        assert_int_equal(ss_review_shot_start(&review, shot), starts[shot]);
    g_autofree char *title = ss_review_remark(&review, 0, REMARK_TITLE);
    assert_string_equal(title, "Hall");
    ss_review_free(&review);
}

/* The detection is held at its first report of progress after this many frames, until the test lets it go. */
enum { HELD_AFTER = 500, FRAMES = 2000 };
static GrowingResult growing;
static atomic_bool held, cancelling;

static bool wait_while_held(void) {
    while (held && growing.frames_read >= HELD_AFTER)
        g_usleep(1000);
    return !cancelling;
}

static void detect_in_two_halves(bool cancel) {
    held = true;
    cancelling = false;
    shotseg_context *context = shotseg_open(NULL, NULL);
    const shotseg_source video = {sizeof video, "long.mkv"};
    require(ss_growing_start(&growing, context, &video, wait_while_held, NULL));
    while (!growing.ended && ss_growing_result(&growing)->shots.count < 2)
        ss_growing_update(&growing);
    const shotseg_result *result = ss_growing_result(&growing);
    assert_false(growing.ended);
    assert_true(ss_log_covers(&result->log, result));
    assert_int_equal(result->shots.items[1].start.frame, 50);
    assert_in_range(result->video.frames, 51, FRAMES - 1);
    cancelling = cancel;
    held = false;
    for (; !growing.ended; g_usleep(1000))
        ss_growing_update(&growing);
    result = ss_growing_result(&growing);
    assert_int_equal(result->complete, !cancel);
    assert_int_equal(result->video.frames == FRAMES, !cancel);
    assert_int_equal(growing.error.status, cancel ? SHOTSEG_ERROR_CANCELLED : SHOTSEG_OK);
    ss_growing_free(&growing);
    shotseg_close(context);
}

static void shots_can_be_seen_before_the_detection_ends(void **state) {
    (void)state;
    shell("ffmpeg -v error -y -filter_complex 'testsrc=s=96x54:d=2[a];smptebars=s=96x54:d=78[b];[a][b]concat' "
          "-pix_fmt yuv420p -preset ultrafast long.mkv");
    detect_in_two_halves(false);
    detect_in_two_halves(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_caret_moves_by_letters_and_words),
                                       cmocka_unit_test(scenes_follow_the_corrections),
                                       cmocka_unit_test(stars_and_stills_follow_their_frames_and_are_found),
                                       cmocka_unit_test(edits_carry_over_to_a_longer_result),
                                       cmocka_unit_test(shots_can_be_seen_before_the_detection_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
