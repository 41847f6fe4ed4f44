/* Merges frames into one clean picture. Each value becomes the most likely one among the frames, by kernel density
 * estimation, which removes dust as well as noise. */
#pragma once

#include "vision/runner.h"

#define DENSITY_KERNELS "gaussian|epanechnikov"
#define MAX_STACK_BYTES ((size_t)4 << 30)
#define PIXELS_WORTH_A_GPU 200000000 /* in a stack */

typedef struct {
    DensityKernel kernel;
    double bandwidth; /* as a multiple of Silverman's rule */
} FusionSettings;

#define FUSION_DEFAULTS ((FusionSettings){KERNEL_GAUSSIAN, 3})

/* RGB pictures of one size, one after another. */
typedef struct {
    uint8_t *pixels;
    Extent size;
    int count;
} Stack;

static inline uint8_t *ss_stack_picture(const Stack *stack, int index) {
    return stack->pixels + index * area_of(stack->size) * 3;
}

/* Room for `capacity` pictures, none of them there yet. Release with free(stack->pixels). */
bool ss_stack_new(Stack *stack, Extent size, int capacity, shotseg_error *error);

/* Begins a job whose result ss_runner_fetch brings to `fused`. At most MAX_FUSED_FRAMES. */
bool ss_fusion_prepare(Runner *runner, FusionSettings settings, const uint8_t *samples, size_t values, int frames,
                       uint8_t *fused, FusionJob *job, shotseg_error *error);

/* Makes a version of picture `reference` without noise and dust. The other pictures are first aligned with it, in
 * place. Where the scene itself moves, only pictures that agree with the reference count. Needs at least
 * LEAST_FUSED_FRAMES. */
bool ss_clean_still(Runner *runner, FusionSettings settings, Stack *stack, int reference, uint8_t *still,
                    shotseg_error *error);
