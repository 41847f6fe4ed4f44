/* The inputs that follow each block through time. */
#include "base/random.h"
#include "classifier/networks/inputs.h"
#include "tests/support/test.h"

#include <string.h>

enum { FRAMES = 200, MIDDLE = FRAMES / 2 };

static Rows forwards, backwards; /* too large for a stack */

static void clear(Rows *rows) {
    memset(rows, 0, sizeof *rows);
    rows->profile = ss_profile(SHOTSEG_PROFILE_DEFAULT);
    rows->count = FRAMES;
}

static void fill(uint8_t *bytes, size_t count, Random *random) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)ss_log_uniform(random, 1, 255);
}

/* Training plays stretches backwards by what ss_input_kinds() says of each input. */
static void they_are_the_same_backwards(void **state) {
    (void)state;
    Random random = {1};
    clear(&forwards);
    clear(&backwards);
    for (int frame = 0; frame < FRAMES; frame++) {
        Row *row = &forwards.ring[frame];
        fill(row->frame.column_seams, THUMB_WIDTH, &random);
        fill(row->frame.row_seams, THUMB_HEIGHT, &random);
        backwards.ring[FRAMES - 1 - frame].frame = row->frame;
        for (int pair = 0; pair < MAX_DISTANCES; pair++) {
            const int earlier = frame - forwards.profile->distances[pair];
            fill((uint8_t *)row->pairs[pair].maps, sizeof row->pairs[pair].maps, &random);
            if (earlier >= 0)
                backwards.ring[FRAMES - 1 - earlier].pairs[pair] = row->pairs[pair];
        }
    }
    InputKind kinds[INPUT_COUNT];
    ss_input_kinds(kinds);
    for (int frame = MIDDLE - 20; frame < MIDDLE + 20; frame++) {
        float own[INPUT_COUNT], next[INPUT_COUNT], reversed[INPUT_COUNT];
        ss_inputs(&forwards, frame, own);
        ss_inputs(&forwards, frame + 1, next);
        ss_inputs(&backwards, FRAMES - 1 - frame, reversed);
        for (int i = WHOLE_PICTURE_INPUT_COUNT; i < INPUT_COUNT; i++)
            assert_float_equal(reversed[i], kinds[i].behind ? next[i] : own[i], 0);
    }
}

/* The first of them is by how much the blocks change more than in the frames on both sides. */
static float rise_with(int steady_blocks, int jumping_blocks) {
    clear(&forwards);
    for (int frame = 0; frame < FRAMES; frame++)
        memset(forwards.ring[frame].pairs[0].maps[MAP_BEST], 200, steady_blocks);
    memset(forwards.ring[MIDDLE].pairs[0].maps[MAP_BEST] + steady_blocks, 100, jumping_blocks);
    float inputs[INPUT_COUNT];
    ss_inputs(&forwards, MIDDLE, inputs);
    return inputs[WHOLE_PICTURE_INPUT_COUNT];
}

static void steady_motion_does_not_hide_a_jump_beside_it(void **state) {
    (void)state;
    assert_float_equal(rise_with(40, 0), 0, 0);
    assert_true(rise_with(0, 8) > 1);
    assert_float_equal(rise_with(40, 8), rise_with(0, 8), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(they_are_the_same_backwards),
                                       cmocka_unit_test(steady_motion_does_not_hide_a_jump_beside_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
