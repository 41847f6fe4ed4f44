#include "tests/vision/backend.h"
#include "vision/describe/camera.h"
#include "vision/describe/motion.h"

static void counts_match_the_reference(void **state) {
    (void)state;
    static const Extent sizes[] = {{MOTION_MIN_SIDE, MOTION_MIN_SIDE}, {199, 67}, {65, 130}};
    static MotionCounts expected, none;
    Random random = {1};
    for (const Extent *size = sizes; size < sizes + SS_COUNT(sizes); size++) {
        g_autofree uint8_t *pair = random_pictures(&random, *size, 2);
        MotionWork work;
        require(ss_motion_prepare(&tested, pair, *size, &work, NULL));
        ss_motion_run(&tested, &work);
        g_autofree uint8_t *peaks = fetched(work.job.peaks, 2 * area_of(*size)),
                           *edges = fetched(work.job.edges, 2 * area_of(*size));
        g_autofree MotionCounts *counts = fetched(work.job.counts, sizeof expected);
        reference_motion(peaks, edges, *size, &expected);
        assert_memory_equal(counts, &expected, sizeof expected);
        assert_memory_not_equal(counts->changes, none.changes, sizeof none.changes);
    }
}

enum { WIDTH = 256, HEIGHT = 144 };

static const Extent SIZE = {WIDTH, HEIGHT};
static uint8_t pair[2][HEIGHT][WIDTH];
static MotionCounts counts;

/* Blots that do not repeat, seen after a step of the camera. */
static void film(uint8_t picture[HEIGHT][WIDTH], CameraStep step, Random *noise) {
    const double scale = exp(-step.along[AXIS_ZOOM]);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const double u = (x - WIDTH / 2.0 + step.along[AXIS_PAN] * WIDTH) * scale;
            const double v = (y - HEIGHT / 2.0 - step.along[AXIS_TILT] * HEIGHT) * scale;
            const double wave =
                sin(u * 0.21 + 2 * sin(v * 0.057)) + sin(v * 0.23 + 3 * sin(u * 0.043)) + sin((u + v) * 0.083);
            picture[y][x] = (uint8_t)(128 + 70 * tanh(3 * wave) + ss_between(noise, -4, 4));
        }
}

static void random_camera_steps_are_measured(void **state) {
    (void)state;
    Random random = {2};
    film(pair[0], (CameraStep){0}, &random);
    for (int round = 0; round < 16; round++) {
        CameraStep truth = {0}, step;
        for (int axis = 0; axis < AXES; axis++)
            truth.along[axis] = round >> axis & 1 ? ss_uniform(&random, -0.03f, 0.03f) : 0;
        film(pair[1], truth, &random);
        require(ss_count_motion(&tested, (const uint8_t *)pair, SIZE, &counts, NULL) &&
                ss_camera_step(&counts, SIZE, false, &step));
        for (int axis = 0; axis < AXES; axis++)
            assert_near(step.along[axis], truth.along[axis], 0.003);
    }
}

static void a_moving_thing_is_found_and_is_no_camera_move(void **state) {
    (void)state;
    Random random = {3};
    for (int frame = 0; frame < 2; frame++) {
        film(pair[frame], (CameraStep){0}, &random);
        for (int y = 20; y < 60; y++)
            memset(&pair[frame][y][170 + 8 * frame], 255 * (y / 8 % 2), 30);
    }
    CameraStep step;
    require(ss_count_motion(&tested, (const uint8_t *)pair, SIZE, &counts, NULL) &&
            ss_camera_step(&counts, SIZE, false, &step));
    assert_near(step.along[AXIS_PAN], 0, 0.001);
    Activity usual = {0}, dull = {0};
    ss_activity_add(&usual, &counts, SIZE, 0.5);
    ss_activity_add(&dull, &counts, SIZE, 0);
    assert_true(ss_activity_amount(&dull) < ss_activity_amount(&usual));
    Box regions[DENSITY_CELLS];
    const int count = ss_activity_regions(&usual, regions);
    assert_in_range(count, 1, 2);
    for (int i = 0; i < count; i++)
        assert_true(regions[i].x >= 10 && regions[i].x + regions[i].width <= 14 && regions[i].y >= 2 &&
                    regions[i].y + regions[i].height <= 7);

    memset(pair, 90, sizeof pair);
    require(ss_count_motion(&tested, (const uint8_t *)pair, SIZE, &counts, NULL));
    assert_false(ss_camera_step(&counts, SIZE, false, &step));
}

static shotseg_camera_move move_of(int axis, double step, int turn_every) {
    CameraPath path = {0};
    for (int i = 0; i < 32; i++) {
        CameraStep one = {0};
        one.along[axis] = i / turn_every % 2 ? -step : step;
        ss_camera_add(&path, one, 0.125);
    }
    return ss_camera_move(&path, SIZE);
}

static void shake_is_static_but_there_and_back_is_a_move(void **state) {
    (void)state;
    assert_int_equal(move_of(AXIS_PAN, 0.01, 1), SHOTSEG_MOVE_STATIC);
    assert_int_equal(move_of(AXIS_PAN, 0.01, 16), SHOTSEG_MOVE_PAN);
    assert_int_equal(move_of(AXIS_TILT, -0.01, 99), SHOTSEG_MOVE_TILT);
    assert_int_equal(move_of(AXIS_ZOOM, 0.01, 99), SHOTSEG_MOVE_ZOOM);
    assert_int_equal(ss_camera_move(&(CameraPath){0}, SIZE), SHOTSEG_MOVE_UNKNOWN);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_match_the_reference),
                                       cmocka_unit_test(random_camera_steps_are_measured),
                                       cmocka_unit_test(a_moving_thing_is_found_and_is_no_camera_move),
                                       cmocka_unit_test(shake_is_static_but_there_and_back_is_a_move)};
    open_runners(argc, argv);
    return close_runners(cmocka_run_group_tests(tests, NULL, NULL));
}
