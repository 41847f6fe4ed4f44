/* Labels follow a video's frames into its steps. */
#include "tests/support/test.h"
#include "tools/training/steps.h"

static void expect(const int32_t *first_frames, int count, Label given, Label wanted) {
    g_autoptr(GArray) labels = g_array_append_vals(ss_labels_new(), &given, 1);
    g_autoptr(GArray) converted = ss_labels_in_steps(labels, first_frames, count);
    bool found = false;
    for (size_t i = 0; i < converted->len; i++) {
        const Label *label = ss_label(converted, i);
        found |= label->last == wanted.last && label->first == wanted.first && label->kind == wanted.kind;
    }
    assert_true(found);
}

static void at_a_high_rate_labels_count_steps(void **state) {
    (void)state;
    static const int32_t STEPS[] = {0, 2, 4, 7, 8, 10, 12, 14};
    expect(STEPS, SS_COUNT(STEPS), (Label){6, 7, SHOTSEG_CUT}, (Label){2, 3, SHOTSEG_CUT});
    expect(STEPS, SS_COUNT(STEPS), (Label){3, 12, SHOTSEG_WIPE}, (Label){1, 6, SHOTSEG_WIPE});
    expect(STEPS, SS_COUNT(STEPS), (Label){8, 10, SHOTSEG_DISSOLVE}, (Label){4, 5, SHOTSEG_CUT});
    expect(STEPS, SS_COUNT(STEPS), (Label){4, 5, SHOTSEG_CUT}, (Label){1, 3, LABEL_IGNORE});
}

static void context_is_ignored_and_a_cut_follows_it(void **state) {
    (void)state;
    static const int32_t STEPS[] = {0, 1, 2, CONTEXT_STEP, CONTEXT_STEP, 3, 4};
    expect(STEPS, SS_COUNT(STEPS), (Label){2, 3, SHOTSEG_CUT}, (Label){2, 4, LABEL_IGNORE});
    expect(STEPS, SS_COUNT(STEPS), (Label){2, 3, SHOTSEG_CUT}, (Label){4, 5, SHOTSEG_CUT});
    expect(STEPS, SS_COUNT(STEPS), (Label){-5, 1, LABEL_IGNORE}, (Label){-5, 1, LABEL_IGNORE});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(at_a_high_rate_labels_count_steps),
                                       cmocka_unit_test(context_is_ignored_and_a_cut_follows_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
