/* A process that does a batch's jobs, so that a crash or a hang does not end the batch. It has one or more lanes, each
 * a thread that keeps a context and does one job at a time.
 *
 * Workers are forked. Their parent must therefore never start CUDA, OpenMP or any thread. */
#pragma once

#include "tools/batch/task.h"

#include <sys/types.h>

typedef struct {
    pid_t process; /* 0 if there is none */
    int lanes;
    int sockets[MOST_WORKERS]; /* one for each lane */
} WorkerProcess;

typedef enum { REPLY_PROGRESS, REPLY_REMARK, REPLY_ENDED } ReplyKind;

typedef struct {
    ReplyKind kind;
    shotseg_progress progress;
    shotseg_error error; /* a remark's text, or the cause of the outcome */
    Record record;
} Reply;

typedef struct {
    int lanes;
    int device;
    bool gpu_pays; /* start it for the first file that it suits */
} Role;

/* Counts the GPUs in a child process, since the parent must not start CUDA. */
bool ss_worker_count_gpus(const BatchPlan *plan, int *gpus, shotseg_error *error);

bool ss_worker_start(WorkerProcess *worker, const BatchPlan *plan, Role role, shotseg_error *error);

/* Both are false if the worker has died. */
bool ss_worker_send(const WorkerProcess *worker, int lane, const BatchTask *job);
bool ss_worker_receive(const WorkerProcess *worker, int lane, Reply *reply);

/* Kills it, if it still lives, and returns its wait status. */
int ss_worker_stop(WorkerProcess *worker);
