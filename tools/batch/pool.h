/* The pool of workers of a batch. It decides how many files suit the machine at once, gives each a slot, and replaces
 * a worker that crashes or reports no progress.
 *
 * Without a GPU, each slot has a worker of its own. Processes that share a GPU take turns on it, so with one, the slots
 * are the lanes of one worker for each GPU. If that worker is lost, nobody knows which of its files was the cause, and
 * each is done again in its slot's own worker. */
#pragma once

#include "tools/batch/worker.h"

typedef enum { SLOT_IDLE, SLOT_WORKING, SLOT_TO_REPEAT } SlotState;

typedef struct {
    SlotState state;
    WorkerProcess own, *worker; /* the one that has the job */
    int lane;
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
    int count;
    WorkerProcess *shared; /* one for each GPU */

    void *user;
    void (*on_ended)(void *user, WorkerSlot *slot); /* the outcome is in its job's record */
    void (*on_remark)(void *user, const char *source, const char *message);
} Pool;

/* How many slots suit a machine, and files of this mean size. */
int ss_pool_size(const shotseg_options *options, int cpus, int gpus, int64_t mean_bytes);

/* The threads for a file that is `share` of the bytes left, so that a last long file gets the whole machine. */
int ss_pool_threads(int cpus, int slots, double share);

/* The plan and the callbacks must be set. Workers start when first needed. */
bool ss_pool_open(Pool *pool, int64_t files, int64_t bytes, shotseg_error *error);
void ss_pool_close(Pool *pool);

/* NULL if all are busy. */
WorkerSlot *ss_pool_idle_slot(Pool *pool);
bool ss_pool_busy(const Pool *pool);

bool ss_pool_start_job(Pool *pool, WorkerSlot *slot, shotseg_error *error);

/* Waits a moment for replies and handles them. False if a worker could not be started. */
bool ss_pool_wait(Pool *pool, shotseg_error *error);
