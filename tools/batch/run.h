/* A whole batch: finds what is left to do, then keeps the workers busy with it. */
#pragma once

#include "tools/batch/plan.h"
#include "tools/batch/record.h"

typedef struct {
    int64_t files;                   /* found so far */
    int64_t outcomes[OUTCOME_COUNT]; /* of those that have ended */
    int64_t kept;                    /* of those, the ones that needed nothing */
    int64_t older;                   /* results kept from another version or built-in model */
    double seconds;                  /* of video, in results and in the files being read */
    double share_done;               /* of the bytes that this run has to read */
    double working_since;            /* by ss_now(); 0 while files are being found */
} BatchTotals;

typedef struct {
    void *user;
    /* Called often. Return false to stop. */
    bool (*on_progress)(void *user, const BatchTotals *totals);
    /* For each file once it has an outcome, in this run or an earlier one. */
    void (*on_outcome)(void *user, const Record *record);
    void (*on_remark)(void *user, const char *source, const char *message);
} BatchListener;

/* False if the run was stopped or could not go on. Files that fail do not stop it. */
bool ss_batch_run(const BatchPlan *plan, const BatchListener *listener, BatchTotals *totals, shotseg_error *error);
