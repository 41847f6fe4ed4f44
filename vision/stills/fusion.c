#include "vision/stills/fusion.h"

#include "base/error.h"
#include "vision/stills/align.h"
#include "vision/stills/ghosts.h"

#include <stdlib.h>

/* An Epanechnikov kernel smooths as a Gaussian does if it is this much wider. */
static const double EPANECHNIKOV_WIDTH = 2.214;

/* Narrower than this, the coarse search could step over a peak. */
static const double NARROWEST_CAP = 8;

enum { NOISE_SAMPLES = 4096 };

/* The median deviation of a value over the frames. Values that never change, as in black bars, do not count. */
static double usual_deviation(const uint8_t *samples, size_t values, int frames) {
    int histogram[BYTE_LEVELS] = {0}, counted = 0, deviation = 0;
    for (size_t at = 0; at < values; at += values / NOISE_SAMPLES | 1) {
        double sum = 0, squares = 0;
        for (int frame = 0; frame < frames; frame++) {
            const int sample = samples[frame * values + at];
            sum += sample;
            squares += sample * sample;
        }
        const int bin = (int)ceil(sqrt(squares * frames - sum * sum) / frames);
        if (bin > 0) {
            histogram[bin]++;
            counted++;
        }
    }
    for (int seen = 0; seen < counted / 2; seen += histogram[deviation])
        deviation++;
    return deviation;
}

bool ss_stack_new(Stack *stack, Extent size, int capacity, shotseg_error *error) {
    const size_t bytes = area_of(size) * 3;
    *stack = (Stack){.size = size};
    if (bytes * capacity > MAX_STACK_BYTES)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "%d pictures of %dx%d are too many to merge; the limit is %zu",
                       capacity, size.width, size.height, MAX_STACK_BYTES / bytes);
    stack->pixels = malloc(bytes * capacity);
    if (!stack->pixels)
        return ss_out_of_memory(error);
    return true;
}

bool ss_fusion_prepare(Runner *runner, FusionSettings settings, const uint8_t *samples, size_t values, int frames,
                       uint8_t *fused, FusionJob *job, shotseg_error *error) {
    const double bandwidth = settings.bandwidth * pow(4.0 / (3 * frames), 0.2);
    const double width = settings.kernel == KERNEL_EPANECHNIKOV ? EPANECHNIKOV_WIDTH : 1;
    /* Dust inflates a pixel's own deviation, and with it the bandwidth, until the dust counts. Hence the cap. */
    const double cap = fmax(NARROWEST_CAP, bandwidth * usual_deviation(samples, values, frames));
    *job = (FusionJob){NULL, values, frames, settings.kernel, (float)(bandwidth * width), (float)(cap * width)};
    ss_runner_begin(runner);
    job->samples = ss_runner_share(runner, samples, values * frames);
    job->fused = ss_runner_output(runner, fused, values);
    return ss_runner_ready(runner, error);
}

static bool fuse(Runner *runner, FusionSettings settings, const Stack *stack, uint8_t *fused, shotseg_error *error) {
    FusionJob job;
    if (!ss_fusion_prepare(runner, settings, stack->pixels, area_of(stack->size) * 3, stack->count, fused, &job, error))
        return false;
    runner->kernels->fuse(&runner->launch, &job);
    return ss_runner_fetch(runner, fused, job.fused, job.values, error);
}

static bool align_and_merge(Runner *runner, FusionSettings settings, Stack *stack, uint8_t *soft, int reference,
                            uint8_t *still, shotseg_error *error) {
    if (!ss_align_stack(stack, soft, reference))
        return ss_out_of_memory(error);
    if (!fuse(runner, settings, stack, still, error))
        return false;
    if (!ss_remove_ghosts(stack, soft, reference, still, runner->launch.threads))
        return ss_out_of_memory(error);
    return true;
}

bool ss_clean_still(Runner *runner, FusionSettings settings, Stack *stack, int reference, uint8_t *still,
                    shotseg_error *error) {
    const size_t area = area_of(stack->size);
    uint8_t *soft = malloc(area * stack->count);
    if (!soft)
        return ss_out_of_memory(error);
#pragma omp parallel for num_threads(runner->launch.threads)
    for (int i = 0; i < stack->count; i++)
        ss_soft_gray(ss_stack_picture(stack, i), stack->size, soft + i * area);
    const bool done = align_and_merge(runner, settings, stack, soft, reference, still, error);
    free(soft);
    return done;
}
