#include "vision/find/texture.h"

#include "base/error.h"
#include "base/list.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { NEIGHBOURS = 5 };

typedef struct {
    double distance;
    int label;
} Neighbour;

bool ss_texture_of(Runner *runner, const uint8_t *gray, Extent size, Texture *texture, shotseg_error *error) {
    const Extent used = {SS_MIN(size.width, LARGEST_TEXTURE_SIDE), SS_MIN(size.height, LARGEST_TEXTURE_SIDE)};
    const int largest = SS_MIN(SS_MIN(used.width, used.height), MAX_REGION_SIDE);
    if (largest < LEAST_TEXTURE_SIDE)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "a texture needs at least %d pixels a side", LEAST_TEXTURE_SIDE);
    uint8_t *middle = malloc(area_of(used));
    if (!middle)
        return ss_out_of_memory(error);
    gray += (size_t)(size.height - used.height) / 2 * size.width + (size.width - used.width) / 2;
    for (size_t y = 0; y < (size_t)used.height; y++)
        memcpy(middle + y * used.width, gray + y * size.width, used.width);
    Random random = {1};
    Box squares[TEXTURE_SQUARES];
    for (int i = 0; i < TEXTURE_SQUARES; i++) {
        const int side = ss_between(&random, LEAST_TEXTURE_SIDE, largest);
        const int x = ss_between(&random, 0, used.width - side);
        const int y = ss_between(&random, 0, used.height - side);
        squares[i] = (Box){x, y, side, side};
    }
    const Regions regions = {middle, used, TEXTURE_FEATURES, squares, TEXTURE_SQUARES};
    const bool described = ss_covariances(runner, &regions, texture->squares, error);
    free(middle);
    return described;
}

static void keep_if_near(Neighbour nearest[NEIGHBOURS], Neighbour candidate) {
    for (int i = 0; i < NEIGHBOURS; i++)
        if (candidate.distance < nearest[i].distance) {
            const Neighbour displaced = nearest[i];
            nearest[i] = candidate;
            candidate = displaced;
        }
}

/* A tie goes to the nearer. */
static int commonest_label(const Neighbour nearest[NEIGHBOURS]) {
    int label = 0, most = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        int same = 0;
        for (int j = 0; j < NEIGHBOURS; j++)
            same += nearest[j].label == nearest[i].label;
        if (same > most) {
            most = same;
            label = nearest[i].label;
        }
    }
    return label;
}

static int label_of(const Covariance *square, const Texture *examples, size_t count) {
    Neighbour nearest[NEIGHBOURS];
    for (int i = 0; i < NEIGHBOURS; i++)
        nearest[i] = (Neighbour){INFINITY};
    for (int i = 0; i < TEXTURE_SQUARES; i++)
        for (const Texture *example = examples; example < examples + count; example++)
            if (ss_covariance_bound(square, &example->squares[i]) < nearest[NEIGHBOURS - 1].distance)
                keep_if_near(nearest,
                             (Neighbour){ss_covariance_distance(square, &example->squares[i], TEXTURE_FEATURES),
                                         example->label});
    return commonest_label(nearest);
}

void ss_texture_votes(const Texture *texture, const Texture *examples, size_t count, int threads, int *votes) {
    int labels[TEXTURE_SQUARES];
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int i = 0; i < TEXTURE_SQUARES; i++)
        labels[i] = label_of(&texture->squares[i], examples, count);
    for (int i = 0; i < TEXTURE_SQUARES; i++)
        votes[labels[i]]++;
}
