/* Bringing one source's outputs up to date, in a worker. */
#pragma once

#include "tools/batch/plan.h"
#include "tools/batch/record.h"

typedef struct {
    Record record;  /* with the source and key now wanted, and the stamp and extras of the last run */
    char maker[48]; /* as a result made now would have it */
    int threads;
} BatchTask;

/* Leaves the outcome in the job's record, and returns its cause. */
shotseg_status ss_job_do(const BatchPlan *plan, shotseg_context *context, BatchTask *job);

/* `message` may begin with the source's path, which is left out. */
void ss_job_end(Record *record, Outcome outcome, const char *message);
