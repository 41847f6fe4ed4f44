#include "companions/edges.h"

#include "companions/gabor.h"

static const struct {
    const char *name;
    float weak, strong;
} METHODS[] = {[EDGES_CANNY] = {"canny"},
               [EDGES_SOBEL] = {"sobel", 2.5f, 5},
               [EDGES_GABOR] = {"gabor", 4, 4},
               [EDGES_HYBRID] = {"hybrid", 2.5f, 5}};

const char *ss_edge_method_name(EdgeMethod method) {
    return METHODS[method].name;
}

bool ss_edges_prepare(Engine *engine, EdgeMethod method, Extent size, int frames, EdgePlanes *planes,
                      shotseg_error *error) {
    const size_t pixels = area_of(size) * frames, floats = pixels * sizeof(float);
    *planes = (EdgePlanes){size, frames, METHODS[method].weak, METHODS[method].strong};
    ss_engine_begin(engine);
    planes->gray = ss_engine_take(engine, pixels);
    planes->smooth = ss_engine_take(engine, floats);
    planes->gx = ss_engine_take(engine, floats);
    planes->gy = ss_engine_take(engine, floats);
    planes->magnitude = ss_engine_take(engine, floats);
    planes->peaks = ss_engine_take(engine, pixels);
    planes->edges = ss_engine_take(engine, pixels);
    if (method == EDGES_SOBEL) {
        planes->blurred_rows = ss_engine_take(engine, pixels * sizeof(uint16_t));
    } else if (method == EDGES_GABOR) {
        planes->bank = ss_engine_share(engine, ss_gabor_folded(), sizeof(GaborPair));
        planes->pairs = 1;
    } else {
        planes->median = ss_engine_take(engine, pixels);
        planes->repaired = ss_engine_take(engine, pixels);
        for (int term = 0; term < 3; term++) {
            planes->bregman[term] = ss_engine_take(engine, floats);
            planes->residual[term] = ss_engine_take(engine, floats);
        }
    }
    return ss_engine_ready(engine, error);
}

#define RUN(stage) engine->kernels->edge_stage(&engine->launch, planes, EDGE_##stage)

static void run_sobel(const Engine *engine, const EdgePlanes *planes) {
    RUN(blur_rows);
    RUN(blur_columns);
    RUN(sobel);
    RUN(suppress);
    RUN(link);
}

static void run_gabor(const Engine *engine, const EdgePlanes *planes) {
    RUN(widen);
    engine->kernels->gabor_bank(&engine->launch, planes);
    RUN(suppress_dual);
    RUN(drop_isolated);
}

static void run_hybrid(const Engine *engine, const EdgePlanes *planes) {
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

void ss_edges_run(const Engine *engine, EdgeMethod method, const EdgePlanes *planes) {
    (method == EDGES_SOBEL ? run_sobel : method == EDGES_GABOR ? run_gabor : run_hybrid)(engine, planes);
}

bool ss_find_edges(Engine *engine, EdgeMethod method, const uint8_t *gray, Extent size, int frames, EdgePlanes *planes,
                   shotseg_error *error) {
    if (!ss_edges_prepare(engine, method, size, frames, planes, error))
        return false;
    engine->kernels->copy(&engine->launch, planes->gray, gray, area_of(size) * frames);
    ss_edges_run(engine, method, planes);
    return true;
}
