/* Every stage against the scalar reference: the CPU at 1, 2 and 16 threads and on every kind of vectors, or CUDA if
 * that is the argument. */
#include "base/random.h"
#include "compute/blocks.h"
#include "compute/gpu.h"
#include "compute/vectors.h"
#include "omp/reduce.h"
#include "omp/stages.h"
#include "tests/reference/segmentation.h"
#include "tests/support/test.h"
#include "tools/bench/workload.h"

#include <glib.h>
#include <stdio.h>

static bool cuda;

typedef enum { BLANK, NOISE, CHECKS, BLOBS, PATTERNS } TestPattern;

static void draw(Random *random, TestPattern pattern, PictureSize size, uint8_t *picture) {
    const int period = ss_between(random, 2, 9), level = ss_between(random, 0, 255), slant = ss_between(random, 0, 7);
    for (size_t i = 0; i < ss_picture_bytes(size); i++) {
        const int x = (int)(i % size.width), y = (int)(i / size.width);
        picture[i] = (uint8_t)(pattern == BLANK   ? level
                               : pattern == NOISE ? ss_between(random, 0, 255)
                               : pattern == CHECKS
                                   ? (x / period + (y + x * slant / 4) / period) % 2 * 255
                                   : 128 + 120 * sin((x + level) * 0.02 * period) * cos(y * 0.03 * slant + x * 0.05));
    }
}

static void check_stages(const Backend *backend, void *state, const Profile *profile, uint8_t *picture,
                         const Stages *wanted, const Features *features) {
    const size_t pixels = (size_t)profile->size.width * profile->size.height;
    Stages got;
    g_autofree Features *described = g_new(Features, 1);
    require(ss_stages_allocate(&got, profile->size));
    require(backend->inspect(state, (Picture){picture}, &got, described, NULL));
    assert_memory_equal(got.smooth, wanted->smooth, pixels * sizeof *got.smooth);
    assert_memory_equal(got.magnitude, wanted->magnitude, pixels * sizeof *got.magnitude);
    assert_memory_equal(got.directions, wanted->directions, pixels);
    assert_memory_equal(got.starts, wanted->starts, sizeof got.starts);
    assert_memory_equal(got.points, wanted->points, got.starts[DIRECTIONS] * sizeof(Point));
    assert_memory_equal(described, features, sizeof *features);
    ss_stages_free(&got);
}

/* In batches of random sizes, so that the ring of descriptions wraps anywhere. */
static void check_rows(const BackendSettings *settings, uint8_t *pictures, int frames, const Row *wanted) {
    const Backend *backend = cuda ? &CUDA_BACKEND : &OMP_BACKEND;
    void *state = backend->open(settings, NULL);
    require(state);
    Random random = {settings->threads};
    g_autofree Row *rows = g_new(Row, frames);
    for (int first = 0, count; first < frames; first += count) {
        Picture batch[BATCH_FRAMES];
        count = first % 2 ? BATCH_FRAMES : ss_between(&random, 1, 40);
        count = SS_MIN(count, frames - first);
        for (int i = 0; i < count; i++)
            batch[i] = (Picture){pictures + (first + i) * ss_picture_bytes(settings->profile->size)};
        require(backend->measure(state, first, batch, count, rows + first, NULL));
    }
    for (int frame = 0; frame < frames; frame++)
        assert_memory_equal(&rows[frame], &wanted[frame], sizeof(Row));
    backend->close(state);
}

static void check_video(const Profile *profile, uint8_t *pictures, int frames) {
    const Backend *backend = cuda ? &CUDA_BACKEND : &OMP_BACKEND;
    void *state = backend->open(&(BackendSettings){profile, 1}, NULL);
    Stages stages;
    require(state && ss_stages_allocate(&stages, profile->size));
    g_autofree Features *descriptions = g_new(Features, frames);
    g_autofree Row *rows = g_new(Row, frames);
    for (int frame = 0; frame < frames; frame++) {
        uint8_t *picture = pictures + frame * ss_picture_bytes(profile->size);
        reference_describe(profile, picture, &stages, &descriptions[frame]);
        reference_row(profile, descriptions, frame, &rows[frame]);
        if (frame < 20)
            check_stages(backend, state, profile, picture, &stages, &descriptions[frame]);
    }
    backend->close(state);
    ss_stages_free(&stages);
    static const int threads[] = {16, 2, 1};
    const Vectors widest = ss_vectors;
    for (size_t i = 0; i < SS_COUNT(threads); i++) { /* and each on narrower vectors */
        ss_vectors = SS_MAX((int)widest - (int)i, 0);
        check_rows(&(BackendSettings){profile, threads[i]}, pictures, frames, rows);
    }
    ss_vectors = widest;
    if (!profile->points_per_direction)
        check_rows(&(BackendSettings){profile, 2, .published_table = true}, pictures, SS_MIN(frames, cuda ? 4 : 1),
                   rows);
}

static void check_random_video(const Profile *profile, int frames, uint64_t seed) {
    const size_t bytes = ss_picture_bytes(profile->size);
    g_autofree uint8_t *pictures = g_malloc(frames * bytes);
    Random random = {seed};
    for (int frame = 0; frame < frames; frame++)
        draw(&random, frame < PATTERNS ? (frame + BLOBS) % PATTERNS : ss_between(&random, 0, PATTERNS - 1),
             profile->size, pictures + frame * bytes);
    check_video(profile, pictures, frames);
}

static void default_profile_on_random_frames(void **state) {
    (void)state;
    check_random_video(ss_profile(SHOTSEG_PROFILE_DEFAULT), KEPT_FEATURES + 20, 1);
}

static void paper_profile_on_random_frames(void **state) {
    (void)state;
    check_random_video(ss_profile(SHOTSEG_PROFILE_PAPER), PATTERNS, 2);
}

static void odd_sizes(void **state) {
    (void)state;
    static const PictureSize sizes[] = {{1, 1}, {2, 3}, {3, 3}, {33, 17}, {351, 5}, {7, 287}, {67, 49}};
    for (size_t i = 0; i < SS_COUNT(sizes); i++) {
        Profile profile = *ss_profile(SHOTSEG_PROFILE_PAPER);
        profile.size = sizes[i];
        profile.points_per_direction = i % 2 ? 5 : 0;
        profile.box_window = i % 3 == 0;
        check_random_video(&profile, 20, i);
    }
}

static void real_frames(void **state) {
    (void)state;
    char path[4096]; /* skip() jumps past any clean-up */
    snprintf(path, sizeof path, "%s/corpus/takes/sam2-01-dog_0.mp4", getenv("SHOTSEG_SHARED"));
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        skip();
    for (int profile = 0; profile < 2; profile++) {
        Workload workload;
        require(
            ss_read_workload(&workload, path, ss_profile(profile), profile == SHOTSEG_PROFILE_PAPER ? 3 : 70, NULL));
        check_video(ss_profile(profile), workload.pictures, workload.frames);
        g_free(workload.pictures);
    }
}

/* One point in a corner, with every other pixel as its partner, puts every offset through the table. */
static bool draw_all_offsets(void *user, const EdgeJob *job) {
    const size_t pixels = (size_t)job->width * job->height;
    g_autofree uint8_t *directions = g_malloc(pixels);
    memset(directions, ss_partner(0, 0), pixels);
    directions[*(const int *)user] = 0;
    if (job->on_device)
        return ss_gpu_copy(job->stream, job->directions, directions, pixels);
    memcpy(job->directions, directions, pixels);
    return true;
}

static void every_offset_has_its_exact_direction(void **state) {
    (void)state;
    enum { W = MAX_ANALYSIS_WIDTH, H = MAX_ANALYSIS_HEIGHT };
    static const int corners[] = {0, W - 1, W * (H - 1), W * H - 1};
    const Backend *backend = cuda ? &CUDA_BACKEND : &OMP_BACKEND;
    const Profile *profile = ss_profile(SHOTSEG_PROFILE_PAPER);
    g_autofree uint8_t *picture = g_malloc0((size_t)W * H);
    g_autofree Features *features = g_new(Features, 1);
    for (size_t i = 0; i < SS_COUNT(corners); i++) {
        uint32_t wanted[DIRECTIONS] = {0};
        for (int at = 0; at < W * H; at++)
            if (at != corners[i])
                wanted[reference_direction(at % W - corners[i] % W, at / W - corners[i] / W)]++;
        Stages stages;
        void *opened =
            backend->open(&(BackendSettings){profile, 1, .edges = {"", draw_all_offsets, (void *)&corners[i]}}, NULL);
        require(opened && ss_stages_allocate(&stages, profile->size));
        require(backend->inspect(opened, (Picture){picture}, &stages, features, NULL));
        assert_memory_equal(features->table[0], wanted, sizeof wanted);
        ss_stages_free(&stages);
        backend->close(opened);
    }
}

/* Reduces it as the second of two frames, the first of which is black. */
static void reduce_on_device(Image image, const uint8_t *source, size_t source_bytes, PictureSize size,
                             Picture picture) {
    GpuQueue *queue = ss_gpu_queue_open(0, QUEUE_INDEPENDENT);
    uint8_t *frames = ss_gpu_allocate(2 * source_bytes);
    g_autofree uint8_t *black = g_malloc0(source_bytes), *first_picture = g_malloc(ss_picture_bytes(size));
    require(queue && frames);
    require(ss_gpu_copy(NULL, frames, black, source_bytes));
    require(ss_gpu_copy(NULL, frames + source_bytes, source, source_bytes));
    for (int i = 0; i < 3; i++)
        image.planes[i].data = image.planes[i].data ? frames + (image.planes[i].data - source) : NULL;
    require(ss_gpu_reduce(queue, &image, (ptrdiff_t)source_bytes, 2, size, (Picture[]){{first_picture}, picture}));
    ss_gpu_free(frames);
    ss_gpu_queue_close(queue);
}

static void reducing(void **state) {
    (void)state;
    static const int sizes[][2] = {{1, 1}, {5, 3}, {128, 72}, {353, 287}, {1300, 700}, {16384, 20}, {9, 5000}};
    Random random = {3};
    for (int round = 0; round < 28; round++) {
        const int width = sizes[round % 7][0], height = sizes[round % 7][1], bytes = 1 + round / 7 % 2;
        const int step = bytes * ss_between(&random, 1, 4), stride = (width + ss_between(&random, 2, 9)) * step;
        const size_t source_bytes = (size_t)stride * height;
        g_autofree uint8_t *source = g_malloc(source_bytes);
        for (size_t i = 0; i < source_bytes; i++)
            source[i] = (uint8_t)ss_random(&random);
        Image image = {.full_range = ss_chance(&random, 0.5f), .rgb = round % 5 == 3};
        for (int i = 0; i < (round % 5 ? 3 : 1); i++)
            image.planes[i] = (Plane){source + i * bytes,
                                      stride,
                                      i && !image.rgb ? (width + 1) / 2 : width,
                                      i && !image.rgb ? (height + 1) / 2 : height,
                                      step,
                                      bytes,
                                      bytes == 2 ? ss_between(&random, 1, 8) : 0};
        const PictureSize size = ss_profile(round / 14)->size;
        g_autofree uint8_t *wanted = g_malloc(ss_picture_bytes(size)), *got = g_malloc0(ss_picture_bytes(size));
        reference_reduce(&image, size, wanted);
        const Vectors widest = ss_vectors;
        for (int vectors = 0; vectors <= (int)widest; vectors++) {
            ss_vectors = vectors;
            if (cuda)
                reduce_on_device(image, source, source_bytes, size, (Picture){got});
            else
                ss_reduce(&image, size, got);
            assert_memory_equal(got, wanted, ss_picture_bytes(size));
        }
    }
}

int main(int argc, char **argv) {
    cuda = argc > 1 && strcmp(argv[1], "cuda") == 0;
    if (cuda && !ss_gpu_count()) {
        puts("skipped: no GPU");
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(default_profile_on_random_frames),
                                       cmocka_unit_test(paper_profile_on_random_frames),
                                       cmocka_unit_test(odd_sizes),
                                       cmocka_unit_test(real_frames),
                                       cmocka_unit_test(every_offset_has_its_exact_direction),
                                       cmocka_unit_test(reducing)};
    if (argc > 2) /* a pattern of names, for runs under a slow checker */
        cmocka_set_test_filter(argv[2]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
