/* Whatever is edited, the saved result loads again unchanged, and undoing everything restores the original. */
#include "app/review/doubts.h"
#include "base/random.h"
#include "result/json.h"
#include "result/load.h"
#include "tests/support/test.h"

enum { FRAMES = 60, EDITS = 600 };

static const char START[] = "Start Frame,End Frame\n1,20\n21,30\n41,60\n";

static bool edit_at_random(Review *review, Random *random) {
    const int frame = ss_between(random, -2, FRAMES + 2);
    review->chosen = ss_review_nearest(review, frame);
    switch (ss_between(random, 0, 11)) {
    case 0:
    case 1:
        return ss_review_add(review, ss_cut_mark(frame));
    case 2:
        return ss_review_remove(review);
    case 3:
        return ss_review_move(review, ss_between(random, -3, 3));
    case 4:
        return ss_review_set_extent(review, frame, frame + ss_between(random, -1, 8));
    case 5:
        return ss_review_set_type(review, ss_between(random, SHOTSEG_CUT, SHOTSEG_OTHER));
    case 6:
        ss_review_set_remark(review, ss_review_after(review, frame),
                             ss_between(random, REMARK_TITLE, REMARK_SCENE_TITLE), frame & 2 ? "é" : "");
        return true;
    case 7:
        ss_review_set_starred(review, ss_review_after(review, frame), frame & 1);
        return true;
    case 8:
        ss_review_set_still(review, ss_review_after(review, frame), frame);
        return true;
    case 9:
        return ss_review_set_starts_scene(review, ss_review_after(review, frame), frame % 3);
    default:
        if (ss_chance(random, 0.6f))
            return ss_review_undo(review) >= 0;
        return ss_review_redo(review) >= 0;
    }
}

static char *text_of(shotseg_result *result) {
    require(result);
    json_auto_t *value = ss_result_json(result);
    shotseg_result_free(result);
    return json_dumps(value, 0);
}

static void random_edits_stay_valid(void **state) {
    (void)state;
    shotseg_result *original = ss_result_parse(START, strlen(START), NULL, NULL);
    FrameLog log = {0};
    for (int frame = 0; frame < FRAMES; frame++)
        ss_log_frame(&log, &(shotseg_frame_stats){{frame, frame}});
    Review review = ss_review(original, &log);
    g_autofree char *untouched = text_of(ss_review_result(&review));
    Random random = {3};
    int accepted = 0;
    for (int i = 0; i < EDITS; i++) {
        accepted += edit_at_random(&review, &random);
        g_autofree char *saved = text_of(ss_review_result(&review));
        g_autofree char *loaded = text_of(ss_result_parse(saved, strlen(saved), NULL, NULL));
        assert_string_equal(loaded, saved);
    }
    assert_in_range(accepted, EDITS / 4, EDITS - 1);
    for (int i = 0; i < 5; i++)
        ss_review_undo(&review);
    g_autofree char *edited = text_of(ss_review_result(&review));
    ss_review_rebase(&review, original, &log);
    g_autofree char *rebased = text_of(ss_review_result(&review));
    assert_string_equal(rebased, edited);
    while (ss_review_undo(&review) >= 0)
        ;
    g_autofree char *restored = text_of(ss_review_result(&review));
    assert_string_equal(restored, untouched);
    ss_review_free(&review);
    ss_log_free(&log);
    shotseg_result_free(original);
}

/* Shots of 20, 10, 10 and 20 frames, the second transition a fade whose shots meet off its middle. */
static shotseg_result *described_result(FrameLog *log) {
    shotseg_result *result = ss_result_parse(START, strlen(START), NULL, NULL);
    for (int frame = 0; frame < FRAMES; frame++)
        ss_log_frame(log, &(shotseg_frame_stats){{frame, frame}});
    static const shotseg_transition MISSES[] = {
        {{10, 10}, {10, 10}, 0.35}, {{21, 21}, {21, 21}, 0.2}, {{48, 48}, {52, 52}, 0.18, SHOTSEG_DISSOLVE}};
    for (size_t i = 0; i < SS_COUNT(MISSES); i++)
        require(SS_APPEND(result->near_misses.list, MISSES[i]));
    shotseg_transition *fade = &result->transitions.items[1];
    *fade = (shotseg_transition){{28, 28}, {37, 37}, 0.7, SHOTSEG_FADE};
    static const shotseg_view VIEWS[] = {{0}, {15}};
    static const shotseg_signature SIGNATURE = {1, VIEWS, 2};
    shotseg_shot *shots = result->shots.items;
    shots[0].title = "Hall";
    shots[0].group = 1;
    shots[0].signature = &SIGNATURE;
    shots[1].title = "Door";
    return result;
}

static void a_type_keeps_its_extent_even_by_way_of_a_cut(void **state) {
    (void)state;
    FrameLog log = {0};
    shotseg_result *original = described_result(&log);
    Review review = ss_review(original, &log);
    review.chosen = 1;
    for (int i = 1; i <= SHOTSEG_OTHER + 1; i++)
        assert_true(ss_review_set_type(&review, (SHOTSEG_FADE + i) % (SHOTSEG_OTHER + 1)));
    const Mark *mark = ss_review_mark(&review, 1);
    assert_true(mark->type == SHOTSEG_FADE && mark->start == 28 && mark->end == 37 && mark->boundary == 30);
    ss_review_free(&review);
    ss_log_free(&log);
    shotseg_result_free(original);
}

static void assert_queue(const Review *review, const char *expected) {
    g_autoptr(GArray) doubts = ss_doubts(review, &review->original->near_misses);
    g_autoptr(GString) text = g_string_new("");
    for (unsigned i = 0; i < doubts->len; i++)
        g_string_append_printf(text, "%d ", (int)g_array_index(doubts, Doubt, i).mark.start);
    assert_string_equal(text->str, expected);
}

static void what_is_settled_leaves_the_queue_for_good(void **state) {
    (void)state;
    FrameLog log = {0};
    shotseg_result *original = described_result(&log);
    Review review = ss_review(original, &log);
    assert_queue(&review, "10 28 48 ");
    shotseg_shot *last = &original->shots.items[original->shots.count - 1];
    last->fade_out_frames = 12;
    assert_queue(&review, "10 28 ");
    last->fade_out_frames = 0;
    ss_review_dismiss(&review, ss_cut_mark(10));
    review.chosen = 0;
    assert_true(ss_review_remove(&review)); /* which uncovers the near miss at 21 */
    shotseg_result *saved = ss_review_result(&review);
    Review resumed = ss_review(saved, &log);
    assert_queue(&resumed, "28 48 ");
    assert_string_equal(saved->shots.items[0].title, "Hall; Door");
    ss_review_free(&resumed);
    shotseg_result_free(saved);
    ss_review_free(&review);
    ss_log_free(&log);
    shotseg_result_free(original);
}

static void the_queue_gives_the_confidence_of_each_transition_and_near_miss(void **state) {
    (void)state;
    FrameLog log = {0};
    shotseg_result *original = described_result(&log);
    Review review = ss_review(original, &log);
    g_autoptr(GArray) doubts = ss_doubts(&review, &original->near_misses);
    const Doubt *miss = &g_array_index(doubts, Doubt, 0), *found = &g_array_index(doubts, Doubt, 1);
    assert_true(miss->missed && !found->missed);
    const Mark *mark = ss_review_mark(&review, ss_review_nearest(&review, found->mark.boundary));
    assert_true(mark->confidence > 0.5 && ss_doubt_confidence(found) == mark->confidence);
    assert_true(ss_doubt_confidence(miss) > 0 && ss_doubt_confidence(miss) < 0.5);
    ss_review_free(&review);
    ss_log_free(&log);
    shotseg_result_free(original);
}

static void corrected_shots_keep_what_still_holds(void **state) {
    (void)state;
    FrameLog log = {0};
    shotseg_result *original = described_result(&log);
    Review review = ss_review(original, &log);
    assert_true(ss_review_move(&review, 1));
    assert_true(ss_review_add(&review, ss_cut_mark(2)));
    shotseg_result *saved = ss_review_result(&review);
    const shotseg_shot *first = &saved->shots.items[0], *second = first + 1;
    assert_true(!first->title && !first->group);
    assert_true(first->signature->view_count == 1 && first->signature->views[0].frame == 0);
    assert_string_equal(second->title, "Hall");
    assert_int_equal(second->group, 1);
    assert_true(second->signature->view_count == 1 && second->signature->views[0].frame == 15);
    shotseg_result_free(saved);
    ss_review_free(&review);
    ss_log_free(&log);
    shotseg_result_free(original);
}

static void joined_and_divided_shots_keep_their_words(void **state) {
    (void)state;
    FrameLog log = {0};
    shotseg_result *original = described_result(&log);
    original->shots.items[0].text = "one";
    original->shots.items[1].text = "two";
    Review review = ss_review(original, &log);
    assert_true(ss_review_remove(&review));
    assert_true(ss_review_add(&review, ss_cut_mark(2)));
    shotseg_result *saved = ss_review_result(&review);
    assert_string_equal(saved->shots.items[0].text, "one");
    assert_string_equal(saved->shots.items[1].text, "one\ntwo");
    assert_null(saved->shots.items[1].ocr);
    shotseg_result_free(saved);
    ss_review_free(&review);
    ss_log_free(&log);
    shotseg_result_free(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_stay_valid),
        cmocka_unit_test(a_type_keeps_its_extent_even_by_way_of_a_cut),
        cmocka_unit_test(what_is_settled_leaves_the_queue_for_good),
        cmocka_unit_test(the_queue_gives_the_confidence_of_each_transition_and_near_miss),
        cmocka_unit_test(corrected_shots_keep_what_still_holds),
        cmocka_unit_test(joined_and_divided_shots_keep_their_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
