/* A Runner runs the kernels of compute/kernels.h on the CPU or on a GPU, and owns the buffers that they work in.
 * A job has these steps: ss_runner_begin; get buffers with ss_runner_take, _share and _output; check ss_runner_ready;
 * call kernels; ss_runner_fetch. The next job reuses the buffers. Only one thread may use a Runner at a time. */
#pragma once

#include "compute/kernels.h"

enum { RUNNER_BUFFERS = 24 };

typedef struct {
    const Kernels *kernels;
    Launch launch;
    struct {
        void *memory;
        size_t bytes;
    } buffers[RUNNER_BUFFERS];
    int taken;
    bool failed;
} Runner;

/* Uses the options `backend`, `threads` and `device`. The backend "auto" takes a GPU only for `heavy` work, because
 * starting one takes longer than most jobs do. After a failure there is nothing to close. */
bool ss_runner_open(Runner *runner, const shotseg_options *options, bool heavy, shotseg_error *error);
void ss_runner_close(Runner *runner);

/* Starts a job. The buffers of the previous job become invalid. */
void ss_runner_begin(Runner *runner);

/* A buffer in the backend's memory. Failures are collected, so check ss_runner_ready before using any buffer. */
void *ss_runner_take(Runner *runner, size_t bytes);

/* Makes host data readable by the backend, by copying it if that is a GPU. The data must outlive the job. */
const void *ss_runner_share(Runner *runner, const void *data, size_t bytes);

/* Memory for a result that ss_runner_fetch will bring to `destination`. */
void *ss_runner_output(Runner *runner, void *destination, size_t bytes);

/* False if a buffer of this job could not be allocated. */
bool ss_runner_ready(const Runner *runner, shotseg_error *error);

/* Waits for the job and copies a result to the host. */
bool ss_runner_fetch(const Runner *runner, void *destination, const void *result, size_t bytes, shotseg_error *error);
