#include "vision/edges/edge_filter.h"

#include <glib.h>

typedef struct {
    EdgeMethod method;
    int device;
    GAsyncQueue *idle[2]; /* runners on the CPU and on the GPU; each calling thread borrows one */
} FilterState;

static void free_runner(void *runner) {
    ss_runner_close(runner);
    g_free(runner);
}

static Runner *borrow_runner(FilterState *state, bool on_device) {
    Runner *runner = g_async_queue_try_pop(state->idle[on_device]);
    if (runner)
        return runner;
    const shotseg_options options = {
        .backend = on_device ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP, .threads = 1, .device = state->device};
    runner = g_new(Runner, 1);
    if (!ss_runner_open(runner, &options, false, NULL))
        g_clear_pointer(&runner, free_runner);
    return runner;
}

static bool find_in_frames(Runner *runner, EdgeMethod method, const EdgeJob *job, int first, int count) {
    const Extent size = {job->width, job->height};
    EdgePlanes planes;
    if (!ss_edges_prepare(runner, method, size, count, &planes, NULL))
        return false;
    planes.spaced = job->luma + first * job->luma_step;
    planes.spacing = job->luma_step;
    planes.directions = job->directions + first * area_of(size);
    runner->kernels->edge_stage(&runner->launch, &planes, EDGE_gather);
    ss_edges_run(runner, method, &planes);
    runner->kernels->edge_stage(&runner->launch, &planes, EDGE_quantise);
    return runner->kernels->wait(&runner->launch, NULL);
}

/* A GPU wants all frames at once; a core keeps one frame's planes in its cache. */
static bool find(void *user, const EdgeJob *job) {
    FilterState *state = user;
    Runner *runner = borrow_runner(state, job->on_device);
    if (!runner)
        return false;
    runner->launch.stream = job->stream;
    const int at_once = job->on_device ? job->count : 1;
    bool found = true;
    for (int first = 0; found && first < job->count; first += at_once)
        found = find_in_frames(runner, state->method, job, first, at_once);
    g_async_queue_push(state->idle[job->on_device], runner);
    return found;
}

EdgeFilter ss_edge_filter_open(EdgeMethod method, int device) {
    if (method == EDGES_CANNY)
        return (EdgeFilter){0};
    FilterState *state = g_new(FilterState, 1);
    *state = (FilterState){method, device, {g_async_queue_new_full(free_runner), g_async_queue_new_full(free_runner)}};
    return (EdgeFilter){ss_edge_method_name(method), find, state};
}

void ss_edge_filter_close(EdgeFilter *filter) {
    FilterState *state = filter->user;
    if (state) {
        g_async_queue_unref(state->idle[0]);
        g_async_queue_unref(state->idle[1]);
    }
    g_free(state);
    *filter = (EdgeFilter){0};
}
