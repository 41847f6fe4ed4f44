/* Each stage is checked on the backend's own output of the stage before, so that rounding cannot pile up. */
#include "tests/vision/backend.h"
#include "vision/edges/edge_filter.h"
#include "vision/edges/gabor.h"

enum { FRAMES = 2 };

static const Extent SIZES[] = {{1, 1}, {2, 7}, {3, 3}, {4, 5}, {5, 1}, {41, 19}, {70, 37}};
static const double TOLERANCE = 1e-3; /* in gray levels */

/* The last frame of each plane, which also shows that frames do not leak into each other. */
typedef struct {
    ReferencePlane gray, median, repaired, smooth, gradient[3], peaks, edges;
} Found;

static ReferencePlane last_frame(const void *plane, Extent size, bool floats) {
    const size_t area = area_of(size), bytes = area * (floats ? sizeof(float) : 1);
    ReferencePlane field = reference_field(size);
    g_autofree void *copy = plane ? fetched((const char *)plane + (FRAMES - 1) * bytes, bytes) : NULL;
    for (size_t i = 0; copy && i < area; i++)
        field.values[i] = floats ? ((float *)copy)[i] : (float)((uint8_t *)copy)[i];
    return field;
}

static Found fetch_planes(const EdgePlanes *p) {
    return (Found){
        last_frame(p->gray, p->size, false),
        last_frame(p->median, p->size, false),
        last_frame(p->repaired, p->size, false),
        last_frame(p->smooth, p->size, true),
        {last_frame(p->gx, p->size, true), last_frame(p->gy, p->size, true), last_frame(p->magnitude, p->size, true)},
        last_frame(p->peaks, p->size, false),
        last_frame(p->edges, p->size, false)};
}

static void free_found(Found *found) {
    for (size_t i = 0; i < sizeof *found / sizeof(ReferencePlane); i++)
        g_free(((ReferencePlane *)found)[i].values);
}

static void check_restoration(const Found *found) {
    ReferencePlane expected = reference_field(found->gray.size);
    for (int at = 0; at < (int)area_of(expected.size); at++) {
        const int x = at % expected.size.width, y = at / expected.size.width;
        const double median = reference_median(found->gray, x, y);
        expected.values[at] = reference_road(found->gray, x, y) > IMPULSE_ROAD ? median : found->gray.values[at];
        assert_near(found->median.values[at], median, 0);
        assert_near(found->repaired.values[at], expected.values[at], 0);
    }
    reference_total_variation(found->repaired, expected, TV_ITERATIONS);
    for (size_t at = 0; at < area_of(expected.size); at++)
        assert_near(found->smooth.values[at], expected.values[at], TOLERANCE);
    g_free(expected.values);
}

static int check_pixel(const Found *found, const EdgePlanes *planes, EdgeMethod method, int x, int y) {
    const int at = y * planes->size.width + x;
    const bool gabor = method == EDGES_GABOR;
    if (method == EDGES_SOBEL)
        assert_near(found->smooth.values[at], reference_gaussian(found->gray, x, y), 0);
    double slope[2];
    if (gabor)
        reference_gabor(found->gray, x, y, slope);
    else if (method == EDGES_SOBEL)
        reference_sobel(found->smooth, x, y, slope);
    else
        reference_sobel_laplacian(found->smooth, x, y, slope);
    assert_near(found->gradient[0].values[at], slope[0], TOLERANCE);
    assert_near(found->gradient[1].values[at], slope[1], TOLERANCE);
    assert_near(found->gradient[2].values[at], hypot(slope[0], slope[1]), TOLERANCE);
    const int peak = reference_peak(found->gradient, x, y, planes->weak, planes->strong, gabor);
    assert_near(found->peaks.values[at], peak, 0);
    const bool edge = peak && (gabor ? reference_peak_near(found->peaks, x, y, 1, WEAK_PEAK)
                                     : peak == STRONG_PEAK || reference_peak_near(found->peaks, x, y, 2, STRONG_PEAK));
    assert_int_equal(found->edges.values[at] != NO_EDGE, edge);
    if (edge)
        assert_near(remainder(found->edges.values[at] - 0.5 - atan2(slope[1], slope[0]) / (2 * M_PI) * ANGLES, ANGLES),
                    0, 0.75);
    return edge;
}

static void check_method(EdgeMethod method) {
    Random random = {method};
    int edges = 0;
    for (const Extent *size = SIZES; size < SIZES + SS_COUNT(SIZES); size++) {
        g_autofree uint8_t *gray = random_pictures(&random, *size, FRAMES);
        EdgePlanes planes;
        require(ss_find_edges(&tested, method, gray, *size, FRAMES, &planes, NULL));
        Found found = fetch_planes(&planes);
        if (method == EDGES_HYBRID)
            check_restoration(&found);
        for (int at = 0; at < (int)area_of(*size); at++)
            edges += check_pixel(&found, &planes, method, at % size->width, at / size->width);
        free_found(&found);
    }
    assert_true(edges > 200);
}

static void each_method_matches_the_reference(void **state) {
    (void)state;
    for (EdgeMethod method = EDGES_SOBEL; method <= EDGES_HYBRID; method++)
        check_method(method);
}

static void the_whole_bank_answers_as_the_folded_one_in_any_launch(void **state) {
    (void)state;
    static const Extent blocks[] = {{8, 8}, {1, 256}, {256, 1}, {32, 16}};
    const Extent size = {67, 45};
    const Launch usual = tested.launch;
    g_autofree uint8_t *gray = random_pictures(&(Random){4}, size, 1);
    GaborPair bank[GABOR_PAIRS];
    ss_gabor_bank(bank);
    for (size_t i = 0; i < 2 * SS_COUNT(blocks); i++) {
        EdgePlanes planes;
        require(ss_find_edges(&tested, EDGES_GABOR, gray, size, 1, &planes, NULL));
        g_autofree float *folded = fetched(planes.gy, area_of(size) * sizeof(float));
        planes.gy = planes.gx;
        planes.gx = ss_runner_take(&tested, area_of(size) * sizeof(float));
        planes.bank = ss_runner_share(&tested, bank, sizeof bank);
        planes.pairs = GABOR_PAIRS;
        tested.launch.block = blocks[i / 2];
        tested.launch.global_memory = i % 2;
        tested.kernels->gabor_bank(&tested.launch, &planes);
        tested.launch = usual;
        g_autofree float *whole = fetched(planes.gy, area_of(size) * sizeof(float));
        for (size_t at = 0; at < area_of(size); at++)
            assert_near(whole[at], folded[at], TOLERANCE);
    }
}

/* The size is one that OpenMP splits between threads. */
static void directions_are_the_same_bits_everywhere(void **state) {
    (void)state;
    const Extent size = {352, 200};
    const size_t area = area_of(size), spacing = area + 3 * size.width;
    g_autofree uint8_t *spaced = random_pictures(&(Random){5}, (Extent){size.width, size.height + 3}, FRAMES);
    g_autofree uint8_t *gray = g_malloc(FRAMES * area), *directions = g_malloc(FRAMES * area);
    for (int frame = 0; frame < FRAMES; frame++)
        memcpy(gray + frame * area, spaced + frame * spacing, area);
    for (EdgeMethod method = EDGES_SOBEL; method <= EDGES_HYBRID; method++) {
        EdgePlanes expected, planes;
        require(ss_find_edges(&serial, method, gray, size, FRAMES, &expected, NULL));
        require(ss_find_edges(&tested, method, gray, size, FRAMES, &planes, NULL));
        g_autofree float *magnitude = fetched(planes.magnitude, FRAMES * area * sizeof(float));
        assert_memory_equal(magnitude, expected.magnitude, FRAMES * area * sizeof(float));

        const EdgeJob job = {ss_runner_share(&tested, spaced, FRAMES * spacing),
                             spacing,
                             ss_runner_output(&tested, directions, FRAMES * area),
                             size.width,
                             size.height,
                             FRAMES,
                             tested.kernels->on_device};
        EdgeFilter filter = ss_edge_filter_open(method, 0);
        require(filter.find(filter.user, &job) &&
                ss_runner_fetch(&tested, directions, job.directions, FRAMES * area, NULL));
        ss_edge_filter_close(&filter);
        for (size_t at = 0; at < FRAMES * area; at++)
            assert_int_equal(directions[at], expected.edges[at]
                                                 ? lround((expected.edges[at] - 0.5) * DIRECTIONS / ANGLES) % DIRECTIONS
                                                 : NO_CONTOUR);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_method_matches_the_reference),
                                       cmocka_unit_test(the_whole_bank_answers_as_the_folded_one_in_any_launch),
                                       cmocka_unit_test(directions_are_the_same_bits_everywhere)};
    open_runners(argc, argv);
    return close_runners(cmocka_run_group_tests(tests, NULL, NULL));
}
