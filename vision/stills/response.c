/* Debevec and Malik's least squares for the response curve. Each sampled pixel's radiance is a weighted mean given the
 * curve, so it is eliminated at once: the system stays 256 x 256 however many pixels take part. */
#include "base/error.h"
#include "base/list.h"
#include "base/random.h"
#include "vision/matrix.h"
#include "vision/stills/hdr.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 20000, MIDDLE = BYTE_LEVELS / 2 };

static const double SMOOTHNESS = 100;  /* of a level's curvature, against the data's mean weight on a level */
static const double WIDEST_RANGE = 30; /* of the curve either side of the middle, in natural logarithms */

typedef struct {
    double matrix[BYTE_LEVELS][BYTE_LEVELS], right[BYTE_LEVELS];
} Equations;

static double squared_weight(int level) {
    return pow(level_weight(level) / (MIDDLE - 1.0), 2);
}

/* Every two exposures of a pixel should differ on the curve as their times do. Returns the weight added. */
static double add_pixel(Equations *equations, const Stack *stack, const double *log_times, size_t at) {
    int levels[MAX_EXPOSURES];
    double weights[MAX_EXPOSURES], total = 0, added = 0;
    for (int i = 0; i < stack->count; i++) {
        levels[i] = ss_stack_picture(stack, i)[at];
        weights[i] = squared_weight(levels[i]);
        total += weights[i];
    }
    if (total <= 0)
        return 0;
    for (int i = 0; i < stack->count; i++)
        for (int j = 0; j < stack->count; j++) {
            const double weight = levels[i] == levels[j] ? 0 : weights[i] * weights[j] / total;
            equations->matrix[levels[i]][levels[i]] += weight;
            equations->matrix[levels[i]][levels[j]] -= weight;
            equations->right[levels[i]] += weight * (log_times[i] - log_times[j]);
            added += weight;
        }
    return added;
}

static void add_smoothness(Equations *equations, double strength) {
    static const double second_difference[3] = {1, -2, 1};
    for (int level = 1; level < BYTE_LEVELS - 1; level++)
        for (int i = 0; i < 9; i++)
            equations->matrix[level - 1 + i / 3][level - 1 + i % 3] +=
                strength * squared_weight(level) * second_difference[i / 3] * second_difference[i % 3];
}

static bool solve_channel(Equations *equations, const Stack *stack, const double *log_times, int channel) {
    memset(equations, 0, sizeof *equations);
    Random random = {1};
    double weight = 0;
    for (int i = 0; i < SAMPLES; i++)
        weight += add_pixel(equations, stack, log_times, ss_random(&random) % area_of(stack->size) * 3 + channel);
    add_smoothness(equations, SMOOTHNESS * weight / BYTE_LEVELS);
    equations->matrix[MIDDLE][MIDDLE] += weight;
    if (!ss_cholesky(equations->matrix[0], BYTE_LEVELS))
        return false;
    ss_solve_lower(equations->matrix[0], BYTE_LEVELS, equations->right);
    ss_solve_transposed(equations->matrix[0], BYTE_LEVELS, equations->right);
    return true;
}

/* Stores the curve so that it never falls. Noise can make it fall near its ends, where there are few samples. */
static void store_rising(const double *solution, float *curve) {
    curve[MIDDLE] = 0;
    for (int level = MIDDLE + 1; level < BYTE_LEVELS; level++)
        curve[level] = (float)SS_CLAMP(solution[level], curve[level - 1], WIDEST_RANGE);
    for (int level = MIDDLE - 1; level >= 0; level--)
        curve[level] = (float)SS_CLAMP(solution[level], -WIDEST_RANGE, curve[level + 1]);
}

bool ss_recover_response(const Stack *stack, const double *times, Response *response, shotseg_error *error) {
    double log_times[MAX_EXPOSURES];
    for (int i = 0; i < stack->count; i++)
        log_times[i] = log(times[i]);
    Equations *equations = malloc(sizeof *equations);
    if (!equations)
        return ss_out_of_memory(error);
    int solved = -1;
    bool known[3];
    for (int channel = 0; channel < 3; channel++) {
        known[channel] = solve_channel(equations, stack, log_times, channel);
        if (known[channel]) {
            store_rising(equations->right, response->log_exposure[channel]);
            solved = channel;
        }
    }
    free(equations);
    if (solved < 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the exposures are alike, or clipped wherever they differ");
    /* A channel that is black throughout, as under a safelight, borrows another's curve. */
    for (int channel = 0; channel < 3; channel++)
        if (!known[channel])
            memcpy(response->log_exposure[channel], response->log_exposure[solved], sizeof response->log_exposure[0]);
    return true;
}
