/* The rule that groups shots into scenes, and the evidence of the sound, on shots and spectra that are made up. */
#include "base/random.h"
#include "tests/support/test.h"
#include "vision/scenes/rule.h"
#include "vision/scenes/sound_breaks.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SHOTS = 200, COLOURS_OF_A_PLACE = 30 };

/* A place has a run of colours, of which a shot shows each to some degree. */
static Palette palette_at(int place, Random *random) {
    ColourCounts counts = {0};
    for (int i = 0; i < COLOURS_OF_A_PLACE; i++)
        counts.counts[place * COLOURS_OF_A_PLACE + i] = ss_between(random, 10, 100);
    return ss_palette_of(&counts);
}

static void set_times(SceneShot *shots, size_t count, Random *random) {
    for (size_t i = 0; i < count; i++) {
        shots[i].start = i ? shots[i - 1].start + shots[i - 1].seconds : 0;
        shots[i].seconds = ss_between(random, 20, 60) / 10.0;
    }
}

static void scenes_start_where_the_place_changes(void **state) {
    (void)state;
    static SceneShot shots[MOST_SHOTS];
    for (int round = 0; round < 10; round++) {
        Random random = ss_random_for(5, round);
        bool starts[MOST_SHOTS] = {0};
        size_t count = 0;
        for (int place = 0; place < 8; place++) {
            starts[count] = true;
            for (int left = ss_between(&random, 5, 24); left > 0; left--)
                shots[count++] = (SceneShot){.palette = palette_at(place, &random)};
        }
        set_times(shots, count, &random);
        ss_group_into_scenes(shots, count);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(shots[i].starts_scene, starts[i]);
    }
}

static void set_ups_that_return_are_one_scene_unless_other_evidence_divides_them(void **state) {
    (void)state;
    static SceneShot shots[40];
    Random random = {1};
    for (size_t i = 0; i < SS_COUNT(shots); i++)
        shots[i].palette = palette_at((int)i % 2, &random);
    set_times(shots, SS_COUNT(shots), &random);
    shots[20].evidence = shots[21].evidence = INFINITY;
    ss_group_into_scenes(shots, SS_COUNT(shots));
    for (size_t i = 2; i + 1 < SS_COUNT(shots); i++)
        assert_int_equal(shots[i].starts_scene, i == 20 || i == 21);
}

/* Twenty seconds of a restless sound, whose spectrum tilts the other way from the middle on if it `changes`. */
static double evidence_at_middle(int level, bool changes) {
    enum { BLOCKS = 625 };
    Random random = {2};
    Spectrogram sound = {0};
    for (int i = 0; i < BLOCKS; i++) {
        SoundBlock block = {.level = (int8_t)level};
        for (int band = 0; band < SOUND_BANDS; band++)
            block.bands[band] = (int8_t)(ss_between(&random, -3, 3) + (changes && i > BLOCKS / 2 ? band : -band));
        require(SS_APPEND(sound.blocks, block));
    }
    assert_true(ss_sound_evidence(&sound, 0) == 0 && ss_sound_evidence(&sound, 25) == 0);
    const double evidence = ss_sound_evidence(&sound, 10);
    free(sound.blocks.items);
    return evidence;
}

static void sound_speaks_for_or_against_a_new_scene_unless_it_is_silent(void **state) {
    (void)state;
    assert_true(evidence_at_middle(10, true) > 1);
    assert_true(evidence_at_middle(10, false) < -1);
    assert_true(evidence_at_middle(-50, false) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_start_where_the_place_changes),
        cmocka_unit_test(set_ups_that_return_are_one_scene_unless_other_evidence_divides_them),
        cmocka_unit_test(sound_speaks_for_or_against_a_new_scene_unless_it_is_silent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
