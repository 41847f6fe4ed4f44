#include "vision/edges/edges.h"

#include "vision/edges/gabor.h"

static const struct {
    const char *name;
    float weak, strong; /* thresholds of the gradient, in gray levels per pixel */
} METHODS[] = {[EDGES_CANNY] = {"canny"},
               [EDGES_SOBEL] = {"sobel", 2.5f, 5},
               [EDGES_GABOR] = {"gabor", 4, 4},
               [EDGES_HYBRID] = {"hybrid", 2.5f, 5}};

const char *ss_edge_method_name(EdgeMethod method) {
    return METHODS[method].name;
}

bool ss_edges_prepare(Runner *runner, EdgeMethod method, Extent size, int frames, EdgePlanes *planes,
                      shotseg_error *error) {
    const size_t pixels = area_of(size) * frames, floats = pixels * sizeof(float);
    *planes = (EdgePlanes){size, frames, METHODS[method].weak, METHODS[method].strong};
    ss_runner_begin(runner);
    planes->gray = ss_runner_take(runner, pixels);
    planes->smooth = ss_runner_take(runner, floats);
    planes->gx = ss_runner_take(runner, floats);
    planes->gy = ss_runner_take(runner, floats);
    planes->magnitude = ss_runner_take(runner, floats);
    planes->peaks = ss_runner_take(runner, pixels);
    planes->edges = ss_runner_take(runner, pixels);
    if (method == EDGES_SOBEL) {
        planes->blurred_rows = ss_runner_take(runner, pixels * sizeof(uint16_t));
    } else if (method == EDGES_GABOR) {
        planes->bank = ss_runner_share(runner, ss_gabor_folded(), sizeof(GaborPair));
        planes->pairs = 1;
    } else {
        planes->median = ss_runner_take(runner, pixels);
        planes->repaired = ss_runner_take(runner, pixels);
        for (int term = 0; term < 3; term++) {
            planes->bregman[term] = ss_runner_take(runner, floats);
            planes->residual[term] = ss_runner_take(runner, floats);
        }
    }
    return ss_runner_ready(runner, error);
}

#define RUN(stage) runner->kernels->edge_stage(&runner->launch, planes, EDGE_##stage)

static void run_sobel(const Runner *runner, const EdgePlanes *planes) {
    RUN(blur_rows);
    RUN(blur_columns);
    RUN(sobel);
    RUN(suppress);
    RUN(link);
}

static void run_gabor(const Runner *runner, const EdgePlanes *planes) {
    RUN(widen);
    runner->kernels->gabor_bank(&runner->launch, planes);
    RUN(suppress_dual);
    RUN(drop_isolated);
}

static void run_hybrid(const Runner *runner, const EdgePlanes *planes) {
    RUN(median);
    RUN(repair);
    RUN(start_variation);
    for (int i = 0; i < TV_ITERATIONS; i++) {
        RUN(shrink);
        RUN(relax);
    }
    RUN(sobel_laplacian);
    RUN(suppress);
    RUN(link);
}

void ss_edges_run(const Runner *runner, EdgeMethod method, const EdgePlanes *planes) {
    if (method == EDGES_SOBEL)
        run_sobel(runner, planes);
    else if (method == EDGES_GABOR)
        run_gabor(runner, planes);
    else
        run_hybrid(runner, planes);
}

bool ss_find_edges(Runner *runner, EdgeMethod method, const uint8_t *gray, Extent size, int frames, EdgePlanes *planes,
                   shotseg_error *error) {
    if (!ss_edges_prepare(runner, method, size, frames, planes, error))
        return false;
    runner->kernels->copy(&runner->launch, planes->gray, gray, area_of(size) * frames);
    ss_edges_run(runner, method, planes);
    return true;
}
