#include "vision/describe/faces.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static const PyramidPlan PUBLISHED_PLAN = {1, INFINITY, 1.1};

static void plan_pyramid(FaceJob *job, PyramidPlan plan) {
    for (double scale = plan.least_scale; job->level_count < MAX_PYRAMID_LEVELS; scale *= plan.ratio) {
        const Extent size = {(int)lrint(job->size.width / scale), (int)lrint(job->size.height / scale)};
        if (scale > plan.most_scale || size.width < job->window.width || size.height < job->window.height)
            return;
        const int published_step = scale < 2 ? 2 : 1;
        job->levels[job->level_count++] =
            (PyramidLevel){size, (float)scale, plan.step ? plan.step : published_step, job->rows};
        job->rows += size.height + 1;
    }
}

static Stump place_test(const HaarTest *test, int stride) {
    Stump stump = {.threshold = test->threshold, .below = test->below, .above = test->above};
    for (int i = 0; i < HAAR_RECTANGLES; i++) {
        const Box box = test->boxes[i];
        for (int corner = 0; corner < 4; corner++)
            stump.corners[i][corner] = (box.y + corner / 2 * box.height) * stride + box.x + corner % 2 * box.width;
        stump.weights[i] = test->weights[i];
    }
    return stump;
}

static bool send_stumps(Runner *runner, const HaarCascade *cascade, int stride, Stump *to, shotseg_error *error) {
    Stump *stumps = malloc(cascade->tests.count * sizeof *stumps);
    if (!stumps)
        return ss_out_of_memory(error);
    for (size_t i = 0; i < cascade->tests.count; i++)
        stumps[i] = place_test(&cascade->tests.items[i], stride);
    const bool sent = ss_runner_fetch(runner, to, stumps, cascade->tests.count * sizeof *stumps, error);
    free(stumps);
    return sent;
}

static bool prepare(Runner *runner, const HaarCascade *cascade, const uint8_t *gray, Extent size, PyramidPlan plan,
                    FaceJob *job, shotseg_error *error) {
    *job = (FaceJob){.size = size,
                     .window = cascade->window,
                     .stage_count = (int)cascade->stages.count,
                     .stride = size.width + INTEGRAL_PADDING};
    plan_pyramid(job, plan);
    const size_t cells = (size_t)job->rows * job->stride;
    ss_runner_begin(runner);
    job->sums = ss_runner_take(runner, cells * sizeof *job->sums);
    job->squares = ss_runner_take(runner, cells * sizeof *job->squares);
    job->hits = ss_runner_take(runner, cells);
    Stump *stumps = ss_runner_take(runner, cascade->tests.count * sizeof *stumps);
    job->stumps = stumps;
    job->stages = ss_runner_share(runner, cascade->stages.items, cascade->stages.count * sizeof *job->stages);
    job->gray = ss_runner_share(runner, gray, area_of(size));
    if (!ss_runner_ready(runner, error))
        return false;
    return send_stumps(runner, cascade, job->stride, stumps, error);
}

bool ss_faces_prepare(Runner *runner, const HaarCascade *cascade, const uint8_t *gray, Extent size, FaceJob *job,
                      shotseg_error *error) {
    return prepare(runner, cascade, gray, size, PUBLISHED_PLAN, job, error);
}

static bool list_windows(const FaceJob *job, const uint8_t *hits, Boxes *windows) {
    for (const PyramidLevel *level = job->levels; level < job->levels + job->level_count; level++) {
        const uint8_t *first = hits + (size_t)level->first_row * job->stride;
        const uint8_t *end = first + (size_t)level->size.height * job->stride;
        for (const uint8_t *hit = memchr(first, 1, end - first); hit; hit = memchr(hit + 1, 1, end - hit - 1)) {
            const int x = (int)((hit - first) % job->stride), y = (int)((hit - first) / job->stride);
            const double scale = level->scale;
            if (!SS_APPEND(*windows,
                           (Box){(int)lrint(x * scale), (int)lrint(y * scale), (int)lrint(job->window.width * scale),
                                 (int)lrint(job->window.height * scale)}))
                return false;
        }
    }
    return true;
}

bool ss_face_windows(Runner *runner, const HaarCascade *cascade, const uint8_t *gray, Extent size, PyramidPlan plan,
                     Boxes *windows, shotseg_error *error) {
    FaceJob job;
    if (!prepare(runner, cascade, gray, size, plan, &job, error))
        return false;
    if (!job.level_count)
        return true;
    runner->kernels->scan_faces(&runner->launch, &job);
    const size_t cells = (size_t)job.rows * job.stride;
    uint8_t *hits = malloc(cells);
    if (!hits)
        return ss_out_of_memory(error);
    if (!ss_runner_fetch(runner, hits, job.hits, cells, error)) {
        free(hits);
        return false;
    }
    const bool listed = list_windows(&job, hits, windows);
    free(hits);
    if (!listed)
        return ss_out_of_memory(error);
    return true;
}

bool ss_find_faces(Runner *runner, const HaarCascade *cascade, const uint8_t *gray, Extent size, Boxes *faces,
                   shotseg_error *error) {
    Boxes windows = {0};
    if (!ss_face_windows(runner, cascade, gray, size, PUBLISHED_PLAN, &windows, error)) {
        free(windows.items);
        return false;
    }
    const bool clustered = ss_cluster_windows(&windows, faces);
    free(windows.items);
    if (!clustered)
        return ss_out_of_memory(error);
    return true;
}
