#include "base/random.h"
#include "classifier/networks/model.h"
#include "classifier/networks/perceptron.h"
#include "tests/support/test.h"

#include <glib.h>

static void built_in_models_are_written_as_read(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const shotseg_profile profile = i % 2;
        const bool open = i / 2;
        Model model;
        size_t size, stored_size;
        require(ss_model_load(&model, open ? "open" : NULL, profile, NULL));
        g_autofree uint8_t *bytes = ss_model_bytes(&model, &size);
        const uint8_t *stored = ss_builtin_model(profile, open, &stored_size);
        assert_int_equal(size, stored_size);
        assert_memory_equal(bytes, stored, size);
        ss_model_free(&model);
    }
}

static void any_flipped_bit_or_lost_tail_is_refused(void **state) {
    (void)state;
    size_t size;
    const uint8_t *stored = ss_builtin_model(SHOTSEG_PROFILE_PAPER, false, &size);
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        g_autofree uint8_t *bytes = g_memdup2(stored, size);
        const int at = ss_between(&random, 0, round % 2 ? 60 : (int)size - 1);
        Model model;
        assert_false(ss_model_parse(&model, bytes, at, NULL));
        bytes[at] ^= 1 << ss_between(&random, 0, 7);
        assert_false(ss_model_parse(&model, bytes, size, NULL));
    }
}

static void expect_refusal(const Model *model, const char *cause) {
    size_t size;
    g_autofree uint8_t *bytes = ss_model_bytes(model, &size);
    Model parsed;
    shotseg_error error;
    assert_false(ss_model_parse(&parsed, bytes, size, &error));
    assert_non_null(strstr(error.message, cause));
}

static void a_right_checksum_is_not_enough(void **state) {
    (void)state;
    Model model;
    require(ss_model_load(&model, NULL, SHOTSEG_PROFILE_DEFAULT, NULL));
    model.layers[2].inputs--;
    expect_refusal(&model, "do not fit");
    model.layers[2].inputs++;
    model.layers[3].weights[7] = NAN;
    expect_refusal(&model, "out of range");
    ss_model_free(&model);
}

static void a_network_leaves_the_hosts_random_numbers_alone(void **state) {
    (void)state;
    Model model;
    require(ss_model_load(&model, NULL, SHOTSEG_PROFILE_PAPER, NULL));
    srand(7);
    const int first = rand(), second = rand();
    srand(7);
    assert_int_equal(rand(), first);
    ss_perceptron_free(ss_perceptron(model.layers, 2));
    assert_int_equal(rand(), second);
    ss_model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(built_in_models_are_written_as_read),
                                       cmocka_unit_test(any_flipped_bit_or_lost_tail_is_refused),
                                       cmocka_unit_test(a_network_leaves_the_hosts_random_numbers_alone),
                                       cmocka_unit_test(a_right_checksum_is_not_enough)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
