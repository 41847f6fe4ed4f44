/* The edge detectors that --edges offers besides the default, Canny. Each is a sequence of kernels on a Runner, which
 * pass their results on in EdgePlanes. */
#pragma once

#include "vision/runner.h"

#define EDGE_METHODS "canny|sobel|gabor|hybrid"
typedef enum { EDGES_CANNY, EDGES_SOBEL, EDGES_GABOR, EDGES_HYBRID } EdgeMethod;

enum { TV_ITERATIONS = 12 }; /* of the hybrid method's total-variation smoothing */

const char *ss_edge_method_name(EdgeMethod method);

/* Begins a job with the planes that the method needs; the others are NULL. The caller fills `gray`. */
bool ss_edges_prepare(Runner *runner, EdgeMethod method, Extent size, int frames, EdgePlanes *planes,
                      shotseg_error *error);

/* Queues every stage from `gray` to `edges`. */
void ss_edges_run(const Runner *runner, EdgeMethod method, const EdgePlanes *planes);

/* Prepares and runs a job on pictures in host memory. The planes are valid until the runner's next job. */
bool ss_find_edges(Runner *runner, EdgeMethod method, const uint8_t *gray, Extent size, int frames, EdgePlanes *planes,
                   shotseg_error *error);
