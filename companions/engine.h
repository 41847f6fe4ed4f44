/* A backend for the companion methods, with memory that one job after another reuses. For one thread at a time. */
#pragma once

#include "companions/kernels.h"

enum { ENGINE_BUFFERS = 24 };

typedef struct {
    const Kernels *kernels;
    Launch launch;
    struct {
        void *memory;
        size_t bytes;
    } buffers[ENGINE_BUFFERS];
    int taken;
    bool failed;
} Engine;

/* Reads `backend`, `threads` and `device`. Left to choose, it takes a GPU only for `heavy` work, as starting one costs
 * more than most jobs do. */
bool ss_engine_open(Engine *engine, const shotseg_options *options, bool heavy, shotseg_error *error);
void ss_engine_close(Engine *engine);

/* Starts a job, which takes over the memory of the one before. */
void ss_engine_begin(Engine *engine);

/* Memory of the backend. Check ss_engine_ready before using any. */
void *ss_engine_take(Engine *engine, size_t bytes);

/* The host's data where the backend can read it. The data must outlive the job. */
const void *ss_engine_share(Engine *engine, const void *data, size_t bytes);

/* Memory for a result that ss_engine_fetch will bring to `destination`. */
void *ss_engine_output(Engine *engine, void *destination, size_t bytes);

bool ss_engine_ready(const Engine *engine, shotseg_error *error);

/* Waits for the job and copies a result to the host. */
bool ss_engine_fetch(const Engine *engine, void *destination, const void *result, size_t bytes, shotseg_error *error);
