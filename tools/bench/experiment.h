/* The paper's experiment: times the measuring of one workload on every backend and thread count (the "variants"), and
 * checks that they all agree. Results are JSON, in the format shotseg-bench/1. */
#pragma once

#include "tools/bench/workload.h"

#include <jansson.h>

typedef struct {
    shotseg_options options; /* with `threads` settled; its on_progress may cancel */
    int rounds;
    bool cpu, gpu;
} Experiment;

/* New references; NULL on failure. */
json_t *ss_describe_hardware(const Experiment *experiment, shotseg_error *error);
json_t *ss_run_experiment(const Experiment *experiment, const Workload *workload, shotseg_error *error);

/* `rate` is in frames a second, from opening a context to closing it. NULL on failure. */
shotseg_result *ss_time_detection(const shotseg_options *options, const char *path, double *rate, shotseg_error *error);
