/* Compares the speed of detection on a file with the speed of only decoding it, which is the limit on this machine. */
#pragma once

#include "tools/bench/experiment.h"

/* For each backend, its rate with the default profile, the limit and the share. A new reference; NULL on failure. */
json_t *ss_measure_limits(const Experiment *experiment, const char *path, shotseg_error *error);
