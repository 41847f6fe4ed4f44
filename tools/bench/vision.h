/* Times the kernels of vision/, the "companion methods", for `shotseg bench`. */
#pragma once

#include "shotseg.h"

#include <jansson.h>

/* A new array of {"method", "backend", "variant", "ms"}: the least time of several runs, with the data already
 * in the backend's memory. Reads `backend`, `threads` and `device`; auto is the CPU, and the GPU if there is one.
 * With `tune`, the rows are instead the GPU's block shapes and memory choices, and the CPU's thread counts.
 * NULL on failure. */
json_t *ss_bench_companions(const shotseg_options *options, bool tune, shotseg_error *error);
