#include "tests/vision/backend.h"
#include "vision/describe/groups.h"

static double entry_of(const Covariance *covariance, int i, int j) {
    double sum = 0;
    for (int k = 0; k <= SS_MIN(i, j); k++)
        sum += (double)covariance->factor[i * (i + 1) / 2 + k] * covariance->factor[j * (j + 1) / 2 + k];
    return sum;
}

static void check_regions(const Regions *regions) {
    g_autofree Covariance *found = g_new(Covariance, regions->count);
    require(ss_covariances(&tested, regions, found, NULL));
    for (int region = 0; region < regions->count; region++) {
        double expected[MAX_FEATURES][MAX_FEATURES];
        reference_covariance(regions->pixels, regions->size, regions->features, regions->regions[region], expected);
        for (int i = 0; i < regions->features; i++)
            for (int j = 0; j <= i; j++)
                assert_near(entry_of(&found[region], i, j), expected[i][j] + (i == j),
                            1e-6 * sqrt((expected[i][i] + 1) * (expected[j][j] + 1)));
    }
}

static void covariances_match_the_reference(void **state) {
    (void)state;
    static const Extent sizes[] = {{2, 2}, {37, 5}, {260, 131}};
    Random random = {1};
    for (size_t round = 0; round < 2 * SS_COUNT(sizes); round++) {
        const Extent size = sizes[round / 2];
        g_autofree uint8_t *pixels = random_pictures(&random, size, 3);
        Box boxes[6];
        for (size_t i = 0; i < SS_COUNT(boxes); i++) {
            const int width = ss_between(&random, 2, SS_MIN(size.width, MAX_REGION_SIDE));
            const int height = ss_between(&random, 2, SS_MIN(size.height, MAX_REGION_SIDE));
            const int x = ss_between(&random, 0, size.width - width);
            boxes[i] = (Box){x, ss_between(&random, 0, size.height - height), width, height};
        }
        check_regions(&(Regions){pixels, size, round % 2 ? LAYOUT_FEATURES : TEXTURE_FEATURES, boxes, SS_COUNT(boxes)});
    }
}

static void the_largest_sums_do_not_overflow(void **state) {
    (void)state;
    static uint8_t checks[200][200];
    for (int i = 0; i < 200 * 200; i++)
        checks[i / 200][i % 200] = (i / 200 + i) % 2 * 255;
    check_regions(&(Regions){
        (const uint8_t *)checks, {200, 200}, TEXTURE_FEATURES, &(Box){60, 60, MAX_REGION_SIDE, MAX_REGION_SIDE}, 1});
}

static View random_view(uint64_t seed, int noise) {
    Random scene = {seed}, grain = {seed + noise};
    uint8_t rgb[VIEW_HEIGHT][VIEW_WIDTH][3];
    for (int channel = 0; channel < 3; channel++) {
        const float across = ss_uniform(&scene, 0, 0.4f), down = ss_uniform(&scene, 0, 0.4f),
                    depth = ss_uniform(&scene, 10, 100);
        for (int y = 0; y < VIEW_HEIGHT; y++)
            for (int x = 0; x < VIEW_WIDTH; x++)
                rgb[y][x][channel] = (uint8_t)(128 + depth * sinf(across * (float)x) * cosf(down * (float)y) +
                                               (float)ss_between(&grain, -noise, noise));
    }
    View view;
    require(ss_view_of(&tested, (const uint8_t *)rgb, (int64_t)seed, &view, NULL));
    return view;
}

static void the_distance_is_a_metric_above_its_bound(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        const Covariance a = random_view(seed, 1).regions[0], b = random_view(seed + 100, 2).regions[1],
                         c = random_view(seed, 9).regions[2];
        const double ab = ss_covariance_distance(&a, &b, LAYOUT_FEATURES);
        assert_near(ss_covariance_distance(&b, &a, LAYOUT_FEATURES), ab, 1e-5);
        assert_true(ab <=
                    ss_covariance_distance(&a, &c, LAYOUT_FEATURES) + ss_covariance_distance(&c, &b, LAYOUT_FEATURES));
        assert_true(ss_covariance_bound(&a, &b) > 0 && ss_covariance_bound(&a, &b) <= ab);
        Covariance doubled = a; /* every eigenvalue is 4 */
        for (int i = 0; i < FACTOR_ENTRIES; i++)
            doubled.factor[i] *= 2;
        assert_near(ss_covariance_distance(&a, &doubled, LAYOUT_FEATURES), 3 * log(4), 1e-6);
    }
}

/* With the factors I and [1 0; 1 1], the eigenvalues are the golden ratio squared and its inverse. */
static void the_distance_of_a_shear_is_known(void **state) {
    (void)state;
    assert_near(ss_covariance_distance(&(Covariance){{1, 0, 1}}, &(Covariance){{1, 1, 1}}, 2),
                sqrt(2) * 2 * log((1 + sqrt(5)) / 2), 1e-9);
}

static void a_signature_survives_storing_and_stays_small(void **state) {
    (void)state;
    static Signature signature, read;
    for (int i = 0; i < 60; i++) {
        const View view = random_view(i / 2, 0);
        ss_signature_add(&signature, &view);
        assert_int_equal(signature.count, SS_MIN(i / 2 + 1, MAX_VIEWS));
    }
    Arena *arena = ss_arena_new(NULL);
    const shotseg_signature *field = ss_signature_store(&signature, arena);
    require(ss_signature_read(field, &read) && read.count == MAX_VIEWS);
    for (int i = 0; i < MAX_VIEWS; i++) {
        int nearest;
        assert_near(ss_signature_distance(&read, &signature.views[i], INFINITY, &nearest), 0, 0.03);
        assert_int_equal(read.views[nearest].frame, signature.views[i].frame);
    }
    const shotseg_view cut_short = {0, "AAAA"};
    assert_false(ss_signature_read(&(shotseg_signature){field->version, &cut_short, 1}, &read));
    ss_arena_release(arena);
}

static void a_dialogue_reads_a_b_a_b(void **state) {
    (void)state;
    static const int groups[] = {1, 2, 1, 2, 3, 2, 1};
    static Grouping grouping;
    for (size_t i = 0; i < SS_COUNT(groups); i++)
        assert_int_equal(ss_group_shot(&grouping, &(Signature){{random_view(groups[i], i > 2)}, .count = 1}),
                         groups[i]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(covariances_match_the_reference),
                                       cmocka_unit_test(the_largest_sums_do_not_overflow),
                                       cmocka_unit_test(the_distance_is_a_metric_above_its_bound),
                                       cmocka_unit_test(the_distance_of_a_shear_is_known),
                                       cmocka_unit_test(a_signature_survives_storing_and_stays_small),
                                       cmocka_unit_test(a_dialogue_reads_a_b_a_b)};
    open_runners(argc, argv);
    return close_runners(cmocka_run_group_tests(tests, NULL, NULL));
}
