#include "tools/bench/vision.h"

#include "base/clock.h"
#include "base/random.h"
#include "compute/gpu.h"
#include "vision/describe/faces.h"
#include "vision/describe/motion.h"
#include "vision/edges/gabor.h"
#include "vision/find/covariance.h"
#include "vision/stills/hdr.h"

#include <glib.h>

enum { WIDTH = 640, HEIGHT = 480, FRAMES = 50, EXPOSURES = 5, FEW_RUNS = 3, MOST_RUNS = 200 };
enum { QUEUED_RUNS = 10 }; /* on a GPU, so that the time for a waiting thread to wake counts little */

static const double USUAL_ROW = 0.1, LONGEST_ROW = 1; /* in seconds */

typedef enum { EDGES, STAGE, BANK, FUSION, HDR, MOTION, FACES, COVARIANCE } CaseKind;

typedef struct {
    const char *method, *variant;
    CaseKind kind;
    Extent size;
    int choice; /* the edge method or the density kernel */
    EdgeStage first, last;
    bool unfolded, tuned;
} Case;

static const Case CASES[] = {
    {"sobel edges", "640x480", EDGES, {WIDTH, HEIGHT}, EDGES_SOBEL},
    {"gabor edges", "640x480, 63 pairs folded", EDGES, {WIDTH, HEIGHT}, EDGES_GABOR},
    {"gabor edges", "640x480, 63 pairs", EDGES, {WIDTH, HEIGHT}, EDGES_GABOR, .unfolded = true},
    {"hybrid edges", "512x512", EDGES, {512, 512}, EDGES_HYBRID, .tuned = true},
    {"gaussian", "640x480, 5x5", STAGE, {WIDTH, HEIGHT}, EDGES_SOBEL, EDGE_blur_rows, EDGE_blur_columns},
    {"sobel gradient", "640x480", STAGE, {WIDTH, HEIGHT}, EDGES_SOBEL, EDGE_sobel, EDGE_sobel},
    {"median", "640x480, 3x3", STAGE, {WIDTH, HEIGHT}, EDGES_HYBRID, EDGE_median, EDGE_median},
    {"gabor convolution", "640x480, 63 pairs folded", BANK, {WIDTH, HEIGHT}, EDGES_GABOR, .tuned = true},
    {"gabor convolution", "640x480, 63 pairs", BANK, {WIDTH, HEIGHT}, EDGES_GABOR, .unfolded = true, .tuned = true},
    {"fusion", "50 of 640x480, gaussian", FUSION, {WIDTH, HEIGHT}, KERNEL_GAUSSIAN, .tuned = true},
    {"fusion", "50 of 640x480, epanechnikov", FUSION, {WIDTH, HEIGHT}, KERNEL_EPANECHNIKOV},
    {"hdr merge", "5 of 640x480 RGB", HDR, {WIDTH, HEIGHT}},
    {"motion", "2 of 256x144", MOTION, {256, 144}},
    {"faces", "640x480", FACES, {WIDTH, HEIGHT}, .tuned = true},
    {"covariance", "256x256", COVARIANCE, {256, 256}},
};

static const Extent BLOCKS_TRIED[] = {{8, 8},   {16, 16}, {32, 1},  {32, 4},  {32, 8},
                                      {32, 16}, {64, 4},  {128, 2}, {256, 1}, {1, 256}};

typedef struct {
    Runner runner;
    json_t *rows;
    uint8_t *pictures;
    float *output;
    HaarCascade cascade;
    Response response;
    GaborPair bank[GABOR_PAIRS];
    union {
        EdgePlanes planes;
        FusionJob fusion;
        HdrJob hdr;
        MotionWork motion;
        FaceJob faces;
        CovarianceJob covariance;
    };
} VisionBench;

/* Waves and bars under fresh noise in each frame. */
static void draw(uint8_t *pictures, Extent size, int frames) {
    Random random = {1};
    for (size_t i = 0; i < area_of(size); i++) {
        const int x = (int)(i % size.width), y = (int)(i / size.width);
        const int level = (int)(100 + 50 * sin(x * 0.11) * cos(y * 0.07)) + (x / 37 + y / 23) % 2 * 60;
        for (int frame = 0; frame < frames; frame++)
            pictures[frame * area_of(size) + i] = (uint8_t)(level + ss_between(&random, -10, 10));
    }
}

static bool prepare_edges(VisionBench *bench, const Case *which, shotseg_error *error) {
    if (!ss_find_edges(&bench->runner, which->choice, bench->pictures, which->size, 1, &bench->planes, error))
        return false;
    if (which->unfolded) {
        bench->planes.bank = ss_runner_share(&bench->runner, bench->bank, sizeof bench->bank);
        bench->planes.pairs = GABOR_PAIRS;
    }
    return ss_runner_ready(&bench->runner, error);
}

static int planes_needed(CaseKind kind) {
    if (kind == FUSION)
        return FRAMES;
    if (kind == HDR)
        return 3 * EXPOSURES;
    return 2;
}

static bool prepare(VisionBench *bench, const Case *which, shotseg_error *error) {
    static const double times[EXPOSURES] = {1, 2, 4, 8, 16};
    static const Box region = {96, 96, 64, 64};
    Runner *runner = &bench->runner;
    const uint8_t *pictures = bench->pictures;
    draw(bench->pictures, which->size, planes_needed(which->kind));
    switch (which->kind) {
    case FUSION:
        return ss_fusion_prepare(runner, (FusionSettings){which->choice, FUSION_DEFAULTS.bandwidth}, pictures,
                                 area_of(which->size), FRAMES, (uint8_t *)bench->output, &bench->fusion, error);
    case HDR:
        return ss_hdr_prepare(runner, &(Stack){bench->pictures, which->size, EXPOSURES}, times, &bench->response,
                              bench->output, &bench->hdr, error);
    case MOTION:
        return ss_motion_prepare(runner, pictures, which->size, &bench->motion, error);
    case FACES:
        return ss_faces_prepare(runner, &bench->cascade, pictures, which->size, &bench->faces, error);
    case COVARIANCE:
        return ss_covariance_prepare(runner, &(Regions){pictures, which->size, TEXTURE_FEATURES, &region, 1},
                                     &bench->covariance, error);
    default:
        return prepare_edges(bench, which, error);
    }
}

static void run(const VisionBench *bench, const Case *which) {
    const Kernels *kernels = bench->runner.kernels;
    const Launch *launch = &bench->runner.launch;
    switch (which->kind) {
    case EDGES:
        ss_edges_run(&bench->runner, which->choice, &bench->planes);
        break;
    case STAGE:
        for (EdgeStage stage = which->first; stage <= which->last; stage++)
            kernels->edge_stage(launch, &bench->planes, stage);
        break;
    case BANK:
        kernels->gabor_bank(launch, &bench->planes);
        break;
    case FUSION:
        kernels->fuse(launch, &bench->fusion);
        break;
    case HDR:
        kernels->merge_exposures(launch, &bench->hdr);
        break;
    case MOTION:
        ss_motion_run(&bench->runner, &bench->motion);
        break;
    case FACES:
        kernels->scan_faces(launch, &bench->faces);
        break;
    case COVARIANCE:
        kernels->sum_regions(launch, &bench->covariance);
        break;
    }
}

/* One CPU thread is timed by its own clock, which other programs do not disturb. */
static double clock_of(const Runner *runner) {
    struct timespec now;
    clock_gettime(runner->kernels->on_device || runner->launch.threads > 1 ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID,
                  &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool add_row(VisionBench *bench, const Case *which, const char *setting, shotseg_error *error) {
    const double start = ss_now();
    const int runs = bench->runner.kernels->on_device ? QUEUED_RUNS : 1;
    double least = INFINITY;
    for (int i = 0; i < MOST_RUNS && ss_now() < start + (i < FEW_RUNS ? LONGEST_ROW : USUAL_ROW); i++) {
        const double before = clock_of(&bench->runner);
        for (int queued = 0; queued < runs; queued++)
            run(bench, which);
        if (!bench->runner.kernels->wait(&bench->runner.launch, error))
            return false;
        least = fmin(least, (clock_of(&bench->runner) - before) / runs);
    }
    g_autofree char *variant = g_strconcat(which->variant, setting, NULL);
    json_array_append_new(bench->rows,
                          json_pack("{ss ss ss sf}", "method", which->method, "backend", bench->runner.kernels->name,
                                    "variant", variant, "ms", round(least * 1e7) / 1e4));
    return true;
}

static bool time_block(VisionBench *bench, const Case *which, Extent block, bool global_memory, shotseg_error *error) {
    bench->runner.launch.block = block;
    bench->runner.launch.global_memory = global_memory;
    const char *memory = "";
    if (which->kind == BANK)
        memory = global_memory ? ", global" : ", shared";
    g_autofree char *setting = g_strdup_printf(", block %dx%d%s", block.width, block.height, memory);
    return add_row(bench, which, setting, error);
}

static bool sweep_blocks(VisionBench *bench, const Case *which, shotseg_error *error) {
    for (size_t i = 0; i < SS_COUNT(BLOCKS_TRIED); i++) {
        if (!time_block(bench, which, BLOCKS_TRIED[i], false, error))
            return false;
        if (which->kind != BANK) /* only the Gabor bank has a choice of memory */
            continue;
        if (!time_block(bench, which, BLOCKS_TRIED[i], true, error))
            return false;
    }
    return true;
}

static bool sweep_threads(VisionBench *bench, const Case *which, shotseg_error *error) {
    const int most = bench->runner.launch.threads;
    for (int threads = 1; threads < 2 * most; threads *= 2) {
        bench->runner.launch.threads = SS_MIN(threads, most);
        g_autofree char *setting = g_strdup_printf(", threads %d", bench->runner.launch.threads);
        if (!add_row(bench, which, setting, error))
            return false;
    }
    return true;
}

static bool bench_case(VisionBench *bench, const Case *which, bool tune, shotseg_error *error) {
    if (tune && !which->tuned)
        return true;
    if (which->kind == FACES && !bench->cascade.stages.count)
        return true;
    if (!prepare(bench, which, error))
        return false;
    if (!tune)
        return add_row(bench, which, "", error);
    if (bench->runner.kernels->on_device)
        return sweep_blocks(bench, which, error);
    return sweep_threads(bench, which, error);
}

static bool bench_backend(VisionBench *bench, shotseg_options options, shotseg_backend backend, bool tune,
                          shotseg_error *error) {
    options.backend = backend;
    if (!ss_runner_open(&bench->runner, &options, true, error))
        return false;
    bool done = true;
    for (size_t i = 0; done && i < SS_COUNT(CASES); i++)
        done = bench_case(bench, &CASES[i], tune, error);
    ss_runner_close(&bench->runner);
    return done;
}

json_t *ss_bench_companions(const shotseg_options *options, bool tune, shotseg_error *error) {
    g_autofree uint8_t *pictures = g_malloc((size_t)WIDTH * HEIGHT * FRAMES);
    g_autofree float *output = g_new(float, WIDTH *HEIGHT * 3);
    VisionBench bench = {.rows = json_array(), .pictures = pictures, .output = output};
    ss_gabor_bank(bench.bank);
    for (int i = 0; i < 3 * BYTE_LEVELS; i++)
        bench.response.log_exposure[i / BYTE_LEVELS][i % BYTE_LEVELS] = logf((float)(i % BYTE_LEVELS + 1) / 129);
    ss_haar_load(&bench.cascade, NULL, NULL); /* without it, there is no row for faces */
    const bool cpu = options->backend != SHOTSEG_BACKEND_CUDA;
    const bool gpu = !cpu || (options->backend == SHOTSEG_BACKEND_AUTO && ss_gpu_count() > 0);
    bool done = true;
    if (cpu)
        done = bench_backend(&bench, *options, SHOTSEG_BACKEND_OMP, tune, error);
    if (done && gpu)
        done = bench_backend(&bench, *options, SHOTSEG_BACKEND_CUDA, tune, error);
    ss_haar_free(&bench.cascade);
    if (!done) {
        json_decref(bench.rows);
        return NULL;
    }
    return bench.rows;
}
