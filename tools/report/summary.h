/* What an output folder holds, gathered for its report. */
#pragma once

#include "result/result.h"
#include "tools/batch/record.h"

#include <glib.h>

typedef struct {
    char *name, *source;
    Outcome outcome;
    char *reason;
    double seconds;
    size_t shots;
    bool edited, storyboard, clips;
} ReportRow;

typedef struct {
    GArray *videos;      /* a ReportRow for each result, by name */
    GArray *others;      /* a ReportRow for each file without one, by name */
    GArray *open_shards; /* indices */
    int shard_count;
    int64_t outcomes[OUTCOME_COUNT], shots;
    double seconds;
} Summary;

/* Returns false to stop, having set the error. */
typedef bool (*ResultVisitor)(void *user, const char *name, const shotseg_result *result, shotseg_error *error);

/* Holds one result at a time, and shows each to the visitor. Free the summary even after a failure. */
bool ss_summary_gather(Summary *summary, const char *folder, ResultVisitor visit, void *user, shotseg_error *error);
void ss_summary_free(Summary *summary);
