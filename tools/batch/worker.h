/* A process that keeps one context and does one job at a time, so that a crash or a hang costs that job alone.
 *
 * Workers are forked. Their parent must therefore never start CUDA, OpenMP or any thread. */
#pragma once

#include "tools/batch/task.h"

#include <sys/types.h>

typedef struct {
    pid_t process; /* 0 if there is none */
    int socket;
} WorkerProcess;

typedef enum { REPLY_PROGRESS, REPLY_REMARK, REPLY_ENDED } ReplyKind;

typedef struct {
    ReplyKind kind;
    shotseg_progress progress;
    shotseg_error error; /* a remark's text, or the cause of the outcome */
    Record record;
} Reply;

typedef struct {
    int device;
    bool cpu_only;
    bool gpu_pays; /* start it for the first file that it suits */
} Role;

/* Counts the GPUs in a child process, since the parent must not start CUDA. */
bool ss_worker_count_gpus(const BatchPlan *plan, int *gpus, shotseg_error *error);

bool ss_worker_start(WorkerProcess *worker, const BatchPlan *plan, Role role, shotseg_error *error);

/* Both are false if the worker has died. */
bool ss_worker_send(const WorkerProcess *worker, const BatchTask *job);
bool ss_worker_receive(const WorkerProcess *worker, Reply *reply);

/* Kills it, if it still lives, and returns its wait status. */
int ss_worker_stop(WorkerProcess *worker);
