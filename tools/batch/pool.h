/* The pool of worker processes of a batch. It decides how many suit the machine, hands each one file at a time, and
 * replaces a worker that crashes or reports no progress. On a machine with a GPU, extra workers called helpers use the
 * cores that the GPU's workers leave idle. */
#pragma once

#include "tools/batch/worker.h"

typedef struct {
    WorkerProcess worker;
    bool busy;
    bool helper; /* it works on the CPU, beside those that keep the GPUs full */
    BatchTask job;
    int64_t size; /* of the source */
    int lock;
    shotseg_progress progress;
    double silence; /* seconds since the last progress */
} WorkerSlot;

typedef struct {
    const BatchPlan *plan;
    int cpus, gpus;
    bool gpu_pays; /* starting a GPU is worth it for the whole batch, even if not for any single file */
    WorkerSlot *slots;
    int count, helpers; /* the helpers come last */

    void *user;
    void (*on_ended)(void *user, WorkerSlot *slot); /* the outcome is in its job's record */
    void (*on_remark)(void *user, const char *source, const char *message);
} Pool;

/* How many workers suit a machine, and files of this mean size. */
int ss_pool_size(int cpus, int gpus, int64_t mean_bytes);

/* How many helpers to add. Only short files need them, because a long file is already shared between NVDEC and the
 * cores. */
int ss_pool_helpers(int cpus, int workers, int64_t files, int64_t mean_bytes);

/* The threads for a file that is `share` of the bytes left, so that a last long file gets the whole machine. */
int ss_pool_threads(int cpus, int workers, double share);

/* The plan and the callbacks must be set. Workers start when first needed. */
bool ss_pool_open(Pool *pool, int64_t files, int64_t bytes, shotseg_error *error);
void ss_pool_close(Pool *pool);

/* NULL if all are busy. A helper is slow, so it gets no file when few are `waiting`. */
WorkerSlot *ss_pool_idle_slot(Pool *pool, int64_t waiting);
bool ss_pool_busy(const Pool *pool);

bool ss_pool_start_job(Pool *pool, WorkerSlot *slot, shotseg_error *error);

/* Waits a moment for replies and handles them. */
void ss_pool_wait(Pool *pool);
