#include "tests/vision/backend.h"
#include "vision/stills/hdr.h"

static FusionJob job; /* the last one run */

static uint8_t *fuse_on(Runner *runner, FusionSettings settings, const uint8_t *samples, size_t values, int frames) {
    uint8_t *fused = g_malloc(values);
    require(ss_fusion_prepare(runner, settings, samples, values, frames, fused, &job, NULL));
    runner->kernels->fuse(&runner->launch, &job);
    require(ss_runner_fetch(runner, fused, job.fused, values, NULL));
    return fused;
}

static double highest_density(const uint8_t *samples, size_t stride, int count, FusionSettings settings, int low,
                              int high) {
    const double width = settings.bandwidth * (settings.kernel == KERNEL_EPANECHNIKOV ? 2.214 : 1);
    double highest = 0;
    for (int quarter = 4 * low - 2; quarter <= 4 * high + 2; quarter++)
        highest =
            fmax(highest, reference_density(samples, stride, count, settings.kernel, width, job.widest, quarter / 4.0));
    return highest;
}

/* Two peaks may be all but level, so it is the density that is compared, not its place. */
static void fusion_finds_the_peak_of_the_density(void **state) {
    (void)state;
    static const int counts[] = {1, 3, 8, 50, MAX_FUSED_FRAMES};
    Random random = {1};
    for (size_t round = 0; round < 2 * SS_COUNT(counts); round++) {
        const FusionSettings settings = {round % 2, round % 4 < 2 ? 2 : 1};
        const int count = counts[round / 2], values = count > 50 ? 7 : 70;
        g_autofree uint8_t *samples = g_malloc((size_t)values * count);
        for (int at = 0; at < values; at++) {
            const int level = ss_between(&random, 20, 235), noise = at % 20;
            for (int frame = 0; frame < count; frame++)
                samples[frame * values + at] =
                    (uint8_t)(at % 3 && ss_chance(&random, 0.1f) ? 255 : level + ss_between(&random, -noise, noise));
        }
        g_autofree uint8_t *fused = fuse_on(&tested, settings, samples, values, count);
        g_autofree uint8_t *expected = fuse_on(&serial, settings, samples, values, count);
        assert_memory_equal(fused, expected, values);
        for (int at = 0; at < values; at++)
            assert_near(highest_density(samples + at, values, count, settings, fused[at], fused[at]) /
                            highest_density(samples + at, values, count, settings, 0, 255),
                        1, 0.02);
    }
}

typedef struct {
    int pan, object; /* pixels a frame */
    int noise;
    float dust;
} DrawnTake;

enum { WIDTH = 160, HEIGHT = 96, COUNT = 15, MIDDLE = COUNT / 2, VALUES = WIDTH * HEIGHT * 3 };

static int scene_at(DrawnTake take, int frame, int x, int y) {
    const int from_object = x - 70 - (frame - MIDDLE) * take.object;
    if (take.object && from_object >= 0 && from_object < 24 && y > 30 && y < 66)
        return 215 - from_object / 6 % 2 * 30;
    x += 200 + (frame - MIDDLE) * take.pan;
    return 40 + (int)(ss_random_for(x / 13, y / 13).state % 100) + x % 29;
}

static double squared_error(const uint8_t *picture, DrawnTake take) {
    double sum = 0;
    for (int i = 0; i < VALUES; i++)
        sum += pow(picture[i] - scene_at(take, MIDDLE, i / 3 % WIDTH, i / 3 / WIDTH), 2);
    return sum / VALUES + 1e-9;
}

/* In decibels over the middle frame: the clean still's, then the plain mean's. */
static void measure_gains(DrawnTake take, DensityKernel kernel, double gains[2]) {
    Random random = {2};
    Stack stack;
    require(ss_stack_new(&stack, (Extent){WIDTH, HEIGHT}, COUNT, NULL));
    static uint8_t still[VALUES], mean[VALUES];
    for (int i = 0; i < VALUES * COUNT; i += 3) {
        const bool dust = ss_chance(&random, take.dust);
        for (int channel = 0; channel < 3; channel++)
            stack.pixels[i + channel] =
                (uint8_t)(dust ? 255
                               : scene_at(take, i / VALUES, i / 3 % WIDTH, i % VALUES / 3 / WIDTH) +
                                     ss_between(&random, -take.noise, take.noise) +
                                     ss_between(&random, -take.noise, take.noise));
    }
    stack.count = COUNT;
    for (int i = 0; i < VALUES; i++) {
        int sum = COUNT / 2;
        for (int frame = 0; frame < COUNT; frame++)
            sum += ss_stack_picture(&stack, frame)[i];
        mean[i] = (uint8_t)(sum / COUNT);
    }
    const double before = squared_error(ss_stack_picture(&stack, MIDDLE), take);
    require(ss_clean_still(&tested, (FusionSettings){kernel, FUSION_DEFAULTS.bandwidth}, &stack, MIDDLE, still, NULL));
    gains[0] = 10 * log10(before / squared_error(still, take));
    gains[1] = 10 * log10(before / squared_error(mean, take));
    free(stack.pixels);
}

static void a_still_shot_gains_8_db_and_beats_the_mean(void **state) {
    (void)state;
    for (DensityKernel kernel = KERNEL_GAUSSIAN; kernel <= KERNEL_EPANECHNIKOV; kernel++) {
        double gains[2];
        measure_gains((DrawnTake){.noise = 10, .dust = 0.002f}, kernel, gains);
        assert_true(gains[0] > 8 && gains[0] > gains[1]);
    }
}

static void a_moving_shot_does_not_ghost(void **state) {
    (void)state;
    static const DrawnTake takes[] = {{3, 0, 8}, {0, 5, 8}, {0, 1, 8}, {-2, 9, 8}, {0, 30, 3}};
    for (size_t i = 0; i < SS_COUNT(takes); i++) {
        double gains[2];
        measure_gains(takes[i], KERNEL_GAUSSIAN, gains);
        if (gains[0] < 3 || gains[1] > 1)
            fail_msg("take %zu gains %.1f dB, and its mean %.1f", i, gains[0], gains[1]);
    }
}

static void too_large_a_stack_is_refused(void **state) {
    (void)state;
    Stack stack;
    shotseg_error error;
    assert_false(ss_stack_new(&stack, (Extent){7680, 4320}, 100, &error));
    assert_int_equal(error.status, SHOTSEG_ERROR_LIMIT);
}

static void radiance_and_response_are_recovered(void **state) {
    (void)state;
    static const double times[] = {1, 1 / 60.0, 1 / 15.0, 1 / 4.0, 6}, gammas[3] = {2.2, 1.8, 1};
    enum { EXPOSURES = SS_COUNT(times) };
    static float truth[VALUES], radiance[VALUES];
    Random random = {3};
    Stack stack;
    require(ss_stack_new(&stack, (Extent){WIDTH, HEIGHT}, EXPOSURES, NULL));
    for (int i = 0; i < VALUES; i++) {
        truth[i] = i == 0 ? 0 : i == 1 ? 1e6f : ss_log_uniform(&random, 0.02f, 40);
        for (stack.count = 0; stack.count < EXPOSURES; stack.count++)
            ss_stack_picture(&stack, stack.count)[i] =
                (uint8_t)lround(255 * pow(fmin(truth[i] * times[stack.count], 1), 1 / gammas[i % 3]));
    }
    Response response;
    require(ss_recover_response(&stack, times, &response, NULL) &&
            ss_merge_exposures(&tested, &stack, times, &response, radiance, NULL));
    for (int i = 3 * 24; i < 3 * 250; i++)
        assert_near(response.log_exposure[i % 3][i / 3], gammas[i % 3] * log(floor(i / 3.0) / 128), 0.05);
    for (int i = 2; i < VALUES; i++) {
        assert_near(radiance[i] /
                        reference_radiance(stack.pixels + i, VALUES, EXPOSURES, times, response.log_exposure[i % 3]),
                    1, 1e-5);
        assert_near(radiance[i] * pow(128 / 255.0, gammas[i % 3]) / truth[i], 1, 0.1);
    }
    assert_true(radiance[0] > 0 && radiance[0] < 0.02 && radiance[1] > 100); /* clipped in every exposure */

    memset(stack.pixels, 77, (size_t)VALUES * EXPOSURES);
    assert_false(ss_recover_response(&stack, times, &response, NULL));
    free(stack.pixels);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fusion_finds_the_peak_of_the_density),
        cmocka_unit_test(a_still_shot_gains_8_db_and_beats_the_mean), cmocka_unit_test(a_moving_shot_does_not_ghost),
        cmocka_unit_test(too_large_a_stack_is_refused), cmocka_unit_test(radiance_and_response_are_recovered)};
    open_runners(argc, argv);
    return close_runners(cmocka_run_group_tests(tests, NULL, NULL));
}
