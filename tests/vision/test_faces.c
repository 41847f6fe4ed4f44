#include "tests/vision/backend.h"
#include "vision/describe/face_votes.h"

/* Stages that each pass about two thirds of the windows. */
static HaarCascade random_cascade(Random *random) {
    HaarCascade cascade = {{12, 10}};
    for (int stage = 0; stage < 6; stage++) {
        for (int i = 0; i < 3; i++) {
            const int x = ss_between(random, 0, 6), y = ss_between(random, 0, 5), height = ss_between(random, 1, 5);
            const bool three = ss_chance(random, 0.4f);
            require(SS_APPEND(cascade.tests, (HaarTest){{{x, y, 6, height}, {x, y, 2, height}, {x + 4, y, 2, height}},
                                                        {-1, three ? 1.5f : 3, three ? 1.5f : 0},
                                                        ss_uniform(random, -0.02f, 0.04f),
                                                        1,
                                                        0}));
        }
        require(SS_APPEND(cascade.stages, (CascadeStage){3 * stage, 3 * stage + 3, stage % 2 ? 0.5f : 1.5f}));
    }
    return cascade;
}

static double bilinear(ReferencePlane picture, Extent level, int x, int y) {
    const double u = (x + 0.5) * picture.size.width / level.width - 0.5,
                 v = (y + 0.5) * picture.size.height / level.height - 0.5;
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        const int column = (int)floor(u) + i % 2, row = (int)floor(v) + i / 2;
        sum += (1 - fabs(u - column)) * (1 - fabs(v - row)) * reference_at(picture, column, row);
    }
    return sum;
}

/* The level's pixels are read back out of its integral image. Returns how many windows passed. */
static int check_level(const HaarCascade *cascade, ReferencePlane picture, const FaceJob *job,
                       const PyramidLevel *level) {
    const size_t first = (size_t)level->first_row * job->stride, cells = (size_t)(level->size.height + 1) * job->stride;
    g_autofree uint32_t *sums = fetched(job->sums + first, cells * sizeof *sums);
    g_autofree uint8_t *hits = fetched(job->hits + first, cells);
    const ReferencePlane resized = reference_field(level->size);
    int passed = 0;
    for (int at = 0; at < (int)area_of(level->size); at++) {
        const int x = at % level->size.width, y = at / level->size.width;
        const uint32_t *corner = sums + y * job->stride + x;
        resized.values[at] = corner[0] - corner[1] - corner[job->stride] + corner[job->stride + 1];
        assert_near(resized.values[at], bilinear(picture, level->size, x, y), 1.5);
    }
    for (int at = 0; at < (int)cells; at++) {
        const int x = at % job->stride, y = at / job->stride;
        const bool tried = x % level->step == 0 && y % level->step == 0 && x + job->window.width <= level->size.width &&
                           y + job->window.height <= level->size.height;
        assert_int_equal(hits[at], tried && reference_window_passes(cascade, resized, x, y));
        passed += hits[at];
    }
    g_free(resized.values);
    return passed;
}

static void windows_match_the_reference(void **state) {
    (void)state;
    static const Extent sizes[] = {{12, 10}, {13, 40}, {97, 61}, {64, 31}};
    Random random = {1};
    int passed = 0;
    for (const Extent *size = sizes; size < sizes + SS_COUNT(sizes); size++) {
        HaarCascade cascade = random_cascade(&random);
        g_autofree uint8_t *gray = random_pictures(&random, *size, 1);
        const ReferencePlane picture = reference_field(*size);
        for (size_t i = 0; i < area_of(*size); i++)
            picture.values[i] = gray[i];
        FaceJob job;
        require(ss_faces_prepare(&tested, &cascade, gray, *size, &job, NULL));
        tested.kernels->scan_faces(&tested.launch, &job);
        for (int level = 0; level < job.level_count; level++)
            passed += check_level(&cascade, picture, &job, &job.levels[level]);
        Boxes faces = {0};
        assert_true(ss_find_faces(&tested, &cascade, gray, (Extent){11, 10}, &faces, NULL) && !faces.count);
        g_free(picture.values);
        ss_haar_free(&cascade);
    }
    assert_in_range(passed, 100, 5000);
}

static void clusters_need_four_windows_and_swallow_weaker_ones(void **state) {
    (void)state;
    Boxes windows = {0}, faces = {0};
    for (int i = 0; i < 5; i++)
        require(SS_APPEND(windows, (Box){100 + i, 50, 60, 60}) &&
                (i > 3 || SS_APPEND(windows, (Box){120, 60 + i, 20, 20})) &&
                (i > 3 || SS_APPEND(windows, (Box){10, 10, 30, 30})) &&
                (i > 2 || SS_APPEND(windows, (Box){300, 10, 30, 30})));
    require(ss_cluster_windows(&windows, &faces) && faces.count == 2);
    const Box expected[] = {{102, 50, 60, 60}, {10, 10, 30, 30}};
    assert_memory_equal(faces.items, expected, sizeof expected);
    free(windows.items);
    free(faces.items);
}

static bool loads(const char *node, const char *rectangle) {
    g_autofree char *text = g_strdup_printf(
        "<opencv_storage><cascade><height>20</height><width>20</width><stages><_><stageThreshold>.5</stageThreshold>"
        "<weakClassifiers><_><internalNodes>%s</internalNodes><leafValues>0 1</leafValues></_></weakClassifiers></_>"
        "</stages><features><_><rects><_>%s</_></rects></_></features></cascade></opencv_storage>",
        node, rectangle);
    require(g_file_set_contents("cascade.xml", text, -1, NULL));
    HaarCascade cascade;
    shotseg_error error;
    const bool loaded = ss_haar_load(&cascade, "cascade.xml", &error);
    assert_true(loaded ? cascade.tests.count == 1 : g_str_has_prefix(error.message, "cascade.xml: "));
    ss_haar_free(&cascade);
    return loaded;
}

static void a_cascade_that_reaches_outside_its_window_or_tables_is_refused(void **state) {
    (void)state;
    assert_true(loads("\r\n 0 -1 0 4e-3", "0 15 20 5 -1."));
    assert_false(loads("0 -1 1 4e-3", "0 15 20 5 -1."));
    assert_false(loads("0 -1 0 nan", "0 15 20 5 -1."));
    assert_false(loads("0 1 0 4e-3 -1 -2 0 1e-2", "0 15 20 5 -1."));
    assert_false(loads("0 -1 0 4e-3", "0 16 20 5 -1."));
    assert_false(loads("0 -1 0 4e-3", "-1 15 20 5 -1."));
    assert_false(loads("0 -1 0 4e-3", "<"));
}

/* How many faces the vote gives for frame 0, of three that were searched. */
static size_t faces_voted(Sighting *items, size_t count) {
    Boxes faces = {0};
    require(ss_voted_faces(&(Sightings){items, count, count}, 0, 3, &faces) >= 0);
    free(faces.items);
    return faces.count;
}

static void a_face_must_be_seen_clearly_and_in_two_frames(void **state) {
    (void)state;
    const Box box = {50, 50, 60, 60};
    Sighting lasting[] = {{box, 20, 0}, {box, 6, 1}};
    assert_int_equal(faces_voted(lasting, SS_COUNT(lasting)), 1);
    Sighting passing[] = {{box, 20, 0}, {box, 20, 0}};
    assert_int_equal(faces_voted(passing, SS_COUNT(passing)), 0);
    Sighting weak[] = {{box, 6, 0}, {box, 6, 1}, {box, 6, 2}};
    assert_int_equal(faces_voted(weak, SS_COUNT(weak)), 0);
}

static void one_head_gets_one_box_and_its_neighbour_another(void **state) {
    (void)state;
    const Box head = {50, 50, 60, 60}, same_head = {85, 55, 60, 60}, neighbour = {0, 50, 60, 60};
    Sighting one[] = {{head, 20, 0}, {same_head, 20, 0}, {head, 20, 1}, {same_head, 20, 1}};
    assert_int_equal(faces_voted(one, SS_COUNT(one)), 1);
    Sighting two[] = {{head, 20, 0}, {neighbour, 20, 0}, {head, 20, 1}, {neighbour, 20, 1}};
    assert_int_equal(faces_voted(two, SS_COUNT(two)), 2);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_must_be_seen_clearly_and_in_two_frames),
        cmocka_unit_test(one_head_gets_one_box_and_its_neighbour_another),
        cmocka_unit_test(windows_match_the_reference),
        cmocka_unit_test(clusters_need_four_windows_and_swallow_weaker_ones),
        cmocka_unit_test(a_cascade_that_reaches_outside_its_window_or_tables_is_refused)};
    open_runners(argc, argv);
    return close_runners(cmocka_run_group_tests(tests, NULL, NULL));
}
