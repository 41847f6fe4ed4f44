/* Edge detectors other than the segmentation's own Canny. */
#pragma once

#include "vision/runner.h"

#define EDGE_METHODS "canny|sobel|gabor|hybrid"
typedef enum { EDGES_CANNY, EDGES_SOBEL, EDGES_GABOR, EDGES_HYBRID } EdgeMethod;

enum { TV_ITERATIONS = 12 };

const char *ss_edge_method_name(EdgeMethod method);

/* Begins a job with the planes that the method needs; the others are NULL. The caller fills `gray`. */
bool ss_edges_prepare(Runner *runner, EdgeMethod method, Extent size, int frames, EdgePlanes *planes,
                      shotseg_error *error);

/* Queues every stage from `gray` to `edges`. */
void ss_edges_run(const Runner *runner, EdgeMethod method, const EdgePlanes *planes);

/* Both of the above for pictures in host memory. The planes last until the runner's next job. */
bool ss_find_edges(Runner *runner, EdgeMethod method, const uint8_t *gray, Extent size, int frames, EdgePlanes *planes,
                   shotseg_error *error);
